extends TestCase
## `get_sides`, `get_chunk_sides` and `chunk_changed`.

var changed := []


func add_layer(tile_set := TileArt.shapes()) -> OutlineTileMapLayer:
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = tile_set
	add_child(layer)
	return layer


func add_watched_layer() -> OutlineTileMapLayer:
	var layer := add_layer()
	layer.chunk_changed.connect(func(chunk): changed.append(chunk))
	return layer


func check_changed(expected: Array, what := ""):
	await frames(2)
	check_eq(changed, expected, what)
	changed.clear()


func check_codes(layer: OutlineTileMapLayer, cells: Rect2i):
	var is_used := func(cell): return layer.get_cell_source_id(cell) >= 0
	var size := layer.chunk_size
	var chunks := {}
	var wrong := []
	for cell in TileArt.cells_in(cells):
		var code := TileArt.side_code(cell, is_used) if is_used.call(cell) else 0
		var chunk := Vector2i((Vector2(cell) / size).floor())
		if chunk not in chunks:
			chunks[chunk] = layer.get_chunk_sides(chunk)
		var index := posmod(cell.x, size) + posmod(cell.y, size) * size
		if layer.get_sides(cell) != code or chunks[chunk][index] != code:
			wrong.append(cell)
	check_eq(wrong, [])
	check_eq(chunks.values()[0].size(), size * size)


func test_codes_are_right_at_once_in_or_out_of_the_tree():
	var layer := add_layer()
	var area := Rect2i(-20, -20, 40, 40)
	for size in [16, 5, 1]:
		layer.chunk_size = size
		TileArt.scatter(layer, TileArt.cells_in(area), size)
		check_codes(layer, area.grow(1))
	remove_child(layer)
	layer.tile_set = null
	TileArt.scatter(layer, TileArt.cells_in(area), 2)
	check_codes(layer, area)
	layer.free()


func test_codes_of_the_corpus_map():
	var path := corpus("maps/kinematic_character.scn")
	if path:
		add_child(load(path).instantiate())
		var layer := add_layer(get_child(0).get_child(0).tile_set)
		layer.tile_map_data = get_child(0).get_child(0).tile_map_data
		check_eq(layer.get_used_cells().size(), 288)
		check_codes(layer, layer.get_used_rect().grow(1))


func test_only_chunks_whose_codes_changed_are_signalled():
	var layer := add_watched_layer()
	TileArt.fill(layer, Rect2i(0, 0, 2, 2))
	await check_changed([Vector2i(0, 0)], "first cells")
	layer.set_cell(Vector2i(-1, 0), 0, Vector2i.ZERO)
	await check_changed([Vector2i(-1, 0), Vector2i(0, 0)], "across a border")
	layer.set_cell(Vector2i(-1, 0), 0, Vector2i(TileArt.SLOPE, 0))
	layer.outline_width = 3
	layer.hide()
	layer.tile_set = TileArt.shapes()
	await check_changed([], "art and style")
	layer.set_cell(Vector2i(15, 15), 0, Vector2i.ZERO)
	await check_changed([Vector2i(0, 0)], "hidden, and beside empty chunks")
	remove_child(layer)
	layer.erase_cell(Vector2i(15, 15))
	add_child(layer)
	await check_changed([Vector2i(0, 0)], "outside the tree")
	layer.chunk_size = 8
	await check_changed([Vector2i(-1, 0), Vector2i(0, 0)], "chunk size")
	layer.clear()
	await check_changed([Vector2i(-1, 0), Vector2i(0, 0)], "cleared")


func test_cells_far_apart():
	var layer := add_watched_layer()
	layer.set_cell(Vector2i(1, 1), 0, Vector2i.ZERO)
	layer.set_cell(Vector2i(1000001, -999999), 0, Vector2i.ZERO)
	layer.set_cell(Vector2i(65537, 2), 0, Vector2i.ZERO)
	await check_changed([Vector2i(62500, -62500), Vector2i(0, 0), Vector2i(4096, 0)])
	check_eq(layer.get_sides(Vector2i(1, 1)), 15)
	check_eq(layer.get_sides(Vector2i(1000001, -999999)), 15)


func test_links_hide_sides_and_signal():
	var layer := add_watched_layer()
	layer.set_cell(Vector2i(15, 0), 0, Vector2i.ZERO)
	var other := add_layer(layer.tile_set)
	other.position.x = 256
	await check_changed([Vector2i.ZERO])
	layer.linked_layers.append(other)
	await check_changed([], "an empty link")
	other.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	check_eq(layer.get_sides(Vector2i(15, 0)), 11, "TBL")
	await check_changed([Vector2i.ZERO], "edited")
	other.enabled = false
	await check_changed([Vector2i.ZERO], "disabled")
	other.enabled = true
	other.hide()
	await check_changed([Vector2i.ZERO], "hidden")
	other.free()
	check_eq(layer.get_sides(Vector2i(15, 0)), 15)
	await check_changed([Vector2i.ZERO], "freed")
	layer.linked_layers = layer.linked_layers + [layer, null]
	check_eq(layer.get_sides(Vector2i(15, 0)), 15)
	await check_changed([], "freed, itself and null")


func test_groups_exclusion_and_bounds():
	var layer := add_watched_layer()
	TileArt.add_data_layer(layer.tile_set, "odd", TYPE_BOOL)
	TileArt.data(layer.tile_set, TileArt.SLOPE).set_custom_data("odd", true)
	layer.set_cell(Vector2i(0, 0), 0, Vector2i(TileArt.BLOCK, 0))
	layer.set_cell(Vector2i(1, 0), 0, Vector2i(TileArt.SLOPE, 0))
	layer.group_data_layer = "odd"
	for step in [
		["outline_grouping", OutlineTileMapLayer.GROUP_NONE, [11, 9]],
		["outline_grouping", OutlineTileMapLayer.GROUP_CUSTOM_DATA, [15, 15]],
		["exclude_data_layer", "odd", [15, 0]],
		["map_bounds", Rect2i(0, 0, 9, 9), [6, 0]],
	]:
		layer.set(step[0], step[1])
		check_eq(Array(layer.get_chunk_sides(Vector2i.ZERO).slice(0, 2)), step[2], step[0])
		await check_changed([Vector2i.ZERO], step[0])


func test_a_change_to_a_loaded_alternative_tile_is_noticed():
	var tile_set := TileArt.shapes()
	TileArt.add_data_layer(tile_set, "decor", TYPE_BOOL)
	# This is how a saved TileSet makes its alternatives.
	tile_set.get_source(0).set("0:0/1", 1)
	var layer := add_watched_layer()
	layer.tile_set = tile_set
	layer.exclude_data_layer = "decor"
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO, 1)
	await check_changed([Vector2i.ZERO])
	TileArt.data(tile_set, 0, 1).set_custom_data("decor", true)
	await check_changed([Vector2i.ZERO])


func test_a_handler_may_remove_the_layer():
	var layer := add_watched_layer()
	var remove := func(_chunk):
		remove_child(layer)
		layer.queue_free()
	layer.chunk_changed.connect(remove, CONNECT_ONE_SHOT)
	TileArt.fill(layer, Rect2i(15, 0, 2, 1))
	await check_changed([Vector2i(0, 0), Vector2i(1, 0)])
