extends Node2D
## An isometric island: lines between kinds of ground, y-sorted props and a cell cursor.

const GRASS := Vector2i(0, 0)
const TREE := Vector2i(3, 0)
const INVISIBLE := Vector2i(7, 0)

var _angle: float = 2.3

@onready var _ground: OutlineTileMapLayer = $Ground
@onready var _cursor: OutlineTileMapLayer = $Cursor
@onready var _props: OutlineTileMapLayer = $World/Props
@onready var _walker: Sprite2D = $World/Walker


func _ready() -> void:
	var panel: DemoPanel = $DemoPanel
	var style: PackedStringArray = ["outline_enabled", "outline_width", "outline_placement"]
	var ranges := {"outline_width": Vector2(0, 6)}
	panel.add_controls(_props, style + PackedStringArray(["outline_color"]), "Props", ranges)
	panel.add_controls(_ground, style, "Ground", ranges)
	panel.add_controls($World/Walker/Outline, ["enabled", "visibility"], "Wizard")


func _process(delta: float) -> void:
	_angle += 0.3 * delta
	_walker.position = _ground.map_to_local(Vector2i.ZERO)
	_walker.position += Vector2.from_angle(_angle) * Vector2(90, 45)


func _unhandled_input(event: InputEvent) -> void:
	var mouse := _ground.make_input_local(event) as InputEventMouse
	if not mouse:
		return
	var cell := _ground.local_to_map(mouse.position)
	_cursor.clear()
	if _ground.get_cell_atlas_coords(cell) != GRASS:
		return
	_cursor.set_cell(cell, 0, INVISIBLE)
	var click := mouse as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		if _props.get_cell_source_id(cell) < 0:
			_props.set_cell(cell, 0, TREE)
		else:
			_props.erase_cell(cell)
