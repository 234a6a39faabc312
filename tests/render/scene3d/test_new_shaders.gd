extends TestCase
## Shaders that Keyline makes while a game runs.


func test_mobile_does_not_hang_with_few_workers():
	if RenderingServer.get_current_rendering_method() != "mobile":
		return skip("only the Mobile renderer has the deadlock")
	var features := OS.get_environment("GODOT_EDITOR_CUSTOM_FEATURES")
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", "two_workers")
	var output := run_game("res://support/scene3d/new_shaders_game.gd")
	OS.set_environment("GODOT_EDITOR_CUSTOM_FEATURES", features)
	check("drew with 2" in output, output)
