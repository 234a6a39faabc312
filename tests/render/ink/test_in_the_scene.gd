extends InkCase
## Strokes among a game's other materials and effects.

const REPAINT := """
render_mode unshaded, depth_test_disabled, cull_disabled;
uniform sampler2D screen : hint_screen_texture, filter_nearest;
void vertex() { POSITION = vec4(2.0 * VERTEX.xy, 1.0, 1.0); }
void fragment() { ALBEDO = texture(screen, SCREEN_UV).rgb + vec3(0.0, 0.0, 0.5); }
"""
const DISSOLVE := """
render_mode unshaded;
varying float height;
void vertex() { height = VERTEX.y; }
void fragment() { ALBEDO = vec3(0.0); if (height > 0.0) { discard; } }
"""
const CONTOUR := Vector3(-0.5, 0, 0.5)


func blended(color: Color) -> StandardMaterial3D:
	return WireMeshes.configured(plain(color), {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA})


func test_smoke_particles_sprites_and_glass_get_no_ink():
	put(box()).material_override = blended(Color(0, 0, 0, 0.4))
	var puff := put(QuadMesh.new(), Vector3.LEFT)
	puff.material_override.billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	var sprite := Sprite3D.new()
	sprite.texture = GradientTexture2D.new()
	sprite.modulate = Color.BLACK
	var sparks := CPUParticles3D.new()
	sparks.mesh = box(Vector3.ONE * 0.2)
	sparks.preprocess = 0.3
	for node in [sprite, sparks, WireMeshes.configured(Decal.new(), {position = Vector3.RIGHT})]:
		level.add_child(node)
	await frames(2)
	await check_no_ink()


func test_only_the_solid_part_of_a_cut_out_has_ink():
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(8, 0, 8, 16), Color.BLACK)
	var card := put(QuadMesh.new())
	card.material_override.albedo_texture = ImageTexture.create_from_image(image)
	card.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	card.material_override.texture_repeat = false
	# It lies on a wall, whose depth cannot tell its clear part from the rest.
	put(box(Vector3(9, 9, 0.1)), Vector3(0, 0, -0.051), viewport)
	var corners := [Vector3(0.02, 0.5, 0), Vector3(0.5, 0.5, 0), Vector3(0.5, -0.5, 0)]
	var edges := [corners.slice(0, 2), corners.slice(1), [corners[2], Vector3(0.02, -0.5, 0)]]
	check_strokes(await capture(viewport), edges, PackedVector3Array())


func test_what_a_shader_dissolves_leaves_no_ghost():
	put(box()).material_override = shaded_by(DISSOLVE)
	var image := await capture(viewport)
	check(ink_near(image, CONTOUR + Vector3.DOWN * 0.3) > 0.9, "what is left")
	for ghost in [CONTOUR + Vector3.UP * 0.3, Vector3(0, 0.5, -0.5), Vector3(0, 0.5, 0.5)]:
		check_eq(ink_near(image, ghost), 0.0, str(ghost))


func test_fog_takes_strokes_as_it_takes_a_white_box():
	await check_fog({fog_enabled = true, fog_density = 0.25, fog_light_color = Color.BLUE})


func test_volumetric_fog_takes_strokes_too():
	if TestRunner.option("renderer") != "forward_plus":
		return skip("only Forward+ has volumetric fog")
	var fog := {volumetric_fog_enabled = true, volumetric_fog_density = 0.25}
	await check_fog(fog.merged({volumetric_fog_temporal_reprojection_enabled = false}))


func check_fog(fog: Dictionary):
	var node := put(box())
	pen.outline_width = 5.0
	WireMeshes.configured(camera.environment, fog.merged({fog_sky_affect = 0}))
	var inked := pixel_at(await capture(viewport), CONTOUR)
	node.material_override.albedo_color = Color.WHITE
	pen.enabled = false
	var white := pixel_at(await capture(viewport), CONTOUR + Vector3.RIGHT * 0.05)
	check(white.g < 0.8, "there is fog")
	check_near(inked.g, white.g, 0.03)


func test_strokes_lie_under_glass_and_over_water_behind_them():
	put(box())
	pen.outline_width = 4.0
	var ends := [CONTOUR + Vector3.DOWN * 0.4, CONTOUR + Vector3.UP * 0.4]
	var pane := put(
		WireMeshes.configured(QuadMesh.new(), {size = Vector2(9, 9)}), Vector3.ZERO, viewport
	)
	pane.material_override = blended(Color(0, 0, 0, 0.75))
	for case in [[-2.0, 4.0], [1.0, 1.0]]:
		pane.hide()
		await frames(1)
		pane.show()
		pane.position.z = case[0]
		var width := width_of(await capture(viewport), ends[0], ends[1])
		check_near(width, case[1], 0.4, "a pane at %s" % case[0])


func test_ink_survives_an_effect_that_repaints_the_screen():
	var node := put(box())
	var effect := put(QuadMesh.new(), Vector3.FORWARD, camera)
	effect.material_override = shaded_by(REPAINT)
	for priority in [0, 127]:
		effect.material_override.render_priority = priority
		await check_faces(faces_of([node]), "priority %d" % priority)
	check((await capture(viewport)).get_pixel(1, 1).b > 0.4, "the effect is drawn")


func test_a_model_that_is_only_wires_has_no_ink():
	var node := put(box())
	var wires := WireMeshes.overlay(
		node, {style = 2, wire_color = Color.RED, back_color = Color.RED}
	)
	await frames(2)
	await check_no_ink()
	wires.enabled = false
	await frames(1)
	await check_faces(faces_of([node]))


func test_a_target_draws_over_ink_and_leaves_it_whole():
	var node := put(box())
	viewport.add_child(OutlineCompositor.new())
	node.add_child(
		WireMeshes.configured(OutlineTarget3D.new(), {outline_color = Color.RED, outline_width = 3})
	)
	await frames(3)
	var image := await capture(viewport)
	check(ink_near(image, Vector3(0.5, 0, 0.5)) > 0.9, "the crease")
	check_eq(image.get_pixelv(camera.unproject_position(CONTOUR) + Vector2(-1.5, 0)), Color.RED)
