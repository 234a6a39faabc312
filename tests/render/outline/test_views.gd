extends OutlineCase
## Cameras, viewports, view modes and post-processing.

const RUNS_LAST = true


func test_every_kind_of_camera_with_no_lag():
	outline(add_box(), INK, 5)
	add_wall()
	for mode in 2:
		compositor.view_mode = mode
		for changes in [
			{"fov": 35},
			{"h_offset": 0.4, "v_offset": -0.3},
			{"keep_aspect": Camera3D.KEEP_WIDTH},
			{"projection": Camera3D.PROJECTION_ORTHOGONAL, "size": 4},
			{"near": 4.6},
			{"projection": Camera3D.PROJECTION_FRUSTUM, "size": 1, "near": 1},
			{
				"projection": Camera3D.PROJECTION_FRUSTUM,
				"near": 1,
				"frustum_offset": Vector2(0.3, 0.3)
			},
			{"rotation": Vector3(0.1, 0.2, 0.6)},
		]:
			var other := Camera3D.new()
			for property in changes:
				other.set(property, changes[property])
			put(other, Vector3(0.03, 0.02, 5)).make_current()
			await check_outline("%d %s" % [mode, changes.keys()[-1]], 5)
			other.position.x -= 0.3
			await check_outline("%d %s moved" % [mode, changes.keys()[-1]], 5)


func test_a_live_resize():
	outline(add_box(), INK, 4)
	for mode in 2:
		compositor.view_mode = mode
		for size in [Vector2i(201, 77), Vector2i(64, 130), SIZE]:
			viewport.size = size
			plain.size = size
			await check_outline("%d %s" % [mode, size], 4)


func test_each_stretch_mode_of_the_window():
	var window := get_window()
	var size := window.size
	for child in [camera, compositor, add_box()]:
		child.reparent(self)
		if child is MeshInstance3D:
			child.layers = 1 << 4
	camera.environment = environment
	camera.make_current()
	compositor.outline_width = 2
	window.size = Vector2i(333, 187)
	window.content_scale_size = Vector2i(150, 100)
	await frames(5)
	for view_mode in 2:
		compositor.view_mode = view_mode
		for stretch in [
			[0, 0, 1.0], [0, 0, 1.5], [1, 1, 1.0], [1, 0, 1.0], [1, 4, 1.3], [2, 1, 1.0]
		]:
			window.content_scale_mode = stretch[0]
			window.content_scale_aspect = stretch[1]
			window.content_scale_factor = stretch[2]
			compositor.enabled = true
			lined = await capture(window)
			compositor.enabled = false
			bare = await capture(window)
			check_image(lined, layered([[7, INK, 2]]), "%d %s" % [view_mode, stretch])
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	window.content_scale_size = Vector2i.ZERO
	window.size = size


func test_2d_snapping_under_stretch_and_a_shifted_canvas():
	add_box().layers = 1 << 4
	add_box(Vector3(2.9, 1.9, 0)).layers = 1 << 4
	add_box(Vector3(-2.9, -1.9, 0)).layers = 1 << 4
	viewport.size_2d_override = SIZE / 5
	viewport.size_2d_override_stretch = true
	viewport.snap_2d_transforms_to_pixel = true
	for view_mode in 2:
		compositor.view_mode = view_mode
		for shift in [Vector2(3.4, -1.45), Vector2(-0.5, 7.6)]:
			viewport.global_canvas_transform = Transform2D(0.0, shift)
			viewport.snap_2d_vertices_to_pixel = shift.x < 0
			await check_outline("%d %s" % [view_mode, shift])


func test_far_from_the_origin():
	var root := put(Node3D.new())
	var mesh := BoxMesh.new()
	mesh.size = Vector3.ONE * 0.4
	mesh.material = flat()
	for i in 12:
		var box := add_mesh(mesh, null, Vector3(i % 4 - 1.5, floorf(i / 4.0) - 1, 0))
		box.rotation = Vector3(0.5 + i, 0.6, 0.1)
		box.reparent(root)
	outline(root)
	# Compatibility's limit is in the manual.
	var compatibility := RenderingServer.get_current_rendering_method() == "gl_compatibility"
	for distance in [100] if compatibility else [100, 8000, 60000]:
		root.position = Vector3(distance, 0, distance)
		camera.look_at_from_position(root.position + Vector3(0.3, 0.4, 5), root.position)
		await check_outline(str(distance))


