extends TestCase
## The demo's page that checks a device. xtask copies it into this project.

const PAGE := "res://device/check.tscn"
const LINE_CLASSES := [
	"OutlineTileMapLayer",
	"OutlineTarget2D",
	"OutlineTarget3D",
	"OutlineInk3D",
	"WireframeOverlay3D"
]

var page: Node


func before_each():
	page = load(PAGE).instantiate()
	add_child(page)


func test_this_device_passes_and_the_report_describes_it():
	var report := await _run()
	var count := PictureCheck.PICTURES.size()
	for title in PictureCheck.PICTURES:
		check("\npass %s\n" % title in report, title)
	for title in FrameTime.SCENES:
		var times := RegEx.create_from_string("\n%s: (\\S+) and (\\S+) ms" % title).search(report)
		check(times and times.strings[1].to_float() > 0 and times.strings[2].to_float() > 0, title)
	for fact in [
		"%d of %d pictures are right" % [count, count],
		"Godot: " + Engine.get_version_info().string,
		"OS: " + OS.get_name(),
		"Renderer: " + RenderingServer.get_current_rendering_method(),
		"Adapter: " + ("" if OS.has_feature("web") else RenderingServer.get_video_adapter_name()),
	]:
		check(fact in report, "%s is not in %s" % [fact, report])
	check(RegEx.create_from_string("^Keyline: \\d+\\.\\d+").search(report) != null, "the version")
	check("Logged" not in report)
	if not OS.has_feature("web"):
		page.get_node("%Copy").pressed.emit()
		var line_end := "\r\n" if OS.has_feature("windows") else "\n"
		check_eq(DisplayServer.clipboard_get(), report.replace("\n", line_end))


func test_each_picture_fails_with_a_line_that_is_too_wide_or_too_thin():
	for factor in [2.0, 0.45]:
		var spoil := func(node: Node):
			if node.get_class() in LINE_CLASSES:
				for width in ["outline_width", "wire_width", "max_width"]:
					if width in node:
						node.set(width, node.get(width) * factor)
		get_tree().node_added.connect(spoil)
		for title in PictureCheck.PICTURES:
			var picture := PictureCheck.new()
			add_child(picture)
			await picture.run(title)
			check("wrong pixels" in picture.problem, "%s at %s times its width" % [title, factor])
			picture.queue_free()
		get_tree().node_added.disconnect(spoil)


func test_a_phone_shows_a_wrong_picture_and_a_warning_at_a_size_to_read():
	page.free()
	var window := get_window()
	var size := window.size
	window.size = Vector2i(360, 640)
	window.content_scale_size = Vector2i(1152, 648)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_CANVAS_ITEMS
	window.content_scale_aspect = Window.CONTENT_SCALE_ASPECT_EXPAND
	await frames(5)
	before_each()
	var spoil := func(node: Node):
		if node is OutlineInk3D and node.outline_color == PictureCheck.INK:
			node.outline_color = Color.RED
			push_warning("The pen ran dry.")
	get_tree().node_added.connect(spoil)
	expect_log("The pen ran dry.")
	var report := await _run()
	get_tree().node_added.disconnect(spoil)
	var count := PictureCheck.PICTURES.size()
	check(RegEx.create_from_string("FAIL Pen strokes: \\d+ wrong pixels").search(report) != null)
	check("%d of %d pictures are right" % [count - 1, count] in report, report)
	check("Logged: The pen ran dry." in report, report)
	await frames(3)
	check_eq(page.get_node("%Pictures").get_child_count(), count)
	check(window.get_stretch_transform().get_scale().x > 0.98, "text keeps its size")
	for control in page.find_children("*", "Control", true, false):
		var right: float = control.get_global_rect().end.x * int(control.is_visible_in_tree())
		check(right <= window.get_visible_rect().end.x + 0.5, control.name)
	page.queue_free()
	await frames(2)
	check_eq(window.content_scale_factor, 1.0)
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	window.content_scale_size = Vector2i.ZERO
	window.size = size
	await frames(5)


func _run() -> String:
	page.get_node("%Run").pressed.emit()
	await page.finished
	return page.get_node("%Report").text
