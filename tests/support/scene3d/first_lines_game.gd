extends SceneTree
## Prints how many canvas pipelines Godot compiles for each line that is shown after the warm-up.


func _initialize():
	root.add_child(WireMeshes.configured(Camera3D.new(), {position = Vector3(0, 0, 4)}))
	var box := WireMeshes.instance(BoxMesh.new(), OutlineCase.flat())
	var target: OutlineTarget3D = WireMeshes.configured(
		OutlineTarget3D.new(), {enabled = false, outline_smooth = true}
	)
	box.add_child(target)
	root.add_child(box)
	root.add_child(OutlineCompositor.new())
	var before := await compiled()
	print("warmed up: ", before > 0)
	for look in [[true, 2], [true, 8], [false, 2], [false, 8]]:
		WireMeshes.configured(
			target, {enabled = true, outline_smooth = look[0], outline_width = look[1]}
		)
		var after := await compiled()
		print("%s compiles %d" % [look, after - before])
		before = after
	quit()


func compiled() -> int:
	for frame in 4:
		await RenderingServer.frame_post_draw
	return RenderingServer.get_rendering_info(
		RenderingServer.RENDERING_INFO_PIPELINE_COMPILATIONS_CANVAS
	)
