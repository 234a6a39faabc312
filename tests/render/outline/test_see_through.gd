extends OutlineCase
## What one can see through hides no line, and what has faded away has none.

const BLACK := "render_mode unshaded%s; %s void fragment() { ALBEDO = vec3(0.0); %s }"
const BAYER := """
bool is_open(vec2 at) {
	ivec2 p = ivec2(at);
	int rank = 0;
	for (int bit = 0; bit < BITS; bit++) {
		rank = rank * 4 + (((p.x ^ p.y) >> bit) & 1) * 2 + ((p.y >> bit) & 1);
	}
	return float(rank) + 0.5 > cover * float(1 << (2 * BITS));
}
void thin_out(vec2 at) { if (is_open(at)) { discard; } }
"""
const DITHERS := {
	"4x4": "if (is_open(FRAGCOORD.xy)) { discard; }",
	"8x8 in a function": "thin_out(FRAGCOORD.xy);",
	"by scissor":
	"ALPHA = float(!is_open(SCREEN_UV * VIEWPORT_SIZE)); ALPHA_SCISSOR_THRESHOLD = 0.5;",
	"noise":
	"if (fract(52.98 * fract(dot(FRAGCOORD.xy, vec2(0.0671, 0.00584)))) >= cover) discard;",
}


## Checks that the next frame has this line, whatever is in front of it.
func check_line(line: Image, what: String):
	await shoot()
	# The alpha of an opaque viewport is whatever its materials left there.
	for image in [lined, bare]:
		image.convert(Image.FORMAT_RGB8)
	check_image(lined, BruteForce.paint(bare, line, INK), what)


func whole_line(width := 1.0) -> Image:
	await shoot()
	return line_of(mask_of(bare), width)


static func changed(material: Material, changes: Dictionary) -> Material:
	return WireMeshes.configured(material, changes)


static func dither(kind: String, cover: float, color: Color, more := "") -> ShaderMaterial:
	var code := "render_mode unshaded; uniform float cover; uniform vec4 tint : source_color;"
	code += "const int BITS = %d;" % (3 if "8x8" in kind else 2) + BAYER
	var material := shaded_by(
		code + "void fragment() { ALBEDO = tint.rgb; %s }" % (DITHERS[kind] + more)
	)
	material.set_shader_parameter("cover", cover)
	material.set_shader_parameter("tint", color)
	return material


func test_every_see_through_standard_material():
	outline(add_box())
	var line := await whole_line()
	var wall := add_wall()
	var fading := {distance_fade_min_distance = 0.0, distance_fade_max_distance = 5.0}
	for changes in [
		{proximity_fade_enabled = true, proximity_fade_distance = 9.0},
		{shadow_to_opacity = true},
		{refraction_enabled = true, refraction_scale = 0.0, albedo_color = Color(0, 0, 0, 0.3)},
		{blend_mode = BaseMaterial3D.BLEND_MODE_SUB},
		{blend_mode = BaseMaterial3D.BLEND_MODE_MUL, albedo_color = Color.GRAY},
		{blend_mode = 4, transparency = 1, albedo_color = Color(0, 0, 0, 0.8)},
		{transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_HASH, albedo_color = Color(0, 0, 0, 0.8)},
		{transparency = 4, albedo_color = Color(0, 0, 0, 0.8)},
		{depth_test = 1},
		{transparency = 1, stencil_mode = 3, stencil_flags = 1, stencil_compare = 2},
		fading.merged({distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_ALPHA}),
		fading.merged({distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_PIXEL_DITHER}),
		fading.merged({distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_OBJECT_DITHER}),
	]:
		wall.material_override = changed(flat(Color.BLACK), changes)
		await check_line(line, str(changes))


