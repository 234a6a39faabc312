extends StyleCase
## Each member of OutlineStyle, on models.

const INCLUDE := '#include "res://addons/keyline/shaders/line.gdshaderinc"\n'


func test_a_plain_style_is_exact_and_is_shared():
	var first := styled(add_box(Vector3(-1.3, 0, 0)))
	var style := first.outline_style
	var second := outline(add_box(Vector3(1.3, 0, 0)), Color.RED, 9)
	second.outline_style = style
	for width in [1, 6]:
		style.width = width
		await check_outline("width %d" % width, width)
	second.outline_opacity = 0.5
	await shoot()
	var halves := [Rect2i(0, 0, 81, SIZE.y), Rect2i(81, 0, 81, SIZE.y)]
	var whole := BruteForce.count(line_of(mask_of(bare), 6).get_region(halves[1]))
	check_near(ink_in(halves[1]), whole / 2.0, whole * 0.01, "one user fades")
	check_eq(style.color, INK, "the style is left alone")
	first.outline_opacity = 0.0
	await shoot()
	check_eq(ink_in(halves[0]), 0.0)


func test_the_compositor_takes_a_style_and_lends_its_placement():
	compositor.outline_style = OutlineStyle.new()
	compositor.outline_style.color = INK
	compositor.outline_style.placement = OutlineStyle.PLACEMENT_INSIDE
	add_box(Vector3(-1.3, 0, 0)).layers = 1 << 4
	outline(add_box(Vector3(1.3, 0, 0)))
	await shoot()
	var line := BruteForce.outline(mask_of(bare), 1, BruteForce.INSIDE)
	check_image(lined, BruteForce.paint(bare, line, INK))


func test_placements_and_corners_mix_exactly_in_one_view():
	var colors := [Color.RED, Color.GREEN, Color.BLUE]
	var styles := []
	for index in 3:
		var box := add_box(Vector3(2.0 * index - 2.0, 0, 0), colors[index])
		box.scale *= 0.7
		styles.append(styled(box, {corners = index, placement = (index + 1) % 3}).outline_style)
	for width in [1, 3, 5, 9]:
		styles.map(func(style): style.width = width)
		await shoot()
		var expected := bare
		for index in 3:
			var line := BruteForce.outline(mask_of(bare, 1 << index), width, (index + 1) % 3, index)
			expected = BruteForce.paint(expected, line, INK)
		check_image(lined, expected, str(width))


func test_a_hard_line_stays_exact_beside_a_glow():
	var target := styled(add_box(Vector3(-1.1, 0, 0)))
	styled(add_card(0.2, Vector3(2.4, 1.6, 0), Color.BLUE), {smooth = true, glow_width = 9})
	var left := Rect2i(0, 0, 110, SIZE.y)
	for width in [1, 4, 13, 30]:
		target.outline_style.width = width
		await shoot()
		var expected := BruteForce.paint(bare, line_of(mask_of(bare, 2), width), INK)
		check_image(lined.get_region(left), expected.get_region(left), str(width))


func test_a_glow_falls_off_evenly_outside_and_inside():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 2.0
	add_card(1.0)
	var glow := {width = 2, glow_width = 16, inner_glow_width = 10, glow_color = Color.RED}
	styled(viewport, glow)
	await shoot()
	var edge := mask_of(bare).get_region(Rect2i(0, 61, SIZE.x, 1)).get_data().find(255)
	var row := channel(lined.get_region(Rect2i(0, 61, SIZE.x, 1)))
	for away in range(3, 22):
		var left := maxf(1.0 - (away - 2.5) / 16.0, 0.0)
		check_near(row[edge - away], 255 * left * left, 4, "%d px outside" % away)
	for away in 14:
		var left := maxf(1.0 - (away + 0.5) / 10.0, 0.0)
		check_near(row[edge + away], 255 * left * left, 4, "%d px inside" % away)


