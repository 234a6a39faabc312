extends Node3D
## Box selection and orders. parts/soldier.gd turns hover and selection into outlines.

const SPACING: float = 1.3

var _drag_start: Vector2

@onready var _camera: Camera3D = $Camera3D
@onready var _box: Panel = $SelectionBox


func _ready() -> void:
	var panel: DemoPanel = $DemoPanel
	panel.add_controls(
		$OutlineCompositor,
		["enabled", "outline_placement", "outline_corners", "outline_smooth", "debug_view"],
		"OutlineCompositor"
	)
	panel.add_controls(
		find_children("*", "OutlineTarget3D"),
		["outline_width", "visibility", "split"],
		"Each soldier's OutlineTarget3D",
		{"outline_width": Vector2(0, 16)}
	)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.button_index == MOUSE_BUTTON_LEFT:
		_box.visible = click.pressed
		_drag_start = click.position
		if click.pressed:
			_select_up_to(click.position)
	elif click and click.button_index == MOUSE_BUTTON_RIGHT and click.pressed:
		_march_to(click.position)
	elif event is InputEventMouseMotion and _box.visible:
		_select_up_to(event.position)


func _select_up_to(corner: Vector2) -> void:
	var box := Rect2(_drag_start, corner - _drag_start).abs()
	_box.position = box.position
	_box.size = box.size
	for soldier: Soldier in $Army.get_children():
		var chest := _camera.unproject_position(soldier.position + Vector3.UP * 0.8)
		soldier.selected = soldier.hovered or box.has_point(chest)


func _march_to(point: Vector2) -> void:
	var from := _camera.project_ray_origin(point)
	var spot: Variant = Plane.PLANE_XZ.intersects_ray(from, _camera.project_ray_normal(point))
	var rank := 0
	for soldier: Soldier in $Army.get_children():
		if soldier.selected and spot is Vector3:
			var place := Vector3.RIGHT.rotated(Vector3.UP, rank * 2.4) * sqrt(rank) * SPACING
			soldier.goal = spot + place
			rank += 1
