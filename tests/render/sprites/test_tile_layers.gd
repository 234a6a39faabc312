extends SpriteCase
## A plain TileMapLayer as the parent.

const FEW := [[1, 0, 0], [3, 1, 0], [4, 2, 1]]
const FIELD := Rect2i(-4, -2, 8, 4)
## The share of line pixels that the manual allows to be wrong on soft-edged art.
const MOST_WRONG := 0.0042


func scattered() -> TileMapLayer:
	var layer := TileMapLayer.new()
	layer.tile_set = TileArt.shapes()
	layer.position = CENTRE
	TileArt.scatter(layer, TileArt.cells_in(FIELD))
	return layer


func test_edits_show_in_the_next_frame():
	var layer := scattered()
	var target := outline(layer)
	await check_styles(target, "at first", FEW)
	for cell in layer.get_used_cells().slice(0, 3):
		layer.erase_cell(cell)
		await check_exact([target], str(cell))
	target.enabled = false
	await check_exact([], "off")


func test_a_layer_that_grows_into_view():
	var layer := scattered()
	layer.clear()
	layer.set_cell(Vector2i(900, 0), 0, Vector2i.ZERO)
	outline(SpriteArt.character(Vector2(9000, 0)))
	var target := outline(layer)
	await frames(3)
	TileArt.scatter(layer, TileArt.cells_in(FIELD))
	await check_exact([target])


func test_scene_tiles_in_an_instanced_scene():
	var coin := PackedScene.new()
	var sprite := SpriteArt.sprite()
	coin.pack(sprite)
	sprite.free()
	var scenes := TileSetScenesCollectionSource.new()
	var tile := scenes.create_scene_tile(coin)
	var layer := scattered()
	layer.clear()
	var source := layer.tile_set.add_source(scenes)
	TileArt.fill(layer, Rect2i(-4, -2, 3, 3))
	var level := PackedScene.new()
	level.pack(layer)
	layer.free()
	layer = level.instantiate()
	outline(layer)
	for cell in [Vector2i(2, 1), Vector2i(1, -2)]:
		layer.set_cell(cell, source, Vector2i.ZERO, tile)
		var actual := await capture(viewport)
		var bare := func(copy): copy.get_children().map(func(child): child.free())
		var line := BruteForce.outline(await mask_of(layer, 0.5, bare), 2)
		check_image(actual, BruteForce.paint(await picture_of(layer, true, bare), line, INK), "", 2)


func test_several_layers_under_one_parent_and_hidden_parts():
	var layer := scattered()
	world.add_child(layer)
	world.add_child(scattered())
	world.get_child(1).position += Vector2(5, 3)
	var target := outline(world)
	await check_styles(target, "two layers", FEW)
	world.get_child(1).free()
	target.reparent(layer)
	target.visibility = OutlineTarget2D.HIDDEN_PARTS
	target.hidden_color = INK
	world.add_child(SpriteArt.block(Rect2(0, 0, 200, 200)))
	await check_exact([target], "hidden")


func test_the_widest_exact_line():
	var layer := scattered()
	layer.clear()
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	await check_exact([outline(layer, 60)])


func test_other_peoples_maps():
	for map in ["kinematic_character", "platformer", "hexagonal"]:
		var path := corpus("maps/%s.scn" % map)
		if not path:
			return
		var scene: Node2D = load(path).instantiate()
		world.add_child(scene)
		var layer: TileMapLayer = scene.get_child(0)
		var cells := layer.get_used_cells()
		viewport.size = Vector2i(642, 482)
		viewport.canvas_item_default_texture_filter = (
			Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_LINEAR
		)
		# Near the left end, since the middle of a map may be solid.
		layer.position = Vector2(120, 240) - layer.map_to_local(cells.min()).floor()
		var target := outline(layer, 3)
		var line := line_of(target, await mask_of(layer))
		var expected := BruteForce.paint(await picture_of(world), line, INK)
		# The reference knows nothing of what lies beyond the picture.
		var inner := Rect2i(Vector2i.ZERO, viewport.size).grow(-3)
		var actual := (await capture(viewport)).get_region(inner)
		var wrong := BruteForce.differences(actual, expected.get_region(inner), 3).size()
		print("%s: %d of %d line pixels are wrong" % [map, wrong, BruteForce.count(line)])
		check(BruteForce.count(line) > 1000 and wrong <= MOST_WRONG * BruteForce.count(line), map)
		scene.free()
