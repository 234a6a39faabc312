extends TileCase
## The line follows the art, wherever and however Godot draws it.


func test_every_placement_and_corner_style():
	var styles := []
	for placement in [INSIDE, OUTSIDE, CENTERED]:
		for corners in [ROUND, SQUARE, DIAMOND]:
			styles += [[1, placement, corners], [5, placement, corners]]
	await check_styles([add_scattered_layer()], "", styles)


func test_fractional_and_wide_lines():
	var layer := add_layer(TileArt.shapes())
	TileArt.fill(layer, Rect2i(-7, -3, 6, 6))
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(-1, -2, 6, 4)))
	var styles := [[1.5, OUTSIDE, ROUND], [2.9, INSIDE, ROUND], [16, OUTSIDE, SQUARE]]
	styles += [[17, OUTSIDE, SQUARE], [32, OUTSIDE, ROUND], [32, INSIDE, DIAMOND]]
	styles += [[31, CENTERED, ROUND], [2, CENTERED, ROUND]]
	await check_styles([layer], "", styles)


func test_a_tweened_width_is_exact_in_every_frame():
	var layer := add_layer(TileArt.shapes())
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(-3, -2, 6, 4)))
	var widths := [2, 6, 9, 12, 15, 18, 27, 3]
	await check_styles([layer], "", widths.map(func(width): return [width, OUTSIDE, ROUND]))


func test_tile_sizes():
	for size in [
		Vector2i(3, 5), Vector2i(8, 8), Vector2i(15, 15), Vector2i(24, 10), Vector2i(70, 40)
	]:
		var layer := add_layer(TileArt.shapes(size))
		TileArt.scatter(layer, cells_in_view(layer, 42), 3, 4)
		await check_styles([layer], str(size))
		layer.free()


func test_flips_of_cells_and_alternatives_combine_with_origins():
	var tile_set := TileArt.shapes(Vector2i(20, 20), Vector2i(14, 10))
	var source: TileSetAtlasSource = tile_set.get_source(0)
	var layer := add_layer(tile_set)
	for row in 8:
		var alternative := source.create_alternative_tile(Vector2i(TileArt.RAGGED, 0))
		var data := TileArt.data(tile_set, TileArt.RAGGED, alternative)
		data.flip_h = row & 1
		data.flip_v = row & 2
		data.transpose = row & 4
		data.texture_origin = Vector2i(3, -2)
		for column in 8:
			var turned := alternative | TileArt.turn(column)
			layer.set_cell(Vector2i(column - 4, row - 4), 0, Vector2i(TileArt.RAGGED, 0), turned)
	await check_styles([layer])


func test_oversized_and_multi_cell_tiles_in_an_atlas_with_margins():
	var layer := add_scattered_layer()
	var rings := func(pixel): return int(Vector2(pixel).distance_to(Vector2(25, 20))) % 14 < 9
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(TileArt.image(Vector2i(90, 60), rings))
	source.margins = Vector2i(5, 3)
	source.separation = Vector2i(2, 4)
	layer.tile_set.add_source(source)
	source.create_tile(Vector2i(0, 0), Vector2i(3, 2))
	source.create_tile(Vector2i(3, 1))
	source.get_tile_data(Vector2i(3, 1), 0).texture_origin = Vector2i(-40, 22)
	await frames(1)
	for index in 8:
		layer.set_cell(
			Vector2i(index * 2 - 8, index % 5 - 3), 1, Vector2i(0, 0), TileArt.turn(index)
		)
		layer.set_cell(Vector2i(index - 4, 0), 1, Vector2i(3, 1), TileArt.turn(index))
	await check_styles([layer], "padded")
	source.use_texture_padding = false
	await check_exact([layer], "unpadded")


func test_art_on_half_pixels_is_followed_when_zoomed_in():
	# Each texel is 2x2 pixels, so a line of 1 is the outline of width 2 of the render.
	var layer := add_layer(TileArt.shapes(Vector2i(16, 16), Vector2i(11, 9)))
	TileArt.add_atlas(layer.tile_set, TileArt.shapes().get_source(0).texture, Vector2i(16, 16))
	layer.scale = Vector2(2, 2)
	for x in range(-4, 4):
		layer.set_cell(Vector2i(x, -1), 0, Vector2i(TileArt.BLOCK if x & 1 else TileArt.SLAB, 0))
	TileArt.fill(layer, Rect2i(-4, 0, 8, 1), TileArt.BLOCK, 1)
	var plain := await reference([layer])
	for placement in [INSIDE, OUTSIDE]:
		set_style(layer, [1, placement, SQUARE])
		var line := BruteForce.outline(plain.mask, 2, placement, SQUARE)
		check_line(await capture(viewport), plain.picture, line, str(placement))


func test_art_on_half_pixels_at_its_own_size():
	var layer := add_scattered_layer(TileArt.shapes(Vector2i(16, 16), Vector2i(19, 13)))
	for side in [1, -1]:
		layer.position = ORIGIN + OFF_TEXEL_BORDERS * side
		await check_styles([layer], str(side))
	layer.position = ORIGIN
	for cell in layer.get_used_cells():
		layer.set_cell(cell, 0, Vector2i(TileArt.BLOCK, 0), layer.get_cell_alternative_tile(cell))
	await check_styles([layer], "blocks, in which every texel is alike")


