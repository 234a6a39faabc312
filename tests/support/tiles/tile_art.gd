@tool
class_name TileArt
## Tile sets and maps for tests.

## The columns of the atlas that `shapes` makes.
enum { BLOCK, SLOPE, SLAB, HOLE, RAGGED, DOT, CLEAR }

const SHAPE_COUNT := 7
const FILL := Color(0.2, 0.4, 0.8)
const TURNS := [
	TileSetAtlasSource.TRANSFORM_FLIP_H,
	TileSetAtlasSource.TRANSFORM_FLIP_V,
	TileSetAtlasSource.TRANSFORM_TRANSPOSE,
]


## An image whose alpha at each pixel is what `alpha` returns for it.
static func image(size: Vector2i, alpha: Callable) -> Image:
	var result := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for y in size.y:
		for x in size.x:
			result.set_pixel(x, y, Color(FILL, float(alpha.call(Vector2i(x, y)))))
	return result


static func is_solid(shape: int, pixel: Vector2i, size: Vector2i) -> bool:
	var at := (Vector2(pixel) + Vector2(0.5, 0.5)) / Vector2(size)
	return [
		true,
		at.x + at.y > 1.0,
		at.y > 0.6,
		at.distance_to(Vector2(0.4, 0.6)) > 0.25,
		at.y > 0.1 * (pixel.x * 7 % 5) and at.x < 0.9,
		pixel == Vector2i(2, 1),
		false,
	][shape]


static func shapes_image(size: Vector2i) -> Image:
	@warning_ignore("integer_division")
	var alpha := func(pixel): return is_solid(pixel.x / size.x, pixel % size, size)
	return image(size * Vector2i(SHAPE_COUNT, 1), alpha)


## A tile set whose source 0 has the shapes in a row. Its art may differ in size from its cells.
static func shapes(cell := Vector2i(16, 16), art := cell) -> TileSet:
	var tile_set := TileSet.new()
	tile_set.tile_size = cell
	add_atlas(tile_set, ImageTexture.create_from_image(shapes_image(art)), art)
	return tile_set


## Adds a source with `count` tiles along its first row, or as many as fit.
static func add_atlas(
	tile_set: TileSet, texture: Texture2D, size: Vector2i, count := -1
) -> TileSetAtlasSource:
	var source := TileSetAtlasSource.new()
	source.texture = texture
	source.texture_region_size = size
	tile_set.add_source(source)
	for x in source.get_atlas_grid_size().x if count < 0 else count:
		source.create_tile(Vector2i(x, 0))
	return source


static func data(tile_set: TileSet, column: int, alternative := 0) -> TileData:
	return tile_set.get_source(0).get_tile_data(Vector2i(column, 0), alternative)


static func add_data_layer(tile_set: TileSet, name: String, type: int):
	var index := tile_set.get_custom_data_layers_count()
	tile_set.add_custom_data_layer()
	tile_set.set_custom_data_layer_name(index, name)
	tile_set.set_custom_data_layer_type(index, type)


## The flip and transpose bits of one of the eight ways to turn a tile.
static func turn(index: int) -> int:
	return (index & 1) * TURNS[0] | (index >> 1 & 1) * TURNS[1] | (index >> 2 & 1) * TURNS[2]


static func cells_in(area: Rect2i) -> Array[Vector2i]:
	var cells: Array[Vector2i] = []
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			cells.append(Vector2i(x, y))
	return cells


static func fill(layer: TileMapLayer, area: Rect2i, column := BLOCK, source := 0):
	for cell in cells_in(area):
		layer.set_cell(cell, source, Vector2i(column, 0))


## Fills two thirds of the cells at random: half of those with blocks, the rest with turned shapes.
static func scatter(layer: TileMapLayer, cells: Array, random_seed := 1, turns := 8):
	var random := RandomNumberGenerator.new()
	random.seed = random_seed
	for cell in cells:
		var column: int = [-1, BLOCK, random.randi_range(SLOPE, CLEAR)][random.randi() % 3]
		layer.set_cell(
			cell, 0, Vector2i(column, 0 if column >= 0 else -1), turn(random.randi() % turns)
		)


## The side code of a cell by the table in the docs. `joins` tells whether a neighbour hides a side.
static func side_code(cell: Vector2i, joins: Callable) -> int:
	var exposed := ""
	var steps := {"T": Vector2i.UP, "R": Vector2i.RIGHT, "B": Vector2i.DOWN, "L": Vector2i.LEFT}
	for side in steps:
		if not joins.call(cell + steps[side]):
			exposed += side
	return ",T,R,B,L,TR,RB,BL,TL,TRB,RBL,TBL,TRL,TB,RL,TRBL".split(",").find(exposed)
