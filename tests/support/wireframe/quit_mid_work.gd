extends SceneTree
## A game that changes scene and quits, with overlays at work and a mesh being unwrapped.

var _task := -1
var _frames := 0


func _process(_delta):
	_frames += 1
	var level := WireMeshes.instance(WireMeshes.loaded(4))
	for style in 3:
		WireMeshes.overlay(level, {style = style, edges = style}).owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	RenderingServer.force_draw(false)
	change_scene_to_packed(scene)
	if _frames == 5:
		var terrain := WireMeshes.terrain(200)
		var unwrapper := WireMeshes.unwrapper({edges = 1})
		_task = WorkerThreadPool.add_task(func(): print(unwrapper.unwrap(terrain).get_class()))
		quit()


func _finalize():
	while not WorkerThreadPool.is_task_completed(_task):
		RenderingServer.force_sync()
	WorkerThreadPool.wait_for_task_completion(_task)
