class_name Soldier
extends Area3D
## A unit whose outline shows hover and selection, and whose team colour shows through walls.

const SPEED: float = 4.0
const IDLE_COLOR := Color(0.08, 0.09, 0.14)
const SELECTED_COLOR := Color(1.0, 0.85, 0.3)

@export var team_color := Color(0.3, 0.65, 1.0)
@export var selected := false

var hovered := false

@onready var goal := position
@onready var _outline: OutlineTarget3D = $OutlineTarget3D


func _ready() -> void:
	var cloth := StandardMaterial3D.new()
	cloth.albedo_color = team_color.darkened(0.15)
	%Tunic.material_override = cloth
	if not _outline.outline_style:
		_outline.hidden_color = team_color


func _process(delta: float) -> void:
	if not _outline.outline_style:
		var unselected := Color.WHITE if hovered else IDLE_COLOR
		_outline.outline_color = SELECTED_COLOR if selected else unselected
	_outline.flash_color = Color(Color.WHITE, 0.25 if hovered else 0.0)
	if position.distance_to(goal) > 0.01:
		look_at(goal)
		position = position.move_toward(goal, SPEED * delta)


func _on_hover(inside: bool) -> void:
	hovered = inside
