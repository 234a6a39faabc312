extends SceneTree
## Prints the most megabytes that unwrapping a terrain takes.


func _initialize():
	var arguments := OS.get_cmdline_user_args()
	var mesh := WireMeshes.terrain(int(arguments[0]))
	# This resets the peak.
	FileAccess.open("/proc/self/clear_refs", FileAccess.WRITE).store_string("5")
	var before := TestCase.process_memory()
	WireMeshes.unwrapper({edges = int(arguments[1])}).unwrap(mesh)
	print((TestCase.process_memory("VmHWM") - before) / 1e6)
	quit()
