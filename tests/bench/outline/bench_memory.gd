extends BenchCase
## The video memory that lines add to a 1080p frame.


func frame_video_memory():
	var selection := VideoMemory.preset("selection")
	var looks := {
		"hard, 2 px": {outline_width = 2},
		"hard, 8 px": {outline_width = 8},
		"selection": selection,
		"toon_ink": VideoMemory.preset("toon_ink"),
		"soft_glow": VideoMemory.preset("soft_glow"),
		"selection, uncut": selection.merged({cut_edges = false}),
		"x_ray": VideoMemory.preset("x_ray").merged({visibility = OutlineTarget3D.ALL_PARTS}),
	}
	# The engine's own buffers grow once, for the first lines.
	await _measure(false, looks.x_ray)
	for fills_screen in [false, true]:
		for look in looks:
			var memory := await _measure(fills_screen, looks[look])
			var work := (
				"3D video memory, %s, %s" % ["whole screen" if fills_screen else "one box", look]
			)
			report(work, "the plain frame", memory.y, memory.x, "MB")


## The megabytes of the plain frame, and those that the lines add.
func _measure(fills_screen: bool, properties: Dictionary) -> Vector2:
	var view := VideoMemory.new(fills_screen)
	view.render_target_update_mode = SubViewport.UPDATE_DISABLED
	view.size = Vector2i(2, 2)
	add_child(view)
	var before := await view.megabytes()
	view.size = VideoMemory.SIZE
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var plain := await view.megabytes()
	view.outline(properties)
	var lined := await view.megabytes()
	view.free()
	return Vector2(plain - before, lined - plain)
