extends Node3D
## Pixel-art 3D. The lines are set up in the scene: this script only moves things.

var _time: float = 0.0


func _ready() -> void:
	var panel: DemoPanel = $DemoPanel
	panel.add_controls(
		$OutlineCompositor,
		["enabled", "pixel_scale", "pixel_snap", "outline_placement", "debug_view"],
		"OutlineCompositor",
		{"pixel_scale": Vector2(1, 8)}
	)
	panel.add_controls(
		$Island/OutlineTarget3D,
		["outline_color", "outline_width", "split", "crease_angle", "ridge_color"],
		"The island's OutlineTarget3D",
		{"outline_width": Vector2(0, 4)}
	)


func _process(delta: float) -> void:
	%Sails.rotate_z(-0.5 * delta)
	_time += delta
	$Pivot.position.x = 0.6 * sin(0.4 * _time)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		$Pivot.rotate_y(-0.008 * motion.relative.x)
