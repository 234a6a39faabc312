extends SpriteCase
## A line's place among all else on the canvas, and in time.

const HIDDEN := Color(0.0, 1.0, 1.0, 0.7)


## Checks that `wall` lies over the figure and its line, or under both.
func check_order(target: OutlineTarget2D, wall: CanvasItem, is_covered: bool, what: String):
	var actual := await capture(viewport)
	var line := line_of(target, await mask_of(target.get_parent()))
	if is_covered:
		line = restrict(line, await mask_of(wall), false)
	check_image(actual, BruteForce.paint(await picture_of(world), line, INK), what, 2)


func test_the_line_takes_its_parents_place_in_y_and_z_order():
	world.y_sort_enabled = true
	for node in each_kind():
		var wall := SpriteArt.block(Rect2(0, -40, 8, 80))
		var foot := Node2D.new()
		foot.position = CENTRE + Vector2(0, 1)
		foot.add_child(wall)
		world.add_child(foot)
		var target := outline(node)
		await check_order(target, wall, true, "behind")
		node.position.y += 2
		await check_order(target, wall, false, "in front")
		node.z_index = -1
		await check_order(target, wall, true, "lower")
		node.free()
		foot.free()


func test_the_line_sorts_with_art_that_is_all_to_one_side_of_its_parent():
	var body := Node2D.new()
	body.position = CENTRE + Vector2(0, 8)
	var sprite := SpriteArt.sprite(Vector2(0, -8))
	body.add_child(sprite)
	var target := outline(body)
	var foot := Node2D.new()
	var wall := SpriteArt.block(Rect2(0, -40, 20, 80))
	foot.add_child(wall)
	world.add_child(foot)
	world.y_sort_enabled = true
	# The sprite's z-index, whether the body is y-sorted, the wall's y, and whether that covers it.
	for case in [
		[1, false, 12, false], [-1, false, 4, true], [0, true, 4, true], [0, true, -4, false]
	]:
		sprite.z_index = case[0]
		body.y_sort_enabled = case[1]
		foot.position = CENTRE + Vector2(0, case[2])
		await check_order(target, wall, case[3], str(case))


func test_a_flash_that_raises_alpha_too_keeps_the_line():
	for node in each_kind():
		var target := outline(node)
		target.outline_color = Color.YELLOW
		var line := line_of(target, await mask_of(node))
		node.modulate = Color.WHITE * 3
		var actual := await capture(viewport)
		check_image(actual, BruteForce.paint(await picture_of(world), line, Color.YELLOW), "", 2)
		node.free()


func test_hidden_parts_show_through_what_is_drawn_later():
	world.add_child(SpriteArt.block(Rect2(40, 20, 30, 60), Color.DARK_SLATE_BLUE))
	for node in each_kind():
		var target := outline(node)
		target.hidden_color = HIDDEN
		var wall := SpriteArt.block(Rect2(82, 10, 60, 80))
		world.add_child(wall)
		for visibility in [OutlineTarget2D.ALL_PARTS, OutlineTarget2D.HIDDEN_PARTS]:
			target.visibility = visibility
			wall.position.x -= 3
			var actual := await capture(viewport)
			var line := line_of(target, await mask_of(node))
			var cover := await mask_of(wall)
			var expected := BruteForce.paint(await picture_of(world), restrict(line, cover), HIDDEN)
			if visibility == OutlineTarget2D.ALL_PARTS:
				expected = BruteForce.paint(expected, restrict(line, cover, false), INK)
			check_image(actual, expected, "%s %d" % [node.get_child_count(), visibility], 2)
		node.free()
		wall.free()


func test_a_style_fills_hidden_parts_of_many_figures_at_once():
	var style := OutlineStyle.new()
	style.width = 0
	style.hidden_fill_color = Color.CYAN
	for index in 36:
		var target := outline(SpriteArt.sprite(Vector2(60 + index, 30 + index)))
		target.outline_style = style
		target.visibility = OutlineTarget2D.HIDDEN_PARTS
	var wall := SpriteArt.block(Rect2(0, 0, 200, 200))
	var mask := await mask_of(world)
	world.add_child(wall)
	var actual := await capture(viewport)
	check_image(actual, BruteForce.paint(await picture_of(world), mask, Color.CYAN))


func test_showing_teleports_and_camera_cuts_have_no_late_line():
	var sheet := SpriteArt.sheet()
	for index in 300:
		var sleeper := SpriteArt.sprite(Vector2(-9000, index * 50), 0, sheet)
		viewport.add_child(sleeper)
		outline(sleeper, 5)
	for node in each_kind(Vector2(5000, 50)):
		var target := outline(node)
		await frames(3)
		viewport.canvas_transform.origin.x = -4920
		await check_exact([target], "a cut")
		node.hide()
		await check_exact([], "hidden")
		node.show()
		await check_exact([target], "shown")
		viewport.canvas_transform.origin.x = 0
		await frames(20)
		while node.position.x > 100:
			node.position.x = minf(node.position.x - 60, 400)
			await frames(1)
		await check_exact([target], "walked in")
		node.free()


func test_a_teleport_into_view():
	for node in each_kind(Vector2(5000, 50)):
		var target := outline(node)
		await frames(3)
		node.position = CENTRE
		await check_exact([target])
		node.free()


