extends SceneTree
## Resizes an outlined block in every frame, and counts the frames in which its line is wrong.


func _initialize():
	var view := SubViewport.new()
	view.size = Vector2i(82, 62)
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(view)
	var wrong := 0
	for turn in 3:
		var block := SpriteArt.block(Rect2(10, 10, 10, 20))
		var target := OutlineTarget2D.new()
		target.outline_color = Color.RED
		block.add_child(target)
		view.add_child(block)
		for width in range(10, 20):
			await process_frame
			block.size.x = width
			await RenderingServer.frame_post_draw
			# With a render thread, that signal may be the last frame's.
			await RenderingServer.frame_post_draw
			var image := view.get_texture().get_image()
			var cells := TileArt.cells_in(Rect2i(0, 0, 40, 40))
			var inked := cells.filter(func(at): return image.get_pixelv(at) == Color.RED)
			wrong += int(inked.size() != 2 * (width + 20))
		block.free()
		await process_frame
	print("separate: %s, wrong frames: %d" % [not RenderingServer.is_on_render_thread(), wrong])
	print("@@last")
	quit()
