@tool
class_name Varied
## Maps in which no two neighbourhoods are alike, so that no patch of line serves twice.

const KINDS := 16


## Square tiles of `size` pixels, each a different part of one blotchy picture.
static func tile_set(size: int) -> TileSet:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.04
	noise.fractal_octaves = 1
	var heights := noise.get_image(64 * KINDS, 64)
	heights.resize(size * KINDS, size)
	# Contrast this strong leaves only black and white, which become clear and opaque.
	heights.adjust_bcs(1.0, 1000.0, 1.0)
	var bitmap := Image.create_empty(size * KINDS, size, false, Image.FORMAT_RGBA8)
	var alpha := heights.get_data()
	var start := alpha.find(255)
	while start >= 0:
		@warning_ignore("integer_division")
		var row := start / bitmap.get_width()
		var row_end := (row + 1) * bitmap.get_width()
		var end := mini(posmod(alpha.find(0, start), alpha.size() + 1), row_end)
		bitmap.fill_rect(Rect2i(start % bitmap.get_width(), row, end - start, 1), TileArt.FILL)
		start = alpha.find(255, end)
	var result := TileSet.new()
	result.tile_size = Vector2i(size, size)
	TileArt.add_atlas(result, ImageTexture.create_from_image(bitmap), result.tile_size)
	return result


## The `tile_map_data` of a full map of `size` cells.
static func data(size: Vector2i, random_seed := 1) -> PackedByteArray:
	var random := RandomNumberGenerator.new()
	random.seed = random_seed
	var bytes := PackedByteArray()
	bytes.resize(2 + size.x * size.y * 12)
	var end := 2
	for y in size.y:
		for x in size.x:
			bytes.encode_u32(end, x | y << 16)
			bytes.encode_u16(end + 6, random.randi() % KINDS)
			bytes.encode_u16(end + 10, random.randi() % 8 << 12)
			end += 12
	return bytes