func test_every_see_through_shader():
	outline(add_box())
	var line := await whole_line()
	var wall := add_wall()
	var depth := "uniform sampler2D depth : hint_depth_texture;"
	for code in [
		BLACK % [", blend_add", "", ""],
		BLACK % [", blend_premul_alpha", "", "ALPHA = 0.5;"],
		BLACK % [", depth_test_inverted", "", "if (UV.x > 2.0) discard;"],
		BLACK % ["", "stencil_mode read, compare_equal, 1;", "ALPHA = 1.0;"],
		BLACK % ["", depth, "ALPHA = 0.5 + 0.01 * texture(depth, SCREEN_UV).r;"],
		"render_mode shadow_to_opacity; void fragment() { ALBEDO = vec3(0.0); }",
		"void fragment() { ALBEDO = vec3(0.0); } void light() { ALPHA = 0.5; }",
	]:
		wall.material_override = shaded_by(code)
		await check_line(line, code.validate_filename().left(80))


func test_what_only_looks_see_through_still_hides():
	outline(add_box())
	var wall := add_wall()
	var depth := "uniform sampler2D depth : hint_depth_texture;"
	for material in [
		changed(flat(Color.BLACK), {blend_mode = BaseMaterial3D.BLEND_MODE_PREMULT_ALPHA}),
		changed(flat(Color.BLACK), {distance_fade_mode = 2, distance_fade_max_distance = 2.0}),
		shaded_by(BLACK % ["", depth, "ALBEDO *= texture(depth, SCREEN_UV).r;"]),
		dither("4x4", 1.0, Color.BLACK),
	]:
		wall.material_override = material
		await check_outline()


func test_only_the_built_part_of_a_wall_hides():
	outline(add_box())
	var line := await whole_line()
	var places := [Vector3(0.8, -0.5, 1.5), Vector3(0.8, 0.5, 1.5)]
	var tiles := add_multimesh(quad(Vector2(1.5, 1)), places)
	tiles.material_override = flat(Color.BLACK)
	# The cut leaves none of its first surface.
	var glass := changed(flat(Color.TRANSPARENT), {transparency = 1})
	var halves := joined(
		quad(Vector2(1.5, 1)),
		{places[1] + Vector3(0, 0.01, 0): glass, places[0]: flat(Color.BLACK)}
	)
	var walls := [add_wall(), add_mesh(halves, null), tiles]
	walls.map(func(wall): wall.hide())
	for wall in walls:
		wall.show()
		var wires := WireMeshes.overlay(wall, {wire_width = 0.0, reveal = 0.0})
		await check_line(line, "nothing built")
		for share in [0.45, 0.48]:
			wires.reveal = share
			await check_outline("%s built of %s" % [share, wall.get_class()])
			check(BruteForce.differences(line_of(mask_of(bare)), line).size() > 20, "it hides some")
		wall.free()


func test_a_wall_of_wires_hides_as_it_is_drawn():
	outline(add_box())
	var line := await whole_line()
	var wall := add_wall()
	var look := {wire_color = Color.BLACK, fill_color = Color.BLACK}
	var wires := WireMeshes.overlay(
		wall, look.merged({style = WireframeOverlay3D.STYLE_SEE_THROUGH})
	)
	await check_line(line, "see-through")
	wires.style = WireframeOverlay3D.STYLE_SOLID
	wall.material_override.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	await check_outline("solid, in place of an additive material")
	wires.fill_color.a = 0.5
	await check_line(line, "a translucent fill")
	wall.material_override = flat(Color.BLACK)
	wires.enabled = false
	await check_outline("off")


func test_outlined_glass_hides_no_line():
	var box := add_box(Vector3(-0.3, 0, 0))
	var target := outline(box)
	var pane := add_mesh(quad(Vector2(1.5, 2)), null, Vector3(0.8, 0, 1.5))
	var own := outline(pane, Color.CYAN)
	for width in [1, 6]:
		pane.hide()
		target.outline_width = width
		own.outline_width = width
		var line := await whole_line(width)
		pane.show()
		for material in [
			changed(flat(Color(0, 0, 1, 0.5)), {transparency = 1}),
			changed(flat(Color.BLUE), {blend_mode = BaseMaterial3D.BLEND_MODE_ADD}),
			shaded_by(
				"render_mode unshaded; void fragment() { ALBEDO = vec3(0, 0, 1); ALPHA = 0.5; }"
			),
		]:
			pane.material_override = material
			await shoot()
			var expected := BruteForce.paint(bare, line, INK)
			expected = BruteForce.paint(expected, line_of(mask_of(bare, 4), width), Color.CYAN)
			check_image(lined, expected, "in front %d" % width)
	pane.position.z = -1.5
	await check_layers([[4, Color.CYAN, 6], [2, INK, 6]], "behind")