func test_a_glow_has_no_crease_in_a_corner():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 2.0
	camera.position = Vector3(0, 0, 5)
	add_card(4, Vector3(-2.3, 0, 0))
	add_card(4, Vector3(0, -2.3, 0))
	styled(viewport, {width = 0, glow_width = 40, glow_color = Color.RED, smooth = true})
	await shoot()
	var corner := pixel_of(Vector3(-0.3, -0.3, 0))
	var mean := func(aside: int):
		var sum := 0.0
		for away in range(10, 20):
			sum += lined.get_pixelv(corner + Vector2i(away + aside, aside - away - 1)).r8 / 10.0
		return sum
	# Across the corner's diagonal, distance alone would make a V that is this deep two pixels on.
	var crease := 255 * (pow(1 - 13 / 40.0, 2) - pow(1 - 15 / 40.0, 2))
	var depth: float = (mean.call(2) + mean.call(-2)) / 2 - mean.call(0)
	check(absf(depth) < 0.4 * crease, "%.1f levels, where a crease has %.1f" % [depth, crease])


func test_added_ink_and_colours_above_one():
	environment.background_color = Color(0, 0, 0.5)
	add_card(1)
	var adding := {width = 4, color = Color(0.5, 0, 0.25), blend_mode = OutlineStyle.BLEND_ADD}
	var style := styled(viewport, adding).outline_style
	var beside := pixel_of(Vector3(0.5, 0, 0)) + Vector2i(2, 0)
	for smooth in [false, true]:
		style.smooth = smooth
		await shoot()
		check_near(lined.get_pixelv(beside).b, bare.get_pixelv(beside).b + 0.25, 0.01)
		check_near(lined.get_pixelv(beside).r, 0.5, 0.01)
	if TestRunner.option("renderer") != "gles":
		viewport.use_hdr_2d = true
		style.color = Color(3, 0, 0)
		await frames(2)
		check(viewport.get_texture().get_image().get_pixelv(beside).r > 2.9, "HDR")


func test_dashes_lie_on_the_line_keep_their_length_and_march_clockwise():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 2.0
	add_card(1.5)
	var style := styled(viewport, {width = 2, dash_length = 6, dash_gap = 4}).outline_style
	await shoot()
	var line := line_of(mask_of(bare), 2)
	check_eq(BruteForce.count(without(changed(), line)), 0, "ink off the line")
	var box := _bounds(mask_of(bare)).grow(1)
	var still := _sides(box)
	await frames(5)
	await shoot()
	check_eq(_sides(box), still, "they stay put")
	for side in still:
		check(side.contains("0000111111000011111100001111110000"), side)
	style.dash_speed = 60
	await shoot()
	var before := _sides(box)
	await RenderingServer.frame_post_draw
	lined = viewport.get_texture().get_image()
	var after := _sides(box)
	for side in 4:
		check_eq(after[side].substr(1), before[side].left(-1), "side %d moves on a pixel" % side)


func test_dashes_go_all_round_a_ball_and_move_with_it():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 1.22
	var ball := add_mesh(SphereMesh.new(), flat(), Vector3(0.001, 0.002, 0))
	styled(ball, {width = 2, dash_length = 8, dash_gap = 8, smooth = true})
	await shoot()
	var centre := camera.unproject_position(ball.position)
	var ring := ""
	for step in 320:
		var at := centre + Vector2.from_angle(step * TAU / 320) * 51
		ring += str(int(lined.get_pixelv(at).r > 0.4))
	var dashes := Array(ring.split("0", false)).slice(1, -1).map(func(it): return it.length())
	check(dashes.size() in range(16, 23), "%d dashes: %s" % [dashes.size(), ring])
	check(dashes.min() >= 4 and dashes.max() <= 13, str(dashes))
	var before := lined.get_region(Rect2i(0, 0, 150, SIZE.y))
	ball.position.x += 0.07
	await shoot()
	var wrong := BruteForce.differences(lined.get_region(Rect2i(7, 0, 150, SIZE.y)), before, 40)
	check(wrong.size() < 10, "%d pixels did not move with it" % wrong.size())


