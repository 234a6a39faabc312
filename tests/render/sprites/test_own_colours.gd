extends SpriteCase
## A fade that a node's own colours carry is a fade like any other.

const AREA := Rect2(40, 30, 50, 30)


## `tint` gives the node a colour.
func check_fades(node: CanvasItem, tint: Callable):
	tint.call(Color.BLUE)
	world.add_child(node)
	var mask := await mask_of(node)
	outline(node)
	for alpha in [0.8, 0.52, 0.25]:
		tint.call(Color(Color.BLUE, alpha))
		var what := str(node.get_class(), " at ", alpha)
		await check_line_round(mask, await picture_of(world), what, 2, Color(INK, INK.a * alpha))
	node.free()


func test_shapes():
	var block := SpriteArt.block(AREA)
	await check_fades(block, func(it): block.color = it)
	var plain := SpriteArt.polygon(CENTRE)
	await check_fades(plain, func(it): plain.color = it)
	var shaded := SpriteArt.polygon(CENTRE)
	await check_fades(shaded, func(it): shaded.vertex_colors = [it, it, it, it])
	for has_gradient in [false, true]:
		var line := Line2D.new()
		line.points = [Vector2(40.2, 40.1), Vector2(99.3, 57.4)]
		line.gradient = Gradient.new() if has_gradient else null
		var tint := func(it):
			line.default_color = it
			if has_gradient:
				line.gradient.colors = [it, it]
		await check_fades(line, tint)


func test_style_boxes():
	var box: StyleBoxFlat
	for case in [[Panel.new(), "panel"], [PanelContainer.new(), "panel"], [Button.new(), "normal"]]:
		box = StyleBoxFlat.new()
		case[0].add_theme_stylebox_override(case[1], box)
		case[0].position = AREA.position
		case[0].size = AREA.size
		await check_fades(case[0], func(it): box.bg_color = it)


func test_what_a_script_draws():
	var doodle := Doodle.new()
	doodle.position = CENTRE
	doodle.has_stroke = false
	await check_fades(doodle, func(it): doodle.color = it)


func test_text_keeps_its_lines_shape():
	for case in [[Label.new(), "font_color"], [RichTextLabel.new(), "default_color"]]:
		var label := add(
			world, case[0], {text = "HH", position = Vector2(30, 9), size = CENTRE * 1.5}
		)
		label.add_theme_font_size_override("font_size", 50)
		label.add_theme_font_size_override("normal_font_size", 50)
		outline(label, 3).outline_color = Color.RED
		var whole := 0
		for alpha in [1.0, 0.7, 0.3]:
			label.add_theme_color_override(case[1], Color(Color.BLUE, alpha))
			var red := BACKDROP.lerp(Color.RED, alpha).r
			var image := await capture(viewport)
			var count := BruteForce.count(
				mask_where(image, func(it): return absf(it.r - red) < 0.01)
			)
			whole = maxi(whole, count)
			check(count > maxf(500, 0.95 * whole), str(label.get_class(), [alpha, count, whole]))
		label.free()


func test_a_half_clear_panel_of_the_default_theme_keeps_a_full_line():
	var panel := add(world, Panel.new(), {position = AREA.position, size = AREA.size})
	outline(panel).outline_color = Color.RED
	check_eq((await capture(viewport)).get_pixel(60, 28), Color.RED)


func test_art_whose_texture_is_faint_keeps_a_fainter_line():
	var disc := add(world, TextureRect.new(), {position = AREA.position})
	disc.texture = SpriteArt.disc(9, 0.01)
	var mask := await mask_of(disc)
	var image: Image = disc.texture.get_image()
	for cell in TileArt.cells_in(Rect2i(Vector2i.ZERO, image.get_size())):
		image.set_pixelv(cell, image.get_pixelv(cell) * Color(1, 1, 1, 0.25))
	disc.texture = ImageTexture.create_from_image(image)
	outline(disc)
	await check_line_round(mask, await picture_of(world), "", 2, Color(INK, INK.a / 2))
