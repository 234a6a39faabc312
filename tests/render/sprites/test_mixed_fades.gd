extends SpriteCase
## A figure's fade is that of what its parts draw, not of what their nodes might.

const FADING := "void fragment() { COLOR.a *= %s; }"
const CORNERS := [Vector2(0, 0), Vector2(14, 0), Vector2(7, 10)]

var body: Node2D


func before_each():
	super()
	body = add(world, Node2D.new(), {position = CENTRE})


func flat(size: Vector2i, alpha: float) -> ImageTexture:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(Color(0, 0, 0, alpha))
	return ImageTexture.create_from_image(image)


func sprite_of(texture: Texture2D, properties := {}) -> Sprite2D:
	var node := Sprite2D.new()
	node.texture = texture
	for key in properties:
		node.set(key, properties[key])
	return node


func drawing(draw: Callable, node: CanvasItem = Node2D.new()) -> CanvasItem:
	node.draw.connect(draw.bind(node))
	return node


## The picture with the target off, and the mask of its pixels that are at least this solid.
func unlined(target: OutlineTarget2D, threshold: float) -> Array:
	target.enabled = false
	var picture := await capture(viewport)
	viewport.transparent_bg = true
	var backdrop: CanvasLayer = viewport.get_child(0)
	backdrop.hide()
	var mask := BruteForce.alpha_mask(await capture(viewport), threshold)
	backdrop.show()
	viewport.transparent_bg = false
	target.enabled = true
	return [picture, mask]


## Checks for a line at `alpha` round all that is half as strong.
func check_level(target: OutlineTarget2D, alpha: float, what := ""):
	var actual := await capture(viewport)
	var plain := await unlined(target, alpha / 2)
	var line := BruteForce.outline(plain[1], 2)
	check(BruteForce.count(line) > 0, what + ": the reference has no line")
	var expected := BruteForce.paint(plain[0], line, Color(INK, INK.a * alpha))
	check_image(actual, expected, what, 2)


func test_a_part_that_draws_nothing_takes_no_line_away():
	var art := add(body, SpriteArt.oval(Vector2i(30, 24)), {modulate = Color(1, 1, 1, 0.4)})
	var target := outline(body)
	var sheet := flat(Vector2i(80, 40), 0)
	var image := sheet.get_image()
	image.fill_rect(Rect2i(40, 0, 40, 40), Color.RED)
	sheet.update(image)
	var frame := AtlasTexture.new()
	frame.atlas = sheet
	frame.region = Rect2(0, 0, 40, 40)
	var size := {size = Vector2(40, 40)}
	for case in [
		[sprite_of(sheet), {hframes = 2}],
		[sprite_of(frame), {}],
		[sprite_of(flat(Vector2i(30, 24), 1)), {material = SpriteArt.shaded(FADING % "0.0")}],
		[TextureRect.new(), size],
		[TextureRect.new(), {texture = frame}],
		[TextureButton.new(), size],
		[NinePatchRect.new(), size],
		[ScrollContainer.new(), size],
		[Button.new(), size.merged({flat = true})],
		[CPUParticles2D.new(), {color = Color.TRANSPARENT}],
		[drawing(func(_it): pass), {}],
	]:
		add(body, case[0], case[1])
		await check_level(target, art.modulate.a, str(case[0].get_class(), case[1].keys()))
		case[0].free()


func test_a_card_fades_under_controls_that_draw_nothing():
	var card := add(world, Control.new(), {position = Vector2(40, 30)})
	add(card, SpriteArt.block(Rect2(0, 0, 40, 40), Color(Color.BLUE, 0.4)))
	var target := outline(card)
	for type in ["Button", "TextureButton", "Label", "RichTextLabel", "ScrollContainer"]:
		var over := add(card, ClassDB.instantiate(type), {flat = true, size = Vector2(40, 40)})
		await check_level(target, 0.4, type)
		over.free()


func test_additive_art_beside_an_empty_label_is_all_there_is():
	add(body, SpriteArt.oval(Vector2i(30, 24)), {material = SpriteArt.additive()})
	add(body, Label.new())
	await check_level(outline(body), 1)


