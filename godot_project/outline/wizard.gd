extends Node3D
## One character inked as if by hand, with a route and a range. The ink is set up in the scene.

const WizardMesh := preload("parts/wizard_mesh.gd")
const RANGE: float = 1.15

var _time: float = 0.0

@onready var _skeleton: Skeleton3D = $Wizard


func _ready() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_4X
	for bone: int in WizardMesh.BONES:
		_skeleton.add_bone("Spine%d" % bone)
		_skeleton.set_bone_parent(bone, bone - 1)
		var offset := Vector3.UP * WizardMesh.BONE_LENGTH * mini(bone, 1)
		_skeleton.set_bone_rest(bone, Transform3D(Basis(), offset))
	_skeleton.reset_bone_poses()
	var body := MeshInstance3D.new()
	body.mesh = WizardMesh.new().build()
	body.skeleton = ^".."
	_skeleton.add_child(body)
	$Range.mesh = _circle(RANGE)

	var panel: DemoPanel = $DemoPanel
	var ink: OutlineInk3D = $Wizard/OutlineInk3D
	panel.add_controls(
		ink, ["enabled", "taper", "width_channel"], "His OutlineInk3D", {"taper": Vector2(0, 0.5)}
	)
	panel.add_controls(
		ink.outline_style,
		["color", "art_tint", "width", "weight", "wobble", "wobble_fps"],
		"Its OutlineStyle",
		{"width": Vector2(0, 10), "wobble": Vector2(0, 4)}
	)


func _process(delta: float) -> void:
	_time += delta
	for bone: int in range(1, WizardMesh.BONES):
		var sway: float = sin(_time * 1.6 - bone * 0.7) * 0.018 * bone
		_skeleton.set_bone_pose_rotation(bone, Quaternion(Vector3.BACK, sway))


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		$Pivot.rotate_y(-0.006 * motion.relative.x)


func _circle(radius: float) -> ArrayMesh:
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_LINE_STRIP)
	for step: int in 97:
		tool.add_vertex(Vector3.RIGHT.rotated(Vector3.UP, TAU * (step % 96) / 96.0) * radius)
	return tool.commit()
