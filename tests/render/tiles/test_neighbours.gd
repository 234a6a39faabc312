extends TileCase
## Colours, groups, opting out, linked layers and map bounds.

const LEFT := Rect2i(-5, -2, 5, 4)
const RIGHT := Rect2i(0, -2, 4, 4)
const RED := Color(1, 0, 0, 0.6)


## Two blocks side by side: tile 0 of source 0 on the left, and of source 1 on the right.
func add_pair() -> OutlineTileMapLayer:
	var layer := add_layer(TileArt.shapes())
	TileArt.add_atlas(layer.tile_set, layer.tile_set.get_source(0).texture, Vector2i(16, 16))
	TileArt.fill(layer, LEFT)
	TileArt.fill(layer, RIGHT, TileArt.BLOCK, 1)
	return layer


func right_data(layer: TileMapLayer) -> TileData:
	return layer.get_cell_tile_data(RIGHT.position)


func right_half() -> Image:
	return mask_of([Rect2i(int(ORIGIN.x), 0, 999, 999)])


func check_outlined_apart(layer: OutlineTileMapLayer, what: String):
	var plain := await reference([layer])
	for style in STYLES:
		set_style(layer, style)
		var line := mask_of([])
		for cells in [LEFT, RIGHT]:
			line = BruteForce.paint(
				line, line_of(layer, mask_of([pixels_of(layer, cells)])), Color.WHITE
			)
		check_line(await capture(viewport), plain.picture, line, "%s %s" % [what, style])


func test_a_tile_colours_its_own_part_of_the_line():
	var layer := add_pair()
	TileArt.add_data_layer(layer.tile_set, "ink", TYPE_COLOR)
	layer.color_data_layer = "ink"
	var plain := await reference([layer])
	for color in [RED, Color.TRANSPARENT]:
		right_data(layer).set_custom_data("ink", color)
		for style in STYLES:
			set_style(layer, style)
			var line := line_of(layer, plain.mask)
			var picture := BruteForce.paint(plain.picture, restrict(line, right_half()), color)
			var left_line := restrict(line, right_half(), false)
			check_line(await capture(viewport), picture, left_line, "%s %s" % [color, style])


func test_the_tile_on_top_colours_overlapping_art():
	var layer := add_layer(TileArt.shapes(Vector2i(16, 16), Vector2i(24, 16)))
	TileArt.add_data_layer(layer.tile_set, "ink", TYPE_COLOR)
	layer.color_data_layer = "ink"
	var red: int = layer.tile_set.get_source(0).create_alternative_tile(Vector2i.ZERO)
	var data := TileArt.data(layer.tile_set, TileArt.BLOCK, red)
	data.set_custom_data("ink", RED)
	data.modulate = Color.RED
	for x in range(-4, 4):
		layer.set_cell(Vector2i(x, 0), 0, Vector2i.ZERO, red if x & 1 else 0)
	for change in [
		["name", "Quadrants"], ["y_sort_enabled", true], ["x_draw_order_reversed", true]
	]:
		layer.set(change[0], change[1])
		var image := await capture(viewport)
		var agree := 0
		for x in range(100, 220):
			var tile_is_red := image.get_pixel(x, 98).b < 0.1
			agree += int(tile_is_red == (image.get_pixel(x, 90).g < 0.1))
		check_eq(agree, 120, change[0])


func test_lines_between_sources_terrains_and_custom_groups():
	var layer := add_pair()
	layer.outline_grouping = OutlineTileMapLayer.GROUP_SOURCE
	await check_outlined_apart(layer, "source")

	layer.outline_grouping = OutlineTileMapLayer.GROUP_TERRAIN
	await check_exact([layer], "no terrains")
	layer.tile_set.add_terrain_set()
	for terrain in 2:
		layer.tile_set.add_terrain(0)
		var data := layer.get_cell_tile_data([LEFT, RIGHT][terrain].position)
		data.terrain_set = 0
		data.terrain = terrain
	await check_outlined_apart(layer, "terrain")

	TileArt.add_data_layer(layer.tile_set, "team", TYPE_STRING)
	layer.outline_grouping = OutlineTileMapLayer.GROUP_CUSTOM_DATA
	layer.group_data_layer = "team"
	await check_exact([layer], "one team")
	right_data(layer).set_custom_data("team", "red")
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	await check_outlined_apart(layer, "custom data")


