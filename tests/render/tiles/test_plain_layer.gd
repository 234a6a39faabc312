extends TileCase
## An OutlineTarget2D under a plain TileMapLayer draws what an OutlineTileMapLayer does.

var twin_view: SubViewport


func before_each():
	super()
	twin_view = add_viewport(viewport.size, true)
	twin_view.add_child(backdrop.get_parent().duplicate())


## Adds `plain` with a target, and returns an OutlineTileMapLayer like it in the other viewport.
func add_with_twin(plain: TileMapLayer, style: OutlineStyle) -> OutlineTileMapLayer:
	var target := OutlineTarget2D.new()
	target.outline_style = style
	plain.add_child(target)
	viewport.add_child(plain)
	var twin := add_layer(plain.tile_set, twin_view)
	for key in ["tile_map_data", "position", "y_sort_enabled"]:
		twin.set(key, plain.get(key))
	twin.outline_style = style
	return twin


func check_twins(what: String):
	var image := await capture(viewport)
	var is_ink := func(pixel): return image.get_pixelv(pixel).r > 0.5
	check(TileArt.cells_in(Rect2i(Vector2i.ZERO, viewport.size)).any(is_ink), what + ": no line")
	check_image(image, twin_view.get_texture().get_image(), what)


func test_edits_of_a_large_scripted_layer_in_view_and_before_a_teleport():
	var script := GDScript.new()
	script.source_code = "extends TileMapLayer\nfunc _update_cells(_cells, _cleanup): pass"
	script.reload()
	for shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC]:
		var plain: TileMapLayer = script.new()
		plain.tile_set = TileArt.shapes()
		plain.tile_set.tile_shape = shape
		plain.tile_map_data = Cave.data(300)
		plain.y_sort_enabled = shape == TileSet.TILE_SHAPE_ISOMETRIC
		var style := style_with({width = 3, glow_width = 6, dash_length = 5, art_tint = 0.2})
		var twin := add_with_twin(plain, style)
		await frames(2)
		for middle in [Vector2i(20, 20), Vector2i(200, 150), Vector2i(-40, 310)]:
			var around := Rect2i(middle, Vector2i.ZERO).grow(18)
			for layer in [plain, twin]:
				TileArt.scatter(layer, TileArt.cells_in(around), middle.x)
			await frames(2)
			for view in [viewport, twin_view]:
				view.canvas_transform = Transform2D(0, ORIGIN - plain.map_to_local(middle))
			await check_twins(str(shape, " teleported to ", middle))
			for layer in [plain, twin]:
				TileArt.scatter(layer, TileArt.cells_in(around), 5)
			await check_twins(str(shape, " edited at ", middle))
		check(plain.material == null and plain.get_child_count(true) == 1)
		plain.free()
		twin.free()


## A layer that is too large to be compared whole in each frame, and its twin.
func add_large_pair() -> Array:
	var plain := TileMapLayer.new()
	plain.tile_set = TileArt.shapes()
	plain.position = ORIGIN
	TileArt.scatter(plain, TileArt.cells_in(FIELD))
	TileArt.fill(plain, Rect2i(20, 20, 300, 300))
	return [plain, add_with_twin(plain, style_with({width = 2}))]


func test_a_minimap_does_not_hold_up_edits_in_the_main_view():
	var pair := add_large_pair()
	var minimap := add_viewport(Vector2i(128, 128), true)
	minimap.world_2d = viewport.world_2d
	minimap.canvas_transform = Transform2D(0, Vector2.ONE / 32, 0, Vector2.ZERO)
	await frames(2)
	for seed in [3, 4]:
		for layer in pair:
			TileArt.scatter(layer, TileArt.cells_in(FIELD), seed)
		await check_twins(str("edit ", seed))


func test_the_first_tall_tile_reaches_in_from_beside_the_view():
	var pair := add_large_pair()
	var tree := ImageTexture.create_from_image(
		TileArt.image(Vector2i(96, 192), func(_at): return 1)
	)
	var source := TileArt.add_atlas(pair[0].tile_set, tree, Vector2i(96, 192))
	source.get_tile_data(Vector2i.ZERO, 0).texture_origin = Vector2i(0, 88)
	await frames(3)
	var before := await capture(viewport)
	for layer in pair:
		layer.set_cell(Vector2i(0, 14), 1, Vector2i.ZERO)
	await check_twins("planted")
	check(BruteForce.differences(await capture(viewport), before).size() > 0, "it is in view")


func test_the_corpus_maps():
	for map in ["kinematic_character", "platformer", "hexagonal"]:
		var path := corpus("maps/%s.scn" % map)
		if not path:
			return
		var scene: Node = load(path).instantiate()
		var plain := TileMapLayer.new()
		plain.tile_set = scene.get_child(0).tile_set
		plain.tile_map_data = scene.get_child(0).tile_map_data
		scene.free()
		var cells := plain.get_used_cells()
		cells.sort()
		plain.position = ORIGIN - plain.map_to_local(cells[0]).floor()
		var twin := add_with_twin(plain, style_with({width = 2}))
		await check_twins(map)
		plain.free()
		twin.free()
