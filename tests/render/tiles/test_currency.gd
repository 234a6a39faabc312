extends TileCase
## The very next frame shows every change.


func script_of(body: String) -> GDScript:
	var script := GDScript.new()
	script.source_code = "extends OutlineTileMapLayer\n" + body
	script.reload()
	return script


func add_drawn_layer() -> OutlineTileMapLayer:
	var layer := add_scattered_layer()
	set_style(layer, [2, CENTERED, ROUND])
	await frames(2)
	return layer


func test_every_way_to_edit_cells():
	var layer := await add_drawn_layer()
	var saved := layer.tile_map_data
	layer.set_cell(Vector2i(-1, -1), 0, Vector2i(TileArt.HOLE, 0))
	await check_exact([layer], "set_cell")
	layer.erase_cell(Vector2i(-1, -1))
	await check_exact([layer], "erase_cell")
	layer.set_pattern(Vector2i(1, 0), layer.get_pattern(TileArt.cells_in(Rect2i(-6, -3, 4, 4))))
	await check_exact([layer], "set_pattern")

	layer.tile_set.add_terrain_set()
	layer.tile_set.add_terrain(0)
	TileArt.data(layer.tile_set, TileArt.SLAB).terrain_set = 0
	TileArt.data(layer.tile_set, TileArt.SLAB).terrain = 0
	await frames(2)
	layer.set_cells_terrain_connect(TileArt.cells_in(Rect2i(-1, -1, 3, 2)), 0, 0)
	check_eq(layer.get_cell_atlas_coords(Vector2i.ZERO).x, TileArt.SLAB)
	await check_exact([layer], "terrain")

	layer.clear()
	check_image(await capture(viewport), (await reference([layer])).picture, "clear")
	layer.tile_map_data = saved
	await check_exact([layer], "tile_map_data")


func test_edits_and_swaps_of_the_tile_set():
	var layer := await add_drawn_layer()
	var source: TileSetAtlasSource = layer.tile_set.get_source(0)
	TileArt.data(layer.tile_set, TileArt.SLOPE).texture_origin = Vector2i(5, -3)
	await check_exact([layer], "origin")
	source.remove_tile(Vector2i(TileArt.RAGGED, 0))
	await check_exact([layer], "removed tile")
	for padded in [true, false]:
		source.use_texture_padding = padded
		await frames(2)
		var image := source.texture.get_image()
		image.flip_y()
		source.texture.update(image)
		await check_exact([layer], "repainted texture %s" % padded)
	layer.tile_set.tile_size = Vector2i(18, 14)
	await check_exact([layer], "tile size")
	layer.tile_set = TileArt.shapes(Vector2i(12, 12))
	await check_exact([layer], "swap")


func test_edits_while_hidden_disabled_or_outside_the_tree():
	var layer := await add_drawn_layer()
	for property in ["visible", "enabled", "outline_enabled"]:
		layer.set(property, false)
		await frames(2)
		TileArt.scatter(layer, TileArt.cells_in(Rect2i(-1, -1, 2, 2)), hash(property))
		await frames(2)
		layer.set(property, true)
		await check_exact([layer], property)
	viewport.remove_child(layer)
	TileArt.scatter(layer, TileArt.cells_in(FIELD), 5)
	TileArt.data(layer.tile_set, TileArt.SLOPE).texture_origin = Vector2i(5, -3)
	await frames(2)
	viewport.add_child(layer)
	await check_exact([layer], "outside the tree")


func test_edits_while_paused():
	var layer := await add_drawn_layer()
	layer.process_mode = Node.PROCESS_MODE_DISABLED
	layer.erase_cell(layer.get_used_cells()[9])
	layer.outline_width = 20
	await check_exact([layer])


func test_duplicates_and_packed_copies():
	var layer := await add_drawn_layer()
	var copy := layer.duplicate()
	layer.free()
	viewport.add_child(copy)
	await check_exact([copy], "duplicate")
	var scene := PackedScene.new()
	scene.pack(copy)
	copy.free()
	viewport.add_child(scene.instantiate())
	await check_exact([viewport.get_child(-1)], "packed")


func test_an_edit_made_by_a_handler_of_chunk_changed():
	var layer := await add_drawn_layer()
	var collapse := func(_chunk): layer.set_cell(Vector2i(3, 2), 0, Vector2i(TileArt.HOLE, 0))
	layer.chunk_changed.connect(collapse)
	layer.erase_cell(layer.get_used_cells()[0])
	await check_exact([layer])
	check_eq(layer.get_cell_atlas_coords(Vector2i(3, 2)).x, TileArt.HOLE)


func test_scripts():
	var hook := "func _update_cells(coords, _forced):\n\t"
	expect_log("Add this line to that function: update_outline_cells(coords)")
	for body in [
		"func _ready():\n\tpass\nfunc _process(_delta):\n\tpass\nfunc _enter_tree():\n\tpass",
		hook + "update_outline_cells(coords)",
		hook + "pass # update_outline_cells(coords)",
	]:
		var layer := add_scattered_layer()
		viewport.remove_child(layer)
		layer.set_script(script_of(body))
		viewport.add_child(layer)
		await frames(3)
		layer.erase_cell(layer.get_used_cells()[20])
		await check_exact([layer], str(body.length()))
		layer.free()


