@tool
extends EditorTestCase
## The actions under Project > Tools > Keyline, chosen as a user chooses them.

const CONVERT := "Convert to OutlineTileMapLayer"
const OUTLINE := "Add 3D Outline"
const TOON_INK := "Add Toon Ink"
const UNWRAP := "Unwrap Mesh for Wireframe"
const LEVEL := "res://support/editor/level.tscn"


func test_converting_changes_the_type_and_nothing_else():
	var root := await _open_copy(LEVEL)
	var before := await _saved()
	await _run(CONVERT, [root.get_node("Ground"), root.get_node("Walls")])
	var converted := await _saved()
	check_eq(_without_spares(converted), before.replace('"TileMapLayer"', '"OutlineTileMapLayer"'))
	check_eq(root.get_node("%Ground").get_sides(Vector2i(0, 0)), 11, "the cells are outlined")
	check_eq(root.get_node("Ground").get("other"), root.get_node("Walls"))
	check_eq(root.get_node("Player").get("layers")[0], root.get_node("Ground"))
	check_eq(_selected(), [root.get_node("Ground"), root.get_node("Walls")])
	await _check_undo(before, converted)


func test_a_converted_layer_takes_over_the_line_of_its_target():
	await _check_one_line({}, true)


func test_a_target_keeps_a_line_that_a_converted_layer_cannot_draw():
	await _check_one_line({fill_color = Color(0, 0, 1, 0.5)}, false)


func test_a_layer_under_another_nodes_target_gets_no_second_line():
	var world := Node2D.new()
	var folder := Node.new()
	for node in [OutlineTarget2D.new(), folder]:
		world.add_child(node, true)
	for layer_name in ["Bare", "WithTarget", "Excluded"]:
		folder.add_child(TileMapLayer.new())
		folder.get_child(-1).name = layer_name
	folder.get_node("WithTarget").add_child(OutlineTarget2D.new(), true)
	world.get_child(0).exclude = [^"../Node/Excluded"]
	var root := await open_scene(save_as_scene(world))
	await _run(CONVERT, root.get_node("Node").get_children())
	var layers := root.get_node("Node").get_children()
	check_eq(layers.map(func(it): return it.outline_enabled), [false, false, true])
	check(layers[1].get_child(0).enabled, "it keeps the layer from the target above")


func test_converting_the_root_of_a_scene():
	var layer := TileMapLayer.new()
	layer.name = "Map"
	layer.add_child(Marker2D.new(), true)
	await open_scene(save_as_scene(layer))
	var before := await _saved()
	await _run(CONVERT, [EditorInterface.get_edited_scene_root()])
	var converted := await _saved()
	check_eq(_without_spares(converted), before.replace('"TileMapLayer"', '"OutlineTileMapLayer"'))
	await _check_undo(before, converted)


func test_a_layer_of_an_instanced_scene_is_left_alone():
	var text := '[node name="World" type="Node"]\n[node name="Level" parent="." instance=%s]\n'
	var root := await _open_text(text + '[editable path="Level"]\n')
	await _check_refusal(root.get_node("Level/Ground"))


func test_a_layer_of_an_inherited_scene_is_left_alone():
	var root := await _open_text('[node name="Level" instance=%s]\n')
	await _check_refusal(root.get_node("Ground"))


func test_outlining_adds_targets_and_one_compositor_a_viewport():
	var world := Node3D.new()
	world.name = "World"
	var inset := SubViewport.new()
	inset.name = "Inset"
	world.add_child(inset)
	for parent in [world, world, world, inset]:
		parent.add_child(_mesh_node(BoxMesh.new()), true)
	var root := await open_scene(save_as_scene(world))
	var boxes := root.find_children("*", "MeshInstance3D")
	var before := await _saved()

	await _run(OUTLINE, boxes.slice(0, 3))
	check_eq(_parents(root, "OutlineTarget3D"), boxes.slice(0, 3))
	check_eq(_parents(root, "OutlineCompositor"), [root.get_node("Inset"), root])
	var target: OutlineTarget3D = boxes[0].get_child(0)
	check(target.outline_smooth and target.skip_additive and not target.cut_edges, "its look")
	check_eq([target.outline_width, target.outline_width_unit], [2.0, OutlineStyle.UNIT_SCREEN])
	check_eq(target.outline_style, null, "a style would replace the colour that a user sets")
	await _check_undo(before, await _saved())

	await _run(OUTLINE, boxes)
	check_eq(_parents(root, "OutlineTarget3D"), boxes, "no node gets a second target")
	check_eq(_parents(root, "OutlineCompositor").size(), 2)


