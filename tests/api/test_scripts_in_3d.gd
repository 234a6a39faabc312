extends TestCase
## Whatever a script does from a thread group, or in a signal that a 3D node of ours sets off.


class Worker:
	extends Node3D
	var nodes := []
	var turn := 0

	func _process(_delta):
		turn += 1
		for node in nodes:
			for property in ClassDB.class_get_property_list(node.get_class(), true):
				var values := {
					TYPE_BOOL: turn % 2 == 1, TYPE_INT: turn % 2, TYPE_FLOAT: turn % 2 + 1.0
				}
				values.merge({TYPE_COLOR: Color(turn % 2, 0, 1), TYPE_STRING_NAME: str(turn)})
				if property.type in values:
					node.set(property.name, values[property.type])
			if node.has_method("refresh"):
				node.refresh()


class ScriptedMesh:
	extends Mesh
	signal read

	func _get_surface_count():
		read.emit()
		return 0

	func _get_blend_shape_count():
		return 0

	func _get_aabb():
		return AABB()


var viewport: SubViewport
var box: MeshInstance3D


func before_each():
	viewport = add_viewport()
	viewport.add_child(Camera3D.new())
	box = WireMeshes.instance(BoxMesh.new())
	viewport.add_child(box)


static func all_kinds() -> Array:
	return [
		OutlineCompositor.new(), OutlineTarget3D.new(), OutlineInk3D.new(), WireframeOverlay3D.new()
	]


func test_every_setter_from_a_thread_group():
	var worker := Worker.new()
	worker.process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
	worker.nodes = all_kinds()
	for node in worker.nodes + [WireMeshes.instance(BoxMesh.new())]:
		worker.add_child(node)
	viewport.add_child(worker)
	while worker.turn < 6:
		await frames(1)
		RenderingServer.force_draw(false)
	check(worker.nodes.all(func(node): return node.enabled == (worker.turn % 2 == 1)))


func test_a_node_that_is_freed_when_its_properties_are_listed_again():
	var nodes := all_kinds()
	for i in nodes.size():
		box.add_child(nodes[i])
		nodes[i].property_list_changed.connect(nodes[i].queue_free)
		nodes[i].property_list_changed.connect(nodes[i].set.bind("enabled", false))
		nodes[i].set(["view_mode", "visibility", "outline_width_unit", "style"][i], [1, 1, 2, 1][i])
	await frames(2)
	check(not nodes.any(func(node): return is_instance_valid(node)))


func test_frames_that_are_forced_while_the_tree_changes():
	for node in all_kinds():
		box.add_child(node)
	var draw := RenderingServer.force_draw.bind(false)
	for kind in [
		"MeshInstance3D",
		"GridMap",
		"OutlineTarget3D",
		"OutlineInk3D",
		"WireframeOverlay3D",
		"SubViewport"
	]:
		for event in ["tree_entered", "ready", "tree_exiting", "tree_exited"]:
			var node: Node = ClassDB.instantiate(kind)
			node.connect(event, draw)
			box.add_child(node)
			node.free()
			draw.call()
	check_eq(box.get_child_count(), 4)


func test_all_that_a_script_can_do_when_the_id_texture_changes():
	var deeds := {
		free_the_model = func(_compositor): box.free(),
		free_the_camera = func(_compositor): viewport.get_camera_3d().free(),
		leave_the_tree = func(compositor): viewport.remove_child(compositor),
		force_a_frame = func(_compositor): RenderingServer.force_draw(false),
		change_the_mode = func(compositor): compositor.view_mode = 1 - compositor.view_mode,
		free_it = func(compositor): compositor.queue_free(),
	}
	expect_log("its viewport has no camera")
	for deed in deeds:
		before_each()
		box.add_child(OutlineTarget3D.new())
		var compositor := OutlineCompositor.new()
		viewport.add_child(compositor)
		var done := []
		var meddle := func():
			done.append(deed)
			deeds[deed].call(compositor)
		compositor.get_id_texture().changed.connect(meddle, CONNECT_ONE_SHOT)
		for frame in 2:
			RenderingServer.force_draw(false)
		check_eq(done, [deed])
		compositor.free()
		viewport.free()


func test_all_that_a_script_can_do_when_a_mesh_is_read():
	var deeds := {
		free_the_overlay = func(wires): wires.free(),
		move_the_overlay = func(wires): wires.reparent(viewport),
		add_an_overlay = func(_wires): WireMeshes.overlay(box),
		force_a_frame = func(_wires): RenderingServer.force_draw(false),
		change_it = func(wires): wires.style = 2,
	}
	for deed in deeds:
		before_each()
		var wires := WireMeshes.overlay(box)
		RenderingServer.force_draw(false)
		box.mesh = ScriptedMesh.new()
		var done := []
		var meddle := func():
			done.append(deed)
			deeds[deed].call(wires)
		box.mesh.read.connect(meddle, CONNECT_ONE_SHOT)
		for frame in 2:
			RenderingServer.force_draw(false)
		check_eq(done, [deed])
		viewport.free()
