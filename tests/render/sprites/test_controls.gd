extends SpriteCase
## Controls, and what is under them: rounded places and clipping rectangles.

var list: ScrollContainer
var icon: TextureRect


## An outlined icon near the corner of a list that scrolls.
func add_list(on_a_panel := false) -> OutlineTarget2D:
	var above: Node = world
	if on_a_panel:
		above = SpriteArt.block(Rect2(0, 0, 160, 100))
		world.add_child(above)
	list = ScrollContainer.new()
	list.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_SHOW_NEVER
	list.vertical_scroll_mode = ScrollContainer.SCROLL_MODE_SHOW_NEVER
	list.position = Vector2(40, 20)
	list.size = Vector2(80, 70)
	above.add_child(list)
	var rows := Control.new()
	rows.custom_minimum_size = Vector2(80, 200)
	list.add_child(rows)
	icon = TextureRect.new()
	icon.texture = SpriteArt.disc(14)
	icon.position = Vector2(8, 8)
	rows.add_child(icon)
	return outline(icon)


func test_a_panel_behind_a_list_is_no_part_of_an_item():
	var target := add_list(true)
	await frames(2)
	await check_exact([target])


func test_tiny_art_on_a_panel():
	var panel := SpriteArt.block(Rect2(0, 0, 160, 100))
	world.add_child(panel)
	var gem := Polygon2D.new()
	gem.polygon = [Vector2(0, 0), Vector2(8, 0), Vector2(8, 5), Vector2(0, 5)]
	gem.position = CENTRE
	panel.add_child(gem)
	await check_exact([outline(gem)])


func test_a_list_that_unfolds_shows_the_whole_line():
	var target := add_list()
	list.size.y = 20
	await frames(3)
	list.size.y = 70
	await check_exact([target])


func test_the_line_of_an_item_that_is_half_scrolled_out_keeps_to_the_list():
	var target := add_list(true)
	icon.position.y = -16
	var inside := Image.create_empty(viewport.size.x, viewport.size.y, false, Image.FORMAT_L8)
	inside.fill_rect(list.get_rect(), Color.WHITE)
	var line := restrict(line_of(target, restrict(await mask_of(icon), inside)), inside)
	for clips in [false, true]:
		icon.clip_contents = clips
		await frames(2)
		var actual := await capture(viewport)
		check_image(actual, BruteForce.paint(await picture_of(world), line, INK), str(clips), 2)


func test_what_is_behind_a_control_that_clips_does_not_cover_its_line():
	var target := add_list(true)
	icon.clip_contents = true
	target.outline_width = 5
	target.visibility = OutlineTarget2D.ALL_PARTS
	await frames(2)
	await check_exact([target])


func test_a_control_between_pixels_has_its_line_where_godot_draws_it():
	var holder := Control.new()
	world.add_child(holder)
	var picture := TextureRect.new()
	picture.texture = SpriteArt.disc(10)
	picture.position = Vector2(-10, -10)
	var carrier := SpriteArt.character(Vector2.ZERO)
	carrier.add_child(picture.duplicate())
	for node in each_kind(Vector2.ZERO) + [picture, carrier]:
		holder.add_child(node)
		outline(node, 1)
		var control: Control = node if node is Control else holder
		if node == carrier:
			control = carrier.get_child(-2)
		holder.position = Vector2(24, 16)
		var whole := control.position
		for zoom in [1, 3]:
			viewport.canvas_transform = Transform2D().scaled(Vector2.ONE * zoom)
			control.position = whole
			var expected := await capture(viewport)
			for off in [-0.5, 0.4]:
				control.position = whole + Vector2(off, off)
				var what := "%s at zoom %d, off by %s" % [node.get_class(), zoom, off]
				check_image(await capture(viewport), expected, what, 2)
		node.free()
