@tool
class_name TestCase
extends Node
## The base of every test script. Each `test_*` method runs in a new instance, inside the tree.
## Children are freed after the test. Any error or warning that it does not expect fails it.

## How many checks have been made. A test that makes none fails.
var checks := 0

var _is_void := false


## The bytes of this process that are in memory, which Godot's own count leaves Rust's out of. With
## "VmHWM", the most that there have been. Only Linux tells: elsewhere it is 0.
static func process_memory(field := "VmRSS") -> int:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with(field):
			return line.to_int() * 1024
	return 0


func before_each():
	pass


func after_each():
	pass


## Fails the test unless `condition` holds, and returns it. The test goes on.
func check(condition: bool, what := "") -> bool:
	checks += 1
	if not condition and not _is_void:
		var frames_up := get_stack().filter(func(at): return not "/runner/" in at.source)
		var where: String = "{source}:{line}: ".format(frames_up[0]) if frames_up else ""
		print("@@fail ", where, what if what else "check failed")
	return condition


func check_eq(actual, expected, what := "") -> bool:
	var is_number := func(value): return value is int or value is float
	var is_text := func(value): return value is String or value is StringName
	var comparable: bool = (
		typeof(actual) == typeof(expected)
		or [actual, expected].all(is_number)
		or [actual, expected].all(is_text)
		or [actual, expected].all(func(value): return value == null)
	)
	if comparable and actual == expected:
		return check(true)
	return check(
		false, "%s: got %s, expected %s" % [what, str(actual).left(300), str(expected).left(300)]
	)


func check_near(actual: float, expected: float, tolerance: float, what := "") -> bool:
	return check(
		absf(actual - expected) <= tolerance,
		"%s: got %s, expected %s within %s" % [what, actual, expected, tolerance]
	)


## Checks that a count of bytes has grown by less than `limit`. Readings of 0 mean that this
## platform cannot measure it: the test goes on, and counts as skipped unless another check fails.
func check_growth(before: int, after: int, limit: int, what: String) -> bool:
	if before == 0 and after == 0:
		skip("%s cannot be measured here" % what)
		return true
	return check(after - before < limit, "%s grew by %d bytes" % [what, after - before])


## Exactly one error or warning that contains `text` must follow in this test.
func expect_log(text: String):
	checks += 1
	print("@@expect ", text)


## Reports the test as skipped, unless a check fails before or after.
func skip(reason: String):
	checks += 1
	print("@@skip ", reason)


## The path of an imported corpus file, such as "meshes/fox/Fox.glb". Without the corpus it skips
## the test and returns "".
func corpus(path: String) -> String:
	if DirAccess.dir_exists_absolute("res://corpus"):
		return "res://corpus".path_join(path)
	skip("KEYLINE_CORPUS is not set")
	return ""


## Runs a SceneTree script in an engine of its own, on this renderer, and returns what it printed.
## Checks that it ends well and logs no problem, up to any "@@last" that it prints. On the web it
## skips the test, whose later checks would have nothing to look at.
func run_game(script: String, arguments := [], engine_options := []) -> String:
	if OS.has_feature("web"):
		skip("a browser cannot start a second engine")
		_is_void = true
		return ""
	var options := ["--path", ProjectSettings.globalize_path("res://"), "--script", script]
	options += engine_options
	if TestRunner.option("renderer") == "headless":
		options += ["--headless"]
	else:
		options += ["--rendering-method", RenderingServer.get_current_rendering_method()]
		options += ["--rendering-driver", RenderingServer.get_current_rendering_driver_name()]
	options += ["--audio-driver", "Dummy", "--resolution", "100x80", "--"]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), options + arguments, output, true), 0, script)
	# Virtual displays have no V-Sync or DRI3, and Godot calls its render thread experimental.
	output[0] = RegEx.create_from_string("libEGL warning: .*DRI3.*").sub(output[0], "", true)
	var problem := RegEx.create_from_string(
		"(?i)error|leak|panic|warning(?!.*V-Sync|.*experimental)"
	)
	check(not problem.search(output[0].get_slice("@@last", 0)), output[0].right(900))
	return output[0]


func frames(count := 1):
	for frame in count:
		await get_tree().process_frame


## Adds a viewport with its own worlds. The default size is no power of two, since those hide
## sampling errors.
func add_viewport(size := Vector2i(322, 182), transparent := false) -> SubViewport:
	var viewport := SubViewport.new()
	viewport.size = size
	viewport.transparent_bg = transparent
	viewport.own_world_3d = true
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.canvas_item_default_texture_filter = (
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	)
	add_child(viewport)
	return viewport


## The first frame to be processed and drawn after this call, as RGBA8.
func capture(viewport: Viewport) -> Image:
	if Engine.is_editor_hint():
		# The editor draws only when it sees a change.
		await frames(2)
		RenderingServer.force_draw(false)
	else:
		await frames(1)
		await RenderingServer.frame_post_draw
	var image := viewport.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image


## Checks that no channel of any pixel is off by more than `tolerance` in 255. On failure it saves
## both images, and one with the wrong pixels in white.
func check_image(actual: Image, expected: Image, what := "", tolerance := 0) -> bool:
	if not check_eq(actual.get_size(), expected.get_size(), what + " size"):
		return false
	var wrong := BruteForce.differences(actual, expected, tolerance)
	if wrong.is_empty():
		return true
	var map := Image.create_empty(actual.get_width(), actual.get_height(), false, Image.FORMAT_L8)
	for pixel in wrong:
		map.set_pixelv(pixel, Color.WHITE)
	save_image(expected, what + " expected")
	save_image(map, what + " wrong")
	var first := wrong[0]
	var colours := [actual.get_pixelv(first).to_html(), expected.get_pixelv(first).to_html()]
	var facts := [what, wrong.size(), first] + colours + [save_image(actual, what + " actual")]
	return check(false, "%s: %d wrong pixels; %s is %s, not %s; see %s" % facts)


## Saves into target/test-images, and returns the path.
func save_image(image: Image, label := "") -> String:
	var file := "%s %s %s" % [name, TestRunner.option("renderer"), label]
	file = file.strip_edges().validate_filename().replace(" ", "-") + ".png"
	var path := TestRunner.option("images").path_join(file)
	if OS.has_feature("web"):
		var bytes := Marshalls.raw_to_base64(image.save_png_to_buffer())
		JavaScriptBridge.get_interface("window").saveImage(file, bytes)
	elif OS.has_feature("windows") and path.begins_with("/"):
		# Wine's drive for the host's files.
		image.save_png("Z:" + path)
	else:
		image.save_png(path)
	return path
