extends TileCase
## The line behaves as the layer's own pixels do.

const BLOCK := Rect2i(-2, -2, 4, 4)
## A pixel of the block's top line, and a pixel of plain tile below it.
const ON_LINE := Vector2i(150, 58)
const ON_TILE := Vector2i(150, 62)


## A block whose line is opaque and has the colour of its tiles' art.
func add_camouflaged_block(parent: Node = viewport) -> OutlineTileMapLayer:
	var layer := add_layer(TileArt.shapes(), parent)
	layer.outline_color = TileArt.FILL
	layer.outline_placement = OUTSIDE
	layer.position.y += 1
	TileArt.fill(layer, BLOCK)
	return layer


func check_line_like_tile(what: String, alike := true) -> Color:
	var image := await capture(viewport)
	var gap := image.get_pixelv(ON_LINE) - image.get_pixelv(ON_TILE)
	check_eq(Vector3(gap.r, gap.g, gap.b).length() < 0.01, alike, what)
	return image.get_pixelv(ON_LINE)


func add_bar(parent: Node, y: float) -> Polygon2D:
	var bar := Polygon2D.new()
	bar.polygon = [Vector2(-20, -99), Vector2(0, -99), Vector2(0, 99), Vector2(-20, 99)]
	bar.position.y = y
	parent.add_child(bar)
	return bar


func test_modulation():
	var layer := add_camouflaged_block()
	var before := await check_line_like_tile("plain")
	for property in ["modulate", "self_modulate"]:
		layer.set(property, Color(0.9, 0.5, 0.7, 0.7))
		var after := await check_line_like_tile(property)
		check(after != before, property + " shows")
		before = after


func test_hdr_2d():
	viewport.use_hdr_2d = true
	var layer := add_camouflaged_block()
	await check_line_like_tile("outline_color")
	TileArt.add_data_layer(layer.tile_set, "ink", TYPE_COLOR)
	TileArt.data(layer.tile_set, TileArt.BLOCK).set_custom_data("ink", TileArt.FILL)
	layer.color_data_layer = "ink"
	await check_line_like_tile("the tile's colour")


func test_lights_and_light_masks():
	var layer := add_camouflaged_block()
	var dusk := CanvasModulate.new()
	dusk.color = Color(0.3, 0.3, 0.3)
	viewport.add_child(dusk)
	var dark := await check_line_like_tile("dark")
	var light := PointLight2D.new()
	light.texture = ImageTexture.create_from_image(
		TileArt.image(Vector2i(4, 4), func(_at): return 1)
	)
	light.texture_scale = 200
	light.range_item_cull_mask = 2
	viewport.add_child(light)
	check_eq(await check_line_like_tile("other mask"), dark)
	layer.light_mask = 2
	check(await check_line_like_tile("lit") != dark, "the light shows")
	layer.outline_unshaded = true
	check_eq((await check_line_like_tile("unshaded", false)).to_html(), TileArt.FILL.to_html())


func test_every_way_to_hide_the_line():
	var empty := await capture(viewport)
	var layer := add_scattered_layer()
	var plain := await reference([layer])
	viewport.canvas_cull_mask = 1
	for change in [
		["visible", false, empty],
		["enabled", false, empty],
		["visibility_layer", 2, empty],
		["outline_enabled", false, plain.picture],
		["outline_width", 0.0, plain.picture],
	]:
		var usual = layer.get(change[0])
		layer.set(change[0], change[1])
		check_image(await capture(viewport), change[2], change[0])
		layer.set(change[0], usual)
		await check_exact([layer], change[0] + " restored")


func test_child_nodes_draw_over_the_line_unless_its_tile_has_a_higher_z_index():
	var layer := add_layer(TileArt.shapes())
	TileArt.fill(layer, BLOCK)
	add_bar(layer, 0)
	check_eq((await capture(viewport)).get_pixelv(ON_LINE), Color.WHITE)
	TileArt.data(layer.tile_set, TileArt.BLOCK).z_index = 1
	await check_exact_where_solid(layer)


func check_exact_where_solid(layer: OutlineTileMapLayer):
	var actual := await capture(viewport)
	var plain := await reference([layer])
	var expected := BruteForce.paint(plain.picture, line_of(layer, plain.mask), INK)
	var block := pixels_of(layer, BLOCK)
	check_image(actual.get_region(block), expected.get_region(block), "", 2)


