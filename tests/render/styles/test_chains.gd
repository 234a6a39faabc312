extends LayerCase
## Gaps, and chains of lines.

const RED := Color.RED
const YELLOW := Color.YELLOW


func test_hard_chains_are_exact_and_blend_once():
	var third := styled({color = Color(0, 1, 0, 0.5), width = 3, gap = 2})
	style.next_style = styled({color = Color(1, 0, 0, 0.5), width = 2, next_style = third})
	style.color = Color(1, 1, 0, 0.5)
	for kind in KINDS:
		show_subject(kind)
		var plain := await bare()
		var mask := mask_of(plain)
		for case in [[1, 0, 0, 2], [1, 1, 3, 1], [1, 2, 1.5, 2.5], [0, 0, 2, 2], [2, 0, 3, 5]]:
			WireMeshes.configured(
				style, {placement = case[0], corners = case[1], gap = case[2], width = case[3]}
			)
			check_image(await picture(), with_lines(plain, mask), str(kind, case), 1)


func test_a_gap_alone_and_an_edit_far_down_the_chain():
	for kind in KINDS:
		style = styled({gap = 2})
		show_subject(kind)
		var plain := await bare()
		var mask := mask_of(plain)
		check_image(await picture(), with_lines(plain, mask), kind + " with a gap")
		style.next_style = styled({color = RED, next_style = styled({color = YELLOW})})
		await frames(3)
		style.next_style.next_style.width = 9
		check_image(await capture(viewport), with_lines(plain, mask), kind + " edited")
		style.next_style = null
		check_image(await capture(viewport), with_lines(plain, mask), kind + " cut short")


func test_pixel_art_keeps_its_pixels_when_zoomed():
	style = load("res://addons/keyline/styles/pixel_selection.tres")
	for kind in FLAT_KINDS:
		show_subject(kind)
		var expected := (await picture()).get_region(Rect2i(108, 61, 107, 60))
		subject.scale *= 3
		subject.position = Vector2(53, 30) * 3
		expected.resize(321, 180, Image.INTERPOLATE_NEAREST)
		check_image((await picture()).get_region(Rect2i(0, 0, 321, 180)), expected, kind)


## Both colours are wholly red, and the background is not.
func test_no_background_shows_between_lines_that_touch():
	var third := styled({color = RED, width = 3.3})
	var second := styled({color = YELLOW, width = 2.2, next_style = third})
	WireMeshes.configured(style, {color = RED, width = 2.6, next_style = second})
	for kind in KINDS:
		show_subject(kind)
		if kind != "model":
			subject.rotation = 0.3
		var between := pixels_of(band(mask_of(await bare()), 1.5, 5.5))
		for case in [[true, true, 0.0, 0.0], [true, false, 0.0, 0.0], [true, true, 0.3, 0.5]]:
			WireMeshes.configured(style, {smooth = case[0], weight = case[2]})
			WireMeshes.configured(second, {smooth = case[1], wobble = case[3]})
			third.smooth = true
			var image := await picture()
			var leaks := between.filter(func(pixel): return image.get_pixelv(pixel).r8 < 253)
			check_eq(leaks, [], str(kind, case, save_image(image, str(kind, case))))
			var is_blend := func(pixel): return absf(image.get_pixelv(pixel).g - 0.5) < 0.3
			check(between.filter(is_blend).size() > 50, str(kind, case, " is anti-aliased"))


func test_a_hard_line_stays_exact_in_a_chain_with_a_smooth_one():
	style.width = 3
	style.next_style = styled({color = RED, width = 3, gap = 3, smooth = true})
	for kind in KINDS:
		show_subject(kind)
		var plain := await bare()
		var mask := mask_of(plain)
		var image := await picture()
		var outer := band(mask, 5, 10.5)
		var shades := {}
		for pixel in pixels_of(outer):
			shades[image.get_pixelv(pixel)] = true
		check(shades.size() > 8, "%s has %d shades" % [kind, shades.size()])
		var expected := BruteForce.paint(with_lines(plain, mask), outer, RED)
		check_image(BruteForce.paint(image, outer, RED), expected, kind)