func test_toon_ink_adds_one_ink_node_and_leaves_targets_alone():
	var world := Node3D.new()
	world.name = "World"
	world.add_child(_mesh_node(BoxMesh.new()), true)
	world.add_child(OutlineTarget3D.new(), true)
	world.add_child(OutlineCompositor.new(), true)
	var root := await open_scene(save_as_scene(world))
	var before := await _saved()
	await _run(TOON_INK, [root])
	check_eq(_parents(root, "OutlineInk3D"), [root])
	check_eq(root.get_node("OutlineCompositor").draw_stage, OutlineCompositor.STAGE_SCREEN)
	await _check_undo(before, await _saved())
	await _run(TOON_INK, [root, root.get_child(0)])
	check_eq(_parents(root, "OutlineInk3D").size(), 2, "no node gets a second")


func test_outlining_in_2d_adds_one_target_to_each_canvas_item():
	var world := Node2D.new()
	for node in [Sprite2D.new(), Label.new(), Timer.new()]:
		world.add_child(node, true)
	var root := await open_scene(save_as_scene(world))
	var before := await _saved()
	await _run("Add 2D Outline", root.get_children())
	check_eq(_parents(root, "OutlineTarget2D"), root.get_children().slice(0, 2))
	await _check_undo(before, await _saved())
	await _run("Add 2D Outline", root.get_children())
	check_eq(_parents(root, "OutlineTarget2D").size(), 2, "no node gets a second target")


func test_an_action_selects_what_it_adds_with_its_colour_and_width_in_view():
	var world := Node.new()
	for node in [Sprite2D.new(), Sprite2D.new(), _mesh_node(BoxMesh.new())]:
		world.add_child(node, true)
	var root := await open_scene(save_as_scene(world))
	var model := root.get_children().slice(2)
	for case in [
		["Add 2D Outline", root.get_children().slice(0, 2), "OutlineTarget2D", "outline_"],
		[OUTLINE, model, "OutlineTarget3D", "outline_"],
		[TOON_INK, model, "OutlineInk3D", "outline_"],
		["Add Wireframe", model, "WireframeOverlay3D", "wire_"],
	]:
		var before := await _saved()
		await _run(case[0], case[1])
		await frames(3)
		check_eq(_parents(root, case[2]), case[1], case[0])
		check_eq(_selected(), Array(root.find_children("*", case[2])), case[0])
		var inspector := EditorInterface.get_inspector()
		for property in [case[3] + "color", case[3] + "width"]:
			var rows := inspector_rows(property)
			var is_in_view := func(row):
				return inspector.get_global_rect().encloses(row.get_global_rect())
			check(rows.any(is_in_view), "%s shows %s" % [case[0], property])
		await _choose_shortcut(false)
		check_eq(_selected(), case[1], "undo brings the selection back")
		check_eq(await _saved(), before)


func test_unwrapping_keeps_sharing_and_overrides():
	var world := Node3D.new()
	world.name = "World"
	var shared := SphereMesh.new()
	for copy in 2:
		world.add_child(_mesh_node(shared), true)
	world.get_child(0).set_surface_override_material(0, StandardMaterial3D.new())
	var root := await open_scene(save_as_scene(world))
	var before := await _saved()
	await _run(UNWRAP, root.get_children())
	var mesh: Mesh = root.get_child(0).mesh
	check(mesh is ArrayMesh and mesh.surface_get_format(0) & Mesh.ARRAY_FORMAT_CUSTOM0 != 0)
	check_eq(root.get_child(1).mesh, mesh)
	check(root.get_child(0).get_surface_override_material(0) != null)
	await _check_undo(before, await _saved())


