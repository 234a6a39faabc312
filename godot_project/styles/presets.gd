extends Node3D
## Every preset in `addons/keyline/styles`, on a model and on tiles. One resource serves both.

const PRESETS: PackedStringArray = [
	"selection",
	"soft_glow",
	"toon_ink",
	"sketch",
	"sticker",
	"comic",
	"x_ray",
	"hatched_x_ray",
	"marching_ants",
	"pixel_art",
	"pixel_selection",
	"pixel_shadow",
]
const SOLDIER: PackedScene = preload("res://outline/parts/soldier.tscn")
const WALL: PackedScene = preload("res://outline/parts/wall.tscn")
const TILES: TileSet = preload("res://tiles/art/cave_tiles.tres")
## Rows of the patch of tiles: rock, ore and air.
const PATCH: PackedStringArray = [" ##", "#o#", "#  "]
const COLUMNS: int = 4
## In metres, across and up.
const SPACING := Vector2(3.1, 2.15)

var _models: Array[Node3D] = []
var _columns: Array[Node2D] = []


func _ready() -> void:
	for preset: String in PRESETS:
		var style: OutlineStyle = load("res://addons/keyline/styles/%s.tres" % preset)
		var index: int = _models.size()
		var cell := Vector2(index % COLUMNS - 1.7, 0.62 - floori(index / float(COLUMNS))) * SPACING
		_models.append(_add_model(style, Vector3(cell.x, cell.y, 0), preset.ends_with("x_ray")))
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
	model.scale *= 0.68
	var target: OutlineTarget3D = model.get_node("OutlineTarget3D")
	target.outline_style = style
	target.visibility = OutlineTarget3D.ALL_PARTS if is_hiding else OutlineTarget3D.VISIBLE_PARTS
	add_child(model)
	if is_hiding:
		var wall: Node3D = WALL.instantiate()
		wall.position = place + Vector3(0, 0, 0.6)
		wall.scale = Vector3(0.2, 0.26, 0.16)
		add_child(wall)
	return model


func _add_tiles(style: OutlineStyle, title: String) -> Node2D:
	var column := Node2D.new()
	var label := Label.new()
	label.text = title
	label.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	label.position = Vector2(-20, 16)
	label.size.x = 160
	column.add_child(label)
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = TILES
	layer.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	layer.position = Vector2(68, -96)
	layer.scale = Vector2(2, 2)
	layer.outline_style = style
	for y: int in PATCH.size():
		for x: int in PATCH[y].length():
			if PATCH[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, Vector2i(2 if PATCH[y][x] == "o" else 0, 0))
	column.add_child(layer)
	add_child(column)
	return column