func test_soft_edges_add_up_where_tiles_overlap():
	var soft := func(pixel):
		return clampf((13.0 - Vector2(pixel).distance_to(Vector2(12, 11))) / 7.0, 0, 1)
	var tile_set := TileSet.new()
	var size := Vector2i(26, 24)
	TileArt.add_atlas(tile_set, ImageTexture.create_from_image(TileArt.image(size, soft)), size)
	var layer := add_layer(tile_set)
	for cell in TileArt.cells_in(FIELD).filter(
		func(cell): return (cell.x * 3 + cell.y * cell.y) % 4
	):
		layer.set_cell(cell, 0, Vector2i.ZERO)
	for threshold in [0.5, 0.1, 0.0, 1.0]:
		layer.alpha_threshold = threshold
		if threshold == 0.0:
			# Clear pixels are never solid, so this is the same as the least alpha there is.
			var at_zero := await capture(viewport)
			layer.alpha_threshold = 0.002
			check_image(await capture(viewport), at_zero, "threshold 0")
		else:
			await check_exact([layer], str(threshold))


func test_the_alpha_of_a_tile_modulation_counts():
	var layer := add_scattered_layer()
	TileArt.data(layer.tile_set, TileArt.SLOPE).modulate = Color(1, 1, 1, 0.3)
	TileArt.data(layer.tile_set, TileArt.BLOCK).modulate = Color(1, 0, 0, 0.8)
	await check_exact([layer])


func test_kinds_of_texture():
	var image := TileArt.shapes_image(Vector2i(16, 16))
	var compressed: Texture2D = load("res://support/tiles/compressed.png")
	# OpenGL ES reads every texture back decompressed.
	if TestRunner.option("renderer") != "gles":
		check(compressed.get_image().is_compressed(), "the fixture is VRAM-compressed")
	var mipmapped: Image = image.duplicate()
	mipmapped.generate_mipmaps()
	var grey: Image = image.duplicate()
	grey.convert(Image.FORMAT_LA8)
	var canvas := CanvasTexture.new()
	canvas.diffuse_texture = ImageTexture.create_from_image(image)
	var region := AtlasTexture.new()
	region.atlas = canvas.diffuse_texture
	region.region = Rect2(16, 0, 96, 16)
	var layer := add_scattered_layer()
	var textures := [load("res://support/tiles/imported.png"), compressed, canvas, region]
	textures += [mipmapped, grey].map(ImageTexture.create_from_image)
	for index in textures.size():
		layer.tile_set.get_source(0).texture = textures[index]
		await check_exact([layer], str(index))


func test_textures_that_draw_other_than_their_image():
	var image := TileArt.shapes_image(Vector2i(16, 16))
	var stretched := ImageTexture.create_from_image(image)
	stretched.set_size_override(image.get_size() * 2)
	var framed := AtlasTexture.new()
	framed.atlas = ImageTexture.create_from_image(image)
	framed.region = Rect2(16, 0, 90, 12)
	framed.margin = Rect2(5, 3, 22, 4)
	var nested := AtlasTexture.new()
	nested.atlas = framed
	nested.region = Rect2(2, 0, 96, 16)
	var layer := add_layer(TileArt.shapes())
	# Flips only: Godot misplaces a transposed tile that a margin cuts, which is a stated limit.
	TileArt.scatter(layer, TileArt.cells_in(FIELD), 1, 4)
	var source: TileSetAtlasSource = layer.tile_set.get_source(0)
	var textures := {stretched = stretched, framed = framed, nested = nested}
	for kind in textures:
		source.texture = textures[kind]
		for padded in [false, true]:
			source.use_texture_padding = padded
			await check_exact([layer], "%s, padded: %s" % [kind, padded])


func test_transforms_of_the_layer():
	var layer := add_layer(TileArt.shapes())
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(-4, -4, 8, 8)))
	for basis in [[Vector2.DOWN, Vector2.LEFT], [Vector2.LEFT, Vector2.DOWN]]:
		layer.transform = Transform2D(basis[0], basis[1], ORIGIN)
		await check_styles([layer], str(basis))


func test_the_line_keeps_to_the_texels_under_any_transform():
	# A sprite of the exact picture, under the same transform, is the reference.
	var layer := add_scattered_layer()
	set_style(layer, [2, CENTERED, ROUND])
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(await capture(viewport))
	sprite.centered = false
	sprite.offset = -ORIGIN
	layer.transform = Transform2D(0.37, Vector2(3.3, 2.1), 0.2, ORIGIN + Vector2(0.3, 0.4))
	layer.transform = await Rasteriser.fitted(self, layer.transform)
	var actual := await capture(viewport)
	sprite.transform = layer.transform
	layer.hide()
	viewport.add_child(sprite)
	var wrong := BruteForce.differences(actual, await capture(viewport), 2).size()
	# Samples that fall within rounding error of a texel's border may go either way.
	check(wrong < 100, "%d of 58,604 pixels differ" % wrong)


func test_pixel_snapping_moves_the_line_with_the_tiles():
	viewport.snap_2d_transforms_to_pixel = true
	var layer := add_layer(TileArt.shapes())
	TileArt.scatter(layer, TileArt.cells_in(FIELD))
	var before := await capture(viewport)
	layer.position += Vector2(0.3, -0.4)
	check_image(await capture(viewport), before)
	viewport.snap_2d_transforms_to_pixel = false
	viewport.snap_2d_vertices_to_pixel = true
	check_image(await capture(viewport), before, "vertices")
