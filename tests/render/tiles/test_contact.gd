extends TileCase
## The line touches its art, and keeps its weight, wherever the screen's pixels fall on the texels.

const LINEAR := Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_LINEAR


func before_each():
	super()
	viewport.size = Vector2i(162, 122)
	backdrop.hide()


## Tiles that lie well apart, with art of `size` that has an edge of every slope.
func add_islands(cell: Vector2i, size: Vector2i, shape := TileSet.TILE_SHAPE_SQUARE) -> Node:
	var alpha := func(pixel):
		var from_centre := (Vector2(pixel) + Vector2(0.5, 0.5)) / Vector2(size) - Vector2(0.45, 0.5)
		return from_centre.length() < 0.42 or (pixel.x > size.x * 0.6 and pixel.y < size.y * 0.6)
	var tile_set := TileSet.new()
	tile_set.tile_shape = shape
	tile_set.tile_size = cell
	TileArt.add_atlas(tile_set, ImageTexture.create_from_image(TileArt.image(size, alpha)), size)
	var layer := add_layer(tile_set)
	layer.position = Vector2(70, 50)
	layer.outline_color = Color.RED
	for at in TileArt.cells_in(Rect2i(-2, -2, 5, 5)):
		layer.set_cell(at * Vector2i(2, 3), 0, Vector2i.ZERO, TileArt.turn(posmod(at.x + at.y, 4)))
	return layer


## The masks of the art as the screen shows it, and of the line.
func art_and_ink(layer: OutlineTileMapLayer) -> Array:
	var lined := await capture(viewport)
	layer.outline_enabled = false
	var plain := await capture(viewport)
	layer.outline_enabled = true
	return [BruteForce.alpha_mask(plain, 0.55), mask_of_changes(lined, plain)]


## Checks that every screen pixel along the edge is inked, and none deeper than `depth` on the side
## that has no line.
func check_touches(layer: OutlineTileMapLayer, what: String, depth := 1.5):
	for style in [
		[1, OUTSIDE, ROUND], [2, OUTSIDE, ROUND], [1, INSIDE, ROUND], [2, CENTERED, ROUND]
	]:
		set_style(layer, style)
		var masks := await art_and_ink(layer)
		var edge := BruteForce.outline(masks[0], 1, style[1])
		check(BruteForce.count(edge) > 100, what)
		check_eq(BruteForce.count(restrict(edge, masks[1], false)), 0, "%s %s gaps" % [what, style])
		if style[1] == OUTSIDE:
			var rim := BruteForce.outline(masks[0], depth, INSIDE)
			var covered := restrict(restrict(masks[1], masks[0]), rim, false)
			var inner := Rect2i(Vector2i.ZERO, viewport.size).grow(-4)
			check_eq(BruteForce.count(covered.get_region(inner)), 0, "%s %s depth" % [what, style])


func test_art_between_pixels_on_every_grid():
	for case in [
		[Vector2i(16, 8), Vector2i(19, 13), TileSet.TILE_SHAPE_SQUARE],
		[Vector2i(16, 16), Vector2i(21, 14), TileSet.TILE_SHAPE_ISOMETRIC],
		[Vector2i(15, 11), Vector2i(15, 11), TileSet.TILE_SHAPE_HEXAGON],
		[Vector2i(13, 10), Vector2i(13, 10), TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE],
	]:
		var layer := add_islands(case[0], case[1], case[2])
		for zoom in [1, 3, 4]:
			layer.scale = Vector2(zoom, zoom)
			await check_touches(layer, "%s x%d" % [case, zoom])
		layer.free()


func test_a_layer_between_pixels():
	var layer := add_islands(Vector2i(16, 8), Vector2i(18, 14))
	for shift in [Vector2(0.5, 0), Vector2(0.5, 0.5)]:
		layer.position = Vector2(70, 50) + shift
		await check_touches(layer, str(shift))
	layer.scale = Vector2(1.5, 1.5)
	await check_touches(layer, "x1.5")


