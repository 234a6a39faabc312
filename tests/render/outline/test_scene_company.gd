extends StyleCase
## Lines in the scene, beside water, fog, screen effects and other cameras.

const SWAPS_CHANNELS := """
render_mode unshaded, fog_disabled, cull_disabled;
uniform sampler2D screen : hint_screen_texture;
void vertex() { POSITION = vec4(VERTEX.xy * 2.0, 1.0, 1.0); }
void fragment() { ALBEDO = texture(screen, SCREEN_UV).grb; }
"""


func before_each():
	super()
	compositor.draw_stage = OutlineCompositor.STAGE_SCENE


func blended(color: Color, mode := BaseMaterial3D.TRANSPARENCY_ALPHA) -> Material:
	return WireMeshes.configured(flat(color), {transparency = mode})


func beside_card() -> Color:
	return lined.get_pixelv(pixel_of(Vector3(0.75, 0, 0)) + Vector2i(2, 0))


func on_card() -> Color:
	return lined.get_pixelv(pixel_of(Vector3(0.75, 0, 0)) - Vector2i(3, 0))


func check_color(actual: Color, expected: Color, tolerance: float, what: String):
	for index in 3:
		check_near(actual[index], expected[index], tolerance, what)


func fog(density: float):
	WireMeshes.configured(
		environment,
		{fog_enabled = true, fog_density = density, fog_light_color = Color(0.8, 0.9, 1)}
	)


func test_a_faint_line_lies_over_water_and_cuts_no_hole_in_it():
	environment.background_color = Color.WHITE
	var water := add_mesh(quad(Vector2(20, 20)), null, Vector3(0, 0, -2))
	var target := styled(add_card(1.5), {width = 5, color = Color(0, 0, 0, 0.6)})
	var glass := add_mesh(quad(), blended(Color(1, 1, 1, 0.1)), Vector3(-0.7, 0, 1))
	for mode in [
		BaseMaterial3D.TRANSPARENCY_ALPHA, BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS
	]:
		water.material_override = blended(Color(0.1, 0.3, 0.5, 0.95), mode)
		for has_glass in [false, true]:
			glass.visible = has_glass
			for is_smooth in [false, true]:
				target.outline_style.smooth = is_smooth
				await shoot_apart()
				var lighter := BruteForce.differences(lined, bare, 2).filter(
					func(at): return lined.get_pixelv(at).b > bare.get_pixelv(at).b
				)
				check_eq(lighter.size(), 0, str([mode, has_glass, is_smooth]))
				check(has_glass or beside_card().b < 0.75 * bare.get_pixel(0, 0).b, "it shows")


func test_a_faint_line_stays_over_water_as_specks_pass_and_as_it_wades():
	var water := add_mesh(quad(Vector2(20, 20)), blended(Color(0, 0, 0.5, 0.95)), Vector3(0, 0, -2))
	var card := add_card(1.5)
	styled(card, {width = 5, color = Color(1, 0, 0, 0.6)})
	await shoot_apart()
	var expected := beside_card()
	check(expected.r > 0.5, "it shows")
	var smoke := blended(Color(1, 1, 1, 0.3))
	add_mesh(quad(Vector2(0.1, 0.1)), smoke, Vector3(-0.5, 0.5, 1))
	await shoot_apart()
	check_color(beside_card(), expected, 0.01, "behind a speck")
	var particles := {mesh = quad(Vector2(0.1, 0.1)), material_override = smoke}
	put(WireMeshes.configured(CPUParticles3D.new(), particles), Vector3(-0.5, 0, 1))
	await shoot_apart()
	check_color(beside_card(), expected, 0.01, "behind particles")
	card.rotation.x = -0.5
	water.position.z = -0.2
	await shoot_apart()
	check_color(beside_card(), expected, 0.01, "with its top in the water")
	water.position.z = 1
	await shoot_apart()
	check(beside_card().r < 0.3, "and it lies under water that covers it")


