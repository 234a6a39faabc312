extends StyleCase
## Lines that are drawn in the scene.


func before_each():
	super()
	compositor.draw_stage = OutlineCompositor.STAGE_SCENE


func test_it_inks_the_same_pixels_as_the_screen_stage():
	add_mesh(PlaneMesh.new(), flat(Color.BLUE), Vector3(0, -0.6, 0)).scale *= 9
	var target := outline(add_box())
	target.fill_color = Color.RED
	outline(add_box(Vector3(0.9, 0.3, -2), Color.RED), Color.CYAN, 3)
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		camera.size = 4
		for view_mode in 2:
			compositor.view_mode = view_mode
			for width in [1, 7]:
				target.outline_width = width
				await _check_stages("%d, %d, %d" % [projection, view_mode, width])


func test_it_takes_every_style_and_keeps_x_ray_lines_on_top():
	var look := {width = 3, dash_length = 5, hidden_color = Color.CYAN}
	var target := styled(add_box(), look)
	add_wall(flat(Color.BLUE))
	await _check_stages("dashes")
	target.visibility = OutlineTarget3D.ALL_PARTS
	await _check_stages("x-ray")
	target.outline_style.dash_length = 0
	await _check_stages("plain x-ray")
	target.outline_style.blend_mode = OutlineStyle.BLEND_ADD
	await _check_stages("added")
	target.outline_style.blend_mode = OutlineStyle.BLEND_MIX
	_fog()
	await shoot_apart()
	check(lined.get_data().to_int32_array().count(Color.CYAN.to_abgr32()) > 100, "through fog")


func test_fog_covers_a_line_as_it_does_its_shape():
	outline(add_card(1.5, Vector3.ZERO, INK), INK, 4)
	_fog()
	await shoot_apart()
	var edge := pixel_of(Vector3(0.75, 0, 0))
	var own := lined.get_pixelv(edge - Vector2i(2, 0))
	var line := lined.get_pixelv(edge + Vector2i(2, 0))
	check(own.g > 0.2 and own.r > 0.2, "the shape is half fogged: %s" % own)
	for index in 3:
		check_near(line[index], own[index], 0.015)


func test_glass_lies_over_it_and_what_is_behind_does_not():
	outline(add_card(1.5), INK, 4)
	var glass := flat(Color(0, 1, 1, 0.5))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	add_mesh(quad(Vector2(1, 3)), glass, Vector3(0.7, 0, 1))
	add_mesh(quad(Vector2(1, 3)), glass, Vector3(-1, 0, -1))
	await shoot_apart()
	var under := lined.get_pixelv(pixel_of(Vector3(0.75, 0, 0)) + Vector2i(2, 0))
	check(under.r > 0.3 and under.r < 0.9 and under.g > 0.3, "under glass: %s" % under)
	check_eq(lined.get_pixelv(pixel_of(Vector3(-0.75, 0, 0)) - Vector2i(2, 0)), INK, "before glass")


func test_adjustments_reach_it():
	outline(add_box(), INK, 3)
	environment.tonemap_exposure = 0.0
	await shoot_apart()
	check_eq(BruteForce.count(changed()), 0, "a scene faded to black")


func test_a_colour_above_one_blooms():
	viewport.use_hdr_2d = true
	var target := outline(add_card(1.0, Vector3.ZERO, Color.BLACK), Color(4, 0, 0), 4)
	environment.glow_enabled = true
	environment.glow_blend_mode = Environment.GLOW_BLEND_MODE_ADDITIVE
	environment.glow_intensity = 2.0
	var beside := pixel_of(Vector3(0.5, 0, 0)) + Vector2i(7, 0)
	await shoot_apart()
	var bloomed := lined.get_pixelv(beside).r
	target.outline_color = Color(0.5, 0, 0)
	await shoot_apart()
	var dim := lined.get_pixelv(beside).r
	check(bloomed > dim + 0.05, "%.2f beside a bright line, %.2f by a dim one" % [bloomed, dim])


func test_depth_of_field_blurs_it_with_its_shape():
	if TestRunner.option("renderer") not in ["mobile", "forward_plus"]:
		return skip("Compatibility has no depth of field")
	var card := add_card(1.0)
	outline(card, INK, 2)
	var focus := CameraAttributesPractical.new()
	focus.dof_blur_far_enabled = true
	focus.dof_blur_far_transition = 0.1
	focus.dof_blur_amount = 0.15
	camera.attributes = focus
	var peaks := []
	for sharp_until in [camera.position.z + 1.0, 1.0]:
		focus.dof_blur_far_distance = sharp_until
		await shoot_apart()
		peaks.append(Array(channel(lined)).max())
	check(peaks[0] > 245 and peaks[1] < 200, "in focus and out of it: %s" % [peaks])


func test_no_other_camera_sees_it_and_the_camera_is_left_as_it_was():
	add_box().layers = 1 << 4
	var mask := camera.cull_mask
	await shoot_apart()
	check_image(lined, BruteForce.paint(bare, line_of(mask_of(bare, 2)), INK))
	check_eq(BruteForce.count(mask_of(bare, 1)), 0, "a camera in the same place")
	plain.get_child(0).cull_mask = 0xFFFFFFFF
	plain.get_child(0).h_offset = 0.02
	await shoot_apart()
	check_eq(BruteForce.count(mask_of(bare, 1)), 0, "a camera with every layer")
	check_eq(camera.cull_mask, mask)
	compositor.enabled = false
	await check_no_outline("off")


func test_a_camera_may_be_freed_while_it_is_current():
	outline(add_box())
	var before := await capture(viewport)
	check(BruteForce.count(mask_of(before, 1)) > 0, "the line")
	var cutscene: Camera3D = put(Camera3D.new(), Vector3(1, 0, 4))
	cutscene.make_current()
	await frames(2)
	cutscene.free()
	camera.make_current()
	check_image(await capture(viewport), before)


func test_it_keeps_its_weight_under_3d_scaling():
	outline(add_box(), INK, 4)
	compositor.outline_smooth = true
	await shoot_apart()
	var inked := func(): return Array(channel(lined)).filter(func(red): return red > 160).size()
	var full: float = inked.call()
	viewport.scaling_3d_scale = 0.5
	await shoot_apart()
	check_near(inked.call() / full, 1.0, 0.2)
	check_eq(lined.get_pixel(81, 61), Color.GREEN)


func _fog():
	environment.fog_enabled = true
	environment.fog_light_color = Color.GREEN
	environment.fog_density = 0.15


func _check_stages(what: String):
	compositor.draw_stage = OutlineCompositor.STAGE_SCREEN
	await shoot_apart()
	var on_screen := lined
	check(BruteForce.count(changed()) > 100, what + ": there are lines")
	compositor.draw_stage = OutlineCompositor.STAGE_SCENE
	await shoot_apart()
	check_image(lined, on_screen, what, 1)
