extends TileCase
## The manual's examples for tiles.


func add_scripted_layer(file: String, tile_set: TileSet, material: Material = null) -> Node:
	var layer: OutlineTileMapLayer = DocExample.script(file).new()
	layer.tile_set = tile_set
	layer.material = material
	layer.position = ORIGIN
	viewport.add_child(layer)
	return layer


func test_movement_range():
	var tile_set := TileSet.new()
	var clear := ImageTexture.create_from_image(
		TileArt.image(Vector2i(16, 16), func(_at): return 0)
	)
	TileArt.add_atlas(tile_set, clear, Vector2i(16, 16))
	var empty := await capture(viewport)
	var layer := add_scripted_layer("movement_range.gd", tile_set)
	layer.show_range(Vector2i(-3, 1), 1)
	layer.show_range(Vector2i.ZERO, 2)
	var rects := [Rect2i(-2, 0, 5, 1), Rect2i(0, -2, 1, 5), Rect2i(-1, -1, 3, 3)]
	var line := line_of(layer, mask_of(rects.map(func(cells): return pixels_of(layer, cells))))
	check_image(await capture(viewport), BruteForce.paint(empty, line, Color.WHITE))


func test_fog_of_war():
	var layer := add_scattered_layer()
	layer.outline_style = OutlineStyle.new()
	layer.outline_style.width = 2
	var lined := await capture(viewport)
	layer.outline_opacity = 0.0
	var expected := await capture(viewport)
	layer.outline_opacity = 1.0
	var seen := Image.create_empty(322, 1, false, Image.FORMAT_RGB8)
	seen.fill_rect(Rect2i(0, 0, 150, 1), Color.WHITE)
	var material := ShaderMaterial.new()
	material.shader = DocExample.shader("fog_of_war.gdshader")
	material.set_shader_parameter("seen", ImageTexture.create_from_image(seen))
	material.set_shader_parameter("map", Vector4(0, 0, 322, 182))
	layer.outline_style.material = material
	check(BruteForce.differences(lined, expected).size() > 500, "there is a line to hide")
	expected.blit_rect(lined, Rect2i(0, 0, 150, 182), Vector2i.ZERO)
	check_image(await capture(viewport), expected, "", 2)


func test_reach():
	var empty := await capture(viewport)
	var layer := add_scripted_layer("reach.gd", TileSet.new())
	layer.show_reach(Vector2i(3, 1))
	layer.show_reach(Vector2i.ZERO)
	var rects := [Rect2i(-1, 0, 3, 1), Rect2i(0, -1, 1, 3)]
	var mask := mask_of(rects.map(func(cells): return pixels_of(layer, cells)))
	var filled := BruteForce.paint(empty, mask, layer.reach_style.fill_color)
	var expected := BruteForce.paint(filled, line_of(layer, mask), Color.WHITE)
	check_image(await capture(viewport), expected, "", 2)


func test_feeding_a_tile_shader():
	var material := ShaderMaterial.new()
	material.shader = DocExample.shader("snow.gdshader")
	var layer := add_scripted_layer("feed_sides.gd", TileArt.shapes(), material)
	layer.position = Vector2(30, 10)
	for edit in 2:
		for cell in TileArt.cells_in(Rect2i(0, 0, 16, 10)):
			layer.set_cell(cell, 0 if hash([cell, edit]) % 5 < 3 else -1, Vector2i.ZERO)
		var actual := await capture(viewport)
		var expected: Image = (await reference([layer])).picture
		for cell in layer.get_used_cells():
			if layer.get_cell_source_id(cell + Vector2i.UP) < 0:
				var top := Rect2i(Vector2i(layer.position) + cell * 16, Vector2i(16, 4))
				expected.fill_rect(top, Color.WHITE)
		check_image(actual, expected, str(edit))


func test_overriding_update_cells():
	var layer := add_scripted_layer("count_edits.gd", TileArt.shapes())
	layer.outline_color = INK
	await frames(2)
	TileArt.fill(layer, Rect2i(0, 0, 3, 2))
	await check_exact([layer])
	check_eq(layer.edits, 6)
