extends RefCounted
## Builds a low-poly shark, skinned to a chain of bones from its nose to its tail.

const BONES: int = 7
const NOSE: float = 1.6
const BONE_LENGTH: float = 0.55
const BACK := Color(0.16, 0.36, 0.58)
const BELLY := Color(0.62, 0.72, 0.8)
## Each ring of the body, as its height above the axis, its place along it, and its two radii.
const BODY: Array[Vector4] = [
	Vector4(0.04, 1.6, 0.03, 0.03),
	Vector4(0.03, 1.45, 0.15, 0.12),
	Vector4(0.01, 1.2, 0.26, 0.24),
	Vector4(0.0, 0.9, 0.33, 0.34),
	Vector4(0.0, 0.55, 0.37, 0.4),
	Vector4(0.0, 0.2, 0.36, 0.41),
	Vector4(0.0, -0.15, 0.32, 0.36),
	Vector4(0.01, -0.5, 0.25, 0.28),
	Vector4(0.02, -0.8, 0.17, 0.2),
	Vector4(0.03, -1.1, 0.1, 0.12),
	Vector4(0.04, -1.42, 0.05, 0.07),
]

var _tool := SurfaceTool.new()


func build() -> ArrayMesh:
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	_tool.set_smooth_group(-1)
	var rings: Array[PackedVector3Array] = []
	for ring: Vector4 in BODY:
		var centre := Vector3(0, ring.x, ring.y)
		rings.append(_ring(centre, Vector3.RIGHT * ring.z, Vector3.UP * ring.w, 8))
	_loft(rings, BELLY)
	_fin(Vector3(0, 0.33, 0.2), Vector3(0, 1.0, -0.3), 0.34)
	_fin(Vector3(0, 0.15, -0.8), Vector3(0, 0.38, -1.0), 0.11)
	_fin(Vector3(0, 0.04, -1.3), Vector3(0, 0.85, -1.9), 0.2)
	_fin(Vector3(0, 0.04, -1.3), Vector3(0, -0.52, -1.7), 0.18)
	for side: float in [-1.0, 1.0]:
		_fin(Vector3(0.26 * side, -0.18, 0.62), Vector3(1.05 * side, -0.6, 0.05), 0.25)
		_fin(Vector3(0.13 * side, -0.18, -0.5), Vector3(0.36 * side, -0.44, -0.75), 0.12)
	_tool.generate_normals()
	_tool.index()
	var material := StandardMaterial3D.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	_tool.set_material(material)
	return _tool.commit()


func _ring(centre: Vector3, across: Vector3, up: Vector3, sides: int) -> PackedVector3Array:
	var points := PackedVector3Array()
	for side: int in sides:
		points.append(centre + across * cos(TAU * side / sides) + up * sin(TAU * side / sides))
	return points


## A fin that tapers, and sweeps back as it does.
func _fin(root: Vector3, tip: Vector3, chord: float) -> void:
	var thickness := (tip - root).cross(Vector3.BACK).normalized() * 0.2
	var rings: Array[PackedVector3Array] = []
	for along: float in [0.0, 0.35, 0.7, 1.0]:
		var centre := root.lerp(tip, along)
		centre.z = lerpf(root.z, tip.z, pow(along, 1.4))
		var size: float = chord * (1.0 - 0.92 * along)
		rings.append(_ring(centre, thickness * size, Vector3.BACK * size, 4))
	_loft(rings, BACK)


func _loft(rings: Array[PackedVector3Array], underside: Color) -> void:
	var sides: int = rings[0].size()
	for i: int in rings.size() - 1:
		for side: int in sides:
			var next: int = (side + 1) % sides
			var corners := [rings[i][side], rings[i][next], rings[i + 1][next], rings[i + 1][side]]
			_face(corners, underside if side * 2 >= sides else BACK)
	var first: PackedVector3Array = rings[0].duplicate()
	first.reverse()
	_face(first, BACK)
	_face(rings[-1], BACK)


func _face(corners: PackedVector3Array, color: Color) -> void:
	_tool.set_color(color)
	for i: int in range(2, corners.size()):
		for point: Vector3 in [corners[0], corners[i - 1], corners[i]]:
			var along: float = clampf((NOSE - point.z) / BONE_LENGTH - 0.5, 0.0, BONES - 1.001)
			var share: float = fmod(along, 1.0)
			_tool.set_bones([int(along), int(along) + 1, 0, 0])
			_tool.set_weights([1.0 - share, share, 0.0, 0.0])
			_tool.add_vertex(point)
