extends TestCase
## Overlays under load. Forcing a draw makes them do their work without a screen.


func objects() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_COUNT))


func test_ten_thousand_random_changes_leave_nothing():
	WireChurn.new(self, 1).run(1500)
	var before := [objects(), OS.get_static_memory_usage(), process_memory()]
	WireChurn.new(self, 2).run(10000)
	check_eq(objects(), before[0], "objects")
	if before[1] == 0:
		skip("a release build of Godot does not count its memory")
	check_near(OS.get_static_memory_usage(), before[1], 300e3, "the engine's memory")
	check_growth(before[2], process_memory(), 8_000_000, "process memory")
	check_eq(RenderingServer.frame_pre_draw.get_connections().size(), 0, "connections")


func test_a_mesh_under_a_thousand_overlays_is_unwrapped_once():
	var mesh := WireMeshes.sphere()
	for i in 1000:
		var node := WireMeshes.instance(mesh)
		add_child(node)
		WireMeshes.overlay(node)
	var before := objects()
	RenderingServer.force_draw(false)
	check_eq(objects() - before, 2, "one new mesh, and what holds it")

	var connections := mesh.changed.get_connections()
	for node in get_children():
		node.get_child(0).enabled = false
	RenderingServer.force_draw(false)
	for node in get_children():
		node.get_child(0).enabled = true
	RenderingServer.force_draw(false)
	check(mesh.changed.get_connections() == connections, "turning them off and on keeps it")


func test_overlays_built_and_freed_on_worker_threads():
	var built := []
	built.resize(16)
	var mesh := WireMeshes.triangles(BoxMesh.new().get_faces())
	var build := func(i):
		built[i] = Node3D.new()
		WireMeshes.overlay(built[i], {style = i % 3, edges = i % 3, wire_width = i})
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(build, 16))
	for node in built:
		add_child(node)
		node.add_child(WireMeshes.instance(mesh))
	var connections := mesh.changed.get_connections().size()
	RenderingServer.force_draw(false)
	check_eq(mesh.changed.get_connections().size() - connections, 3, "one unwrap an edge mode")
	for node in built:
		node.get_child(1).free()
		remove_child(node)
	var task := WorkerThreadPool.add_task(func(): built.map(func(node): node.free()))
	while not WorkerThreadPool.is_task_completed(task):
		await frames()
	WorkerThreadPool.wait_for_task_completion(task)
	check_eq(mesh.changed.get_connections().size(), 0, "every copy is gone")


func test_a_bad_mesh_is_reported_once_and_not_each_frame():
	var node := WireMeshes.instance(WireMeshes.triangles([Vector3.ZERO, Vector3.UP], [0, 1, 7]))
	add_child(node)
	WireMeshes.overlay(node)
	WireMeshes.overlay(node)
	expect_log("surface 0 has the index 7")
	for frame in 3:
		RenderingServer.force_draw(false)


func test_scene_changes_and_quitting_mid_work():
	var printed := run_game("res://support/wireframe/quit_mid_work.gd")
	check("ArrayMesh" in printed, "the unwrap finished")