func test_a_tinted_line_takes_fog_as_a_plain_one_of_its_colour():
	var card := add_card(1.5, Vector3.ZERO, Color(0.2, 0.8, 0.4))
	var style := styled(card, {width = 5}).outline_style
	var fogs := [0.0, 0.1, 0.3, 3.0].map(func(density): return {fog_density = density})
	fogs.append({fog_density = 0.0, fog_height = 4, fog_height_density = 0.15})
	fogs.append({fog_mode = Environment.FOG_MODE_DEPTH, fog_depth_begin = 1, fog_depth_end = 7})
	fog(0.0)
	for settings in fogs:
		WireMeshes.configured(environment, settings)
		for tint in [Color(0.5, 0.45, 0.6), Color(0.9, 0.2, 0.7)]:
			WireMeshes.configured(style, {art_tint = 0, color = tint * Color(0.2, 0.8, 0.4)})
			await shoot_apart()
			var expected := beside_card()
			WireMeshes.configured(style, {art_tint = 1, color = tint})
			await shoot_apart()
			check_color(beside_card(), expected, 0.015, str(settings, tint))


func test_a_model_that_takes_no_fog_has_a_line_that_takes_none():
	var card := add_card(1.5, Vector3.ZERO, INK)
	outline(card, INK, 4)
	outline(add_card(0.5, Vector3(-1.8, 0, 0), INK), INK, 4)
	fog(0.2)
	environment.fog_height = 10
	environment.fog_height_density = 0.05
	var clear := "render_mode unshaded, fog_disabled; void fragment() { ALBEDO = vec3(1, 0, 1); }"
	for material in [WireMeshes.configured(flat(INK), {disable_fog = true}), shaded_by(clear)]:
		card.material_override = material
		await shoot_apart()
		check_color(on_card(), INK, 0.01, "the model")
		check_color(beside_card(), INK, 0.01, "its line")
		var other := pixel_of(Vector3(-1.55, 0, 0))
		var fogged := lined.get_pixelv(other - Vector2i(3, 0))
		check(fogged.g > 0.3, "the other is fogged")
		check_color(lined.get_pixelv(other + Vector2i(2, 0)), fogged, 0.015, "with its line")


func test_a_screen_effect_or_a_refraction_does_not_erase_it():
	outline(add_card(1.5), INK, 4)
	var effect := add_mesh(quad(), shaded_by(SWAPS_CHANNELS), Vector3(0, 0, 4))
	for priority in [-128, 0, 127]:
		effect.material_override.render_priority = priority
		await shoot_apart()
		check_color(on_card(), Color.RED, 0.01, "the effect works")
		check_color(beside_card(), INK, 0.01, str(priority))
	effect.material_override = WireMeshes.configured(
		flat(Color(1, 1, 1, 0)), {refraction_enabled = true, refraction_scale = 0}
	)
	await shoot_apart()
	check_color(beside_card(), INK, 0.01, "behind a refraction")


func test_nine_cameras_in_one_place_each_see_only_their_own_lines():
	var card := add_card(1.5)
	compositor.view_mask = 0
	var views := []
	for index in 9:
		var view: SubViewport = WireMeshes.configured(SubViewport.new(), {size = SIZE})
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		view.world_3d = viewport.find_world_3d()
		add_child(view)
		view.add_child(camera.duplicate())
		view.get_camera_3d().cull_mask = 0xFFFFFFFF if index < 2 else 1
		var own := {draw_stage = OutlineCompositor.STAGE_SCENE, view_mask = 1 << index}
		view.add_child(WireMeshes.configured(OutlineCompositor.new(), own))
		outline(card, INK, index + 1).view_mask = 1 << index
		views.append(view)
	await shoot_apart()
	check_image(lined, bare, "a camera with no lines")
	for index in 9:
		var expected := BruteForce.paint(bare, line_of(mask_of(bare), index + 1), INK)
		check_image(await capture(views[index]), expected, str(index))
	views.map(func(view): view.free())
