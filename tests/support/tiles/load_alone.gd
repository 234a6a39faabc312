extends SceneTree
## Prints the megabytes that loading a cave takes. A process that has loaded one before would reuse
## its freed memory, so each reading needs a process of its own.


func _initialize():
	var arguments := OS.get_cmdline_user_args()
	var tile_set := TileArt.shapes()
	var cells := Cave.data(int(arguments[0]))
	await process_frame
	var before := TestCase.process_memory()
	root.add_child(Cave.layer(tile_set, cells, int(arguments[1])))
	await Cave.idle(self)
	print((TestCase.process_memory() - before) / 1e6)
	quit()