func test_an_excluded_tile_is_an_empty_cell():
	var layer := add_pair()
	TileArt.add_data_layer(layer.tile_set, "decor", TYPE_BOOL)
	right_data(layer).set_custom_data("decor", true)
	layer.exclude_data_layer = "decor"
	await check_styles([layer], "", STYLES, mask_of([pixels_of(layer, LEFT)]))


func test_stacked_layers_share_one_outline():
	var lower := add_scattered_layer()
	var upper := add_layer(lower.tile_set)
	TileArt.scatter(upper, TileArt.cells_in(FIELD), 2)
	lower.linked_layers = [upper]
	upper.linked_layers = [lower]
	await check_styles([lower, upper])
	upper.erase_cell(Vector2i(0, 0))
	lower.set_cell(Vector2i(1, 0), 0, Vector2i(TileArt.HOLE, 0))
	await check_exact([lower, upper], "edited")
	lower.z_index = 1
	await check_exact([upper, lower], "swapped")
	upper.free()
	await check_exact([lower], "one freed")


func test_a_world_of_one_layer_a_chunk():
	var tile_set := TileArt.shapes()
	var chunks := []
	for corner in [Vector2(-96, -64), Vector2(0, -64), Vector2(-96, 0), Vector2(0, 0)]:
		var holder := Node2D.new()
		holder.position = corner
		viewport.add_child(holder)
		chunks.append(add_layer(tile_set, holder))
		TileArt.scatter(chunks[-1], TileArt.cells_in(Rect2i(0, 0, 6, 4)), chunks.size())
	for chunk in chunks:
		chunk.linked_layers = chunks
	await check_styles(chunks)
	chunks[3].get_parent().position.x += 16
	await check_exact(chunks, "moved")
	var holder: Node = chunks[0].get_parent()
	viewport.remove_child(holder)
	await check_exact(chunks.slice(1), "unloaded")
	viewport.add_child(holder)
	await check_exact(chunks, "loaded again")


func test_chunks_of_a_hexagonal_world_may_start_on_odd_rows():
	var tile_set := TileArt.shapes()
	tile_set.tile_shape = TileSet.TILE_SHAPE_HEXAGON
	var chunks := [add_layer(tile_set), add_layer(tile_set)]
	chunks[1].position += Vector2(8, -36)
	for chunk in chunks:
		TileArt.scatter(chunk, TileArt.cells_in(Rect2i(-4, 0, 8, 3)))
		chunk.linked_layers = chunks
	await check_styles(chunks)


func test_a_plain_linked_layer_is_solid_and_its_edits_are_followed():
	var other := TileMapLayer.new()
	other.position = ORIGIN
	other.tile_set = TileArt.shapes()
	viewport.add_child(other)
	var layer := add_layer(TileArt.shapes())
	layer.linked_layers = [other]
	TileArt.fill(layer, LEFT)
	await check_exact([layer], "while empty")
	TileArt.fill(other, RIGHT)
	var actual := await capture(viewport)
	var plain := await reference([layer, other])
	check_line(actual, plain.picture, restrict(line_of(layer, plain.mask), right_half(), false))


func test_no_line_runs_along_the_map_bounds():
	var layer := add_layer(TileArt.shapes())
	var bounds := Rect2i(-5, -3, 10, 6)
	var ground := Rect2i(-5, 0, 10, 3)
	TileArt.fill(layer, ground)
	layer.map_bounds = bounds
	var plain := await reference([layer])
	var endless_ground := mask_of([pixels_of(layer, ground.grow_individual(9, 0, 9, 9))])
	for style in STYLES:
		set_style(layer, style)
		var line := restrict(line_of(layer, endless_ground), mask_of([pixels_of(layer, bounds)]))
		check_line(await capture(viewport), plain.picture, line, str(style))
	layer.map_bounds = Rect2i()
	await check_exact([layer], "no bounds")