func test_cells_beyond_16_bits():
	var layer := add_layer(TileArt.shapes())
	var near := add_scattered_layer(layer.tile_set)
	var expected := await capture(viewport)
	var far := Vector2i(40000, -70000)
	for cell in near.get_used_cells():
		var coords := near.get_cell_atlas_coords(cell)
		layer.set_cell(far + cell, 0, coords, near.get_cell_alternative_tile(cell))
	near.free()
	layer.position -= Vector2(far * 16)
	check_image(await capture(viewport), expected)


## Replaces a layer with a huge one that has its cells far away, and returns how to look at those.
func _move_into_a_huge_map(layer: OutlineTileMapLayer) -> Transform2D:
	var huge := add_layer(layer.tile_set)
	huge.name = "Huge"
	for sector in TileArt.cells_in(Rect2i(0, 0, 150, 150)):
		huge.set_cell(sector * 16, 0, Vector2i.ZERO)
	var far := Vector2i(2500, 2500)
	huge.set_pattern(far + FIELD.position, layer.get_pattern(TileArt.cells_in(FIELD)))
	layer.free()
	return Transform2D(0, -far * 16)


func test_a_jump_into_an_undrawn_part_of_a_huge_map():
	var layer := add_scattered_layer()
	set_style(layer, [20, OUTSIDE, ROUND])
	var expected := await capture(viewport)
	var view := _move_into_a_huge_map(layer)
	viewport.get_node("Huge").outline_placement = OUTSIDE
	await frames(1)
	viewport.get_node("Huge").outline_width = 20
	await frames(1)
	# After this frame's update, and as late as a camera can move.
	await get_tree().create_timer(0.0).timeout
	viewport.canvas_transform = view
	await RenderingServer.frame_post_draw
	check_image(viewport.get_texture().get_image(), expected)


func test_a_second_viewport_onto_an_undrawn_part_of_a_huge_map():
	var layer := add_scattered_layer()
	var expected := await capture(viewport)
	var view := _move_into_a_huge_map(layer)
	await Cave.idle(get_tree())
	var second := add_viewport(viewport.size, true)
	second.world_2d = viewport.world_2d
	second.canvas_transform = view
	second.add_child(backdrop.get_parent().duplicate())
	await frames(2)
	await Cave.idle(get_tree())
	check_image(await capture(second), expected)


func test_cells_whose_art_is_missing_leave_a_gap():
	var layer := await add_drawn_layer()
	var bare := TileSetAtlasSource.new()
	layer.tile_set.add_source(bare, 1)
	var scenes := TileSetScenesCollectionSource.new()
	var scene := PackedScene.new()
	var node := Node2D.new()
	scene.pack(node)
	node.free()
	layer.tile_set.add_source(scenes, 2)
	layer.set_cell(Vector2i(0, 0), 1, Vector2i.ZERO)
	layer.set_cell(Vector2i(1, 0), 2, Vector2i.ZERO, scenes.create_scene_tile(scene))
	layer.set_cell(Vector2i(2, 0), 9, Vector2i.ZERO)
	layer.set_cell(Vector2i(3, 0), 0, Vector2i(50, 50))
	layer.set_cell(Vector2i(4, 0), 0, Vector2i.ZERO, 7)
	await check_exact([layer])
	layer.tile_set.get_source(0).texture = null
	check_image(await capture(viewport), (await reference([layer])).picture, "no texture")
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	layer.tile_set = null
	check_image(await capture(viewport), (await reference([layer])).picture, "no tile set")


func test_a_canvas_texture_is_given_another_picture():
	var picture := TileArt.shapes_image(Vector2i(16, 16))
	var texture := CanvasTexture.new()
	# It is held, since Godot logs an error if the swap itself frees it.
	var first := ImageTexture.create_from_image(picture)
	texture.diffuse_texture = first
	var tile_set := TileSet.new()
	TileArt.add_atlas(tile_set, texture, Vector2i(16, 16)).use_texture_padding = false
	var layer := add_scattered_layer(tile_set)
	await frames(2)
	picture.flip_y()
	texture.diffuse_texture = ImageTexture.create_from_image(picture)
	await check_exact([layer])


func test_the_image_inside_an_atlas_texture_is_updated():
	var picture := TileArt.shapes_image(Vector2i(16, 16))
	var texture := AtlasTexture.new()
	texture.atlas = ImageTexture.create_from_image(picture)
	var tile_set := TileSet.new()
	TileArt.add_atlas(tile_set, texture, Vector2i(16, 16)).use_texture_padding = false
	var layer := add_scattered_layer(tile_set)
	await frames(2)
	picture.flip_y()
	texture.atlas.update(picture)
	await check_exact([layer])