func test_a_shadow_in_a_texture_is_as_solid_as_it_was_before_the_fade():
	var art := add(body, SpriteArt.oval(Vector2i(30, 24)))
	var shadow := add(body, sprite_of(flat(Vector2i(20, 8), 0)), {position = Vector2(0, 24)})
	outline(body)
	for strength in [0.3, 0.6]:
		shadow.texture.update(flat(Vector2i(20, 8), strength).get_image())
		art.modulate.a = 1.0
		var mask := await mask_of(body)
		for alpha in [0.6, 0.4, 0.2]:
			art.modulate.a = alpha
			var what := str(strength, " beside ", alpha)
			await check_line_round(
				mask, await picture_of(world), what, 2, Color(INK, INK.a * alpha)
			)


func test_a_bar_stays_while_the_body_fades():
	add(body, SpriteArt.oval(Vector2i(30, 24)), {modulate = Color(1, 1, 1, 0.4)})
	var target := outline(body)
	var area := Rect2(-20, -24, 40, 5)
	for bar in [SpriteArt.block(area), drawing(func(it): it.draw_rect(area, Color.RED))]:
		body.add_child(bar)
		await check_level(target, 0.4, bar.get_class())
		bar.free()


func test_opaque_drawing_keeps_a_full_line_beside_a_faint_sprite():
	drawing(func(it): it.draw_rect(Rect2(-15, -15, 30, 30), Color.BLUE), body)
	var faint := add(body, sprite_of(flat(Vector2i(24, 8), 1)), {position = Vector2(0, 24)})
	var target := outline(body)
	for color in [Color(0, 0, 0, 0.3), Color(1, 1, 1, 0.3), Color(1, 1, 1, 0)]:
		faint.modulate = color
		await check_level(target, 1, str(color))


func test_a_caption_has_a_full_line_beside_a_clear_part():
	add(body, SpriteArt.block(Rect2(0, 0, 40, 30), Color.TRANSPARENT))
	add(body, SpriteArt.oval(Vector2i(30, 24)), {modulate = Color.TRANSPARENT})
	var bar := TextureProgressBar.new()
	add(body, bar, {texture_under = flat(Vector2i(40, 6), 1)})
	await check_level(outline(body), 1)


func test_translucent_layers_that_overlap_get_no_line_inside():
	var target := outline(body)
	for alpha in [0.2, 0.4, 0.6]:
		var fading := SpriteArt.shaded(FADING % alpha)
		var ovals := CORNERS.map(
			func(at):
				var values := {position = at, material = fading}
				return add(body, SpriteArt.oval(Vector2i(24, 24)), values)
		)
		await check_level(target, alpha, str("a shader at ", alpha))
		ovals.map(func(it): it.free())
		var draw := func(it):
			for at in CORNERS:
				it.draw_rect(Rect2(at, Vector2(24, 24)), Color(Color.BLUE, alpha))
		var drawn := add(body, drawing(draw))
		await check_level(target, alpha, str("a script at ", alpha))
		drawn.free()


func test_a_shader_fades_the_line_beside_a_name():
	var art := add(body, SpriteArt.oval(Vector2i(16, 16)))
	add(body, Label.new(), {text = "Bartholomew", position = Vector2(-50, -48)})
	outline(body)
	art.modulate.a = 0.4
	var modulated := await capture(viewport)
	art.modulate.a = 1.0
	check_near(modulated.get_pixel(89, 50).r, BACKDROP.lerp(INK, INK.a * 0.4).r, 0.01)
	for code in [
		FADING % 0.4, "void f(inout vec4 c) { c.a *= 0.4; } void fragment() { f(COLOR); }"
	]:
		art.material = SpriteArt.shaded(code)
		var area := Rect2i(0, 34, 162, 68)
		var image := await capture(viewport)
		check_image(image.get_region(area), modulated.get_region(area), code, 2)


func test_a_shader_or_a_script_may_override_a_nodes_own_colour():
	var block := add(body, SpriteArt.block(Rect2(-20, -20, 40, 40)))
	block.material = SpriteArt.shaded("void fragment() { COLOR = vec4(step(UV.x, 0.5)); }")
	var target := outline(body)
	for alpha in [0.0, 0.3]:
		block.color.a = alpha
		await check_level(target, 1, str("a shader over ", alpha))
	block.material = null
	drawing(func(it): it.draw_rect(Rect2(10, 10, 20, 20), Color.RED), block).queue_redraw()
	await check_level(target, 1, "a script")


func test_a_translucent_mask_fades_the_line():
	var window := add(body, SpriteArt.block(Rect2(-20, -20, 40, 30), Color(1, 1, 1, 0.4)))
	window.clip_children = CanvasItem.CLIP_CHILDREN_ONLY
	window.add_child(SpriteArt.block(Rect2(0, 0, 60, 40)))
	await check_level(outline(body), 0.4)