func test_x_ray_targets_show_through_each_other():
	var colors := [INK, Color.CYAN, Color.YELLOW]
	var lines := []
	var boxes := []
	for i in 3:
		boxes.append(add_box(Vector3(0.3 * i, 0.2 * i, i * 1.5 - 4)))
		lines.append(await whole_line(2))
		boxes[i].hide()
	for i in 3:
		boxes[i].show()
		var target := outline(boxes[i], colors[i], 2)
		target.visibility = OutlineTarget3D.ALL_PARTS
		target.hidden_color = colors[i]
	for what in ["in the open", "behind a wall"]:
		await shoot()
		var expected := bare
		for i in 3:
			expected = BruteForce.paint(expected, lines[i], colors[i])
		check_image(lined, expected, what)
		add_mesh(quad(Vector2(9, 9)), flat(Color.BLACK), Vector3(0, 0, 1.5))


func test_text_in_front_takes_no_ink():
	var target := outline(add_mesh(quad(Vector2(2, 2))), INK, 5)
	target.fill_color = Color.BLUE
	await shoot()
	var whole := BruteForce.paint(
		BruteForce.paint(bare, mask_of(bare), Color.BLUE), line_of(mask_of(bare), 5), INK
	)
	var label: Label3D = WireMeshes.configured(Label3D.new(), {text = "Press E", pixel_size = 0.03})
	label.outline_size = 0
	label.modulate = Color.RED
	label.alpha_cut = Label3D.ALPHA_CUT_DISCARD
	var mesh: TextMesh = WireMeshes.configured(
		TextMesh.new(), {text = "Press E", pixel_size = 0.06}
	)
	for text in [label, WireMeshes.instance(mesh, flat(Color.RED))]:
		put(text, Vector3(0, 0, 0.5))
		await shoot()
		check(BruteForce.count(mask_of(bare, 1)) > 200, "there is text")
		var expected: Image = whole.duplicate()
		var letters := mask_of(bare, 1)
		for at in BruteForce.differences(letters, without(letters, letters)):
			expected.set_pixelv(at, bare.get_pixelv(at))
		check_image(lined, expected, "in front " + text.get_class())
		text.position.z = -0.5
		await shoot()
		expected = BruteForce.paint(bare, mask_of(bare, 2), Color.BLUE)
		check_image(lined, BruteForce.paint(expected, line_of(mask_of(bare, 2), 5), INK), "behind")
		text.free()


## In a large picture, the view of the text is cropped to the lines.
func test_text_takes_no_ink_at_the_side_of_a_large_picture():
	viewport.size = Vector2i(901, 400)
	plain.size = viewport.size
	var card := add_mesh(quad(Vector2(0.8, 0.8)))
	outline(card, INK, 0).fill_color = Color.BLUE
	var label: Label3D = WireMeshes.configured(Label3D.new(), {text = "Press E", outline_size = 0})
	WireMeshes.configured(label, {modulate = Color.RED, alpha_cut = Label3D.ALPHA_CUT_DISCARD})
	put(label)
	camera.frustum_offset = Vector2(0.01, 0.005)
	for case in [
		[Camera3D.PROJECTION_PERSPECTIVE, Camera3D.KEEP_HEIGHT, 1, -3.0, false],
		[Camera3D.PROJECTION_PERSPECTIVE, Camera3D.KEEP_WIDTH, 1, 2.0, false],
		[Camera3D.PROJECTION_FRUSTUM, Camera3D.KEEP_HEIGHT, 0.04, 3.5, false],
		[Camera3D.PROJECTION_ORTHOGONAL, Camera3D.KEEP_WIDTH, 9, 4.3, false],
		[Camera3D.PROJECTION_ORTHOGONAL, Camera3D.KEEP_HEIGHT, 4, -2.0, true],
	]:
		WireMeshes.configured(camera, {projection = case[0], keep_aspect = case[1], size = case[2]})
		WireMeshes.configured(
			label, {pixel_size = 0.0071 if case[4] else 0.0143, fixed_size = case[4]}
		)
		card.position.x = case[3]
		label.position = card.position + Vector3(0, 0, 0.1)
		await shoot()
		check(BruteForce.count(mask_of(bare, 1)) > 200, "there is text")
		var wrong := BruteForce.differences(
			lined, BruteForce.paint(bare, mask_of(bare, 2), Color.BLUE)
		)
		# A cropped view may round a letter's corner another way.
		check(wrong.size() <= 2, "%s: %d wrong pixels" % [case, wrong.size()])


