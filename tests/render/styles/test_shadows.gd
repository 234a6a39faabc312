extends LayerCase
## Shadows of tiles and sprites.

const SHADE := Color(0, 0, 0, 0.5)


func before_each():
	super()
	WireMeshes.configured(style, {width = 2, shadow_color = SHADE, shadow_offset = Vector2(7, 4)})


## `plain` with the lines of `mask`, and their shadow wherever none of `above` lies.
func with_shadow(plain: Image, mask: Image, offset: Vector2i, above := mask) -> Image:
	var caster := mask
	for line in bands(mask):
		caster = joined(caster, line[0])
	return with_lines(BruteForce.paint(plain, without(moved(caster, offset), above), SHADE), mask)


func check_shadow(what: String, offset := Vector2i(style.shadow_offset)):
	var plain := await bare()
	check_image(await picture(), with_shadow(plain, mask_of(plain), offset), what, 1)


func test_a_hard_shadow_is_the_shape_with_its_lines():
	for kind in FLAT_KINDS:
		show_subject(kind)
		for case in [[1, 0, false], [0, 0, false], [2, 0, true], [1, 2, true]]:
			style.placement = case[0]
			style.gap = case[1]
			style.next_style = styled({color = Color.RED, gap = 3}) if case[2] else null
			await check_shadow(str(kind, case))


func test_the_offset_neither_turns_nor_flips_with_the_art():
	for kind in FLAT_KINDS:
		show_subject(kind)
		await frames(30)
		subject.rotation = PI / 2
		await check_shadow(kind + " turned")
		subject.scale.x = -1
		await check_shadow(kind + " flipped")


func test_it_follows_edits_and_shows_when_only_it_is_in_view():
	for kind in FLAT_KINDS:
		style.shadow_offset = Vector2(7, 4)
		show_subject(kind)
		await frames(3)
		if kind == "tiles":
			subject.erase_cell(Vector2i(2, 1))
			await check_shadow("edited tiles")
		var plain := await bare()
		var mask := mask_of(plain)
		subject.position.x -= 2000
		await frames(5)
		style.shadow_offset = Vector2(2000, 0)
		var empty := await bare()
		var caster := joined(mask, bands(mask)[0][0])
		check_image(await picture(), BruteForce.paint(empty, caster, SHADE), kind, 1)


func test_a_soft_shadow_falls_off_evenly_with_no_seams():
	WireMeshes.configured(style, {shadow_size = 6, shadow_offset = Vector2(0, 30)})
	for kind in FLAT_KINDS:
		show_subject(kind)
		var ground := (await bare()).get_pixel(0, 0)
		for smooth in [false, true]:
			style.smooth = smooth
			var image := await picture()
			save_image(image, str(kind, smooth))
			# The shape's straight foot is at 123, and that of its shadow at 155.
			for y in range(146, 165):
				var expected := 0.5 * smoothstep(-6.5, 6.5, 155 - (y + 0.5))
				for x in range(124, 150):
					var found := 1.0 - image.get_pixel(x, y).b / ground.b
					if not check_near(found, expected, 0.03, str(kind, smooth, Vector2i(x, y))):
						return


func test_it_fades_with_the_line_and_models_cast_none():
	for kind in KINDS:
		show_subject(kind)
		var plain := await bare()
		if kind == "model":
			check_image(await picture(), with_lines(plain, mask_of(plain)), kind)
			continue
		holder.outline_opacity = 0.5
		var color := (await picture()).get_pixel(140, 127)
		check_near(color.b, 0.75 * plain.get_pixel(0, 0).b, 0.01, kind)


