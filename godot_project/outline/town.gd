extends Node3D
## Toon ink on a whole scene, in fog. The lines are set up in the scene.


func _ready() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_4X
	var panel: DemoPanel = $DemoPanel
	var target: OutlineTarget3D = $Town/OutlineTarget3D
	panel.add_controls(
		$OutlineCompositor, ["enabled", "draw_stage", "smooth_quality"], "OutlineCompositor"
	)
	panel.add_controls(
		target,
		["crease_angle", "depth_threshold", "crease_width", "join_flush"],
		"The town's OutlineTarget3D",
		{"depth_threshold": Vector2(0, 1), "crease_width": Vector2(0, 4)}
	)
	panel.add_controls(
		target.outline_style,
		["color", "width", "max_width", "smooth"],
		"Its OutlineStyle",
		{"width": Vector2(0, 0.2), "max_width": Vector2(0, 12)}
	)


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		$Pivot.rotate_y(-0.006 * motion.relative.x)