func test_wobble_strays_within_its_bound_and_holds_still():
	add_box().scale *= 1.6
	var style := styled(viewport, {width = 2, wobble = 3, smooth = true}).outline_style
	await shoot()
	var first := lined
	var shape := mask_of(bare)
	var inked := mask_of(lined, 1)
	check_eq(BruteForce.count(without(inked, BruteForce.outline(shape, 14, 2))), 0, "too far")
	check(BruteForce.count(both(inked, shape)) > 60, "it strays inward")
	check(BruteForce.count(without(without(inked, shape), line_of(shape, 4))) > 20, "and outward")
	check_near(ink_in() / BruteForce.count(line_of(shape, 2)), 1.0, 0.2, "it keeps its width")
	await frames(10)
	await shoot()
	check_image(lined, first, "still")
	style.wobble_fps = 12
	await frames(10)
	await shoot()
	check(BruteForce.differences(lined, first, 60).size() > 100, "redrawn")


func test_a_width_in_metres_thins_with_distance_within_its_bounds():
	var card := add_card(1.0)
	var in_metres := {width = 0.2, width_unit = OutlineStyle.UNIT_WORLD, smooth = true}
	var style := styled(card, in_metres).outline_style
	var thickness := func(): return ink_in(Rect2i(0, pixel_of(card.position).y, SIZE.x, 1)) / 2
	for distance in [3.0, 6.0, 24.0]:
		card.position.z = 5 - distance
		await shoot()
		check_near(thickness.call(), 0.2 * 61 / tan(deg_to_rad(25)) / distance, 0.1, str(distance))
	style.min_width = 3
	await shoot()
	check_near(thickness.call(), 3, 0.1)
	style.min_width = 0
	style.max_width = 0.5
	await shoot()
	check_near(thickness.call(), 0.5, 0.1)
	style.max_width = 64
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 4
	await shoot()
	check_near(thickness.call(), 0.2 * 122 / 4, 0.1, "orthogonal")


func test_a_width_in_screen_units_follows_the_stretch():
	add_box()
	styled(viewport, {width = 2, width_unit = OutlineStyle.UNIT_SCREEN})
	await check_outline("as it is", 2)
	viewport.size_2d_override = SIZE / 2
	viewport.size_2d_override_stretch = true
	await check_outline("at twice the base size", 4)


func test_a_line_fades_with_distance():
	camera.position = Vector3(0, 0, 5)
	var card := add_card(0.4)
	styled(card, {width = 3, fade_begin = 4, fade_end = 8})
	for step in [[3, 1.0], [5, 0.75], [7, 0.25], [9, 0.0]]:
		card.position.z = 5 - step[0]
		await shoot()
		var beside := pixel_of(card.position + Vector3(0.2, 0, 0)) + Vector2i(2, 0)
		check_near(lined.get_pixelv(beside).r, step[1], 0.02, "at %d m" % step[0])


func test_the_art_tints_its_line():
	add_card(1, Vector3(-1.2, 0, 0), Color.GREEN)
	add_card(1, Vector3(1.2, 0, 0), Color.RED)
	var style := styled(viewport, {color = Color(0.5, 0.5, 0.5), art_tint = 1}).outline_style
	for placement in 2:
		for width in [1, 6]:
			style.placement = placement
			style.width = width
			await shoot()
			var expected := bare
			for art in [[1, Color(0.5, 0, 0)], [2, Color(0, 0.5, 0)]]:
				var line := BruteForce.outline(mask_of(bare, art[0]), width, placement)
				expected = BruteForce.paint(expected, line, art[1])
			check_image(lined, expected, "%d, %d" % [placement, width], 1)


func test_hidden_parts_take_their_own_colours():
	var look := {width = 2, hidden_color = Color.BLUE, hidden_fill_color = Color.RED}
	var target := styled(add_card(1.5), look)
	target.visibility = OutlineTarget3D.ALL_PARTS
	add_wall()
	for smooth in [false, true]:
		target.outline_style.smooth = smooth
		await shoot()
		var colors := {-0.79: INK, -0.4: Color.GREEN, 0.4: Color.RED, 0.79: Color.BLUE}
		for x in colors:
			check_eq(
				lined.get_pixelv(pixel_of(Vector3(x, 0, 0))), colors[x], "%s at %s" % [smooth, x]
			)


