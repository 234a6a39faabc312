extends TileCase
## Smooth lines, against the geometry that their art was drawn from.

const RADIUS := 40.0


func before_each():
	super()
	backdrop.color = Color.BLACK


## A black disc with an anti-aliased edge around the origin, cut into four tiles.
func add_disc() -> OutlineTileMapLayer:
	var alpha := func(at):
		return clampf(RADIUS + 0.5 - (Vector2(at) + Vector2(0.5, 0.5)).length(), 0, 1)
	var tile_set := TileSet.new()
	tile_set.tile_size = Vector2i(48, 48)
	var image := TileArt.image(tile_set.tile_size, alpha)
	TileArt.add_atlas(tile_set, ImageTexture.create_from_image(image), tile_set.tile_size)
	TileArt.data(tile_set, 0).modulate = Color.BLACK
	var layer := add_white_line(tile_set)
	for turn in 4:
		layer.set_cell(-Vector2i(turn & 1, turn >> 1), 0, Vector2i.ZERO, TileArt.turn(turn))
	return layer


func add_white_line(tile_set: TileSet) -> OutlineTileMapLayer:
	var layer := add_layer(tile_set)
	layer.outline_smooth = true
	layer.outline_color = Color.WHITE
	return layer


## The mean error of coverage over the pixels of a ring, and the worst anywhere.
func ring_error(image: Image, inner: float, outer: float) -> Vector2:
	var errors := Vector2.ZERO
	var count := 0
	for y in image.get_height():
		for x in range(70, 250):
			var radius := (Vector2(x + 0.5, y + 0.5) - ORIGIN).length()
			var coverage := clampf(minf(radius + 0.5, outer) - maxf(radius - 0.5, inner), 0, 1)
			var error := absf(image.get_pixel(x, y).r - coverage)
			errors = Vector2(errors.x + error, maxf(errors.y, error))
			count += int(coverage > 0)
	return Vector2(errors.x / count, errors.y)


func test_a_ring_of_any_width_around_a_disc():
	var layer := add_disc()
	for style in [
		[0.5, INSIDE],
		[2.5, INSIDE],
		[1.0, OUTSIDE],
		[7.3, OUTSIDE],
		[32.0, OUTSIDE],
		[3.0, CENTERED]
	]:
		set_style(layer, style + [ROUND])
		var inner: float = RADIUS - style[0] * [1.0, 0.0, 0.5][style[1]]
		var error := ring_error(await capture(viewport), inner, inner + style[0])
		print(style, error)
		# A hard line is off by 0.25 on average along its edges, and by over 0.5 at worst.
		check(error.x < 0.08 and error.y < 0.35, "%s: error %s" % [style, error])


func test_coverage_is_near_that_of_eight_times_supersampling():
	var layer := add_disc()
	for placement in [INSIDE, OUTSIDE, CENTERED]:
		for case in [[1.0, 0.11], [8.0, 0.03]]:
			layer.outline_style = style_with(
				{color = Color.WHITE, smooth = true, width = case[0], placement = placement}
			)
			var image := await capture(viewport)
			var inner: float = RADIUS - case[0] * [1.0, 0.0, 0.5][placement]
			var samples := TileArt.cells_in(Rect2i(0, 0, 8, 8))
			var errors := []
			for pixel in TileArt.cells_in(Rect2i(ORIGIN, Vector2i(52, 52))):
				var corner := Vector2(pixel) - ORIGIN + Vector2.ONE / 16
				if absf(corner.length() - inner - case[0] / 2) > case[0] / 2 + 2:
					continue
				var covered := 0
				for sample in samples:
					var across := (corner + Vector2(sample) / 8).length() - inner
					covered += int(across >= 0 and across < case[0])
				if covered > 0:
					errors.append(absf(image.get_pixelv(pixel).r - covered / 64.0))
			var mean: float = errors.reduce(func(sum, each): return sum + each) / errors.size()
			print("placement %d, width %d: %.3f" % [placement, case[0], mean])
			check(mean <= case[1], "placement %d, width %d: %f" % [placement, case[0], mean])


func test_a_slightly_turned_edge_stays_straight():
	var layer := add_black_blocks([Rect2i(-12, 0, 24, 3)], {smooth = true, width = 3})
	layer.rotation = 0.02
	var image := await capture(viewport)
	var worst := 0.0
	for x in range(10, 310):
		var middle := ORIGIN.y + (x + 0.5 - ORIGIN.x) * tan(0.02) - 1.5
		var outer := floorf(middle) + 1
		for y in range(int(middle) - 5, int(middle) + 1):
			outer -= image.get_pixel(x, y).r
		worst = maxf(worst, absf(outer - (middle - 1.5)))
	print("strays by %.3f px" % worst)
	check(worst < 0.1, "strays by %f px" % worst)


func test_no_background_shows_between_an_outside_line_and_its_art():
	var layer := add_disc()
	backdrop.color = Color.BLUE
	set_style(layer, [3, OUTSIDE, ROUND])
	layer.outline_color = Color.RED
	for case in [[1.0, 0.0, false], [2.0, 0.0, false], [1.0, 0.3, false], [1.3, 0.0, true]]:
		layer.transform = Transform2D(case[1], Vector2.ONE * case[0], 0, ORIGIN)
		layer.transform = await Rasteriser.fitted(self, layer.transform)
		layer.y_sort_enabled = case[2]
		var image := await capture(viewport)
		var leak := 0.0
		for pixel in TileArt.cells_in(Rect2i(70, 2, 180, 178)):
			if (Vector2(pixel) - ORIGIN).length() < (RADIUS + 1) * layer.scale.x:
				leak = maxf(leak, image.get_pixelv(pixel).b)
		check(leak < 0.04, "%s: %f of the background shows" % [case, leak])


