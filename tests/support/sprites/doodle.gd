@tool
extends Node2D
## Something that only a script draws.

@export var centre := Vector2(20, -5):
	set(value):
		centre = value
		queue_redraw()
@export var color := Color.DARK_ORCHID:
	set(value):
		color = value
		queue_redraw()
@export var has_stroke := true


func _draw():
	draw_circle(centre, 11.3, color)
	if has_stroke:
		draw_line(Vector2(0.2, 0.1), centre, Color.CRIMSON, 5.0)
