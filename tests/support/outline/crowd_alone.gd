extends SceneTree
## Prints the megabytes that outlining a crowd takes, in a process that has freed nothing to reuse.


func _initialize():
	var count := int(OS.get_cmdline_user_args()[0])
	for size in [10, count]:
		var crowd := OutlineCrowd.new(size)
		crowd.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		root.add_child(crowd)
		await _draw_frames()
		var before := TestCase.process_memory()
		crowd.outline(size)
		await _draw_frames()
		# The small crowd pays for what is loaded once.
		print((TestCase.process_memory() - before) / 1e6)
	quit()


func _draw_frames():
	for frame in 3:
		await process_frame
		RenderingServer.force_draw(false)
