extends TestCase
## Shaders that Keyline makes while a game runs.


func test_mobile_does_not_hang_with_few_workers():
	if RenderingServer.get_current_rendering_method() != "mobile":
		return skip("only the Mobile renderer has the deadlock")
	var output := run_new_shaders("two_workers")
	check("drew with 2" in output, output)


## The other tests on Mobile have 16 workers.
func test_mobile_does_not_hang_with_default_settings():
	if RenderingServer.get_current_rendering_method() != "mobile":
		return skip("only the Mobile renderer has the deadlock")
	var output := run_new_shaders("")
	check("drew with -1" in output, output)


## Pipelines last as long as the process, so this takes a new one.
func test_no_width_compiles_a_pipeline_after_the_warm_up():
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		return skip("this renderer has no pipelines")
	var output := run_game("res://support/scene3d/first_lines_game.gd")
	check("warmed up: true" in output and output.count("compiles 0") == 4, output)


## Runs the game with these feature tags, which choose the project's number of workers.
func run_new_shaders(tags: String) -> String:
	var features := OS.get_environment("GODOT_EDITOR_CUSTOM_FEATURES")
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", tags)
	var output := run_game("res://support/scene3d/new_shaders_game.gd")
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", features)
	return output
