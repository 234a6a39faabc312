extends Node2D
## Paces the cave's floor, and turns at walls. His body and pickaxe share one outline.

const SPEED: float = 26.0
const FALL_SPEED: float = 140.0
const HIGHEST_STEP: float = 6.0
const TILE: float = 16.0
const SLOPE := Vector2i(1, 0)

@export var ground: TileMapLayer

var _time: float = 0.0

@onready var _body: Sprite2D = $Body
@onready var _pickaxe: Sprite2D = $Pickaxe


func _process(delta: float) -> void:
	_time += delta
	_body.frame = int(_time * 8.0) % 4
	_pickaxe.rotation = 0.7 + 0.35 * sin(_time * TAU)
	var step := minf(delta, 0.1)
	var ahead := position.x + scale.x * SPEED * step
	if _floor_at(ahead + scale.x * 2.0) < position.y - HIGHEST_STEP:
		scale.x = -scale.x
	else:
		position.x = ahead
	position.y = minf(position.y + FALL_SPEED * step, _floor_at(position.x))


## The height of the first rock at or below his knees.
func _floor_at(x: float) -> float:
	var cell := ground.local_to_map(Vector2(x, position.y - TILE / 2.0))
	var map := ground.get_used_rect()
	# The atlas's first row is rock, and its second is what grows on it.
	while map.has_point(cell) and ground.get_cell_atlas_coords(cell).y != 0:
		cell.y += 1
	var top := cell.y * TILE
	if ground.get_cell_atlas_coords(cell) != SLOPE or ground.is_cell_flipped_v(cell):
		return top
	var across := fposmod(x, TILE)
	return top + (across if ground.is_cell_flipped_h(cell) else TILE - across)