func test_split_screen_has_a_compositor_each():
	add_box().layers = 1 << 4
	var second := OutlineCompositor.new()
	second.outline_color = Color.CYAN
	second.outline_width = 3
	second.enabled = false
	plain.add_child(second)
	put(Camera3D.new(), Vector3(1, 1, 3), plain)
	var second_bare := await capture(plain)
	compositor.enabled = false
	var first_bare := await capture(viewport)
	compositor.enabled = true
	second.enabled = true
	bare = second_bare
	check_image(await capture(plain), layered([[7, Color.CYAN, 3]]), "second")
	bare = first_bare
	check_image(await capture(viewport), layered([[7, INK, 1]]), "first")


func test_another_world_is_left_alone():
	outline(add_box())
	var stray := add_wall()
	stray.layers = 1 << 4
	stray.reparent(add_viewport())
	await check_outline()


func test_effects_move_no_line_pixel():
	outline(add_box(), INK, 2)
	await shoot()
	var line := line_of(mask_of(bare), 2)
	var method := RenderingServer.get_current_rendering_method()
	var effects := [
		[environment, "glow_enabled", true],
		[environment, "glow_bloom", 1.0],
		[environment, "fog_enabled", true],
		[environment, "tonemap_mode", Environment.TONE_MAPPER_ACES],
		[viewport, "msaa_3d", Viewport.MSAA_4X],
		[viewport, "scaling_3d_scale", 0.6],
		[viewport, "use_debanding", true],
		[viewport, "use_taa", method == "forward_plus"],
	]
	RenderingServer.call("material_set_use_debanding", true)
	for effect in effects:
		effect[0].set(effect[1], effect[2])
	for mode in 2:
		compositor.view_mode = mode
		await frames(2)
		await shoot()
		check_image(_inked(lined), line, str(mode))
	RenderingServer.call("material_set_use_debanding", false)


func test_hdr_2d_keeps_the_colour():
	var color := Color(1, 0.5, 0.25)
	outline(add_box(), color)
	await shoot()
	var line := line_of(mask_of(bare))
	viewport.use_hdr_2d = true
	var swatch := ColorRect.new()
	swatch.color = color
	swatch.size = Vector2(4, 4)
	viewport.add_child(swatch)
	line.fill_rect(Rect2i(0, 0, 4, 4), Color.WHITE)
	for mode in 2:
		compositor.view_mode = mode
		await shoot()
		check_image(_inked(lined, lined.get_pixel(1, 1)), line, str(mode))


func test_lines_are_under_the_ui_and_untouched_by_2d():
	outline(add_box(), INK, 3)
	var panel := ColorRect.new()
	panel.size = Vector2(81, 122)
	var layer := CanvasLayer.new()
	layer.layer = -5
	layer.add_child(panel)
	viewport.add_child(layer)
	var night := CanvasModulate.new()
	night.color = Color.BLUE
	viewport.add_child(night)
	viewport.canvas_transform = Transform2D(0.5, Vector2(20, 9))
	for mode in 2:
		compositor.view_mode = mode
		await shoot()
		var expected := layered([[7, INK, 3]])
		expected.fill_rect(Rect2i(0, 0, 81, 122), Color.WHITE)
		check_image(lined, expected, str(mode))


func test_a_paused_tree_is_still_outlined():
	var box := add_box()
	outline(box)
	get_tree().paused = true
	for step in 2:
		camera.position.x += 0.5
		await check_outline(str(step))
	get_tree().paused = false


func test_a_transparent_viewport_stays_transparent():
	var clear := add_viewport(SIZE, true)
	for node in [camera, compositor, add_box()]:
		node.reparent(clear)
	outline(clear.get_child(2))
	compositor.enabled = false
	bare = await capture(clear)
	var expected := BruteForce.paint(bare, line_of(BruteForce.alpha_mask(bare)), INK)
	compositor.enabled = true
	for mode in 2:
		compositor.view_mode = mode
		check_image(await capture(clear), expected, str(mode))


