extends Node3D
## Toon ink on a whole scene, in fog. The lines are set up in the scene.


func _ready() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_4X
	var panel: DemoPanel = $DemoPanel
	var ink: OutlineInk3D = $Town/OutlineInk3D
	panel.add_controls(
		ink,
		["enabled", "outline_color", "outline_width", "min_width", "max_width"],
		"The town's OutlineInk3D",
		{"outline_width": Vector2(0, 0.2), "min_width": Vector2(0, 3), "max_width": Vector2(0, 12)}
	)
	panel.add_controls(
		ink, ["crease_angle", "crease_width", "contact_lines"], "", {"crease_width": Vector2(0, 4)}
	)


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		$Pivot.rotate_y(-0.006 * motion.relative.x)
