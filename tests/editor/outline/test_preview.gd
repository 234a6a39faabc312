@tool
extends EditorTestCase
## The two nodes in the editor.

const INK := Color.MAGENTA


func before_each():
	super()
	EditorInterface.set_main_screen_editor("3D")


func test_lines_preview_exactly_and_nothing_generated_is_saved():
	var path := _level()
	var root := await open_scene(path)
	var compositor: OutlineCompositor = root.get_node("Compositor")
	compositor.enabled = false
	var bare := await _picture()
	compositor.enabled = true
	var line := BruteForce.outline(_mask_of(bare, Color.GREEN), 3)
	check(BruteForce.count(line) > 100, "the box is in view")
	check_image(_mask_of(await _picture(), INK), line)

	var first := await save_scene()
	for word in ["SubViewport", "Shader", "groups", "metadata"]:
		check(not word in first, word)
	check("pixel_scale = 3" in first and "hidden_color" in first, "hidden properties are saved")
	EditorInterface.reload_scene_from_path(path)
	check(await _inked() > 0, "reloaded")
	check_eq(await save_scene(), first)


func test_undo_duplicates_tabs_and_instances():
	var path := _level()
	var root := await open_scene(path)
	var target := root.get_node("Box/Target")
	var usual := await _inked()
	var undo := EditorInterface.get_editor_undo_redo()
	undo.create_action("Remove the target", UndoRedo.MERGE_DISABLE, root)
	undo.add_do_method(target.get_parent(), "remove_child", target)
	undo.add_undo_method(target.get_parent(), "add_child", target)
	undo.add_undo_reference(target)
	undo.commit_action()
	check_eq(await _inked(), 0, "removed")
	history().undo()
	check_eq(await _inked(), usual, "undone")
	var copy: Node3D = target.get_parent().duplicate()
	copy.position.x += 2
	root.add_child(copy)
	check(await _inked() > usual * 1.3, "duplicated")
	copy.free()

	var outer := Node3D.new()
	await open_scene(save_as_scene(outer))
	check_eq(await _inked(), 0, "another tab")
	EditorInterface.get_edited_scene_root().add_child(load(path).instantiate())
	check(await _inked() > 0, "instanced")
	await open_scene(path)
	check_eq(await _inked(), usual, "the first tab again")


func test_a_hot_reload_keeps_the_lines():
	var root := await open_scene(_level())
	var usual := await _inked()
	await hot_reload()
	check_eq(await _inked(), usual)
	check_eq(root.get_node("Compositor").get_child_count(true), 2)
	root.get_node("Box/Target").outline_width = 6
	check(await _inked() > usual * 1.5, "still live")


func test_a_previewed_camera_is_followed():
	var root := await open_scene(_level())
	var camera := Camera3D.new()
	camera.position = Vector3(1, 0.3, 3)
	root.add_child(camera)
	camera.owner = root
	EditorInterface.edit_node(camera)
	await frames(3)
	var pane := EditorInterface.get_editor_viewport_3d().get_parent().get_parent()
	var preview: CheckBox = pane.find_children("*", "CheckBox", true, false)[0]
	for on in [true, false]:
		preview.button_pressed = on
		var picture := await _picture()
		var shape := _mask_of(picture, Color.GREEN)
		check(BruteForce.count(shape) > 100)
		var astray := OutlineCase.without(BruteForce.outline(shape, 1), _mask_of(picture, INK))
		check(
			BruteForce.count(astray) < BruteForce.count(BruteForce.outline(shape, 1)) * 0.2, str(on)
		)


func test_the_inspector_hides_what_has_no_effect():
	var compositor := OutlineCompositor.new()
	var target := OutlineTarget3D.new()
	for case in [
		[compositor, "view_mode", 1, "pixel_scale"],
		[target, "visibility", OutlineTarget3D.ALL_PARTS, "hidden_color"],
	]:
		check_eq(_usage(case[0], case[3]), PROPERTY_USAGE_STORAGE, case[3])
		case[0].set(case[1], case[2])
		check_eq(_usage(case[0], case[3]), PROPERTY_USAGE_DEFAULT, case[3])
		case[0].free()


func test_pixel_snap_warns_of_a_perspective_camera():
	var root := await open_scene(_level())
	var camera := Camera3D.new()
	root.add_child(camera)
	root.get_node("Compositor").pixel_snap = true
	await _picture()
	check("Set the camera's projection to Orthogonal" in await _dock_warnings())
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	await _picture()
	check("pixel_snap" not in await _dock_warnings())


func test_the_scene_dock_names_each_fix():
	var root := await open_scene(save_as_scene(Node3D.new()))
	var add := func(node: Node):
		root.add_child(node, true)
		node.owner = root
	add.call(OutlineTarget3D.new())
	var warnings := await _dock_warnings()
	check("Add an OutlineCompositor" in warnings and "child of a mesh" in warnings, warnings)
	add.call(OutlineCompositor.new())
	add.call(CSGBox3D.new())
	check(not "Outline" in await _dock_warnings(), "both are fixed")
	add.call(OutlineCompositor.new())
	check("Remove or disable one" in await _dock_warnings())
	root.get_node("OutlineCompositor").enabled = false
	check(not "Outline" in await _dock_warnings(), "one is disabled")


func _level() -> String:
	var root := Node3D.new()
	var box := MeshInstance3D.new()
	box.name = "Box"
	box.mesh = BoxMesh.new()
	# Clear of the axes that the editor draws.
	box.position = Vector3(0.7, 0.6, 0.7)
	box.material_override = StandardMaterial3D.new()
	box.material_override.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	box.material_override.albedo_color = Color.GREEN
	var target := OutlineTarget3D.new()
	target.name = "Target"
	target.outline_color = INK
	target.outline_width = 3
	target.hidden_color = Color.RED
	var compositor := OutlineCompositor.new()
	compositor.name = "Compositor"
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.pixel_scale = 3
	var world := WorldEnvironment.new()
	world.environment = Environment.new()
	box.add_child(target)
	for node in [box, compositor, world]:
		root.add_child(node)
	return save_as_scene(root)


func _picture() -> Image:
	EditorInterface.set_main_screen_editor("3D")
	return await capture(EditorInterface.get_editor_viewport_3d())


func _inked() -> int:
	return (await _picture()).get_data().to_int32_array().count(INK.to_abgr32())


func _dock_warnings() -> String:
	await get_tree().create_timer(1.5).timeout
	var text := ""
	var dock := (
		EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	)
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root() if tree.is_visible_in_tree() else null
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button).replace("\n", " ")
			item = item.get_next_in_tree()
	return RegEx.create_from_string("\\s+").sub(text, " ", true)


static func _usage(node: Node, property: String) -> int:
	return node.get_property_list().filter(func(each): return each.name == property)[0].usage


static func _mask_of(image: Image, color: Color) -> Image:
	var pixels := image.get_data().to_int32_array()
	var bytes := PackedByteArray()
	bytes.resize(pixels.size())
	var i := pixels.find(color.to_abgr32())
	while i >= 0:
		bytes[i] = 255
		i = pixels.find(color.to_abgr32(), i + 1)
	return Image.create_from_data(
		image.get_width(), image.get_height(), false, Image.FORMAT_L8, bytes
	)
