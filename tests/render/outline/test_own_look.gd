extends StyleCase
## What belongs to a 3D target or a compositor, with or without a style.

const TEAM := Color(1.0, 0.5, 0.25, 0.8)
const FILL := Color(0.0, 0.0, 1.0, 0.5)
const FLASH := Color(1.0, 1.0, 1.0, 0.6)


func check_painted(layers: Array, what: String):
	var expected := bare
	for layer in layers:
		expected = BruteForce.paint(expected, layer[0], layer[1])
	check_image(lined, expected, what, 2)


func test_modulate_multiplies_line_and_fill_with_or_without_a_style():
	var target := outline(add_box(), Color.WHITE, 2)
	target.fill_color = FILL
	target.outline_modulate = TEAM
	var style := OutlineStyle.new()
	style.width = 2
	style.fill_color = FILL
	var paint := ShaderMaterial.new()
	paint.shader = Shader.new()
	paint.shader.code = "shader_type canvas_item; void fragment() { COLOR.rgb = vec3(1.0); }"
	for how in ["own", "style", "material"]:
		target.outline_style = null if how == "own" else style
		style.material = paint if how == "material" else null
		await shoot()
		var mask := mask_of(bare)
		check_painted([[mask, FILL * TEAM], [line_of(mask, 2), TEAM]], how)
	check_eq([style.color, style.fill_color], [Color.WHITE, FILL], "the style is left alone")


func test_the_compositor_modulates_its_own_lines_alone():
	add_box(Vector3(-1.3, 0, 0), Color.BLUE).layers = 1 << 4
	outline(add_box(Vector3(1.3, 0, 0)))
	compositor.outline_modulate = TEAM
	await shoot()
	check_painted([[line_of(mask_of(bare, 4)), INK * TEAM], [line_of(mask_of(bare, 2)), INK]], "")


func test_its_own_unit_and_smoothing_draw_as_a_style_with_those():
	var target := outline(add_box(), INK, 0.1)
	target.outline_width_unit = OutlineStyle.UNIT_WORLD
	target.outline_smooth = true
	await shoot()
	var own := lined
	check(channel(own).count(255) > 200, "a tenth of a metre is several pixels")
	check(Array(channel(own)).any(func(it): return it > 60 and it < 200), "it is smooth")
	target.outline_smooth = false
	compositor.outline_smooth = true
	await shoot()
	check_image(lined, own, "smooth through the compositor")
	target.free()
	styled(viewport.get_child(-1), {width = 0.1, width_unit = 1, smooth = true})
	await shoot()
	check_image(lined, own, "by a style")


func test_a_flash_lies_over_the_fill_and_under_the_line_whatever_the_style():
	var target := styled(add_box(), {width = 2, placement = 0, fill_color = FILL})
	target.flash_color = FLASH
	target.outline_modulate = Color(1, 1, 0.5)
	for fade_end in [0, 1000]:
		# A distance fade takes the other ink shader.
		target.outline_style.fade_begin = 0.9 * fade_end
		target.outline_style.fade_end = fade_end
		target.outline_opacity = 1
		await shoot()
		var mask := mask_of(bare)
		var line := BruteForce.outline(mask, 2, BruteForce.INSIDE)
		var tint := target.outline_modulate
		check_painted([[mask, FILL * tint], [mask, FLASH], [line, INK * tint]], str(fade_end))
		target.outline_opacity = 0
		await shoot()
		check_painted([[mask, FLASH]], "with no line, %d" % fade_end)


func test_a_flash_shows_on_a_target_that_has_no_line_there():
	var box := add_box()
	var x_ray := outline(box)
	x_ray.visibility = OutlineTarget3D.HIDDEN_PARTS
	x_ray.flash_color = FLASH
	await shoot()
	check_painted([[mask_of(bare), FLASH]], "hidden parts alone")
	outline(box).priority = 1
	for stage in [OutlineCompositor.STAGE_SCREEN, OutlineCompositor.STAGE_SCENE]:
		compositor.draw_stage = stage
		x_ray.flash_color = Color.RED
		await shoot_apart()
		var mask := mask_of(bare)
		check_painted([[mask, Color.RED], [line_of(mask), INK]], "under another, %d" % stage)


func test_a_group_is_left_out_whenever_a_node_joins_it():
	var body := add_box(Vector3(-1.3, 0, 0))
	var hand := put(Node3D.new(), Vector3.ZERO, body)
	add_box(Vector3(1.3, 0, 0), Color.BLUE).reparent(hand)
	var target := outline(body)
	target.exclude_group = &"effects"
	await check_outline("nothing is in the group")
	hand.add_to_group(&"effects")
	await check_outline("its parent has joined", 1, 2)
	hand.remove_from_group(&"effects")
	await check_outline("and left")
	hand.add_to_group(&"others")
	target.exclude_group = &"others"
	await check_outline("another group", 1, 2)
