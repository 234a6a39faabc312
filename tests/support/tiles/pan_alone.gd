extends SceneTree
## Prints the megabytes by which the process has grown at most, after loading a million varied
## tiles and while a 1920x1080 view pans across them. Its argument is a shape for `Cave.layer`.


func _initialize():
	var tile_set := Varied.tile_set(64)
	var cells := Varied.data(Vector2i(1000, 1000))
	var viewport := SubViewport.new()
	viewport.size = Vector2i(1920, 1080)
	root.add_child(viewport)
	await process_frame
	var before := TestCase.process_memory()
	viewport.add_child(Cave.layer(tile_set, cells, int(OS.get_cmdline_user_args()[0])))
	var most := 0
	for step in 300:
		viewport.canvas_transform = Transform2D(0, -Vector2.ONE * 206 * step)
		await process_frame
		most = maxi(most, TestCase.process_memory() - before)
	print(most / 1e6)
	quit()