func test_canvas_layers_and_parallax():
	var layer := CanvasLayer.new()
	layer.offset = Vector2(-700, 10)
	viewport.add_child(layer)
	var parallax := Parallax2D.new()
	parallax.repeat_size = Vector2(70, 0)
	parallax.repeat_times = 3
	layer.add_child(parallax)
	for repeats in [false, true]:
		layer.offset.x = 0 if repeats else -700
		for node in each_kind(Vector2(30 if repeats else 780, 40)):
			(parallax if repeats else layer).add_child(node)
			var target := outline(node)
			var actual := await capture(viewport)
			target.enabled = false
			var plain := await capture(viewport)
			var mask := mask_where(plain, func(color): return color.v > 0.2)
			var expected := BruteForce.paint(plain, line_of(target, mask), INK)
			# Copies that are cut off by the screen's border have lines from beyond it.
			var inner := Rect2i(4, 0, 154, 102)
			check(BruteForce.count(mask) > 100)
			check_image(actual.get_region(inner), expected.get_region(inner), str(repeats), 2)
			node.free()


func test_a_stretched_viewport():
	viewport.size_2d_override = viewport.size / 2
	viewport.size_2d_override_stretch = true
	var target := outline(SpriteArt.polygon(CENTRE / 2), 1.5)
	target.outline_color = Color.YELLOW
	await check_hugs(target, "stretched", 2.0)


func test_a_character_among_the_tiles_of_a_y_sorted_layer():
	var layer := TileMapLayer.new()
	layer.tile_set = TileArt.shapes()
	layer.y_sort_enabled = true
	layer.self_modulate = Color(0.1, 0.1, 0.1)
	TileArt.fill(layer, Rect2i(0, 0, 10, 3))
	world.add_child(layer)
	var hero := SpriteArt.polygon(Vector2(80, 50))
	layer.add_child(hero)
	var target := outline(hero)
	target.outline_color = Color.YELLOW
	await check_hugs(target, "over the tiles")
	TileArt.fill(layer, Rect2i(5, 3, 1, 1))
	hero.position.x += 1
	var wall := Image.create_empty(162, 102, false, Image.FORMAT_L8)
	wall.fill_rect(Rect2i(80, 48, 16, 16), Color.WHITE)
	var inked := mask_where(await capture(viewport), func(color): return color == Color.YELLOW)
	check_image(inked, restrict(line_of(target, await mask_of(hero)), wall, false), "under one")


func test_a_second_view_of_the_world_and_a_cull_mask():
	var second := add_stage(viewport.size)
	second.world_2d = viewport.world_2d
	second.canvas_cull_mask = 2
	var blank := await capture(second)
	for node in each_kind():
		var target := outline(node)
		await check_exact([target], "beside a view that is blind to it")
		check_image(await capture(second), blank, "the blind view")
		second.canvas_cull_mask = 1
		node.position.x += 5
		var actual := await capture(second)
		check_image(actual, viewport.get_texture().get_image(), "the second view")
		second.canvas_cull_mask = 2
		check_eq([node.visibility_layer, viewport.canvas_cull_mask], [1, 0xFFFFFFFF])
		node.free()


## Checks a frame against its own picture of the art, wherever Godot drew that.
func check_hugs(target: OutlineTarget2D, what: String, zoom := 1.0):
	var actual := await capture(viewport)
	var is_line := func(color): return color.is_equal_approx(Color.YELLOW)
	var art := mask_where(actual, func(color): return color.v > 0.2 and not is_line.call(color))
	check(BruteForce.count(art) > 100, what)
	check_image(mask_where(actual, is_line), line_of(target, art, zoom), what)


func test_physics_interpolation():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 14
	for node in each_kind(Vector2(40.1, 50.1)):
		var target := outline(node)
		target.outline_color = Color.YELLOW
		var move := func():
			node.position.x += 13
			if node.get_child_count() > 1:
				node.get_child(1).position.y -= 3
		get_tree().physics_frame.connect(move)
		for frame in 14:
			await check_hugs(target, "%d parts, frame %d" % [node.get_child_count(), frame])
		get_tree().physics_frame.disconnect(move)
		node.free()
	Engine.physics_ticks_per_second = 60
	get_tree().physics_interpolation = false


func test_on_half_a_pixel_a_lone_sprites_line_stays_on_its_art():
	var target := outline(SpriteArt.sprite(CENTRE))
	target.outline_color = Color.YELLOW
	for step in 12:
		target.get_parent().position = Vector2(31.5 + 9 * step, 30 + 3.5 * step)
		await check_hugs(target, "step %d" % step)


func test_snapping_to_pixels():
	for setting in ["snap_2d_transforms_to_pixel", "snap_2d_vertices_to_pixel"]:
		viewport.set(setting, true)
		viewport.canvas_transform.origin = Vector2(0.3, 1.6)
		for node in each_kind(CENTRE + Vector2(0.4, 0.7)):
			var target := outline(node)
			target.outline_color = Color.YELLOW
			if node.get_child_count() > 1:
				node.get_child(1).position += Vector2(0.4, -0.7)
			await check_hugs(target, "%s %d" % [setting, node.get_child_count()])
			node.free()
		viewport.set(setting, false)