func test_layers_that_share_a_tile_set_share_nothing_else():
	var left := add_layer(TileArt.shapes())
	var right := add_layer(left.tile_set)
	TileArt.fill(left, LEFT.grow(-1))
	TileArt.fill(right, RIGHT.grow(-1))
	right.outline_color = RED
	set_style(right, [4, OUTSIDE, SQUARE])
	var plain := await reference([left, right])
	var right_line := line_of(right, restrict(plain.mask, right_half()))
	var left_line := line_of(left, restrict(plain.mask, right_half(), false))
	check_line(await capture(viewport), BruteForce.paint(plain.picture, right_line, RED), left_line)


func _linked_pair(tile_set: TileSet, parent: Node) -> Array:
	var pair := [add_layer(tile_set, parent), add_layer(tile_set, parent)]
	for i in 2:
		pair[i].linked_layers = [pair[1 - i]]
		pair[i].outline_width = 2
	return pair


func test_linked_layers_that_are_y_sorted_into_each_other():
	var world := Node2D.new()
	world.y_sort_enabled = true
	viewport.add_child(world)
	var pair := _linked_pair(TileArt.shapes(Vector2i(16, 16), Vector2i(32, 48)), world)
	for i in 2:
		pair[i].y_sort_enabled = true
		for cell in [Vector2i(0, 1 - i), Vector2i(4 + i, i)]:
			pair[i].set_cell(cell, 0, Vector2i.ZERO)
	await check_exact(pair, "y-sorted")
	pair[0].y_sort_origin = 40
	await check_exact(pair, "with an origin")
	pair[1].z_index = 1
	await check_exact(pair, "with a z-index")


func test_linked_layers_that_change_places():
	var holders := [Node2D.new(), Node2D.new()]
	holders.map(viewport.add_child)
	var pair := _linked_pair(TileArt.shapes(), holders[0])
	for i in 2:
		TileArt.scatter(pair[i], TileArt.cells_in(FIELD), i + 1)
		pair[i].outline_placement = OutlineTileMapLayer.PLACEMENT_INSIDE
	await check_exact(pair, "at first")
	holders[0].move_child(pair[0], -1)
	await check_exact([pair[1], pair[0]], "as siblings")
	pair[0].reparent(holders[1])
	await frames(2)
	viewport.move_child(holders[0], -1)
	await check_exact(pair, "with their parents")
	holders[1].z_index = 1
	pair.map(func(layer): layer.changed.emit())
	await check_exact([pair[1], pair[0]], "told of a parent's z-index")


func test_a_tile_that_is_raised_over_a_linked_layer():
	var pair := _linked_pair(TileArt.shapes(), viewport)
	TileArt.data(pair[0].tile_set, TileArt.BLOCK).z_index = 1
	pair[0].set_cell(Vector2i.ZERO, 0, Vector2i(TileArt.BLOCK, 0))
	pair[1].set_cell(Vector2i.ZERO, 0, Vector2i(TileArt.SLAB, 0))
	await check_exact(pair)


func test_a_plain_link_that_is_edited_late_in_a_frame():
	var layer := add_layer(TileArt.shapes())
	TileArt.fill(layer, Rect2i(0, 0, 2, 2))
	var alone := await capture(viewport)
	var plain := TileMapLayer.new()
	plain.tile_set = layer.tile_set
	plain.position = ORIGIN
	TileArt.fill(plain, Rect2i(2, 0, 1, 2))
	viewport.add_child(plain)
	layer.linked_layers = [plain]
	await frames(3)
	await get_tree().create_timer(0.0).timeout
	plain.clear()
	plain.update_internals()
	await RenderingServer.frame_post_draw
	check_image(viewport.get_texture().get_image(), alone)
