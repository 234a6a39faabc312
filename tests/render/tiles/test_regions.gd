extends TileCase
## `set_region` and `clear_region`.

const FILL := Color(0.0, 1.0, 0.5, 0.4)
const FIRST := Rect2i(-3, -2, 5, 3)
const SECOND := Rect2i(0, -1, 4, 4)


func with_region(picture: Image, layer: TileMapLayer, cells: Rect2i, style: OutlineStyle) -> Image:
	var mask := mask_of([pixels_of(layer, cells)])
	var line := BruteForce.outline(mask, style.width, style.placement, style.corners)
	return BruteForce.paint(BruteForce.paint(picture, mask, style.fill_color), line, style.color)


func test_regions_are_set_stacked_replaced_and_cleared():
	var layer := add_scattered_layer()
	var styles := [
		style_with({fill_color = FILL, width = 2, placement = INSIDE}),
		style_with({color = Color.RED, width = 3})
	]
	var before := await capture(viewport)
	var cells := layer.tile_map_data
	layer.set_region("reach", TileArt.cells_in(SECOND), styles[1])
	layer.set_region(7, Array(TileArt.cells_in(SECOND)) + [SECOND.position], styles[1])
	layer.set_region(&"reach", TileArt.cells_in(FIRST), styles[0])
	var first := with_region(before, layer, FIRST, styles[0])
	check_image(await capture(viewport), with_region(first, layer, SECOND, styles[1]), "both", 2)
	styles[1].width = 1
	check_image(await capture(viewport), with_region(first, layer, SECOND, styles[1]), "edit", 2)
	layer.clear_region(7)
	layer.clear_region("no such region")
	check_image(await capture(viewport), first, "cleared", 2)
	viewport.remove_child(layer)
	viewport.add_child(layer)
	check_image(await capture(viewport), first, "back in the tree", 2)
	layer.set_region("reach", [], styles[0])
	check_image(await capture(viewport), before, "empty")
	check_eq(layer.tile_map_data, cells)


func test_a_region_needs_no_tiles_or_line_and_follows_its_layer():
	var empty := await capture(viewport)
	var layer := add_layer(TileSet.new())
	layer.outline_enabled = false
	layer.set_region(0, TileArt.cells_in(FIRST), null)
	var own := with_region(empty, layer, FIRST, style_with({placement = INSIDE}))
	check_image(await capture(viewport), own, "in the layer's look", 2)
	for property in ["visible", "enabled", "outline_opacity"]:
		layer.set(property, 0)
		check_image(await capture(viewport), empty, property)
		layer.set(property, 1)
	layer.tile_set.tile_size = Vector2i(20, 10)
	own = with_region(empty, layer, FIRST, style_with({placement = INSIDE}))
	check_image(await capture(viewport), own, "on another grid", 2)


func test_a_region_on_any_grid_is_the_outline_of_its_cells():
	for shape in [TileSet.TILE_SHAPE_HEXAGON, TileSet.TILE_SHAPE_ISOMETRIC]:
		var layer := add_layer(TileArt.shapes(Vector2i(32, 24)))
		layer.tile_set.tile_shape = shape
		layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
		layer.outline_style = style_with({fill_color = FILL, smooth = true, inner_glow_width = 6})
		TileArt.fill(layer, FIRST, TileArt.CLEAR)
		var expected := await capture(viewport)
		layer.clear()
		layer.set_region(0, TileArt.cells_in(FIRST), layer.outline_style)
		check_image(await capture(viewport), expected, str(shape))
		layer.free()


func test_the_ground_of_a_y_sorted_layer_hides_no_part_of_a_region():
	var layer := add_layer(TileArt.shapes())
	layer.outline_enabled = false
	layer.y_sort_enabled = true
	TileArt.data(layer.tile_set, 0).y_sort_origin = 5
	TileArt.data(layer.tile_set, 0).z_index = 1
	TileArt.fill(layer, FIELD)
	var ground := await capture(viewport)
	for placement in [INSIDE, OUTSIDE]:
		var style := style_with({fill_color = FILL, width = 3, placement = placement})
		layer.set_region(0, TileArt.cells_in(FIRST), style)
		check_image(await capture(viewport), with_region(ground, layer, FIRST, style), "", 2)


func test_cells_that_are_no_vectors_are_reported_and_change_nothing():
	var layer := add_layer(TileSet.new())
	layer.set_region(0, [Vector2i.ZERO], null)
	var before := await capture(viewport)
	expect_log("must be a Vector2i")
	layer.set_region(0, [Vector2i.ONE, "there"], null)
	check_image(await capture(viewport), before)
