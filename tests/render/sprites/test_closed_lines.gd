extends SpriteCase
## However art stands, its line has no gap and touches it. The art is blue and the line red.

const POSES := [
	{},
	{position = Vector2(30.5, 30.5)},
	{position = Vector2(30.3, 29.8), scale = Vector2(-1, 1)},
	{rotation = 0.4},
	{rotation = 2.0, scale = Vector2(1.3, 1.3)},
	{scale = Vector2(1.25, 0.8)},
	{scale = Vector2(1.5, 1.5)},
	{scale = Vector2(0.6, 0.6)},
]


func before_each():
	viewport = add_stage(Vector2i(62, 62), false)
	world = add(viewport, Node2D.new())


func after_each():
	get_tree().physics_interpolation = false


## An oval for each way of drawing: alone, on a body, and on a body with a polygon inside it.
func figure(kind: int, size: Vector2i) -> Node2D:
	var node: Node2D = SpriteArt.oval(size)
	if kind > 0:
		var body := CharacterBody2D.new()
		body.add_child(node)
		node = body
	if kind > 1:
		add(node, SpriteArt.polygon(Vector2.ZERO, Color.BLUE), {scale = Vector2(0.1, 0.1)})
	node.position = Vector2(30, 30)
	outline(node, 1.0).outline_color = Color.RED
	return node


func check_closed(image: Image, what: String):
	var art := mask_where(image, func(it): return it.a > 0.5 and it.b > 0.5)
	var line := mask_where(image, func(it): return it.a > 0.5 and it.r > 0.5)
	check(BruteForce.count(art) > 40, what + ": no art")
	var bare := restrict(BruteForce.outline(art, 1), line, false)
	if not check_eq(BruteForce.count(bare), 0, what + ": gaps"):
		save_image(image, what.validate_filename())
	check_eq(
		BruteForce.count(restrict(line, BruteForce.outline(art, 3), false)), 0, what + ": apart"
	)


func test_any_size_in_any_pose():
	for snaps in [false, true]:
		viewport.snap_2d_transforms_to_pixel = snaps
		for kind in 3:
			for size in [Vector2i(15, 17), Vector2i(14, 21)]:
				for pose in POSES:
					var node := figure(kind, size)
					for key in pose:
						node.set(key, pose[key])
					check_closed(await capture(viewport), str([snaps, kind, size, pose]))
					node.free()


func test_a_zoomed_camera_over_snapped_art():
	viewport.snap_2d_transforms_to_pixel = true
	for kind in 3:
		var node := figure(kind, Vector2i(15, 17))
		for zoom in [1.3, 1.5, 2.0]:
			viewport.canvas_transform = Transform2D(
				0, Vector2(zoom, zoom), 0, Vector2.ONE * 31 * (1 - zoom)
			)
			node.position += Vector2(0.37, -0.21)
			check_closed(await capture(viewport), str([kind, zoom]))
		node.free()


func test_art_that_physics_interpolation_moves():
	get_tree().physics_interpolation = true
	for kind in 3:
		var node := figure(kind, Vector2i(15, 17))
		var walk := node.create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		for place in [Vector2(40, 36), Vector2(22, 25)]:
			walk.tween_property(node, "position", place, 0.13)
		for frame in 20:
			check_closed(await capture(viewport), str([kind, frame]))
		node.free()


func test_large_art_shown_small():
	for kind in 2:
		var node := figure(kind, Vector2i(301, 341))
		node.scale = Vector2(0.1, 0.1)
		check_closed(await capture(viewport), str(kind))
		node.free()


func test_thin_text_keeps_its_strokes_and_shows_no_background():
	viewport.size = Vector2i(162, 42)
	for label in [Label.new(), RichTextLabel.new()]:
		add(
			world,
			label,
			{text = "Will it fill? 17", position = Vector2(8, 8), size = Vector2(150, 30)}
		)
		var plain := await capture(viewport)
		var strokes := mask_where(plain, func(it): return it.a >= 0.5)
		var target := outline(label, 1.0)
		target.outline_color = Color.BLACK
		for smooth in [false, true]:
			target.outline_smooth = smooth
			var image := await capture(viewport)
			var is_right := mask_where(image, func(it): return it.a > 0.85 and it.g > 0.4)
			var wrong := BruteForce.count(restrict(strokes, is_right, false))
			check(
				wrong <= 0.02 * BruteForce.count(strokes), str([label.get_class(), smooth, wrong])
			)
		label.free()


func test_a_texture_that_a_script_stretches_or_puts_on_half_a_pixel():
	viewport.size = Vector2i(162, 102)
	var oval := SpriteArt.oval(Vector2i(15, 17))
	var textures := [SpriteArt.disc(8, 0.01, Color.BLUE), oval.texture]
	oval.free()
	for texture in textures:
		for at in [Vector2(40, 30), Vector2(105, 50), Vector2(13, 61)]:
			for case in [[1.5, 0.0], [1.0, 0.5], [2.5, 0.0], [3.0, 0.5], [0.5, 0.0]]:
				var node := add(world, Node2D.new(), {position = at})
				var area := Rect2(Vector2.ONE * case[1], texture.get_size() * case[0])
				node.draw.connect(node.draw_texture_rect.bind(texture, area, false))
				outline(node, 1.0).outline_color = Color.RED
				for frame in 2:
					check_closed(await capture(viewport), str([texture.get_size(), at, case]))
				node.free()
