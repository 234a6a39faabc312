class_name CheckStage
extends SubViewport
## A viewport with worlds of its own, and green art on black to draw lines around.

const ART := Color.GREEN
const TILE: int = 8

var camera := Camera3D.new()
var compositor := OutlineCompositor.new()


func _init(pixels: Vector2i) -> void:
	size = pixels
	own_world_3d = true
	render_target_update_mode = UPDATE_ALWAYS
	canvas_item_default_texture_filter = DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	camera.fov = 30.0
	camera.position = Vector3(0.03, 0.02, 5)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	add_child(camera)
	add_child(compositor)


## Sets some properties of a node, and adds it to `parent` or else to the stage.
func put(node: Node, properties := {}, parent: Node = self) -> Node:
	for property: String in properties:
		node.set(property, properties[property])
	parent.add_child(node)
	return node


## The picture after this many frames.
func capture(frames: int) -> Image:
	await get_tree().process_frame
	for frame: int in frames:
		await RenderingServer.frame_post_draw
	var image := get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image


## Fills a layer with ragged ground, up to this many cells from the stage's edges.
func add_tiles(layer: TileMapLayer, margin: int) -> TileMapLayer:
	var art := Image.create_empty(2 * TILE, TILE, false, Image.FORMAT_RGBA8)
	for y: int in TILE:
		# A block, and a slope.
		art.fill_rect(Rect2i(0, y, TILE + y + 1, 1), ART)
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(art)
	source.texture_region_size = Vector2i(TILE, TILE)
	source.create_tile(Vector2i(0, 0))
	source.create_tile(Vector2i(1, 0))
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = source.texture_region_size
	layer.tile_set.add_source(source, 0)
	var cells := Vector2i(Vector2(size) / TILE)
	for y: int in range(margin, cells.y - margin):
		for x: int in range(margin, cells.x - margin):
			var height := sin(0.8 * x) + cos(0.9 * y + 0.3 * x)
			if height > -0.4:
				layer.set_cell(Vector2i(x, y), 0, Vector2i(int(height < 0.1), 0))
	return put(layer)


func add_sprite(at: Vector2, texture: Texture2D = holed_art()) -> Sprite2D:
	return put(Sprite2D.new(), {"texture": texture, "position": at})


## A box that is turned, so that its edges have many slopes.
func add_box(at := Vector3.ZERO, color := ART) -> MeshInstance3D:
	var box := add_mesh(BoxMesh.new(), at, color)
	box.rotation = Vector3(0.5, 0.6, 0.1)
	return box


func add_mesh(mesh: Mesh, at: Vector3, color: Color) -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return put(MeshInstance3D.new(), {"mesh": mesh, "material_override": material, "position": at})


## Art that reaches its own edges, has holes, and is not the same flipped.
static func holed_art() -> ImageTexture:
	var art := Image.create_empty(48, 40, false, Image.FORMAT_RGBA8)
	art.fill(ART)
	for hole: Rect2i in [Rect2i(0, 0, 15, 9), Rect2i(21, 13, 14, 16), Rect2i(6, 30, 3, 2)]:
		art.fill_rect(hole, Color.TRANSPARENT)
	return ImageTexture.create_from_image(art)