func test_pixel_scale_gives_lines_one_art_pixel_wide():
	outline(add_box())
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.pixel_scale = 3
	viewport.size = SIZE * 3
	await shoot()
	var art := layered([[7, INK, 1]])
	check_image(compositor.get_color_texture().get_image(), art, "the colour view")
	art.resize(SIZE.x * 3, SIZE.y * 3, Image.INTERPOLATE_NEAREST)
	check_image(lined, art, "the screen")


func test_pixel_scale_keeps_things_under_the_mouse_at_any_size():
	var card := add_mesh(quad(Vector2(0.6, 0.6)), flat(), Vector3(2.4, 1.7, 0))
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.pixel_scale = 8
	viewport.size = Vector2i(643, 481)
	await shoot()
	lined = mask_of(lined)
	lined.convert(Image.FORMAT_RGBA8)
	var shown := Rect2()
	for at in BruteForce.differences(lined, Image.create_empty(643, 481, false, Image.FORMAT_L8)):
		shown = shown.expand(at) if shown else Rect2(at, Vector2.ONE)
	check_eq(Vector2i(shown.size + Vector2.ONE) % 8, Vector2i.ZERO, "whole art pixels")
	check(shown.get_center().distance_to(camera.unproject_position(card.position)) < 4.5)


func test_the_colour_view_draws_only_its_layers():
	add_box().layers = 1 << 4
	await shoot()
	var line := line_of(mask_of(bare))
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.color_cull_mask = 1
	add_wall().layers = 2
	await shoot()
	bare.fill(Color.BLACK)
	check_image(lined, BruteForce.paint(bare, line, INK))


func test_removing_it_restores_the_viewport():
	outline(add_box())
	for mode in 2:
		compositor.view_mode = mode
		await check_outline("on")
		compositor.enabled = false
		await check_no_outline("disabled")
		compositor.enabled = true
		await check_outline("enabled")
		viewport.remove_child(compositor)
		await check_no_outline("removed")
		viewport.add_child(compositor)
	await check_outline("added again")
	compositor.free()
	await check_no_outline("freed")


func test_picking_and_buttons_keep_working():
	var body := StaticBody3D.new()
	put(CollisionShape3D.new(), Vector3.ZERO, put(body)).shape = BoxShape3D.new()
	var button := Button.new()
	button.size = Vector2(30, 30)
	viewport.add_child(button)
	viewport.physics_object_picking = true
	viewport.notification(NOTIFICATION_VP_MOUSE_ENTER)
	outline(add_box())
	var heard := []
	button.button_down.connect(heard.append.bind("button"))
	body.input_event.connect(
		func(_camera, event, _at, _normal, _shape): heard.append(event.pressed)
	)
	for mode in 2:
		compositor.view_mode = mode
		heard.clear()
		for at in [Vector2(10, 10), SIZE / 2.0]:
			for pressed in [true, false]:
				var click := InputEventMouseButton.new()
				click.button_index = MOUSE_BUTTON_LEFT
				click.position = at
				click.pressed = pressed
				viewport.push_input(click)
				await frames(3)
		check_eq(heard, ["button", true, false], str(mode))
		check_eq(viewport.get_camera_3d(), camera)


static func _inked(image: Image, color := INK) -> Image:
	var mask := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
	for y in SIZE.y:
		for x in SIZE.x:
			var off := image.get_pixel(x, y) - color
			if Vector3(off.r, off.g, off.b).length() < 0.01:
				mask.set_pixel(x, y, Color.WHITE)
	return mask


func test_a_viewport_that_comes_later_is_drawn_before_its_texture_is_used():
	outline(add_box(Vector3(2, 1, 0)))
	for view_mode in 2:
		compositor.view_mode = view_mode
		await frames(2)
		var studio := SubViewport.new()
		studio.size = Vector2i(32, 32)
		studio.transparent_bg = true
		viewport.add_child(studio)
		var bar := SpriteArt.block(Rect2(0, 0, 32, 16), Color.GREEN)
		studio.add_child(bar)
		var sprite := Sprite3D.new()
		sprite.texture = studio.get_texture()
		sprite.pixel_size = 0.06
		sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
		outline(put(sprite))
		await frames(3)
		await check_outline("full")
		bar.scale.x = 0.375
		var first := await capture(viewport)
		await check_outline("settled")
		check_image(first, lined, "the frame of the change, in view mode %d" % view_mode)
		sprite.free()
