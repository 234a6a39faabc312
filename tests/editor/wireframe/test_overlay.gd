@tool
extends EditorTestCase
## WireframeOverlay3D in the editor.

const LOOK := {style = 1, wire_width = 8.0, wire_color = Color.MAGENTA, fill_color = Color.BLACK}


func box_scene() -> String:
	var root := WireMeshes.instance(WireMeshes.configured(BoxMesh.new(), {size = Vector3.ONE * 2}))
	root.name = "Box"
	WireMeshes.overlay(root, LOOK).name = "Wires"
	return save_as_scene(root)


## How many pixels of the 3D editor have the wires' colour.
func preview() -> int:
	EditorInterface.set_main_screen_editor("3D")
	var image := await capture(EditorInterface.get_editor_viewport_3d())
	return Array(image.get_data().to_int32_array()).count(0xFFFF00FF - (1 << 32))


func shown(node: Node) -> Array:
	var in_editor := func(property): return property.usage & PROPERTY_USAGE_EDITOR
	return node.get_property_list().filter(in_editor).map(func(property): return property.name)


## The warnings that the Scene dock shows.
func warnings() -> String:
	await capture(EditorInterface.get_editor_viewport_3d())
	await get_tree().create_timer(1.2).timeout
	var text := ""
	var dock := (
		EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	)
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return " ".join(text.replace("\n", " ").split(" ", false))


func test_it_previews_and_saves_nothing_generated():
	await open_scene(box_scene())
	var wires: Node = EditorInterface.get_edited_scene_root().get_node("Wires")
	wires.enabled = false
	check_eq(await preview(), 0, "disabled")
	var without := await save_scene()
	wires.enabled = true
	check(await preview() > 200, "the preview")
	check_eq(await save_scene(), without.replace("enabled = false\n", ""))
	check_eq(without.count("[sub_resource"), 1, "only the box is saved")
	check_eq(wires.get_child_count(true), 0)


func test_undo_duplicate_tabs_and_instances():
	var path := box_scene()
	var root := await open_scene(path)
	var wires := root.get_node("Wires")
	var drawn := await preview()
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Remove", UndoRedo.MERGE_DISABLE, root)
	manager.add_do_method(root, "remove_child", wires)
	manager.add_undo_method(root, "add_child", wires)
	manager.commit_action()
	check_eq(await preview(), 0, "removed")
	history().undo()
	check_eq(await preview(), drawn, "undone")
	manager.clear_history()

	var copy := wires.duplicate()
	wires.free()
	root.add_child(copy)
	check_eq(await preview(), drawn, "duplicated")

	var level := await open_scene(
		save_as_scene(WireMeshes.configured(Node3D.new(), {name = "Level"}))
	)
	check_eq(await preview(), 0, "another tab")
	level.add_child(load(path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
	check(await preview() > 200, "instanced")
	await open_scene(path)
	check_eq(await preview(), drawn, "the first tab again")


func test_hot_reload():
	var root := await open_scene(box_scene())
	var drawn := await preview()
	await hot_reload()
	check_eq(root.get_node("Wires").wire_width, 8.0)
	check_eq(await preview(), drawn)
	root.mesh.size.x = 1.0
	check(await preview() not in [0, drawn], "it still follows the mesh")


func test_irrelevant_properties_are_hidden_but_saved():
	var wires := (await open_scene(box_scene())).get_node("Wires")
	check("fill_color" in shown(wires) and "crease_angle" not in shown(wires))
	WireMeshes.configured(wires, {style = 0, edges = 2})
	check("fill_color" not in shown(wires) and "back_color" not in shown(wires))
	check("crease_angle" in shown(wires))
	check("fill_color" in await save_scene())


func test_warnings_come_and_go():
	var root := await open_scene(box_scene())
	check("no mesh to draw" not in await warnings())
	root.mesh = null
	check("Make this node a child of a MeshInstance3D" in await warnings())
	root.mesh = BoxMesh.new()
	check("no mesh to draw" not in await warnings())
