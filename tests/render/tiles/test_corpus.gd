extends TileCase
## Other people's maps, each with its type changed as a user would.

## The share of line pixels that the manual allows to be wrong on soft-edged art.
const MOST_WRONG := 0.0042


## Loads a map, and fits the viewport around `part` of it.
func add_map(map: String, part := Rect2(0, 0, 1, 1)) -> OutlineTileMapLayer:
	var path := corpus("maps/%s.scn" % map)
	if not path:
		return null
	var scene: Node = load(path).instantiate()
	var layer := add_layer(scene.get_child(0).tile_set)
	layer.tile_map_data = scene.get_child(0).tile_map_data
	scene.free()
	var bounds := Rect2(layer.map_to_local(layer.get_used_cells()[0]), Vector2.ZERO)
	for cell in layer.get_used_cells():
		bounds = bounds.expand(layer.map_to_local(cell))
	bounds = Rect2(bounds.position + bounds.size * part.position, bounds.size * part.size)
	for cell in layer.get_used_cells():
		if not bounds.grow(1).has_point(layer.map_to_local(cell)):
			layer.erase_cell(cell)
	bounds = bounds.grow(layer.tile_set.tile_size.x * 0.6 + 8)
	layer.position = -bounds.position.floor()
	viewport.size = Vector2i(bounds.size)
	return layer


func check_soft_map(layer: OutlineTileMapLayer):
	for filter in [
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_LINEAR,
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST,
	]:
		viewport.canvas_item_default_texture_filter = filter
		if filter == Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST:
			layer.position += OFF_TEXEL_BORDERS
		var plain := await reference([layer])
		for style in STYLES.slice(0, 2):
			set_style(layer, style)
			var line := line_of(layer, plain.mask)
			var actual := await capture(viewport)
			var expected := BruteForce.paint(plain.picture, line, INK)
			var share := (
				float(BruteForce.differences(actual, expected, 3).size()) / BruteForce.count(line)
			)
			var what := (
				"filter %d %s: %.2f%% of line pixels are wrong" % [filter, style, share * 100]
			)
			print(what)
			if share > MOST_WRONG:
				check_image(actual, expected, what, 3)
			check(share <= MOST_WRONG, what)


func test_the_pixel_art_map_in_both_shapes():
	var layer := add_map("kinematic_character")
	if not layer:
		return
	await check_styles([layer], "silhouette")
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	var to_pixels := func(cell): return pixels_of(layer, Rect2i(cell, Vector2i.ONE))
	await check_styles([layer], "cell", STYLES, mask_of(layer.get_used_cells().map(to_pixels)))


func test_the_platformer_map():
	var layer := add_map("platformer", Rect2(0.3, 0.4, 0.5, 0.5))
	if layer:
		await check_soft_map(layer)


func test_the_hexagonal_map():
	var layer := add_map("hexagonal", Rect2(0, 0, 0.55, 0.55))
	if layer:
		await check_soft_map(layer)
