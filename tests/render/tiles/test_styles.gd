extends TileCase
## OutlineStyle on tiles: all that is exact to the pixel.

const FILL := Color(0.0, 1.0, 0.5, 0.4)
const HEAD := """shader_type canvas_item;
#include "res://addons/keyline/shaders/line.gdshaderinc"
"""


func material_of(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = code
	return material


## One counter numbers every texture, shader and item that the server makes.
func objects_made() -> int:
	var item := RenderingServer.canvas_item_create()
	RenderingServer.free_rid(item)
	return item.get_id() >> 32


func test_a_shared_style_is_exact_on_each_layer_and_leaves_their_own_look():
	var layers := [add_layer(TileArt.shapes()), add_layer(TileArt.shapes())]
	var style := style_with()
	for index in 2:
		TileArt.scatter(layers[index], TileArt.cells_in(Rect2i(-7 + 8 * index, -4, 6, 8)))
		layers[index].outline_width = 2
		layers[index].outline_style = style
	var plain := await reference(layers)
	for each in STYLES:
		style.width = each[0]
		style.placement = each[1]
		style.corners = each[2]
		var line := BruteForce.outline(plain.mask, each[0], each[1], each[2])
		check_line(await capture(viewport), plain.picture, line, str(each))
	for layer in layers:
		layer.outline_style = null
	await check_exact(layers, "their own")


func test_a_fill_covers_each_solid_pixel_once_and_opacity_fades_it_too():
	var layer := add_scattered_layer()
	TileArt.fill(layer, Rect2i(-6, -3, 6, 6))
	for each in STYLES:
		layer.y_sort_enabled = each[1] == OUTSIDE
		layer.erase_cell(Vector2i(each[0], 0))
		layer.outline_style = style_with({width = each[0], placement = each[1], corners = each[2]})
		await frames(1)
		layer.outline_style.fill_color = FILL
		var actual := await capture(viewport)
		var plain := await reference([layer])
		var line := BruteForce.outline(plain.mask, each[0], each[1], each[2])
		var inked := BruteForce.paint(BruteForce.paint(plain.picture, plain.mask, FILL), line, INK)
		check_image(actual, inked, str(each), 2)
		layer.outline_opacity = 0.5
		for pixel in BruteForce.differences(inked, plain.picture):
			inked.set_pixelv(
				pixel, inked.get_pixelv(pixel).lerp(plain.picture.get_pixelv(pixel), 0.5)
			)
		check_image(await capture(viewport), inked, "faded %s" % [each], 3)
		layer.outline_opacity = 1


func test_adding_and_colours_above_one():
	viewport.transparent_bg = false
	var layer := add_black_blocks([Rect2i(0, 0, 2, 2)], {color = Color(0.5, 0.25, 0, 0.5)})
	var on_line := Vector2i(ORIGIN) + Vector2i(8, -1)
	backdrop.color = Color(0.25, 0.25, 0.25)
	layer.outline_style.blend_mode = OutlineStyle.BLEND_ADD
	var sum := (await capture(viewport)).get_pixelv(on_line)
	check(Vector3(sum.r, sum.g, sum.b).distance_to(Vector3(0.5, 0.375, 0.25)) < 0.01, str(sum))

	viewport.use_hdr_2d = true
	backdrop.color = Color(3, 3, 3)
	layer.outline_style = style_with({color = Color(3, 0, 0), glow_color = Color(0, 3, 0)})
	for glow in [0, 8]:
		layer.outline_style.glow_width = glow
		await capture(viewport)
		var image := viewport.get_texture().get_image()
		check_near(image.get_pixelv(on_line).r, image.get_pixel(0, 0).r, 0.02, "as a ColorRect")


func test_art_tint_takes_a_nearest_pixel_of_the_art():
	var art := TileArt.shapes_image(Vector2i(16, 16))
	for pixel in TileArt.cells_in(Rect2i(Vector2i.ZERO, art.get_size())):
		art.set_pixelv(pixel, Color(Color.hex(hash(pixel)), art.get_pixelv(pixel).a))
	var tile_set := TileSet.new()
	TileArt.add_atlas(tile_set, ImageTexture.create_from_image(art), Vector2i(16, 16))
	TileArt.data(tile_set, TileArt.SLOPE).modulate = Color.ORANGE
	var layer := add_scattered_layer(tile_set)
	var plain := await reference([layer])
	var offsets := TileArt.cells_in(Rect2i(-2, -2, 5, 5))
	offsets.sort_custom(func(a, b): return a.length_squared() < b.length_squared())
	for placement in [INSIDE, OUTSIDE]:
		var shade := Color(0.5, 0.5, 0.5)
		layer.outline_style = style_with(
			{color = shade, art_tint = 1, width = 2, placement = placement}
		)
		var image := await capture(viewport)
		var line := BruteForce.outline(plain.mask, 2, placement)
		var wrong := 0
		for pixel in TileArt.cells_in(Rect2i(40, 20, 240, 140)):
			if line.get_pixelv(pixel).r == 0:
				continue
			var solid := offsets.filter(
				func(each): return plain.mask.get_pixelv(pixel + each).r > 0
			)
			var fits := func(each):
				var off: Color = (
					plain.picture.get_pixelv(pixel + each) * shade - image.get_pixelv(pixel)
				)
				return (
					each.length() == solid[0].length()
					and Vector3(off.r, off.g, off.b).length() < 0.015
				)
			wrong += int(not solid.any(fits))
		check_eq(wrong, 0, "placement %d" % placement)


func test_units_and_bounds_give_their_width_on_screen():
	var layer := add_scattered_layer()
	layer.scale = Vector2(2, 2)
	viewport.canvas_transform = Transform2D(0, Vector2(2, 2), 0, -ORIGIN)
	var plain := await reference([layer])
	for case in [
		[{width = 1}, 4],
		[{width = 3, width_unit = OutlineStyle.UNIT_WORLD}, 6],
		[{width = 1, width_unit = OutlineStyle.UNIT_SCREEN}, 1],
		[{width = 7, width_unit = OutlineStyle.UNIT_SCREEN}, 7],
		[{width = 4, max_width = 5}, 5],
		[{width = 1, min_width = 10}, 10],
	]:
		for placement in [INSIDE, OUTSIDE, CENTERED]:
			if placement == CENTERED and case[0].size() == 1:
				continue
			layer.outline_style = style_with(
				case[0].merged({placement = placement, corners = SQUARE})
			)
			var line := BruteForce.outline(plain.mask, case[1], placement, SQUARE)
			var within := Rect2i(12, 12, 298, 158)
			var expected := BruteForce.paint(plain.picture, line, INK).get_region(within)
			check_image(
				(await capture(viewport)).get_region(within), expected, str(case, placement), 2
			)


func test_a_line_in_screen_units_keeps_its_width_through_a_zoom():
	var values := {width = 6, width_unit = OutlineStyle.UNIT_SCREEN}
	var layer := add_black_blocks([Rect2i(-40, 0, 80, 40)], values)
	for smooth in [false, true]:
		layer.outline_style.smooth = smooth
		for zoom in [8.0, 1.0, 0.7, 0.25, 0.05, 3.3]:
			viewport.canvas_transform = Transform2D(0, Vector2.ONE * zoom, 0, ORIGIN * (1 - zoom))
			var image := await capture(viewport)
			var width := 0.0
			for y in range(70, 100):
				width += image.get_pixel(160, y).r
			check_near(width, 6, 0.1, "zoom %s, smooth %s" % [zoom, smooth])


func test_the_default_bound_holds_a_line_in_a_deep_zoom():
	add_black_blocks([Rect2i(-1, 0, 2, 2)], {width = 20})
	viewport.canvas_transform = Transform2D(0, Vector2(8, 8), 0, ORIGIN * -7)
	var image := await capture(viewport)
	check_eq(range(100).filter(func(y): return image.get_pixel(160, y).r > 0.5).size(), 64)


func test_a_line_wider_than_the_nodes_own_limit():
	var layer := add_black_blocks([Rect2i(-4, 0, 8, 2)], {max_width = 100})
	for case in [[32, false], [48, false], [48, true], [80, true], [2, false]]:
		layer.outline_style.width = case[0]
		layer.outline_style.smooth = case[1]
		var image := await capture(viewport)
		var width := 0.0
		for y in 100:
			width += image.get_pixel(160, y).r
		check_near(width, case[0], 0.1, str(case))


func test_a_material_reads_the_line_and_follows_its_uniforms():
	var code := """uniform float fog_from = 1000.0;
		void fragment() {
			COLOR = vec4(LINE_DIRECTION * 0.5 + 0.5, LINE_DISTANCE / 4.0, step(LINE_POSITION.x, fog_from));
		}"""
	var material := material_of(HEAD + code)
	var layer := add_black_blocks([Rect2i(0, 0, 3, 3)], {width = 4, material = material})
	viewport.canvas_transform = Transform2D(0, Vector2(-100, 0))
	var image := await capture(viewport)
	var sides := {
		Vector2i(84, 87): [1, 0.5], Vector2i(110, 114): [0.5, 1], Vector2i(57, 114): [0.5, 0]
	}
	for pixel in sides:
		var off := image.get_pixelv(pixel) - Color(sides[pixel][0], sides[pixel][1], 2.5 / 4)
		check(Vector3(off.r, off.g, off.b).length() < 0.02, str(pixel, image.get_pixelv(pixel)))
	material.set_shader_parameter("fog_from", 180.0)
	image.fill_rect(Rect2i(80, 0, 300, 200), Color.BLACK)
	check_image(await capture(viewport), image, "fog")

	TileArt.data(layer.tile_set, 0).modulate = Color.WHITE
	material.shader.code = HEAD + "void fragment() { COLOR.rgb = LINE_ART.bgr; }"
	check_near((await capture(viewport)).get_pixel(84, 87).r, TileArt.FILL.b, 0.01, "the art")


func test_a_material_of_the_wrong_type_gives_one_warning_and_the_plain_line():
	var layer := add_scattered_layer()
	expect_log("not a canvas_item shader")
	layer.outline_style = style_with(
		{placement = INSIDE, material = material_of("shader_type spatial;")}
	)
	await frames(3)
	await check_exact([layer])


func test_edits_of_colours_and_a_pulsing_glow_make_nothing_anew():
	var layer := add_scattered_layer()
	var style := style_with({glow_width = 8, fill_color = FILL, dash_length = 3})
	layer.outline_style = style
	await Cave.idle(get_tree())
	await frames(3)
	var before := objects_made()
	await frames(6)
	var idle := objects_made() - before
	before = objects_made()
	for step in 6:
		style.color = Color(step / 6.0, 0, 0)
		style.fill_color.a = step % 2
		style.glow_width = 8 * (step % 2)
		layer.outline_opacity = 1 - step / 10.0
		await frames(1)
	check(objects_made() - before <= idle, "%d more" % (objects_made() - before - idle))


func test_small_holes_get_no_line_wherever_they_lie():
	var holes := [Rect2i(3, 3, 1, 1), Rect2i(8, 2, 2, 2), Rect2i(15, 9, 1, 3), Rect2i(0, 9, 2, 3)]
	var is_solid := func(pixel): return not holes.any(func(hole): return hole.has_point(pixel))
	var tile_set := TileSet.new()
	var art := ImageTexture.create_from_image(TileArt.image(Vector2i(16, 16), is_solid))
	TileArt.add_atlas(tile_set, art, Vector2i(16, 16))
	var layer := add_layer(tile_set)
	TileArt.fill(layer, Rect2i(-4, -3, 8, 6))
	layer.erase_cell(Vector2i(1, 1))
	var plain := await reference([layer])
	# The last two holes join across tiles into one of 9 pixels. The empty cell has 265.
	for size in [2, 4, 5, 9, 10, 265, 266]:
		layer.min_hole_size = size
		var mask: Image = plain.mask.duplicate()
		for hole in holes_of(plain.mask).filter(func(each): return each.size() < size):
			for pixel in hole:
				mask.set_pixelv(pixel, Color.WHITE)
		for style in [[1, INSIDE, ROUND], [2, OUTSIDE, SQUARE]]:
			set_style(layer, style)
			check_line(
				await capture(viewport), plain.picture, line_of(layer, mask), str(size, style)
			)


## The sets of clear pixels that touch by their sides, in the part of the view that has the map.
func holes_of(mask: Image) -> Array:
	var left := {}
	for pixel in TileArt.cells_in(Rect2i(94, 40, 132, 100)):
		if mask.get_pixelv(pixel).r == 0:
			left[pixel] = true
	var holes := []
	for start in left.keys():
		var hole := [start] if left.erase(start) else []
		for pixel in hole:
			for step in [Vector2i.LEFT, Vector2i.RIGHT, Vector2i.UP, Vector2i.DOWN]:
				if left.erase(pixel + step):
					hole.append(pixel + step)
		holes.append(hole)
	return holes


func test_grouping_by_tile_parts_tiles_and_alternatives_but_not_turns():
	var layer := add_layer(TileArt.shapes())
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	layer.outline_grouping = OutlineTileMapLayer.GROUP_TILE
	var alternative: int = layer.tile_set.get_source(0).create_alternative_tile(Vector2i.ZERO)
	var tiles := [[0, 0], [0, TileArt.turn(5)], [0, alternative], [TileArt.SLAB, 0]]
	for x in 4:
		layer.set_cell(Vector2i(x, 0), 0, Vector2i(tiles[x][0], 0), tiles[x][1])
	check_eq(range(4).map(func(x): return layer.get_sides(Vector2i(x, 0))), [11, 9, 15, 15])
	var expected: Image = (await reference([layer])).picture
	for cells in [Rect2i(0, 0, 2, 1), Rect2i(2, 0, 1, 1), Rect2i(3, 0, 1, 1)]:
		expected = BruteForce.paint(
			expected, line_of(layer, mask_of([pixels_of(layer, cells)])), INK
		)
	check_image(await capture(viewport), expected, "", 2)


func test_modulate_tints_one_user_of_a_style():
	var layer := add_scattered_layer()
	var tint := Color(0.5, 1.0, 1.0, 0.5)
	var seen := await reference([layer])
	var line := BruteForce.outline(seen.mask, 2, OUTSIDE)
	layer.outline_modulate = tint
	layer.outline_style = style_with({width = 2, placement = OUTSIDE})
	var expected := BruteForce.paint(seen.picture, line, INK * tint)
	check_image(await capture(viewport), expected, "plain", 2)
	layer.outline_style.fill_color = FILL
	layer.outline_style.material = material_of(HEAD + "void fragment() { COLOR.rgb = vec3(1.0); }")
	expected = BruteForce.paint(seen.picture, seen.mask, FILL * tint)
	expected = BruteForce.paint(expected, line, Color(1, 1, 1, INK.a) * tint)
	check_image(await capture(viewport), expected, "with a fill and a material", 2)
