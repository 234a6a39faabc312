extends SpriteCase
## Many figures whose bounds only Godot knows.

const CELL := 120

var crowd := []


func before_each():
	super()
	viewport.size = Vector2i(10, 6) * CELL
	crowd.clear()


## Each hero stands in a cell of its own, and calls `draw` to draw on itself.
func gather(count: int, draw: Callable):
	var sheet := SpriteArt.sheet()
	for index in count:
		var at := (Vector2(index % 10, index / 10) + Vector2(0.5, 0.5)) * CELL
		var hero := add(world, SpriteArt.character(at, sheet))
		hero.draw.connect(draw.bind(hero))
		crowd.append(hero)


func cell_of(image: Image, index: int) -> Image:
	return image.get_region(Rect2i(Vector2i(index % 10, index / 10) * CELL, Vector2i(CELL, CELL)))


## Checks that in the next frame, each has the brute-force line of the first one's art.
func check_all_lined(what: String):
	var image := await capture(viewport)
	var first := cell_of(image, 0)
	var art := mask_where(first, func(it): return it != Color.YELLOW and it.v > 0.2)
	var line := mask_where(first, func(it): return it == Color.YELLOW)
	check(BruteForce.count(art) > 400, what + ": no art")
	check(line.get_data() == BruteForce.outline(art, 2).get_data(), what + ": the first is wrong")
	var wrong := range(crowd.size()).filter(
		func(it): return cell_of(image, it).get_data() != first.get_data()
	)
	check_eq(wrong, [], what)


func line_all():
	for hero in crowd:
		outline(hero).outline_color = Color.YELLOW


func memory() -> float:
	return Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED)


func test_sixty_drawn_health_bars_have_their_lines_from_the_first_frame():
	gather(60, func(it): it.draw_rect(Rect2(-28, -42, 56, 5), Color.RED))
	line_all()
	for frame in 12:
		await check_all_lined(str(frame))


func test_sixty_panels_with_wide_margins_have_their_lines_by_the_third_frame():
	gather(60, func(_it): pass)
	for hero in crowd:
		var panel := add(hero, SpriteArt.panel(Rect2(0, -5, 10, 10)))
		panel.get_theme_stylebox("panel").expand_margin_left = 54
		hero.draw.disconnect(hero.draw.get_connections()[0].callable)
	line_all()
	await frames(2)
	for frame in 12:
		await check_all_lined(str(frame))


func test_drawings_that_all_keep_growing_never_outrun_their_lines():
	var wave := [10]
	gather(30, func(it): it.draw_rect(Rect2(-wave[0], -wave[0], 2 * wave[0], 4), Color.RED))
	line_all()
	await frames(40)
	for reach in range(10, 57, 2):
		wave[0] = reach
		crowd.map(func(it): it.queue_redraw())
		await check_all_lined(str(reach))


func test_room_that_was_not_needed_is_given_back():
	gather(20, func(_it): pass)
	await frames(2)
	var before := memory()
	line_all()
	for frame in 24:
		await check_all_lined(str(frame))
	check_growth(before, memory(), 20_000_000, "video memory")


func test_a_new_bullet_in_every_frame_holds_up_no_other_line():
	var wave := [10]
	gather(20, func(it): it.draw_rect(Rect2(-wave[0], 30, 2 * wave[0], 4), Color.RED))
	line_all()
	await frames(40)
	for frame in 12:
		outline(add(world, Doodle.new(), {position = Vector2(60, 600)}))
		if frame == 2:
			wave[0] = 56
			crowd.map(func(it): it.queue_redraw())
		await frames(1)
	outline(add(world, Doodle.new(), {position = Vector2(60, 600)}))
	await check_all_lined("among bullets")
