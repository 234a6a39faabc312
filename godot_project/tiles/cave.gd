extends Node2D
## A destructible cave. The script only sets cells; the outline keeps up by itself.

const ROCK := Vector2i(0, 0)
const SLOPE := Vector2i(1, 0)
const FLIP_H: int = TileSetAtlasSource.TRANSFORM_FLIP_H
const FLIP_V: int = TileSetAtlasSource.TRANSFORM_FLIP_V
## How to turn the slope for each side code with two exposed sides that meet: TR, RB, BL and TL.
const SLOPE_TURNS: Dictionary[int, int] = {5: FLIP_H, 6: FLIP_H | FLIP_V, 7: FLIP_V, 8: 0}

var _held := MOUSE_BUTTON_NONE

@onready var _rock: OutlineTileMapLayer = $Rock


func _ready() -> void:
	var panel: DemoPanel = $DemoPanel
	panel.add_controls(_rock, ["outline_enabled", "outline_shape", "outline_color"])
	panel.add_controls(_rock, ["outline_width", "outline_placement", "outline_corners"])
	panel.add_controls($Miner/Outline, ["enabled", "visibility"], "Miner")


func _unhandled_input(event: InputEvent) -> void:
	var mouse := _rock.make_input_local(event) as InputEventMouse
	var click := mouse as InputEventMouseButton
	if click:
		_held = click.button_index if click.pressed else MOUSE_BUTTON_NONE
	if not mouse or _held not in [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_RIGHT]:
		return
	var cell := _rock.local_to_map(mouse.position)
	if _held == MOUSE_BUTTON_LEFT:
		_rock.erase_cell(cell)
	else:
		_rock.set_cell(cell, 0, ROCK)
	for near: Vector2i in _rock.get_surrounding_cells(cell) + [cell]:
		_reshape(near)


func _reshape(cell: Vector2i) -> void:
	var tile := _rock.get_cell_atlas_coords(cell)
	if tile == ROCK or tile == SLOPE:
		var sides := _rock.get_sides(cell)
		var is_corner := sides in SLOPE_TURNS
		_rock.set_cell(cell, 0, SLOPE if is_corner else ROCK, SLOPE_TURNS.get(sides, 0))
	elif tile.y == 1:
		# The atlas's second row holds spikes and plants, which fall with what they stand on.
		var root := cell + (Vector2i.UP if _rock.is_cell_flipped_v(cell) else Vector2i.DOWN)
		if _rock.get_cell_source_id(root) < 0:
			_rock.erase_cell(cell)
