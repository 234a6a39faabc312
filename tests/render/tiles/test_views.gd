extends TileCase
## A map too large to draw whole has its line in every view of it, in the very frame.

const SIDE := 80


func add_varied_layer(parent: Node = viewport, size := 64, side := SIDE) -> OutlineTileMapLayer:
	var layer := add_layer(Varied.tile_set(size), parent)
	layer.position = Vector2.ZERO
	layer.tile_map_data = Varied.data(Vector2i(side, side))
	return layer


func add_second_view() -> SubViewport:
	var second := add_viewport(viewport.size, true)
	second.world_2d = viewport.world_2d
	second.add_child(backdrop.get_parent().duplicate())
	return second


## Checks the next frame of `view` against the one after it, which has the tiles alone. The line
## must be `width` screen pixels wide. The rim is left out, since art beyond it has its line there.
func check_view(layer: OutlineTileMapLayer, view: SubViewport, what := "", width := 1):
	var actual := await capture(view)
	layer.outline_enabled = false
	var picture := await capture(view)
	layer.outline_enabled = true
	var line := BruteForce.outline(art_in(picture), width, layer.outline_placement)
	var inner := Rect2i(Vector2i.ZERO, actual.get_size()).grow(-width)
	var parts := [actual, picture, line].map(func(image): return image.get_region(inner))
	check_line(parts[0], parts[1], parts[2], what)


func art_in(picture: Image) -> Image:
	var mask: Image = picture.duplicate()
	mask.convert(Image.FORMAT_L8)
	mask.adjust_bcs(2.0, 1000.0, 1.0)
	return mask


func test_jumps_and_edits_out_of_view():
	var layer := add_varied_layer()
	for y_sorted in [false, true]:
		layer.y_sort_enabled = y_sorted
		for corner in [Vector2(4700, 4900), Vector2(100, 2500), Vector2(4700, 4900)]:
			layer.erase_cell(layer.local_to_map(corner) + Vector2i(2, int(y_sorted)))
			await frames(1)
			viewport.canvas_transform = Transform2D(0, -corner)
			await check_view(layer, viewport, str(corner))


func test_tiles_larger_than_the_view():
	var layer := add_varied_layer(viewport, 400, 6)
	set_style(layer, [5, OUTSIDE, ROUND])
	layer.position = -Vector2(1050, 1130)
	await check_view(layer, viewport, "", 5)


func test_video_memory_stays_small_while_panning():
	var layer := add_varied_layer()
	await capture(viewport)
	var used := RenderingServer.get_rendering_info.bind(
		RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED
	)
	var before: int = used.call()
	for step in 60:
		viewport.canvas_transform = Transform2D(0, -Vector2(step % 10, floori(step / 10.0)) * 500)
		await frames(1)
	# All that was passed would take 30 MiB.
	check_growth(before, used.call(), 10 << 20, "video memory")
	await check_view(layer, viewport)


func test_a_second_viewport_has_its_lines_in_its_first_frame():
	var layer := add_varied_layer()
	await Cave.idle(get_tree())
	var second := add_second_view()
	second.canvas_transform = Transform2D(0, Vector2(-3000, -4000))
	await check_view(layer, second, "second")
	await check_view(layer, viewport, "first")
	second.size_2d_override = second.size * 3
	second.size_2d_override_stretch = true
	second.global_canvas_transform = Transform2D(0, Vector2(3, 3), 0, Vector2(2100, 600))
	await check_view(layer, second, "stretched")


func test_canvas_layers():
	var canvas := CanvasLayer.new()
	viewport.add_child(canvas)
	var layer := add_varied_layer(canvas)
	canvas.offset = Vector2(-2000, -3000)
	viewport.canvas_transform = Transform2D(0, Vector2(-1500, 2000))
	await check_view(layer, viewport, "fixed")
	canvas.follow_viewport_enabled = true
	canvas.follow_viewport_scale = 2.0
	layer.scale = Vector2(0.5, 0.5)
	layer.position = Vector2(2000, 0)
	await check_view(layer, viewport, "following")
	canvas.follow_viewport_enabled = false
	layer.transform = Transform2D.IDENTITY
	var other := add_second_view()
	viewport.remove_child(canvas)
	canvas.custom_viewport = other
	viewport.add_child(canvas)
	other.global_canvas_transform = Transform2D(0, Vector2(-2500, 2500))
	await check_view(layer, other, "in another viewport")
	canvas.free()


func test_the_copies_that_a_parallax_node_draws():
	var parallax := Parallax2D.new()
	parallax.repeat_size = Vector2(SIDE * 64 + 40, 0)
	parallax.ignore_camera_scroll = true
	viewport.add_child(parallax)
	var layer := add_varied_layer(parallax)
	await frames(1)
	viewport.canvas_transform = Transform2D(0, -Vector2(SIDE * 64 - 150, 1000) - parallax.position)
	await check_view(layer, viewport)


func test_a_minimap_of_more_than_fits_in_memory():
	var layer := add_varied_layer(viewport, 256, 56)
	var minimap := add_second_view()
	minimap.size = Vector2i(448, 448)
	minimap.canvas_transform = Transform2D(0, Vector2.ONE / 32, 0, Vector2.ONE / 64)
	layer.outline_color = Color.RED
	var actual := await capture(minimap)
	layer.outline_enabled = false
	var picture := await capture(minimap)
	var line := BruteForce.outline(art_in(picture), 1, INSIDE)
	var ink := mask_of_changes(actual, picture)
	# A coarse line may be half a screen pixel off, and at this zoom the art is all fine detail.
	for corner in [Vector2i.ZERO, Vector2i(224, 0), Vector2i(0, 224), Vector2i(224, 224)]:
		var counts := [line, ink, restrict(line, ink)].map(
			func(mask): return BruteForce.count(mask.get_region(Rect2i(corner, Vector2i(224, 224))))
		)
		check(counts[1] < 1.1 * counts[0] and counts[2] > 0.75 * counts[0], str(counts))
	layer.outline_enabled = true
	layer.outline_color = INK
	viewport.canvas_transform = Transform2D(0, Vector2(-9000, -11000))
	await check_view(layer, viewport, "the main view")


func test_a_tile_past_a_limit_costs_only_its_own_line():
	var layer := add_scattered_layer()
	var far: int = layer.tile_set.get_source(0).create_alternative_tile(Vector2i.ZERO)
	TileArt.data(layer.tile_set, TileArt.BLOCK, far).texture_origin = Vector2i(-4200, 0)
	expect_log("at most 4096 pixels across")
	layer.set_cell(Vector2i.ZERO, 0, Vector2i.ZERO, far)
	await check_exact([layer])
