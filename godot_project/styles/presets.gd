extends Node3D
## Every preset in `addons/keyline/styles`, on a model and on tiles. One resource serves both.

const PRESETS: PackedStringArray = [
	"selection", "soft_glow", "x_ray", "toon_ink", "sketch", "marching_ants", "pixel_art"
]
const SOLDIER: PackedScene = preload("res://outline/parts/soldier.tscn")
const WALL: PackedScene = preload("res://outline/parts/wall.tscn")
const TILES: TileSet = preload("res://tiles/art/cave_tiles.tres")
## Rows of the patch of tiles: rock, ore and air.
const PATCH: PackedStringArray = [" ##", "#o#", "## ", "#  ", "###"]
const SPACING: float = 1.75

var _models: Array[Node3D] = []
var _columns: Array[Node2D] = []


func _ready() -> void:
	for preset: String in PRESETS:
		var style: OutlineStyle = load("res://addons/keyline/styles/%s.tres" % preset)
		var place := Vector3((_models.size() - 3) * SPACING, 0, 0)
		_models.append(_add_model(style, place, preset == "x_ray"))
		_columns.append(_add_tiles(style, preset.capitalize()))


func _process(delta: float) -> void:
	var camera: Camera3D = $Camera3D
	for index: int in _models.size():
		_models[index].rotate_y(0.4 * delta)
		_columns[index].position = camera.unproject_position(_models[index].position).round()


func _add_model(style: OutlineStyle, place: Vector3, is_hiding: bool) -> Node3D:
	var model: Soldier = SOLDIER.instantiate()
	model.position = place
	model.rotation.y = 2.4
	model.scale *= 1.25
	var target: OutlineTarget3D = model.get_node("OutlineTarget3D")
	target.outline_style = style
	target.visibility = OutlineTarget3D.ALL_PARTS if is_hiding else OutlineTarget3D.VISIBLE_PARTS
	add_child(model)
	if is_hiding:
		var wall: Node3D = WALL.instantiate()
		wall.position = place + Vector3(0, 0, 0.9)
		wall.scale = Vector3(0.28, 0.48, 0.3)
		add_child(wall)
	return model


func _add_tiles(style: OutlineStyle, title: String) -> Node2D:
	var column := Node2D.new()
	var label := Label.new()
	label.text = title
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.position = Vector2(-80, 44)
	label.size.x = 160
	column.add_child(label)
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = TILES
	layer.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	layer.position = Vector2(-48, 104)
	layer.scale = Vector2(2, 2)
	layer.outline_style = style
	for y: int in PATCH.size():
		for x: int in PATCH[y].length():
			if PATCH[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, Vector2i(2 if PATCH[y][x] == "o" else 0, 0))
	column.add_child(layer)
	add_child(column)
	return column
