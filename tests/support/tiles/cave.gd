class_name Cave
## A noise cave of 16 px tiles, half of it rock, for benchmarks and endurance tests.


## The `tile_map_data` of a cave `side` cells across. With `slopes`, its convex corners are cut.
static func data(side: int, slopes := true) -> PackedByteArray:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.04
	noise.fractal_octaves = 2
	var stride := side + 2
	var height := noise.get_image(stride, stride, false, false, false).get_data()
	var bytes := PackedByteArray()
	bytes.resize(2 + side * side * 12)
	var end := 2
	for y in side:
		for x in side:
			var i := (y + 1) * stride + x + 1
			if height[i] < 128:
				continue
			bytes.encode_u32(end, x | y << 16)
			var open_right := height[i + 1] < 128
			var open_below := height[i + stride] < 128
			if (
				slopes
				and open_right != (height[i - 1] < 128)
				and open_below != (height[i - stride] < 128)
			):
				bytes.encode_u16(end + 6, TileArt.SLOPE)
				bytes.encode_u16(end + 10, TileArt.turn(int(open_right) + 2 * int(open_below)))
			end += 12
	bytes.resize(end)
	return bytes


## A plain layer if `shape` is -1, else an outlined one.
static func layer(tile_set: TileSet, cells: PackedByteArray, shape: int) -> TileMapLayer:
	var result := TileMapLayer.new() if shape < 0 else OutlineTileMapLayer.new()
	result.set("outline_shape", shape)
	result.tile_set = tile_set
	result.tile_map_data = cells
	return result


## Returns when no layer has work left for later frames.
static func idle(tree: SceneTree):
	var layers := tree.root.find_children("*", "OutlineTileMapLayer", true, false)
	await tree.process_frame
	while layers.any(func(each): return is_instance_valid(each) and each.is_outline_busy()):
		await tree.process_frame