func test_tiles_that_are_sorted_grouped_coloured_or_raised():
	style.shadow_offset = Vector2(-9, -6)
	show_subject("tiles")
	subject.y_sort_enabled = true
	await check_shadow("y-sorted")
	style.shadow_offset = Vector2(5, 11)
	await check_shadow("y-sorted, downward")
	subject.y_sort_enabled = false
	TileArt.data(subject.tile_set, TileArt.BLOCK).z_index = 1
	await check_shadow("raised")
	TileArt.data(subject.tile_set, TileArt.BLOCK).z_index = 0

	var plain := await bare()
	var whole := await picture()
	TileArt.add_data_layer(subject.tile_set, "ink", TYPE_COLOR)
	TileArt.data(subject.tile_set, TileArt.BLOCK).set_custom_data("ink", Color(0, 1, 0, 0.3))
	style.shadow_color = Color(1, 0, 0, 0.5)
	var reddish := await picture()
	subject.color_data_layer = "ink"
	subject.outline_grouping = OutlineTileMapLayer.GROUP_TILE
	var lined := joined(mask_of(plain), bands(mask_of(plain))[0][0])
	check(not BruteForce.differences(whole, reddish).is_empty())
	check_image(
		BruteForce.paint(await picture(), lined, Color.WHITE),
		BruteForce.paint(reddish, lined, Color.WHITE),
		"groups and colours"
	)


func test_it_falls_on_excluded_tiles_of_its_own_layer_and_round_a_region():
	show_subject("tiles")
	var mask := mask_of(await bare())
	var floor_tile: int = subject.tile_set.get_source(0).create_alternative_tile(Vector2i.ZERO)
	TileArt.add_data_layer(subject.tile_set, "floor", TYPE_BOOL)
	TileArt.data(subject.tile_set, 0, floor_tile).set_custom_data("floor", true)
	for cell in TileArt.cells_in(Rect2i(-5, -1, 10, 5)):
		if subject.get_cell_source_id(cell) < 0:
			subject.set_cell(cell, 0, Vector2i.ZERO, floor_tile)
	subject.exclude_data_layer = "floor"
	var plain := await bare()
	check_image(await picture(), with_shadow(plain, mask, Vector2i(7, 4)), "excluded", 1)

	subject.outline_enabled = false
	subject.set_region(0, TileArt.cells_in(Rect2i(0, 0, 2, 1)), style)
	mask = mask_where(func(pixel): return Rect2i(161, 91, 32, 16).has_point(pixel))
	check_image(await picture(), with_shadow(plain, mask, Vector2i(7, 4)), "region", 1)


func test_linked_layers_cast_one_shadow_under_both():
	show_subject("tiles")
	var upper = WireMeshes.configured(OutlineTileMapLayer.new(), {position = MIDDLE})
	WireMeshes.configured(upper, {tile_set = subject.tile_set, outline_style = style})
	TileArt.fill(upper, Rect2i(-4, -3, 2, 3))
	viewport.add_child(upper)
	upper.linked_layers = [subject] as Array[TileMapLayer]
	subject.linked_layers = [upper] as Array[TileMapLayer]
	upper.outline_opacity = 0.0
	var plain := await bare()
	upper.outline_opacity = 1.0
	check_image(await picture(), with_shadow(plain, mask_of(plain), Vector2i(7, 4)), "", 1)


func test_it_lies_under_every_part_and_under_what_is_in_front():
	for root in [Node2D.new(), Node.new(), CanvasGroup.new(), CharacterBody2D.new()]:
		var world = WireMeshes.configured(Node2D.new(), {y_sort_enabled = root is CanvasGroup})
		var parts := [sprite(), sprite()]
		parts[1].position += Vector2(30, 20)
		parts[1].show_behind_parent = true
		if root is CharacterBody2D:
			parts[1].z_index = -1
			root.y_sort_enabled = true
			root.add_child(CollisionShape2D.new())
		holder = WireMeshes.configured(OutlineTarget2D.new(), {outline_style = style})
		for part in parts + [holder]:
			root.add_child(part)
		world.add_child(root)
		viewport.add_child(world)
		var mask := mask_of(await bare())
		var front = WireMeshes.configured(ColorRect.new(), {position = Vector2(100, 126)})
		front.size = Vector2(30, 20)
		viewport.add_child(front)
		var expected := with_shadow(await bare(), mask, Vector2i(7, 4))
		expected.fill_rect(front.get_rect(), Color.WHITE)
		check_image(await picture(), expected, root.get_class(), 1)
		front.free()
		world.free()


