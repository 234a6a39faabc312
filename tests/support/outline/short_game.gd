extends SceneTree
## A game that changes scene a few times, and quits with everything still drawing.


func _initialize():
	var level := Node3D.new()
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.position.z = -3
	var target := OutlineTarget3D.new()
	target.outline_color = Color.MAGENTA
	target.outline_width = 6
	target.visibility = OutlineTarget3D.ALL_PARTS
	var compositor := OutlineCompositor.new()
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	for node in [box, target, compositor, Camera3D.new()]:
		level.add_child(node)
		node.owner = level
	var scene := PackedScene.new()
	scene.pack(level)
	level.free()
	for turn in 3:
		change_scene_to_packed(scene)
		for frame in 3:
			await RenderingServer.frame_post_draw
		var image := root.get_texture().get_image()
		image.convert(Image.FORMAT_RGBA8)
		print("outlined: ", image.get_data().to_int32_array().has(Color.MAGENTA.to_abgr32()))
	RenderingServer.frame_pre_draw.connect(quit)
