extends SceneTree
## Resizes an outlined block in every frame, and has a drawing jump. Counts the frames in which
## their lines are wrong.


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
	wrong += await jump(view)
	print("separate: %s, wrong frames: %d" % [not RenderingServer.is_on_render_thread(), wrong])
	print("@@last")
	quit()


## The view is drawn only once after the jump, so a line that comes late is never seen.
func jump(view: SubViewport) -> int:
	var doodle := SpriteCase.Doodle.new()
	var target := OutlineTarget2D.new()
	target.outline_color = Color.RED
	doodle.has_stroke = false
	doodle.add_child(target)
	view.size.x = 400
	view.add_child(doodle)
	for frame in 40:
		await process_frame
	doodle.centre = Vector2(350, 30)
	view.render_target_update_mode = SubViewport.UPDATE_ONCE
	for frame in 3:
		await process_frame
	return int(view.get_texture().get_image().get_pixel(361, 30) != Color.RED)
