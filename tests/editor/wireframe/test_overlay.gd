@tool
extends Editor3DCase
## WireframeOverlay3D in the editor.

const LOOK := {style = 1, wire_width = 8.0, wire_color = Color.MAGENTA, fill_color = Color.BLACK}


func box_scene() -> String:
	var root := WireMeshes.instance(WireMeshes.configured(BoxMesh.new(), {size = Vector3.ONE * 2}))
	root.name = "Box"
	WireMeshes.overlay(root, LOOK).name = "Wires"
	return save_as_scene(root)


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