func test_snapping():
	var layer := add_islands(Vector2i(16, 8), Vector2i(19, 13))
	for property in ["snap_2d_vertices_to_pixel", "snap_2d_transforms_to_pixel"]:
		viewport.set(property, true)
		for shift in [0.0, 0.3, 0.7]:
			layer.position = Vector2(70 + shift, 50 - shift)
			await check_touches(layer, "%s %s" % [property, shift])
		viewport.set(property, false)


func test_filtered_and_smooth_art_between_pixels_when_zoomed_in():
	viewport.canvas_item_default_texture_filter = LINEAR
	var layer: OutlineTileMapLayer = add_layer(TileArt.shapes(Vector2i(16, 16), Vector2i(11, 9)))
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	layer.outline_color = Color.RED
	layer.transform = Transform2D(0, Vector2(6, 6), 0, Vector2(30, 12))
	for smooth in [false, true]:
		layer.outline_smooth = smooth
		# A smooth line rounds a corner off by a fraction of a texel.
		for placement in [INSIDE, OUTSIDE]:
			set_style(layer, [1, placement, SQUARE])
			var masks := await art_and_ink(layer)
			var gaps := restrict(BruteForce.outline(masks[0], 1, placement), masks[1], false)
			var corners := 48 if smooth else 0
			check(
				BruteForce.count(gaps) <= corners, str([smooth, placement, BruteForce.count(gaps)])
			)


func test_zoomed_out_a_thin_line_is_one_screen_pixel_wide():
	var layer := add_islands(Vector2i(32, 24), Vector2i(48, 48))
	for placement in [INSIDE, OUTSIDE]:
		layer.outline_placement = placement
		for zoom in [0.99, 0.9, 0.77, 0.6, 0.51, 0.49, 0.34, 0.3, Vector2(1, 0.55)]:
			layer.transform = Transform2D(0, Vector2.ONE * zoom, 0, Vector2(70.13, 50.21))
			var masks := await art_and_ink(layer)
			var line := BruteForce.outline(masks[0], 1, placement)
			if await Rasteriser.is_coarse(self):
				var near_ink := BruteForce.outline(masks[1], 1.5)
				var far := restrict(restrict(line, masks[1], false), near_ink, false)
				check_eq(BruteForce.count(far), 0, "%s at %s: over a pixel off" % [placement, zoom])
				layer.transform = await Rasteriser.fitted(self, layer.transform)
				masks = await art_and_ink(layer)
				line = BruteForce.outline(masks[0], 1, placement)
			var missing := BruteForce.count(restrict(line, masks[1], false))
			var weight := float(BruteForce.count(masks[1])) / BruteForce.count(line)
			var what := "%s at %s: weight %.2f, %d missing" % [placement, zoom, weight, missing]
			# Of some 2,000 samples, one or two fall within rounding error of a texel's border.
			check(weight < 1.2 and missing <= 2, what)


func test_no_zoom_makes_the_weight_jump():
	for size in [Vector2i(48, 48), Vector2i(47, 45)]:
		var layer := add_islands(Vector2i(32, 24), size)
		for style in [[1, INSIDE, ROUND], [1, OUTSIDE, SQUARE], [2, CENTERED, DIAMOND]]:
			set_style(layer, style)
			for zoom in [1.0, 0.5, 1.0 / 3.0]:
				var weights := []
				for step in [1.01, 1.0, 0.99]:
					layer.transform = Transform2D(0, Vector2.ONE * zoom * step, 0, Vector2(70, 50))
					var masks := await art_and_ink(layer)
					var edge := BruteForce.count(BruteForce.outline(masks[0], 1))
					weights.append(float(BruteForce.count(masks[1])) / edge)
				# Where samples fall exactly between texels, the line covers a pixel more to be sure.
				var is_even: bool = absf(weights[2] / weights[0] - 1.0) < 0.05
				check(is_even and weights[1] < weights[0] + 1.0, str([size, style, zoom, weights]))
		layer.free()