func test_y_sorting_against_a_sprite():
	var world := Node2D.new()
	world.y_sort_enabled = true
	viewport.add_child(world)
	var layer := add_camouflaged_block(world)
	layer.y_sort_enabled = true
	var bar := add_bar(world, 0)
	bar.position.x = ORIGIN.x
	# The top row sorts at y 67. A sibling at the very same height comes after it.
	for case in [[0, 0, 66, false], [0, 0, 67, true], [5, 0, 71, false], [5, -9, 63, true]]:
		layer.y_sort_origin = case[0]
		TileArt.data(layer.tile_set, TileArt.BLOCK).y_sort_origin = case[1]
		bar.position.y = case[2]
		check_eq(await check_line_like_tile(str(case)) == Color.WHITE, case[3], str(case))


func test_a_y_sorted_line_stays_on_top_in_the_frame_of_an_edit():
	var world := Node2D.new()
	world.y_sort_enabled = true
	viewport.add_child(world)
	var layer := add_layer(TileArt.shapes(), world)
	layer.y_sort_enabled = true
	TileArt.scatter(layer, TileArt.cells_in(FIELD))
	await check_styles([layer])
	for column in [TileArt.HOLE, -1]:
		await frames(1)
		layer.set_cell(Vector2i(2, 1), 0, Vector2i(column, mini(column, 0)))
		await RenderingServer.frame_post_draw
		var actual := viewport.get_texture().get_image()
		var plain := await reference([layer])
		check_line(actual, plain.picture, line_of(layer, plain.mask), str(column))
	layer.y_sort_enabled = false
	await check_exact([layer], "no longer sorted")


func test_materials_of_the_layer_and_of_tiles_keep_working():
	var layer := add_scattered_layer()
	var materials := []
	for channels in ["bgr", "grb"]:
		materials.append(ShaderMaterial.new())
		materials[-1].shader = Shader.new()
		materials[-1].shader.code = (
			"shader_type canvas_item; void fragment() { COLOR.rgb = COLOR.%s; }" % channels
		)
	var plain := await reference([layer])
	layer.material = materials[0]
	TileArt.data(layer.tile_set, TileArt.BLOCK).material = materials[1]
	var actual := await capture(viewport)
	layer.outline_enabled = false
	var shaded := await capture(viewport)
	check(BruteForce.differences(shaded, plain.picture).size() > 1000, "the materials show")
	check_line(actual, shaded, line_of(layer, plain.mask))
	check_eq(layer.material, materials[0])


func test_physics_interpolation():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 15
	var layer := add_layer(TileArt.shapes())
	layer.reset_physics_interpolation()
	var move := func(): layer.position.x -= 16
	get_tree().physics_frame.connect(move)
	var lefts := {}
	for frame in 10:
		TileArt.fill(layer, Rect2i(0, 0, 3, 1 + frame % 3))
		backdrop.hide()
		var image := await capture(viewport)
		var used := image.get_used_rect()
		lefts[used.position.x % 16] = true
		check_eq(used.size, layer.get_used_rect().size * 16, "the line lies on the tiles")
		check(image.get_pixelv(used.position).r > 0.5, "the line is drawn")
	check(lefts.size() > 1, "the layer was drawn between ticks")
	get_tree().physics_frame.disconnect(move)
	Engine.physics_ticks_per_second = 60
	get_tree().physics_interpolation = false


func test_a_thin_line_stays_closed_when_zoomed_out():
	var layer := add_layer(TileArt.shapes())
	TileArt.fill(layer, Rect2i(-8, -8, 16, 16))
	layer.outline_color = Color.RED
	backdrop.hide()
	for placement in [INSIDE, OUTSIDE, CENTERED]:
		layer.outline_placement = placement
		for zoom in [0.5, 0.37, 0.25, 0.11, 0.0625]:
			for shift in [0.1, 0.45, 0.8]:
				var origin: Vector2 = ORIGIN + Vector2.ONE * shift
				var view := Transform2D(0, Vector2.ONE * zoom, 0, origin - ORIGIN * zoom)
				viewport.canvas_transform = await Rasteriser.fitted(self, view)
				var image := await capture(viewport)
				var used := image.get_used_rect()
				var middle := used.get_center()
				var reds := []
				for x in range(used.position.x, used.end.x):
					reds.append(image.get_pixel(x, middle.y) == Color.RED)
				var top := image.get_pixel(middle.x, used.position.y) == Color.RED
				var bottom := image.get_pixel(middle.x, used.end.y - 1) == Color.RED
				var closed: bool = top and bottom and reds[0] and reds[-1]
				check(closed and reds.count(true) <= 4, str([placement, zoom, shift]))