func test_a_material_colours_only_its_own_line():
	var code := """
		uniform float size = 1.0;
		float limit(float ids) { return ids; }
		void fragment() {
			float gap = LINE_DISTANCE, layer = LINE_DIRECTION.x;
			COLOR.rgb = vec3(limit(size), gap / 8.0, 0.5 + 0.5 * layer) * LINE_ART.g;
			COLOR.a = step(LINE_POSITION.y, 61.0);
		}"""
	var material := _painter(INCLUDE + code)
	styled(add_card(1.5, Vector3(-1.2, 0, 0)), {width = 8, material = material})
	styled(add_card(0.5, Vector3(1.8, 0, 0), Color.BLUE), {width = 2})
	var top := pixel_of(Vector3(-1.2, 0.75, 0))
	for red in [1.0, 0.5]:
		material.set_shader_parameter("size", red)
		await shoot()
		var color := lined.get_pixelv(top - Vector2i(0, 4))
		check_near(color.r, red, 0.01, "a uniform")
		check_near(color.g, 0.5, 0.08, "the distance")
		check_near(color.b, 1.0, 0.01, "to the right, along the top")
	check_eq(ink_in(Rect2i(0, 61, 90, 61)), 0.0, "hidden by its alpha")
	var right := Rect2i(100, 0, 62, SIZE.y)
	var expected := BruteForce.paint(bare, line_of(mask_of(bare, 4), 2), INK)
	check_image(lined.get_region(right), expected.get_region(right), "the other line")
	material.shader.code = "shader_type canvas_item; void fragment() { COLOR = vec4(0, 1, 1, 1); }"
	await shoot()
	check_eq(lined.get_pixelv(top - Vector2i(0, 4)), Color.CYAN, "an edited shader")


func test_a_material_of_the_wrong_type_leaves_the_plain_line():
	expect_log("not a canvas_item shader")
	styled(add_box(), {width = 2, material = shaded_by("void fragment() {}")})
	await frames(3)
	await check_outline("", 2)


func test_the_manuals_gradient():
	var material := ShaderMaterial.new()
	material.shader = DocExample.shader("pulse.gdshader")
	styled(add_card(1.5), {width = 8, material = material})
	await shoot()
	var top := pixel_of(Vector3(0, 0.75, 0))
	var inner := lined.get_pixelv(top - Vector2i(0, 2))
	check(inner.g > lined.get_pixelv(top - Vector2i(0, 7)).g + 0.1, "from yellow to red")
	# Two moments alone may lie either side of a peak.
	var reds := [inner.r]
	for moment in 4:
		await frames(12)
		await shoot()
		reds.append(lined.get_pixelv(top - Vector2i(0, 2)).r)
	check(reds.max() - reds.min() > 0.1, "it pulses")


func test_every_preset_draws():
	environment.background_color = Color.GRAY
	var target := outline(add_box())
	var files := ResourceLoader.list_directory("res://addons/keyline/styles")
	check_eq(files.size(), 12)
	for file in files:
		target.outline_style = load("res://addons/keyline/styles".path_join(file))
		await shoot()
		check(BruteForce.count(changed()) > 100, file)


func _painter(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type canvas_item;\n" + code
	return material


func _bounds(mask: Image) -> Rect2i:
	var clear := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	return BruteForce.paint(clear, mask, INK).get_used_rect()


## The ink along the middle of each side of a box, clockwise.
func _sides(box: Rect2i) -> Array:
	var at := Vector2(box.position)
	var way := Vector2.RIGHT
	var sides := []
	for side in 4:
		var text := ""
		for step in range(10, 80):
			text += str(int(lined.get_pixelv((at + way * step).round()).r > 0.5))
		sides.append(text)
		at += way * Vector2(box.size - Vector2i.ONE)
		way = -way.orthogonal()
	return sides