## Alone, text has a view of eight bits. With creases it shares theirs.
func test_text_keeps_its_depth_along_a_slope():
	var slope := add_mesh(quad(Vector2(9, 9)))
	slope.rotation.y = 0.7
	var target := outline(slope, INK, 0)
	target.fill_color = Color.BLUE
	var label: Label3D = WireMeshes.configured(Label3D.new(), {text = "Press E", pixel_size = 0.05})
	WireMeshes.configured(label, {outline_size = 0, modulate = Color.RED})
	label.alpha_cut = Label3D.ALPHA_CUT_DISCARD
	put(label).rotation = slope.rotation
	for case in [[0, false], [0, true], [40, true]]:
		target.crease_angle = case[0]
		RenderingServer.call("material_set_use_debanding", case[1])
		for lift in [0.005, -0.005]:
			label.position = slope.basis.z * lift
			await shoot()
			check_eq(BruteForce.count(mask_of(bare, 1)) > 500, lift > 0, "the text shows")
			var filled := BruteForce.paint(bare, mask_of(bare, 2), Color.BLUE)
			check_image(lined, filled, "%s, lifted %s" % [case, lift])
	RenderingServer.call("material_set_use_debanding", false)


func test_a_dither_takes_no_ink_in_its_holes():
	var box := add_box()
	outline(box, INK, 2)
	var line := await whole_line(2)
	var wall := add_wall()
	for kind in DITHERS:
		box.material_override = dither(kind, 0.0, Color.GREEN)
		wall.material_override = dither(kind, 0.0, Color.BLACK)
		await check_no_outline(kind + " gone")
		for cover in [0.2, 0.5, 0.8]:
			for node in [box, wall]:
				node.material_override.set_shader_parameter("cover", cover)
			await check_line(line, "%s %s" % [kind, cover])


func test_real_holes_keep_their_lines_beside_a_dither():
	var hole := "if (distance(UV, vec2(0.4)) < 0.2) { discard; }"
	var card := add_mesh(quad(Vector2(3, 3)), dither("4x4", 1.0, Color.GREEN, hole))
	outline(card)
	await check_outline("whole")
	var line := line_of(mask_of(bare))
	card.material_override.set_shader_parameter("cover", 0.5)
	await check_line(line, "dithered")
	var on_screen := "if (distance(FRAGCOORD.xy, vec2(70.0)) < 21.0 || FRAGCOORD.x > 100.0) discard;"
	card.material_override = dither("4x4", 1.0, Color.GREEN, on_screen)
	await check_outline("holes in screen space")


func test_a_line_goes_with_a_fade_by_distance():
	var box := add_box()
	outline(box)
	var line := await whole_line()
	for mode in [1, 2, 3]:
		for fade in [[0.0, 9.0, true], [7.0, 9.0, false], [3.0, 1.0, false], [9.0, 0.0, true]]:
			box.material_override.distance_fade_mode = mode
			box.material_override.distance_fade_min_distance = fade[0]
			box.material_override.distance_fade_max_distance = fade[1]
			await check_line(line if fade[2] else without(line, line), "%d %s" % [mode, fade])