func test_each_line_has_its_own_dashes_glow_and_blending():
	var third := styled({color = RED, gap = 6, glow_width = 4, glow_color = RED, blend_mode = 1})
	style.width = 2
	style.next_style = styled({color = YELLOW, width = 2, dash_length = 4, next_style = third})
	for kind in KINDS:
		show_subject(kind)
		var plain := await bare()
		var mask := mask_of(plain)
		var image := await picture()
		save_image(image, kind)
		var share := func(from, to, holds):
			var pixels := pixels_of(band(mask, from, to))
			var found := pixels.filter(func(pixel): return holds.call(image.get_pixelv(pixel)))
			return float(found.size()) / pixels.size()
		var ground := plain.get_pixel(0, 0)
		check_eq(share.call(0, 2, func(it): return it == Color.WHITE), 1.0, kind + " first")
		check_near(share.call(2, 4, func(it): return it == YELLOW), 0.5, 0.07, kind + " dashes")
		check_eq(share.call(4, 5, func(it): return it == ground), 1.0, kind + " gap")
		var adds := func(it): return it.r > 0.99 and absf(it.b - ground.b) < 0.01
		check_eq(share.call(10, 11, adds), 1.0, kind + " third")
		check_eq(share.call(11, 13, func(it): return it.r > ground.r + 0.05), 1.0, kind + " glow")
		check_eq(share.call(20, 22, func(it): return it == ground), 1.0, kind + " beyond")


func test_each_line_has_its_own_unit():
	style.width = 2
	style.next_style = styled({color = RED, width = 3, width_unit = OutlineStyle.UNIT_WORLD})
	for kind in KINDS:
		show_subject(kind)
		if kind == "model":
			style.next_style.width = 3.0 / 64.0
		else:
			subject.scale *= 2
		var image := await picture()
		var counts := {Color.WHITE: 0, RED: 0}
		for x in 161:
			var color := image.get_pixel(x, 91)
			if color in counts and (counts[RED] < 1 or x < 125):
				counts[color] += 1
		check_eq(counts.values(), [2 if kind == "model" else 4, 3], kind)


func test_a_material_colours_only_the_lines_that_have_it():
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type canvas_item; void fragment() { COLOR.g = 0.0; }"
	for kind in KINDS:
		style = styled({width = 2, next_style = styled({width = 2, color = YELLOW})})
		show_subject(kind)
		var plain := await bare()
		var lines := bands(mask_of(plain))
		style.next_style.material = material
		var expected := BruteForce.paint(plain, lines[0][0], Color.WHITE)
		check_image(await picture(), BruteForce.paint(expected, lines[1][0], RED), kind)


func test_a_chain_of_four_warns_once_and_draws_three():
	style.next_style = styled({color = RED, next_style = styled({color = YELLOW})})
	show_subject("sprite")
	var three := await picture()
	expect_log("only the first three are drawn")
	style.next_style.next_style.next_style = styled({width = 5})
	check_image(await picture(), three)


func test_a_chain_stays_opaque_while_one_target_fades_into_another():
	style.width = 3
	style.next_style = styled({color = RED, width = 2})
	show_subject("sprite")
	var whole := await picture()
	var upper := {outline_style = style.duplicate(true), priority = 1, outline_opacity = 0.5}
	subject.add_child(WireMeshes.configured(OutlineTarget2D.new(), upper))
	check_image(await picture(), whole, "", 1)


func test_a_model_keeps_its_chain_on_a_floor_of_the_same_style():
	WireMeshes.configured(style, {gap = 2, width = 2, next_style = styled({color = RED})})
	show_subject("model")
	subject.mesh = BoxMesh.new()
	subject.rotation = Vector3(0.5, 0.6, 0)
	var mask := mask_of(await bare())
	var ground := WireMeshes.instance(PlaneMesh.new(), subject.get_active_material(0))
	ground.transform = Transform3D(Basis.from_scale(Vector3(20, 1, 20)), Vector3(0, -0.5, 0))
	subject.add_child(ground)
	viewport.get_camera_3d().set_orthogonal(182.0 / 64.0, 0.1, 40)
	viewport.get_camera_3d().position.z = 20
	holder.split = OutlineTarget3D.SPLIT_MESHES
	check_image(await picture(), with_lines(await bare(), mask))
