extends TileCase
## Animated tiles whose shape changes. Each frame is checked against the tiles in that very frame.


## Adds a source whose only tile plays these durations through the shapes, and returns its id.
func add_animation(tile_set: TileSet, durations: Array, speed := 1.0) -> int:
	var source := TileArt.add_atlas(tile_set, tile_set.get_source(0).texture, Vector2i(16, 16), 1)
	source.set_tile_animation_frames_count(Vector2i.ZERO, durations.size())
	source.set_tile_animation_speed(Vector2i.ZERO, speed)
	for frame in durations.size():
		source.set_tile_animation_frame_duration(Vector2i.ZERO, frame, durations[frame])
	return tile_set.get_source_id(tile_set.get_source_count() - 1)


func check_frames(layer: OutlineTileMapLayer, count: int):
	# The line is drawn outside and has no blue, so the tiles can be told from it.
	set_style(layer, [2, OUTSIDE, ROUND])
	layer.outline_color = Color.RED
	backdrop.hide()
	var shapes := {}
	for frame in count:
		var image := await capture(viewport)
		var tiles := mask_of([])
		var line := mask_of([])
		var used := image.get_used_rect()
		for y in range(used.position.y, used.end.y):
			for x in range(used.position.x, used.end.x):
				var pixel := image.get_pixel(x, y)
				if pixel.a > 0:
					(line if pixel == Color.RED else tiles).set_pixel(x, y, Color.WHITE)
		shapes[hash(tiles.get_data())] = true
		check_image(line, line_of(layer, tiles), "frame %d" % frame)
	check(shapes.size() > 3, "the shape changes")


func test_neighbours_with_different_periods():
	var layer := add_layer(TileArt.shapes())
	var slow := add_animation(layer.tile_set, [0.043, 0.071, 0.029, 0.057])
	var fast := add_animation(layer.tile_set, [0.11, 0.13, 0.06], 2.0)
	TileArt.fill(layer, Rect2i(-2, 1, 4, 1))
	TileArt.fill(layer, Rect2i(-2, 0, 2, 1), 0, slow)
	TileArt.fill(layer, Rect2i(0, -1, 2, 2), 0, fast)
	await check_frames(layer, 30)


func test_random_start_times():
	var layer := add_layer(TileArt.shapes())
	var id := add_animation(layer.tile_set, [0.043, 0.071, 0.029, 0.057])
	var mode := TileSetAtlasSource.TILE_ANIMATION_MODE_RANDOM_START_TIMES
	layer.tile_set.get_source(id).set_tile_animation_mode(Vector2i.ZERO, mode)
	layer.y_sort_enabled = true
	TileArt.fill(layer, Rect2i(-2, -1, 4, 3), 0, id)
	await check_frames(layer, 15)
