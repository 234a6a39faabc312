extends TestCase
## A warning ends with its cause, and its advice works. One that has ended is given again when its
## cause returns, which is how these tests tell.

var layer := OutlineTileMapLayer.new()


func before_each():
	layer.tile_set = TileArt.shapes()
	TileArt.fill(layer, Rect2i(0, 0, 9, 9))
	add_child(layer)


func check_comes_and_goes(text: String, cause: Callable, cure: Callable):
	for turn in 2:
		expect_log(text)
		cause.call()
		await frames(2)
		cure.call()
		await frames(2)


func test_a_tile_past_a_limit():
	var source: TileSetAtlasSource = layer.tile_set.get_source(0)
	var far := source.create_alternative_tile(Vector2i.ZERO)
	var data := source.get_tile_data(Vector2i.ZERO, far)
	var place := layer.set_cell.bind(Vector2i.ONE, 0, Vector2i.ZERO, far)
	data.texture_origin = Vector2i(0, 4500)
	await check_comes_and_goes("4096 pixels across", place, layer.erase_cell.bind(Vector2i.ONE))
	data.texture_origin = Vector2i.ZERO
	place.call()
	await check_comes_and_goes(
		"Tile (0, 0) of source 0 gets no line, since a cell and its art may spread over",
		data.set_texture_origin.bind(Vector2i(3300, -3300)),
		data.set_texture_origin.bind(Vector2i(300, -300))
	)


func test_a_grid_past_the_limit():
	var resize := layer.tile_set.set_tile_size
	var sizes := [Vector2i(5000, 16), Vector2i(4096, 16)]
	await check_comes_and_goes("4096 pixels across", resize.bind(sizes[0]), resize.bind(sizes[1]))


func test_a_cell_past_the_limit():
	var far := Vector2i(0, -(1 << 25))
	var place := layer.set_cell.bind(far, 0, Vector2i.ZERO)
	await check_comes_and_goes("Move them nearer", place, layer.erase_cell.bind(far))
	await check_comes_and_goes("Move them nearer", place, layer.clear)


func test_data_layers():
	var tile_set := layer.tile_set
	TileArt.add_data_layer(tile_set, "tint", TYPE_COLOR)
	layer.color_data_layer = "tint"
	var add := func(): TileArt.add_data_layer(tile_set, "tint", TYPE_COLOR)
	await check_comes_and_goes("Add one", tile_set.remove_custom_data_layer.bind(0), add)
	var retype := func(type): tile_set.set_custom_data_layer_type(0, type)
	await check_comes_and_goes("Make it Color", retype.bind(TYPE_INT), retype.bind(TYPE_COLOR))
	layer.outline_grouping = OutlineTileMapLayer.GROUP_CUSTOM_DATA
	var choose := layer.set_group_data_layer
	await check_comes_and_goes("group_data_layer is empty", choose.bind(""), choose.bind("tint"))


func test_links():
	for other in [TileMapLayer.new(), OutlineTileMapLayer.new()]:
		other.tile_set = TileArt.shapes()
		add_child(other)
		layer.linked_layers = [other]
		var resize: Callable = other.tile_set.set_tile_size
		var sizes := [Vector2i(8, 8), Vector2i(16, 16)]
		await check_comes_and_goes("grid differs", resize.bind(sizes[0]), resize.bind(sizes[1]))
		var move: Callable = other.set_position
		await check_comes_and_goes("line up", move.bind(Vector2.ONE), move.bind(Vector2(32, 0)))


func test_the_line_that_is_advised_for_update_cells_works_in_any_script():
	await Cave.idle(get_tree())
	var advice := {
		"OutlineTileMapLayer": "update_outline_cells(_cells)",
		"TileMapLayer": 'call("update_outline_cells", _cells)',
	}
	for base in advice:
		expect_log("Add this line to that function: " + advice[base])
		for line in ["pass", advice[base]]:
			var script := GDScript.new()
			script.source_code = (
				"extends %s\nfunc _update_cells(_cells, _forced):\n\t" % base + line
			)
			check_eq(script.reload(), OK, line)
			var scripted := OutlineTileMapLayer.new()
			scripted.set_script(script)
			scripted.tile_set = layer.tile_set
			add_child(scripted)
			await Cave.idle(get_tree())
			var polls := not RenderingServer.frame_pre_draw.get_connections().is_empty()
			check_eq(polls, line == "pass", line)
			var heard := []
			scripted.chunk_changed.connect(heard.append)
			scripted.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
			await frames(2)
			check_eq(heard, [Vector2i.ZERO], line)
			scripted.free()
