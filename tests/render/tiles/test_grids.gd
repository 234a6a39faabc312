extends TileCase
## Both shapes on every grid.

const OFFSET_SHAPES := [
	TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HALF_OFFSET_SQUARE, TileSet.TILE_SHAPE_HEXAGON
]


func grid(shape: int, layout: int, axis: int, tile_set: TileSet) -> TileSet:
	tile_set.tile_shape = shape
	tile_set.tile_layout = layout
	tile_set.tile_offset_axis = axis
	return tile_set


## The mask of the used cells, by Godot's own account of the cell that each pixel lies in.
func cell_mask(layer: TileMapLayer) -> Image:
	var mask := mask_of([])
	for y in viewport.size.y:
		for x in viewport.size.x:
			# The nudge gives a pixel centre on a border to the cell right of it, or below it.
			var cell := layer.local_to_map(Vector2(x + 0.503, y + 0.5003) - layer.position)
			if layer.get_cell_source_id(cell) >= 0:
				mask.set_pixel(x, y, Color.WHITE)
	return mask


func test_silhouettes_on_every_grid():
	viewport.size = Vector2i(162, 122)
	for shape in OFFSET_SHAPES:
		for layout in 6:
			for axis in 2:
				var tile_set := TileArt.shapes(Vector2i(24, 16), Vector2i(20, 14))
				var layer := add_layer(grid(shape, layout, axis, tile_set))
				layer.position = Vector2(80, 60)
				set_style(layer, STYLES[(layout + axis) % 3])
				TileArt.scatter(layer, cells_in_view(layer, 20), layout)
				await check_exact([layer], str([shape, layout, axis]))
				layer.free()


func test_invisible_tiles_outline_a_region_on_every_grid():
	viewport.size = Vector2i(162, 122)
	var empty := await capture(viewport)
	for shape in OFFSET_SHAPES:
		for layout in 6:
			for axis in 2:
				var size: Vector2i = [Vector2i(24, 12), Vector2i(20, 20), Vector2i(17, 15)][
					layout % 3
				]
				var layer := add_layer(grid(shape, layout, axis, TileArt.shapes(size)))
				layer.position = Vector2(80, 60)
				layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
				set_style(layer, STYLES[(layout + shape + axis) % 3])
				for cell in cells_in_view(layer, 20).filter(func(cell): return hash(cell) % 3):
					layer.set_cell(cell, 0, Vector2i(TileArt.CLEAR, 0))
				var line := line_of(layer, cell_mask(layer))
				check_line(await capture(viewport), empty, line, str([shape, layout, axis]))
				layer.free()


func test_square_cells_whatever_their_art():
	for size in [Vector2i(16, 16), Vector2i(25, 9)]:
		var layer := add_layer(TileArt.shapes(size))
		layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
		TileArt.scatter(layer, cells_in_view(layer), 1, 4)
		var styles := STYLES + [[1, OUTSIDE, SQUARE], [7, INSIDE, DIAMOND], [20, OUTSIDE, ROUND]]
		await check_styles([layer], str(size), styles, cell_mask(layer))
		layer.free()
