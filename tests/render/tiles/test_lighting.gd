extends TileCase
## A line in the colour of its art cannot be told from it, under any light on any normal map.

const SIZE := Vector2i(16, 16)

var texture := CanvasTexture.new()
var light := PointLight2D.new()


func before_each():
	super()
	var dusk := CanvasModulate.new()
	dusk.color = Color(0.1, 0.1, 0.1)
	viewport.add_child(dusk)
	light.texture = map_of(func(_at): return Color.WHITE)
	light.texture_scale = 60
	light.position = Vector2(110, 60)
	light.height = 60
	viewport.add_child(light)
	texture.diffuse_texture = ImageTexture.create_from_image(TileArt.shapes_image(SIZE))
	texture.normal_texture = map_of(
		func(at): return Color(0.3 + at.x % 5 * 0.1, 0.8 - at.y * 0.03, 1.0)
	)


func map_of(color: Callable) -> Texture2D:
	var image := Image.create_empty(16 * TileArt.SHAPE_COUNT, 16, false, Image.FORMAT_RGBA8)
	for pixel in TileArt.cells_in(Rect2i(Vector2i.ZERO, image.get_size())):
		image.set_pixelv(pixel, color.call(pixel))
	return ImageTexture.create_from_image(image)


## Turned tiles with the normal map, and some with none among them.
func add_lit_layer() -> OutlineTileMapLayer:
	var tile_set := TileSet.new()
	TileArt.add_atlas(tile_set, texture, SIZE)
	TileArt.add_atlas(tile_set, texture.diffuse_texture, SIZE)
	var layer := add_scattered_layer(tile_set)
	TileArt.fill(layer, Rect2i(-1, -4, 2, 8), TileArt.SLOPE, 1)
	layer.outline_width = 3
	return layer


func check_camouflaged(layer: OutlineTileMapLayer, what: String):
	layer.outline_color = Color.RED
	var red := await capture(viewport)
	layer.outline_color = TileArt.FILL
	var actual := await capture(viewport)
	layer.outline_enabled = false
	var plain := await capture(viewport)
	layer.outline_enabled = true
	check(BruteForce.differences(red, plain, 3).size() > 2000, what + ": there is a line")
	check_image(actual, plain, what, 3)


func test_normal_maps():
	var layer := add_lit_layer()
	await check_camouflaged(layer, "padded")
	layer.tile_set.get_source(0).use_texture_padding = false
	await check_camouflaged(layer, "unpadded")
	var old := texture.normal_texture
	texture.normal_texture = map_of(func(_at): return Color(0.2, 0.5, 1.0))
	await check_camouflaged(layer, "replaced")
	texture.normal_texture.update(old.get_image())
	layer.transform = Transform2D(Vector2.DOWN, Vector2.RIGHT, ORIGIN)
	await check_camouflaged(layer, "repainted, and the layer mirrored")


func test_specular_maps_and_a_directional_light():
	texture.specular_texture = map_of(func(at): return Color(1.0, at.y / 16.0, 0.2, 0.2))
	texture.specular_color = Color(1.0, 0.8, 0.6)
	var layer := add_lit_layer()
	await check_camouflaged(layer, "point")
	light.hide()
	var sun := DirectionalLight2D.new()
	sun.height = 0.6
	sun.rotation = 0.8
	viewport.add_child(sun)
	await check_camouflaged(layer, "directional")


func test_the_cell_shape_and_smooth_lines():
	var layer := add_lit_layer()
	layer.clear()
	for cell in TileArt.cells_in(FIELD).filter(func(at): return hash(at) % 3):
		layer.set_cell(cell, 0, Vector2i.ZERO, TileArt.turn(hash(cell) % 8))
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	await check_camouflaged(layer, "cell")
	layer.outline_smooth = true
	layer.outline_corners = SQUARE
	await check_camouflaged(layer, "smooth")


func test_an_outside_line_is_lit_as_the_art_nearest_to_it():
	var layer := add_lit_layer()
	layer.clear()
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO)
	layer.outline_color = TileArt.FILL
	layer.outline_placement = OUTSIDE
	light.hide()
	var sun := DirectionalLight2D.new()
	sun.height = 0.4
	viewport.add_child(sun)
	var image := await capture(viewport)
	var corner := Vector2i(ORIGIN)
	var top := image.get_region(Rect2i(corner, Vector2i(16, 1)))
	check_image(image.get_region(Rect2i(corner - Vector2i(0, 3), top.get_size())), top, "", 2)
	check(image.get_pixelv(corner) != image.get_pixelv(corner + Vector2i(0, 15)), "normals show")
