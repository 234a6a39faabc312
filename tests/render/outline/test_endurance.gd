extends OutlineCase
## Long runs, and starts and ends at awkward moments.


func test_ten_thousand_changes_return_the_video_memory():
	for view in [viewport, plain]:
		view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	var size := get_window().size
	get_window().size = Vector2i(64, 64)
	await OutlineChurn.check_endurance(self, 10000, 100)
	get_window().size = size


func test_a_scene_built_on_a_worker_thread():
	compositor.free()
	var level := Node3D.new()
	var build := func():
		var model := MeshInstance3D.new()
		model.mesh = BoxMesh.new()
		model.material_override = flat()
		outline(model, INK, 5).merge_group = &"group"
		level.add_child(model)
		compositor = OutlineCompositor.new()
		compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
		level.add_child(compositor)
	var task := WorkerThreadPool.add_task(build)
	while not WorkerThreadPool.is_task_completed(task):
		await frames(1)
	WorkerThreadPool.wait_for_task_completion(task)
	put(level)
	await check_outline("", 5)


func test_changing_scenes_and_quitting_mid_frame():
	var printed := run_game("res://support/outline/short_game.gd")
	check_eq(printed.count("outlined: true"), 3, printed)
