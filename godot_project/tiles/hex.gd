extends Node2D
## A unit's movement range and three realms on a hexagonal map.

const HIGHLIGHT := Vector2i(5, 0)
const STEPS: int = 3

@onready var _land: TileMapLayer = $Land
@onready var _range: OutlineTileMapLayer = $Range
@onready var _knight: Sprite2D = $Knight


func _ready() -> void:
	var panel: DemoPanel = $DemoPanel
	var style: PackedStringArray = ["outline_width", "outline_placement", "outline_smooth"]
	panel.add_controls(_range, style + PackedStringArray(["outline_color"]), "Range")
	panel.add_controls($Realms, style, "Realms")
	_show_range(_land.local_to_map(_knight.position), STEPS)


func _unhandled_input(event: InputEvent) -> void:
	var click := _land.make_input_local(event) as InputEventMouseButton
	if not click or not click.pressed or click.button_index != MOUSE_BUTTON_LEFT:
		return
	var cell := _land.local_to_map(click.position)
	if _range.get_cell_source_id(cell) >= 0:
		create_tween().tween_property(_knight, "position", _land.map_to_local(cell), 0.15)
		_range.clear()
		_show_range(cell, STEPS)


func _show_range(cell: Vector2i, steps: int) -> void:
	_range.set_cell(cell, 0, HIGHLIGHT)
	for next: Vector2i in _land.get_surrounding_cells(cell):
		var tile := _land.get_cell_tile_data(next)
		if tile and tile.get_custom_data("cost") <= steps:
			_show_range(next, steps - tile.get_custom_data("cost"))