func test_zoomed_in_and_out():
	var layer := add_disc()
	set_style(layer, [2, CENTERED, ROUND])
	for zoom in [2.0, 0.25]:
		layer.scale = Vector2.ONE * zoom
		var outer: float = (RADIUS + 1) * zoom
		var error := ring_error(await capture(viewport), outer - maxf(2 * zoom, 1), outer)
		print(zoom, error)
		check(error.x < 0.15, "zoom %s: error %s" % [zoom, error])


func test_straight_edges_on_whole_pixels_stay_crisp():
	var layer := add_layer(TileArt.shapes())
	layer.outline_smooth = true
	layer.outline_unshaded = true
	TileArt.fill(layer, FIELD)
	TileArt.fill(layer, Rect2i(-2, -1, 3, 2), TileArt.CLEAR)
	await check_styles(
		[layer], "", [[1, INSIDE, SQUARE], [3, OUTSIDE, SQUARE], [20, INSIDE, SQUARE]]
	)


func test_hexagons_and_diamonds_have_no_seams_and_a_line_of_even_weight():
	for shape in [TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_SHAPE_ISOMETRIC]:
		var layer := add_white_line(TileArt.shapes(Vector2i(42, 36)))
		layer.tile_set.tile_shape = shape
		layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
		set_style(layer, [2, CENTERED, ROUND])
		for cell in [Vector2i.ZERO, Vector2i(-1, 0), Vector2i(-1, 1), Vector2i(-1, -1)]:
			layer.set_cell(cell, 0, Vector2i(TileArt.CLEAR, 0))
		var slant := Vector2(21, 18 if shape == TileSet.TILE_SHAPE_ISOMETRIC else 9).length()
		var perimeter := 8 * slant + (0 if shape == TileSet.TILE_SHAPE_ISOMETRIC else 6 * 18)
		var image := await capture(viewport)
		image.convert(Image.FORMAT_R8)
		var ink: float = (
			Array(image.get_data()).reduce(func(sum, value): return sum + value) / 255.0
		)
		check_near(ink / perimeter, 2.0, 0.15, "the width on grid %d" % shape)
		layer.free()


## Two realms, red and green, whose border runs through the middle of the viewport at a zoom of 6.
## Returns the layer, and the direction on screen from the red one into the green.
func add_realms(shape: int, size: Vector2i, across: Vector2) -> Array:
	var layer := add_white_line(TileArt.shapes(size))
	layer.tile_set.tile_shape = shape
	layer.tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN
	TileArt.add_data_layer(layer.tile_set, "realm", TYPE_COLOR)
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	layer.outline_grouping = OutlineTileMapLayer.GROUP_CUSTOM_DATA
	layer.group_data_layer = "realm"
	layer.color_data_layer = "realm"
	for realm in 2:
		TileArt.data(layer.tile_set, realm).modulate = Color.TRANSPARENT
		TileArt.fill(layer, Rect2i(-2, realm * 2 - 1, 5, 2), realm)
	var middle := layer.map_to_local(Vector2i.ZERO).lerp(layer.map_to_local(Vector2i.DOWN), 0.5)
	layer.transform = Transform2D(0, Vector2(6, 6), 0, ORIGIN - middle * 6)
	return [layer, across.normalized()]


func test_a_border_between_groups_is_smooth_and_lets_nothing_through():
	for grid in [
		[TileSet.TILE_SHAPE_ISOMETRIC, Vector2i(60, 30), Vector2(-1, 2)],
		[TileSet.TILE_SHAPE_HEXAGON, Vector2i(56, 64), Vector2(-16, 28)],
	]:
		var realms := add_realms(grid[0], grid[1], grid[2])
		var layer: OutlineTileMapLayer = realms[0]
		for case in [[2, INSIDE, 1.0], [0.5, INSIDE, 0.5], [1, OUTSIDE, 1.0], [2, CENTERED, 0.5]]:
			set_style(layer, [case[0], case[1], ROUND])
			TileArt.data(layer.tile_set, 0).set_custom_data("realm", Color(1, 0, 0, case[2]))
			TileArt.data(layer.tile_set, 1).set_custom_data("realm", Color(0, 1, 0, case[2]))
			var image := await capture(viewport)
			var errors := Vector2.ZERO
			for pixel in TileArt.cells_in(Rect2i(120, 60, 80, 60)):
				var side: float = (Vector2(pixel) + Vector2(0.5, 0.5) - ORIGIN).dot(realms[1])
				var color := image.get_pixelv(pixel)
				if absf(side) < 1.5:
					errors.x = maxf(errors.x, absf(color.r + color.g - case[2]))
				if absf(side) > 1.0:
					errors.y = maxf(errors.y, color.r if side > 0 else color.g)
			if errors.x > 0.08 or errors.y > 0.2:
				save_image(image, str([grid[0], case]))
			check(errors.x <= 0.08 and errors.y <= 0.2, str([grid[0], case, errors]))
		layer.free()


func test_a_child_behind_the_layer_is_behind_its_line_too():
	var layer := add_disc()
	layer.outline_width = 3
	layer.outline_placement = OutlineTileMapLayer.PLACEMENT_OUTSIDE
	var expected := await capture(viewport)
	check(expected.get_pixelv(ORIGIN + Vector2(RADIUS + 1, 0)).r > 0.9, "the line")
	var child: ColorRect = backdrop.duplicate()
	child.position = -ORIGIN
	child.show_behind_parent = true
	layer.add_child(child)
	check_image(await capture(viewport), expected)
