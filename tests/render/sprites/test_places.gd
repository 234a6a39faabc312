extends SpriteCase
## A line has its own place in the drawing order, and the properties that a UI needs.

const CARD := Rect2(40, 25, 50, 40)


func test_it_outlasts_reparenting_among_many_children():
	var hero := SpriteArt.character(CENTRE)
	var target := outline(hero)
	target.outline_placement = OutlineTarget2D.PLACEMENT_CENTERED
	await frames(2)
	for index in 30:
		add(hero, SpriteArt.polygon(Vector2(index - 15, 4)))
	await check_exact([target], "thirty more")
	hero.reparent(add(world, Node2D.new()))
	await check_exact([target], "reparented")


func test_a_card_that_clips_has_its_line_under_the_next_card():
	for clip in [{clip_contents = true}, {clip_children = CanvasItem.CLIP_CHILDREN_AND_DRAW}]:
		var card := add(world, SpriteArt.block(CARD), clip)
		add(card, SpriteArt.block(Rect2(-20, 10, 40, 10), Color.CRIMSON))
		var expected := BruteForce.paint(
			await picture_of(world), BruteForce.outline(await mask_of(card), 2), INK
		)
		outline(card)
		var next := add(world, SpriteArt.block(Rect2(80, 15, 40, 40), Color.BLUE))
		expected.fill_rect(next.get_rect(), Color.BLUE)
		check_image(await capture(viewport), expected, str(clip), 2)
		card.free()
		next.free()


func test_a_turned_list_clips_the_line_as_it_does_the_art():
	var list := add(
		world,
		Control.new(),
		{position = Vector2(60, 10), size = Vector2(60, 50), rotation = 0.3, clip_contents = true}
	)
	var everything := add(list, SpriteArt.block(Rect2(-200, -200, 500, 500)))
	var window := await mask_of(list)
	everything.free()
	var plain := await capture(viewport)
	outline(add(list, SpriteArt.block(Rect2(20, 30, 30, 70)), {clip_contents = true}), 4)
	var image := await capture(viewport)
	check(BruteForce.count(mask_where(image, func(it): return it.r > it.b + 0.3)) > 100, "a line")
	var beyond := BruteForce.differences(image, plain).filter(
		func(at): return window.get_pixelv(at).r == 0
	)
	check_eq(beyond, [])


func test_it_lies_over_its_panels_shadow():
	var target := outline(SpriteArt.panel(CARD, 0, 8))
	await check_exact([target])
	target.outline_smooth = true
	target.outline_color = Color.RED
	check_eq((await capture(viewport)).get_pixel(39, 40), Color.RED)


func test_it_lies_under_a_later_child_that_is_left_out():
	var hero := add(world, SpriteArt.character(CENTRE))
	var expected := BruteForce.paint(
		await picture_of(world), BruteForce.outline(await mask_of(hero), 2), INK
	)
	outline(hero).exclude_group = &"bars"
	var bar := add(hero, SpriteArt.block(Rect2(-30, -3, 60, 5), Color.GREEN))
	await frames(2)
	bar.add_to_group(&"bars")
	await frames(1)
	expected.fill_rect(bar.get_global_rect(), Color.GREEN)
	check_image(await capture(viewport), expected, "", 2)


func test_a_rectangle_has_the_corners_of_its_style_box_whatever_is_drawn():
	var panel := add(world, SpriteArt.panel(CARD, 9))
	var mask := await mask_of(panel)
	panel.get_theme_stylebox("panel").draw_center = false
	add(panel, SpriteArt.block(Rect2(60, 0, 10, 10)))
	outline(panel).shape = OutlineTarget2D.SHAPE_RECT
	await check_line_round(mask, await picture_of(world))


func test_on_top_lies_over_later_siblings_and_outside_the_list():
	var list := add(
		world, Control.new(), {position = CARD.position, size = CARD.size, clip_contents = true}
	)
	var row := add(list, SpriteArt.block(Rect2(0, -8, 50, 20)))
	var mask := await mask_of(list)
	add(list, SpriteArt.block(Rect2(0, 12, 50, 20), Color.BLUE))
	outline(row).on_top = true
	await check_line_round(mask, await picture_of(world))


func test_a_plain_node_is_a_folder():
	var folder := add(world, Node.new())
	add(folder, SpriteArt.sprite(CENTRE))
	add(folder, SpriteArt.polygon(CENTRE + Vector2(40, 0)))
	var plain := await capture(viewport)
	var mask := await mask_of(world)
	var target := outline(folder)
	for split in [OutlineTarget2D.SPLIT_NONE, OutlineTarget2D.SPLIT_CHILDREN]:
		target.split = split
		await check_line_round(mask, plain, str(split))
		check_eq(folder.get_child_count(), 3)


func test_the_highest_priority_wins_and_fades_into_the_next():
	for node in each_kind():
		var low := outline(node)
		var high := outline(node)
		low.outline_color = Color.RED
		high.outline_color = Color.BLUE
		var mask := await mask_of(node)
		var plain := await picture_of(world)
		await check_line_round(mask, plain, "the first", 2, Color.RED)
		high.priority = 1
		await check_line_round(mask, plain, "the highest", 2, Color.BLUE)
		high.outline_opacity = 0.25
		await check_line_round(mask, plain, "fading", 2, Color(0.75, 0, 0.25))
		high.outline_opacity = 0
		await check_line_round(mask, plain, "faded", 2, Color.RED)
		node.free()


func test_a_flash_and_a_team_colour_go_with_a_shared_style():
	var style := OutlineStyle.new()
	style.color = Color.WHITE
	style.width = 2
	for node in each_kind():
		var target := outline(node)
		target.outline_style = style
		target.outline_modulate = INK
		target.flash_color = Color.MAGENTA
		var mask := await mask_of(node)
		await check_line_round(mask, BruteForce.paint(await picture_of(world), mask, Color.MAGENTA))
		node.free()


func test_a_width_in_the_worlds_pixels_ignores_the_nodes_scale():
	var node := add(world, SpriteArt.sprite(CENTRE), {scale = Vector2(3, 3)})
	outline(node).outline_width_unit = OutlineStyle.UNIT_WORLD
	await check_line_round(await mask_of(node), await picture_of(world))


func test_dashes_keep_their_length_round_a_curve():
	var ball := add(
		world,
		Sprite2D.new(),
		{texture = SpriteArt.disc(40), position = CENTRE, offset = Vector2(20, 0)}
	)
	ball.position.x -= 20
	var style := OutlineStyle.new()
	style.color = Color.GREEN
	style.width = 4
	style.dash_speed = 0
	outline(ball).outline_style = style
	for length in [8.0, 22.0]:
		style.dash_length = length
		style.dash_gap = length
		var image := await capture(viewport)
		var runs := [0.0]
		var was_on := false
		for step in 528:
			var is_on := (
				image.get_pixelv(CENTRE + Vector2.from_angle(TAU * step / 528) * 42).g > 0.5
			)
			runs += [0.0] if is_on != was_on else []
			runs[-1] += 0.5
			was_on = is_on
		runs = runs.slice(2, -1)
		check(runs.size() > 200 / length, str(runs))
		check(runs.all(func(it): return absf(it - length) <= 0.35 * length), str(runs))