func test_a_snapped_body_and_a_plain_tile_layer():
	viewport.snap_2d_transforms_to_pixel = true
	subject = Polygon2D.new()
	subject.polygon = [Vector2(-30, -20), Vector2(40, -10), Vector2(0, 30)]
	subject.position = MIDDLE + Vector2(0.3, 0.3)
	holder = WireMeshes.configured(OutlineTarget2D.new(), {outline_style = style})
	subject.add_child(holder)
	viewport.add_child(subject)
	await check_shadow("snapped")
	subject.rotation = 0.6
	await check_shadow("snapped and turned")

	var layer := TileMapLayer.new()
	WireMeshes.configured(layer, {tile_set = TileArt.shapes(), position = MIDDLE})
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(-3, -2, 6, 4)))
	holder.reparent(layer)
	subject.free()
	viewport.add_child(layer)
	await check_shadow("a plain layer")


func test_the_manual_s_sticker():
	subject = sprite()
	holder = DocExample.script("sticker.gd").new()
	subject.add_child(holder)
	viewport.add_child(subject)
	style = holder.outline_style
	style.shadow_color = SHADE
	await check_shadow("a sticker")


func test_no_blur_coarsens_the_line():
	WireMeshes.configured(style, {width = 1, shadow_size = 300})
	for kind in FLAT_KINDS:
		show_subject(kind)
		var line: Image = bands(mask_of(await bare()))[0][0]
		var image := await picture()
		check_image(mask_where(func(at): return image.get_pixelv(at) == Color.WHITE), line, kind)


func test_part_of_a_pixel_is_kept_on_a_sorted_layer():
	WireMeshes.configured(style, {width = 0, width_unit = 2, shadow_offset = Vector2(1, 3)})
	show_subject("tiles")
	subject.scale *= 8
	subject.position -= Vector2(24, 26) * 8
	var unsorted := await picture()
	check(BruteForce.differences(unsorted, await bare()).size() > 300, "the shadow shows")
	subject.y_sort_enabled = true
	check_image(await picture(), unsorted)


func test_a_shadow_hides_nothing_from_an_x_ray():
	WireMeshes.configured(style, {shadow_color = Color.BLACK, shadow_offset = Vector2(120, 0)})
	var hero := sprite()
	hero.position.x += 50
	var x_ray = WireMeshes.configured(OutlineTarget2D.new(), {visibility = 2})
	hero.add_child(x_ray)
	viewport.add_child(hero)
	for kind in FLAT_KINDS:
		show_subject(kind)
		subject.position.x -= 70
		x_ray.enabled = false
		var expected := await picture()
		x_ray.enabled = true
		check_image(await picture(), expected, kind)


func test_a_drawing_that_changes_has_one_shadow_beside_an_x_ray():
	subject = Node2D.new()
	subject.position = MIDDLE
	var box := [Rect2(-30, -20, 60, 40)]
	subject.draw.connect(func(): subject.draw_rect(box[0], Color.RED))
	holder = WireMeshes.configured(OutlineTarget2D.new(), {outline_style = style, visibility = 1})
	subject.add_child(holder)
	viewport.add_child(subject)
	await frames(30)
	for place in [Vector2(-28, -20), Vector2(60, 10), Vector2(-120, -60)]:
		box[0].position = place
		subject.queue_redraw()
		var image := await capture(viewport)
		var plain := await bare()
		check_image(image, with_shadow(plain, mask_of(plain), Vector2i(7, 4)), str(place), 1)
		await frames(3)
