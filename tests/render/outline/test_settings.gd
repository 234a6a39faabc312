extends OutlineCase
## No setting of the project, the viewport or the Environment breaks, hides or reorders the lines.

const RUNS_LAST = true


## Checks which pixels are ink, whatever has become of the picture under them.
func check_ink(line: Image, what: String):
	for mode in 2:
		compositor.view_mode = mode
		await frames(1)
		await shoot()
		var inked := without(line, line)
		inked.fill(Color.WHITE)
		var all_ink := BruteForce.paint(lined, inked, INK)
		for at in BruteForce.differences(lined, all_ink, 2):
			inked.set_pixelv(at, Color.BLACK)
		check_image(inked, line, "%s %d" % [what, mode])


func box_line() -> Image:
	outline(add_box(), INK, 2)
	await shoot()
	return line_of(mask_of(bare), 2)


func add_panel(layer: int, rect: Rect2, color: Color):
	var panel: ColorRect = WireMeshes.configured(ColorRect.new(), {color = color})
	panel.position = rect.position
	panel.size = rect.size
	viewport.add_child(WireMeshes.configured(CanvasLayer.new(), {layer = layer}))
	viewport.get_child(-1).add_child(panel)


func test_the_projects_settings_for_new_viewports():
	var line := await box_line()
	var fsr := int(RenderingServer.get_current_rendering_method() == "forward_plus")
	for settings in [
		{"scaling_3d/scale": 0.5},
		{"scaling_3d/scale": 1.5},
		{"scaling_3d/scale": 0.7, "scaling_3d/mode": fsr},
		{"scaling_3d/mode": 2 * fsr},
		{"textures/default_filters/texture_mipmap_bias": 2.0},
	]:
		var before := {}
		for key in settings:
			before[key] = ProjectSettings.get_setting("rendering/" + key)
			ProjectSettings.set_setting("rendering/" + key, settings[key])
		compositor.free()
		compositor = OutlineCompositor.new()
		viewport.add_child(compositor)
		for key in before:
			ProjectSettings.set_setting("rendering/" + key, before[key])
		await check_ink(line, str(settings).validate_filename())


## From Godot 4.7, a window's HDR output does this.
func test_a_line_keeps_its_colour_with_hdr_turned_on_at_the_server_alone():
	var color := Color8(200, 60, 20)
	var line := await box_line()
	viewport.find_children("*", "OutlineTarget3D", true, false)[0].outline_color = color
	RenderingServer.viewport_set_use_hdr_2d(viewport.get_viewport_rid(), true)
	var at := line.get_data().find(255)
	for mode in 2:
		compositor.view_mode = mode
		await frames(3)
		@warning_ignore("integer_division")
		var shown := viewport.get_texture().get_image().get_pixel(at % SIZE.x, at / SIZE.x)
		if RenderingServer.get_current_rendering_method() != "gl_compatibility":
			shown = shown.linear_to_srgb()
		check_near(shown.g, color.g, 0.02, "mode %d" % mode)


func test_each_setting_of_the_viewport():
	var line := await box_line()
	var method := RenderingServer.get_current_rendering_method()
	var settings := [
		{msaa_3d = Viewport.MSAA_4X},
		{use_hdr_2d = true},
		{scaling_3d_scale = 2.0},
		{canvas_cull_mask = 0},
		{canvas_cull_mask = 4},
		{debug_draw = Viewport.DEBUG_DRAW_OVERDRAW},
		{transparent_bg = true},
		{render_target_clear_mode = SubViewport.CLEAR_MODE_NEVER},
		{canvas_item_default_texture_filter = Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_LINEAR},
	]
	if method != "gl_compatibility":
		settings += [
			{msaa_2d = Viewport.MSAA_4X}, {screen_space_aa = Viewport.SCREEN_SPACE_AA_FXAA}
		]
	if method == "forward_plus":
		settings += [{scaling_3d_mode = Viewport.SCALING_3D_MODE_FSR, scaling_3d_scale = 0.5}]
	for changes in settings:
		var before := {}
		for key in changes:
			before[key] = viewport.get(key)
		WireMeshes.configured(viewport, changes)
		await check_ink(line, str(changes).validate_filename())
		WireMeshes.configured(viewport, before)


func test_cut_outs_follow_the_viewports_texture_filtering():
	var material := cutout()
	var image := material.albedo_texture.get_image()
	image.generate_mipmaps()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.uv1_scale = Vector3.ONE * 4
	outline(add_mesh(quad(Vector2(3, 3)), material))
	for view in [viewport, plain]:
		view.texture_mipmap_bias = 1.5
	await check_outline()


func test_each_background_and_adjustment():
	var line := await box_line()
	environment.sky = Sky.new()
	environment.adjustment_enabled = true
	environment.adjustment_saturation = 0.2
	environment.tonemap_exposure = 0.4
	for mode in [Environment.BG_CLEAR_COLOR, Environment.BG_SKY, Environment.BG_KEEP]:
		environment.background_mode = mode
		await check_ink(line, "background %d" % mode)
	camera.attributes = CameraAttributesPractical.new()
	camera.attributes.exposure_multiplier = 3.0
	camera.environment = WireMeshes.configured(
		Environment.new(), {background_mode = Environment.BG_COLOR}
	)
	await check_ink(line, "the camera's own")


func test_a_canvas_background_with_layers_around_it():
	var line := await box_line()
	environment.background_mode = Environment.BG_CANVAS
	add_panel(-7, Rect2(Vector2.ZERO, SIZE), Color.BLUE)
	add_panel(3, Rect2(0, 0, SIZE.x, 50), Color.RED)
	add_panel(6, Rect2(0, 0, 75, SIZE.y), Color.WHITE)
	for max_layer in [-9, -7, -1, 0, 3, 4, 6, 9]:
		environment.background_canvas_max_layer = max_layer
		compositor.enabled = false
		var without_lines := await capture(viewport)
		compositor.enabled = true
		# A panel covers the line wherever it covers the box.
		var shown: Image = line.duplicate()
		for probe in [
			[Vector2i(90, 65), Rect2i(Vector2i.ZERO, SIZE)],
			[Vector2i(85, 48), Rect2i(0, 0, SIZE.x, 50)],
			[Vector2i(72, 62), Rect2i(0, 0, 75, SIZE.y)]
		]:
			var color := without_lines.get_pixelv(probe[0])
			if color.r > 0.1 or color.b > 0.1:
				shown.fill_rect(probe[1], Color.BLACK)
		for mode in 2:
			compositor.view_mode = mode
			var expected := BruteForce.paint(without_lines, shown, INK)
			check_image(await capture(viewport), expected, "%d %d" % [max_layer, mode], 2)
