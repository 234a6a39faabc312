extends SceneTree
## Turns on outlines and wires that need new shaders, while Godot's workers have pipelines to
## compile.

const ROUNDS := 4

var watchdog := Thread.new()
var is_done := false


func _initialize():
	watchdog.start(watch)
	root.add_child(WireMeshes.configured(Camera3D.new(), {position = Vector3(0, 0, 4)}))
	root.add_child(OutlineCompositor.new())
	var models := []
	# A shader that is in Godot's cache is not compiled.
	for i in 2 * ROUNDS:
		var code := "void vertex() { VERTEX.x += %.9f; }" % randf()
		models.append(WireMeshes.instance(BoxMesh.new(), OutlineCase.shaded_by(code)))
		# Godot's own deadlock is not under test, so the game's shaders finish first.
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func(): pass, true))
	for i in ROUNDS:
		await process_frame
		# No frame waits for the pipelines of what is out of view.
		for format in 8:
			var unseen := WireMeshes.instance(mesh_of(format), models[2 * i].material_override)
			unseen.position.z = 50
			root.add_child(unseen)
		await process_frame
		root.add_child(models[2 * i + 1])
		root.add_child(models[2 * i])
		models[2 * i].add_child(OutlineTarget3D.new())
		WireMeshes.overlay(models[2 * i + 1])
		await RenderingServer.frame_post_draw
	print(
		"drew with ", ProjectSettings.get_setting_with_override("threading/worker_pool/max_threads")
	)
	is_done = true
	watchdog.wait_to_finish()
	quit()


## Each vertex format takes pipelines of its own.
static func mesh_of(format: int) -> ArrayMesh:
	var arrays := BoxMesh.new().get_mesh_arrays()
	arrays[Mesh.ARRAY_TEX_UV2] = arrays[Mesh.ARRAY_TEX_UV] if format & 1 else null
	if format & 2:
		arrays[Mesh.ARRAY_TEX_UV] = null
	return WireMeshes.from_arrays(arrays, Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES if format & 4 else 0)


## A deadlock ends the game with an error, and not the test run.
func watch():
	while not is_done:
		OS.delay_msec(50)
		if Time.get_ticks_msec() > 100000:
			print("error: the game hangs")
			OS.kill(OS.get_process_id())
