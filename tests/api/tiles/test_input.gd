extends TestCase
## Defaults, saved scenes and bad input. Each mistake is told once, however long it lasts.

const MAX_INT := 2147483647

var layer: OutlineTileMapLayer


func before_each():
	layer = OutlineTileMapLayer.new()
	layer.tile_set = TileArt.shapes()
	TileArt.fill(layer, Rect2i(0, 0, 3, 3))
	add_child(layer)


func keep_editing():
	for frame in 4:
		layer.set_cell(Vector2i(frame, 5), 0, Vector2i.ZERO)
		await frames(1)


func test_defaults_and_constants():
	var defaults := {
		"outline_enabled": true,
		"outline_shape": 1,
		"outline_width": 1.0,
		"outline_placement": 0,
		"outline_corners": 0,
		"outline_smooth": false,
		"alpha_threshold": 0.5,
		"outline_grouping": 0,
		"chunk_size": 16,
		"linked_layers": [],
		"map_bounds": Rect2i(),
	}
	for property in defaults:
		check_eq(layer.call("get_" + property), defaults[property], property)
	for names in [
		["SHAPE_CELL", "SHAPE_SILHOUETTE"],
		["PLACEMENT_INSIDE", "PLACEMENT_OUTSIDE", "PLACEMENT_CENTERED"],
		["CORNERS_ROUND", "CORNERS_SQUARE", "CORNERS_DIAMOND"],
		["GROUP_NONE", "GROUP_TERRAIN", "GROUP_SOURCE", "GROUP_CUSTOM_DATA"],
	]:
		for value in names.size():
			check_eq(ClassDB.class_get_integer_constant(layer.get_class(), names[value]), value)


func test_changing_the_type_in_a_saved_scene():
	var plain := TileMapLayer.new()
	plain.tile_set = layer.tile_set
	plain.tile_map_data = layer.tile_map_data
	var scene := PackedScene.new()
	scene.pack(plain)
	plain.free()
	var path := OS.get_temp_dir().path_join("keyline_%d.tscn" % OS.get_process_id())
	ResourceSaver.save(scene, path)
	var text := FileAccess.get_file_as_string(path).replace('"TileMap', '"OutlineTileMap')
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	add_child(load(path).instantiate())
	DirAccess.remove_absolute(path)
	check_eq(get_child(-1).get_sides(Vector2i.ZERO), 8)


func test_links_of_a_duplicate_point_into_the_duplicate():
	var other := layer.duplicate()
	layer.add_child(other)
	layer.linked_layers = [other]
	var copy := layer.duplicate()
	add_child(copy)
	check_eq(copy.linked_layers, [copy.get_child(0)])
	check_eq(layer.linked_layers, [other])


func test_any_number_is_survived():
	for value in [NAN, -INF, -1.0, 0.0, 1e30, INF]:
		layer.outline_smooth = not layer.outline_smooth
		layer.outline_width = value
		layer.alpha_threshold = value
		layer.outline_color = Color(value, value, value, value)
		check(layer.outline_width >= 0 and layer.outline_width <= 32)
		check(layer.alpha_threshold >= 0 and layer.alpha_threshold <= 1)
		await frames(1)
	layer.chunk_size = 1 << 40
	check_eq(layer.chunk_size, 256)
	for value in [-MAX_INT - 1, -1, 0, MAX_INT]:
		layer.chunk_size = value
		layer.map_bounds = Rect2i(value, 0, value, MAX_INT)
		check_eq(layer.chunk_size, clampi(value, 1, 256))
		check_eq(layer.get_sides(Vector2i(value, -9)), 0)
		check_eq(layer.get_chunk_sides(Vector2i(-9, value)).count(0), layer.chunk_size ** 2)
		layer.y_sort_enabled = true
		layer.y_sort_origin = value
		await keep_editing()


func test_values_that_are_no_constants_are_refused():
	for property in ["outline_shape", "outline_placement", "outline_corners", "outline_grouping"]:
		var before = layer.get(property)
		expect_log("OutlineTileMapLayer.%s must be one of its constants" % property)
		layer.set(property, 99)
		check_eq(layer.get(property), before)
	await keep_editing()


func test_data_layers_that_are_missing_or_of_the_wrong_type():
	TileArt.add_data_layer(layer.tile_set, "count", TYPE_INT)
	expect_log('color_data_layer is "count", but that custom data layer has the wrong type')
	expect_log('exclude_data_layer is "nope", but the TileSet has no custom data layer')
	expect_log("group_data_layer is empty")
	layer.color_data_layer = "count"
	layer.exclude_data_layer = "nope"
	layer.outline_grouping = OutlineTileMapLayer.GROUP_CUSTOM_DATA
	await keep_editing()
	layer.tile_set.emit_changed()
	await keep_editing()
	check_eq(layer.get_sides(Vector2i.ZERO), 8)


func test_links_that_do_not_fit_are_ignored():
	var others := []
	for title in ["Coarse", "Shifted", "Turned"]:
		others.append(layer.duplicate())
		others[-1].name = title
		TileArt.fill(others[-1], Rect2i(-3, -3, 6, 6))
		add_child(others[-1])
	others[0].tile_set = TileArt.shapes(Vector2i(32, 32))
	others[1].position.x = 5
	others[2].rotation = 1
	expect_log('"Coarse" is ignored, since its grid differs')
	expect_log('"Shifted" is ignored, since its cells do not line up')
	expect_log('"Turned" is ignored, since its cells do not line up')
	expect_log("linked_layers takes TileMapLayer nodes")
	layer.linked_layers = others + [self]
	await keep_editing()
	check_eq(layer.get_sides(Vector2i.ZERO), 8)


func test_a_cell_past_the_limit():
	expect_log("Cells more than 16777216 from the origin get no outline")
	layer.set_cell(Vector2i(1 << 25, 0), 0, Vector2i.ZERO)
	await keep_editing()
	check_eq(layer.get_sides(Vector2i(1 << 25, 0)), 15)


func test_tiles_past_the_limit():
	expect_log("at most 4096 pixels across")
	layer.tile_set.tile_size = Vector2i(100000, 100000)
	await keep_editing()
	check_eq(layer.get_sides(Vector2i.ZERO), 8)


func test_nothing_runs_while_idle():
	var hooks := func():
		var signals := [get_tree().process_frame, RenderingServer.frame_pre_draw]
		return signals.map(func(each): return each.get_connections().size())
	await Cave.idle(get_tree())
	var before: Array = hooks.call()
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(0, 0, 64, 64)))
	await frames(2)
	layer.outline_width = 32
	await frames(2)
	check(layer.is_outline_busy() and hooks.call() != before, "there is work for later frames")
	await Cave.idle(get_tree())
	check_eq(hooks.call(), before)
	check_eq(RenderingServer.frame_pre_draw.get_connections(), [])