func test_a_line_fades_with_its_node():
	var box := add_box()
	outline(box)
	var line := await whole_line()
	var far := add_box(Vector3.ZERO, Color.BLACK)
	far.scale *= 0.001
	var distance := camera.position.length()
	# Only Forward+ draws these fades.
	var fades := RenderingServer.get_current_rendering_method() == "forward_plus"
	var own := {visibility_range_fade_mode = 1, visibility_range_end_margin = 1.0}
	var parents := {visibility_range_fade_mode = 2, visibility_range_begin_margin = 1.0}
	for step in [
		[box, {transparency = 0.75}, 0.25],
		[box, {transparency = 1.0}, 0.0],
		[box, own.merged({transparency = 0.0, visibility_range_end = distance}), 0.5],
		[box, {visibility_range_end = 0.0, visibility_parent = box.get_path_to(far)}, -1.0],
		[far, parents.merged({visibility_range_begin = distance + 0.5}), 0.75],
	]:
		WireMeshes.configured(step[0], step[1])
		if step[2] < 0.0:
			compositor.refresh()
			continue
		await shoot()
		var at: Vector2i = BruteForce.differences(line, without(line, line))[0]
		check_near(lined.get_pixelv(at).r, step[2] if fades else 1.0, 0.01, str(step[1]))
		check_eq(BruteForce.count(mask_of(bare, 2)) > 0, step[2] > 0.0 or not fades, "the engine")


func test_a_node_that_its_shader_keeps_from_fading_keeps_its_line():
	var box := add_box()
	box.material_override = shaded_by("void fragment() { ALBEDO = vec3(0, 1, 0); ALPHA = 1.0; }")
	box.transparency = 1.0
	outline(box)
	await check_outline()


func test_faded_sprites_and_labels_have_no_line():
	var sprite: Sprite3D = WireMeshes.configured(Sprite3D.new(), {texture = holed_texture()})
	var label: Label3D = WireMeshes.configured(Label3D.new(), {text = "42", font_size = 200})
	for node in [sprite, label]:
		outline(put(node))
		await shoot()
		check(BruteForce.differences(lined, bare).size() > 10, "it had a line")
		node.modulate.a = 0.0
		node.set("outline_modulate", Color.TRANSPARENT)
		await check_no_outline(node.get_class())


func test_blended_markers_in_one_plane_go_by_their_priority():
	var markers := []
	for color in [Color.RED, Color.GREEN]:
		var material := changed(flat(color), {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA})
		markers.append(
			add_mesh(PlaneMesh.new(), material, Vector3(0.9, 0, 0.7) * (markers.size() - 0.5))
		)
	markers[1].rotation.y = 0.3
	var layers := [[1, Color.CYAN, 1], [2, INK, 1]]
	var targets := [outline(markers[0], Color.CYAN), outline(markers[1])]
	for step in 4:
		camera.look_at_from_position(Vector3(0.3 + step * 0.013, 2.4, 2), Vector3.ZERO)
		markers[1].material_override.render_priority = 1 if step < 2 else -1
		for i in 2:
			layers[i][2] = 1 if step % 2 else 6
			targets[i].outline_width = layers[i][2]
		await check_layers(layers if step < 2 else [layers[1], layers[0]], str(step))


func test_a_ghost_over_its_original_in_a_crowd():
	var ball := SphereMesh.new()
	var ghost := add_mesh(
		ball, changed(flat(Color(0, 1, 0, 0.5)), {transparency = 1}), Vector3(0.13, 0.2, 0)
	)
	ghost.rotation = Vector3(0.3, 0.4, 0.5)
	var material := flat(Color.BLACK)
	add_mesh(ball, material).transform = ghost.transform
	for i in 12:
		add_mesh(ball, material, Vector3(0.1 * i - 0.6, 0, -1.0))
	outline(ghost, INK, 2)
	await check_outline("blended", 2)
	ghost.material_override = changed(flat(), {render_priority = 1})
	await check_outline("opaque, with a higher priority", 2)
