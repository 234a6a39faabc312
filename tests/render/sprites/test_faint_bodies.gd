extends SpriteCase
## A faint part that bears stronger ones stays in the silhouette. Any other is left out.

var body: Node2D


func before_each():
	super()
	body = add(world, Node2D.new(), {position = CENTRE})


func bar(size: Vector2i, at := Vector2.ZERO, upper := Color.RED) -> Sprite2D:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(Color.RED)
	image.fill_rect(Rect2i(0, 0, size.x, size.y / 2), upper)
	var node := Sprite2D.new()
	node.texture = ImageTexture.create_from_image(image)
	node.position = at
	return node


## A body with a darker half.
func painted(size: Vector2i) -> Sprite2D:
	return bar(size, Vector2.ZERO, Color.DARK_SLATE_BLUE)


func blade(area: Rect2) -> Polygon2D:
	var node := Polygon2D.new()
	node.polygon = [area.position, area.end, Vector2(area.position.x, area.end.y)]
	return node


## Checks for a full line round the figure as it is when `faint` is opaque, at any alpha of that.
func check_borne(root: CanvasItem, faint: CanvasItem, what: String):
	var mask := await mask_of(root)
	var target := outline(root)
	for alpha in [0.6, 0.4, 0.1]:
		faint.self_modulate.a = alpha
		await check_line_round(mask, await picture_of(world), str(what, " at ", alpha))
	target.free()
	faint.self_modulate.a = 1.0


func test_a_faded_body_keeps_its_line_beside_opaque_eyes_or_a_sword():
	var art := add(body, painted(Vector2i(30, 40)))
	add(body, bar(Vector2i(30, 8), Vector2(0, 32)), {modulate = Color(0, 0, 0, 0.3)})
	for detail in [
		bar(Vector2i(16, 4), Vector2(0, -12)),
		bar(Vector2i(30, 8), Vector2(24, 0)),
		blade(Rect2(10, 0, 30, 6)),
	]:
		body.add_child(detail)
		await check_borne(body, art, "beside " + detail.get_class())
		detail.free()


func test_a_faded_part_keeps_its_line_round_its_opaque_children():
	var art := add(body, SpriteArt.oval(Vector2i(30, 40)))
	art.add_child(bar(Vector2i(16, 16)))
	await check_borne(art, art, "as the parent")
	await check_borne(body, art, "under a body")


func test_a_glass_panel_keeps_its_line_round_a_label():
	var card := add(world, Control.new(), {position = Vector2(30, 20)})
	var glass := add(card, SpriteArt.block(Rect2(0, 0, 90, 50), Color.BLUE))
	var label := add(card, Label.new(), {text = "Play", position = Vector2(20, 12)})
	await check_borne(card, glass, "under a label")
	label.reparent(glass)
	await check_borne(glass, glass, "with a label")
	add(card, TextureRect.new(), {texture = SpriteArt.disc(8), position = Vector2(62, 12)})
	glass.self_modulate = Color.BLACK
	await check_borne(card, glass, "black, under an icon")


func test_a_control_with_a_faint_box_has_its_line_round_that():
	var box := StyleBoxFlat.new()
	box.bg_color = Color(0, 0, 1, 0.3)
	box.set_border_width_all(2)
	var area := Rect2i(30, 20, 100, 40)
	var mask := mask_where(await capture(viewport), func(_it): return false)
	mask.fill_rect(area, Color.WHITE)
	for case in [
		["Button", "normal"],
		["Label", "normal"],
		["LineEdit", "normal"],
		["RichTextLabel", "normal"],
		["Panel", "panel"],
		["ItemList", "panel"],
		["ProgressBar", "background"],
	]:
		var control: Control = ClassDB.instantiate(case[0])
		control.add_theme_stylebox_override(case[1], box)
		add(world, control, {position = area.position, text = " Play", size = area.size})
		outline(control)
		await frames(2)
		await check_line_round(mask, await picture_of(world), case[0])
		control.free()


func test_the_default_themes_faint_boxes_get_no_line_inside():
	for control in [Button.new(), ProgressBar.new()]:
		var values := {text = "Play", disabled = true, value = 40, size = Vector2(100, 40)}
		outline(add(world, control, values.merged({position = Vector2(30, 20)})))
		var image := await capture(viewport)
		var inked := mask_where(image, func(it): return it.g - it.b > 0.2)
		check_eq(BruteForce.count(inked.get_region(Rect2i(34, 24, 92, 32))), 0)
		check_eq(BruteForce.count(inked.get_region(Rect2i(0, 40, 162, 1))), 4)
		control.free()


func test_a_plain_slime_keeps_its_line_beside_eyes_and_its_shadow_gets_none():
	var art := add(body, SpriteArt.oval(Vector2i(40, 50)))
	for side in [-8, 8]:
		body.add_child(bar(Vector2i(4, 4), Vector2(side, -8)))
	add(body, bar(Vector2i(30, 8), Vector2(0, 36)), {modulate = Color(1, 1, 1, 0.3)})
	await check_borne(body, art, "a slime")


func test_a_bubble_a_range_or_a_beam_is_no_body():
	body.add_child(SpriteArt.oval(Vector2i(16, 16)))
	var mask := await mask_of(body)
	outline(body)
	for case in [
		[painted(Vector2i(40, 40)), Vector2.ZERO],
		[painted(Vector2i(40, 40)), Vector2(32, 0)],
		[SpriteArt.oval(Vector2i(96, 96)), Vector2.ZERO],
		[SpriteArt.oval(Vector2i(50, 30)), Vector2(40, 0)],
		[SpriteArt.polygon(), Vector2(26, 0)],
	]:
		add(body, case[0], {position = case[1], modulate = Color(1, 1, 1, 0.3), z_index = -1})
		await check_line_round(mask, await picture_of(world), str(case[0].get_class(), case[1]))
		case[0].free()
