extends Skeleton3D
## A shark that swims on the spot and slowly turns.

const SharkMesh := preload("shark_mesh.gd")

static var _mesh: WeakRef = weakref(null)

var body := MeshInstance3D.new()

var _time: float = 0.0


func _init() -> void:
	for bone: int in SharkMesh.BONES:
		add_bone("Spine%d" % bone)
		set_bone_parent(bone, bone - 1)
		var offset: float = SharkMesh.NOSE if bone == 0 else -SharkMesh.BONE_LENGTH
		set_bone_rest(bone, Transform3D(Basis(), Vector3(0, 0, offset)))
	reset_bone_poses()
	body.mesh = _mesh.get_ref() if _mesh.get_ref() else SharkMesh.new().build()
	_mesh = weakref(body.mesh)
	body.skeleton = ^".."
	add_child(body)


func _process(delta: float) -> void:
	_time += delta
	rotation = Vector3(0.08, 1.1 + _time * 0.25, 0.0)
	for bone: int in SharkMesh.BONES:
		var sway: float = sin(_time * 3.0 - bone * 0.8) * (0.04 + 0.04 * bone)
		set_bone_pose_rotation(bone, Quaternion(Vector3.UP, sway))
