extends TileCase
## Glow, dashes and wobble. The shapes lie across the origin, where blocks and sectors meet.

const BOX := Rect2i(-6, -3, 12, 6)


## The brightness of each pixel around BOX, clockwise, as an array for each side.
func sides_of(image: Image, layer: TileMapLayer) -> Array:
	var box := pixels_of(layer, BOX).grow(1)
	var corners := [box.position, Vector2i(box.end.x - 1, box.position.y)]
	corners += [box.end - Vector2i.ONE, Vector2i(box.position.x, box.end.y - 1)]
	var sides := []
	for side in 4:
		var way: Vector2i = corners[(side + 1) % 4] - corners[side]
		var steps := range(6, int(way.length()) - 6)
		sides.append(
			steps.map(func(at): return image.get_pixelv(corners[side] + way.sign() * at).r)
		)
	return sides


## The lengths of the whole runs of dashes, and of gaps.
func runs_of(side: Array) -> Array:
	var runs := [{}, {}]
	var start := -1
	for at in range(1, side.size()):
		if (side[at] > 0.5) != (side[at - 1] > 0.5):
			if start >= 0:
				runs[int(side[at] > 0.5)][at - start] = true
			start = at
	return runs.map(func(lengths): return lengths.keys())


func test_a_glow_falls_off_alike_on_every_side_and_ends():
	for case in [[false, 16, 0], [true, 40, 0], [false, 0, 20], [true, 8, 8], [true, 70, 0]]:
		var values := {smooth = case[0], glow_width = case[1], inner_glow_width = case[2]}
		var layer := add_black_blocks([Rect2i(-8, 0, 16, 5)], values)
		var image := await capture(viewport)
		var worst := 0.0
		for pixel in TileArt.cells_in(Rect2i(110, 0, 100, 125)):
			var gap := ORIGIN.y - pixel.y - 0.5
			var left: float = 1 - (gap - 1) / case[1] if gap > 0 else 1 + gap / case[2]
			var expected := 1.0 if gap == 0.5 else pow(clampf(left, 0, 1), 2)
			worst = maxf(worst, absf(image.get_pixelv(pixel).r - expected))
		check(worst < 0.025, "%s: off by %f" % [case, worst])
		layer.free()


func test_a_glow_has_no_creases_or_seams_among_ragged_shapes():
	var layer := add_black_blocks([], {glow_width = 20})
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(-7, -1, 14, 2)))
	TileArt.fill(layer, Rect2i(-2, -4, 1, 8))
	var mask: Image = (await reference([layer])).mask
	var near := BruteForce.outline(mask, 7)
	for y_sorted in [false, true]:
		layer.y_sort_enabled = y_sorted
		var image := await capture(viewport)
		var bend := 0.0
		for pixel in TileArt.cells_in(Rect2i(20, 2, 280, 176)):
			if mask.get_pixelv(pixel).r + near.get_pixelv(pixel).r == 0:
				for step in [Vector2i.RIGHT, Vector2i.DOWN]:
					var around := (
						image.get_pixelv(pixel + step).r + image.get_pixelv(pixel - step).r
					)
					bend = maxf(bend, absf(around - 2 * image.get_pixelv(pixel).r))
		print("bends by %.3f" % bend)
		# The exact distance would bend by 0.14 between two shapes.
		check(bend < 0.05, "bends by %f" % bend)


func test_dashes_have_their_length_on_every_side():
	var layer := add_black_blocks([BOX], {dash_length = 6, dash_gap = 3})
	for case in [[false, false], [true, false], [false, true]]:
		layer.outline_style.smooth = case[0]
		layer.y_sort_enabled = case[1]
		for side in sides_of(await capture(viewport), layer):
			check_eq(runs_of(side), [[6], [3]], str(case))


func test_dashes_march_clockwise_also_on_a_mirrored_layer():
	var layer := add_black_blocks([BOX], {dash_length = 8, dash_gap = 8, dash_speed = 60})
	for mirror in [1, -1]:
		layer.scale.x = mirror
		var before := sides_of(await capture(viewport), layer)
		await frames(1)
		var after := sides_of(await capture(viewport), layer)
		for side in 4:
			var is_shift := func(by): return after[side].slice(by) == before[side].slice(0, -by)
			check([1, 2, 3, 4].any(is_shift), "side %d, mirror %d" % [side, mirror])


func test_dashes_are_even_along_an_isometric_edge():
	var layer := add_black_blocks([], {dash_length = 7, dash_gap = 7, width = 2, smooth = true})
	layer.tile_set.tile_size = Vector2i(32, 16)
	layer.tile_set.tile_shape = TileSet.TILE_SHAPE_ISOMETRIC
	layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	TileArt.fill(layer, Rect2i(-4, -5, 9, 9))
	var image := await capture(viewport)
	var top := ORIGIN + layer.map_to_local(Vector2i(-4, -5)) - Vector2(0, 9)
	for way in [Vector2(2, 1), Vector2(-2, 1)]:
		var brightness := func(at): return image.get_pixelv(top + way.normalized() * at).r
		for lengths in runs_of(range(8, 130).map(brightness)):
			check(lengths.min() >= 5 and lengths.max() <= 9, str(way, lengths))


func test_a_wobble_strays_within_its_bounds_without_a_jump():
	var values := {wobble = 3, width = 2, smooth = true, placement = CENTERED}
	add_black_blocks([Rect2i(-12, 0, 24, 4)], values)
	var image := await capture(viewport)
	var middles := []
	for x in image.get_width():
		var sums := Vector2.ZERO
		for y in range(80, 100):
			sums += Vector2(1, y + 0.5 - ORIGIN.y) * image.get_pixel(x, y).r
		check(sums.x > 1.0 and sums.x < 4.5, "%f wide at %d" % [sums.x, x])
		middles.append(sums.y / sums.x)
		check(x == 0 or absf(middles[x] - middles[x - 1]) < 1.3, "a jump at %d" % x)
	check(middles.min() > -3.1 and middles.max() < 3.1 and middles.max() - middles.min() > 3)
	check_image(await capture(viewport), image, "it holds still")
	viewport.get_child(-1).outline_style.wobble_fps = 30
	image = await capture(viewport)
	await frames(3)
	check(BruteForce.differences(await capture(viewport), image, 60).size() > 100, "it is redrawn")


func test_dashes_and_wobble_move_with_the_layer_and_ignore_its_sorting():
	var layer := add_black_blocks([], {wobble = 2, width = 2, dash_length = 5, smooth = true})
	TileArt.scatter(layer, TileArt.cells_in(FIELD))
	var part := Rect2i(30, 10, 250, 160)
	var first := (await capture(viewport)).get_region(part)
	viewport.canvas_transform = Transform2D(0, Vector2(13, 4))
	layer.position += Vector2(4, 3)
	part.position += Vector2i(17, 7)
	for y_sorted in [false, true]:
		layer.y_sort_enabled = y_sorted
		var image := (await capture(viewport)).get_region(part)
		# Where two counts of dashes cancel, rounding decides.
		var moved := BruteForce.differences(image, first, 8).size()
		check(moved < 20, "%d pixels differ, y-sorted %s" % [moved, y_sorted])
