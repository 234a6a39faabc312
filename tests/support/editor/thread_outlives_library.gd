extends SceneTree
## Ends a thread that has used the library, once that is unloaded.


func _initialize():
	var used := Semaphore.new()
	var unloaded := Semaphore.new()
	var thread := Thread.new()
	thread.start(use_and_wait.bind(used, unloaded))
	used.wait()
	GDExtensionManager.unload_extension("res://addons/keyline/keyline.gdextension")
	unloaded.post()
	thread.wait_to_finish()
	print("ended")
	quit()


func use_and_wait(used: Semaphore, unloaded: Semaphore):
	ClassDB.instantiate("OutlineStyle").set("width", 3)
	used.post()
	unloaded.wait()