func test_only_the_actions_that_fit_are_enabled():
	var root := await _open_copy(LEVEL)
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(root.get_node("Ground"))
	_menu().about_to_popup.emit()
	check_eq(range(6).map(_menu().is_item_disabled), [false, false, true, true, true, true])


func test_actions_and_their_history_outlive_a_reload():
	var root := await _open_copy(LEVEL)
	var before := await _saved()
	await _run(CONVERT, [root.get_node("Ground")])
	var converted := await _saved()
	await hot_reload()
	await _check_undo(before, converted)
	await _run(CONVERT, [root.get_node("Walls")])
	check(root.get_node("Walls") is OutlineTileMapLayer)


func _check_one_line(extra: Dictionary, is_taken_over: bool):
	var view := SubViewport.new()
	view.size = Vector2i(64, 48)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	view.add_child(load(LEVEL).instantiate())
	view.get_child(0).scene_file_path = ""
	for node in view.find_children("*", "", true, false):
		node.owner = view
	var target := OutlineTarget2D.new()
	var look := extra.merged({outline_color = Color.RED, outline_width = 2.0})
	for property in look:
		target.set(property, look[property])
	view.get_node("Level/Ground/Torch").free()
	view.get_node("Level/Ground").add_child(target, true)
	var root := await open_scene(save_as_scene(view))
	var before := await _saved()
	var picture := await capture(root)
	check(picture.get_pixel(4, 12).is_equal_approx(Color.RED), "the target draws")
	await _run(CONVERT, [root.get_node("Level/Ground")])
	check_image(await capture(root), picture, "converted")
	var layer: OutlineTileMapLayer = root.get_node("Level/Ground")
	check_eq(
		[layer.outline_enabled, layer.get_child(0).enabled], [is_taken_over, not is_taken_over]
	)
	await _check_undo(before, await _saved())


func _check_refusal(layer: Node):
	var before := await _saved()
	expect_log("its type is set in " + LEVEL)
	await _run(CONVERT, [layer])
	check_eq(await _saved(), before)
	check(not history().has_undo())


func _check_undo(before: String, after: String):
	check(before != after)
	for turn in 2:
		await _choose_shortcut(false)
		check_eq(await _saved(), before, "after undo")
		await _choose_shortcut(true)
		check_eq(await _saved(), after, "after redo")


## Undoes or redoes with the keyboard, so that the editor's own books stay right.
func _choose_shortcut(redo: bool):
	for pressed in [true, false]:
		var key := InputEventKey.new()
		key.keycode = KEY_Z
		key.command_or_control_autoremap = true
		key.shift_pressed = redo
		key.pressed = pressed
		get_tree().root.push_input(key)
	await frames(2)


## The scene's file, without the ids that Godot gives to each new node.
func _saved() -> String:
	var ids := RegEx.create_from_string(" unique_id=\\d+")
	return ids.sub(await save_scene(), "", true)


func _without_spares(scene: String) -> String:
	return (
		RegEx.create_from_string("_spare_\\w+ = \\[\\]\n").sub(scene, "", true).strip_edges() + "\n"
	)


func _run(title: String, nodes: Array):
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await frames(2)
	var menu := _menu()
	menu.index_pressed.emit(range(menu.item_count).map(menu.get_item_text).find(title))
	await frames(2)


func _menu() -> PopupMenu:
	var menus := get_tree().root.find_children("Keyline", "PopupMenu", true, false)
	check_eq(menus.size(), 1, "Keyline menus")
	return menus[0]


func _selected() -> Array:
	return EditorInterface.get_selection().get_selected_nodes()


func _parents(root: Node, type: String) -> Array:
	return root.find_children("*", type).map(func(node): return node.get_parent())


func _mesh_node(mesh: Mesh) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	return node


func _open_copy(path: String) -> Node:
	return await _open_file(FileAccess.get_file_as_string(path))


## Opens a scene whose nodes are `text`, in which `%s` stands for the level.
func _open_text(text: String) -> Node:
	var header := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n'
	return await _open_file(header % LEVEL + text % 'ExtResource("1")')


func _open_file(text: String) -> Node:
	var path := SCRATCH.path_join(name + ".tscn")
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return await open_scene(path)
