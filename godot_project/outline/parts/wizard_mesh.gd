extends RefCounted
## Builds a wizard out of tubes, skinned to a chain of bones from his feet to the tip of his hat.
## The red of his vertex colours is the width of his ink.

enum Cloth { ROBE, HAT, SKIN, BEARD, WOOD, ORB, EYE }

const BONES: int = 5
const BONE_LENGTH: float = 0.5
const SIDES: int = 56
const RINGS: int = 24
const COLORS: Array[Color] = [
	Color(0.3, 0.47, 0.86),
	Color(0.56, 0.38, 0.82),
	Color(1.0, 0.74, 0.6),
	Color(0.96, 0.95, 0.92),
	Color(0.66, 0.44, 0.26),
	Color(0.4, 0.92, 0.76),
	Color(0.12, 0.08, 0.16),
]
const TRIM := Color(1.0, 0.78, 0.26)

var _tool := SurfaceTool.new()
var _count: int = 0


func build() -> ArrayMesh:
	_tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	var robe: Array[Vector3] = [Vector3.ZERO, Vector3(0, 0.6, -0.04), Vector3(0, 1.14, 0)]
	_tube(Cloth.ROBE, robe, [0.56, 0.47, 0.38, 0.32, 0.27, 0.14], 0.17)
	_ball(Cloth.SKIN, Vector3(0, 1.25, 0.02), 0.23, 0.7)
	_ball(Cloth.SKIN, Vector3(0, 1.215, 0.285), 0.065, 0.6)
	var beard: Array[Vector3] = [
		Vector3(0, 1.15, 0.1), Vector3(0, 0.92, 0.42), Vector3(0.06, 0.56, 0.46)
	]
	_tube(Cloth.BEARD, beard, [0.13, 0.19, 0.15, 0.08, 0.0], 0.16, 0.25)
	var hat: Array[Vector3] = [Vector3(0, 1.4, 0), Vector3(0, 2.1, -0.08), Vector3(0.42, 1.92, 0)]
	_tube(Cloth.HAT, hat, [0.25, 0.17, 0.11, 0.06, 0.0], 0.0, 0.0)
	var brim: Array[Vector3] = [
		Vector3(0, 1.39, 0), Vector3(0, 1.41, -0.004), Vector3(0, 1.44, -0.01)
	]
	_tube(Cloth.HAT, brim, [0.42, 0.5, 0.42, 0.2], 0.04, 1.0, 0.5)
	for side: float in [-1.0, 1.0]:
		var hand := Vector3(0.56 * side, 0.8 - 0.08 * side, 0.22)
		var arm: Array[Vector3] = [hand, Vector3(0.46 * side, 0.8, 0), Vector3(0.14 * side, 1.0, 0)]
		_tube(Cloth.ROBE, arm, [0.15, 0.125, 0.11, 0.1], 0.0, 1.0, 0.3)
		_ball(Cloth.SKIN, hand + Vector3(0.03 * side, 0, 0.06), 0.085)
		_ball(Cloth.EYE, Vector3(0.095 * side, 1.3, 0.215), 0.025, 0.0)
	var staff: Array[Vector3] = [
		Vector3(-0.62, 0, 0.36), Vector3(-0.55, 0.9, 0.3), Vector3(-0.68, 1.62, 0.33)
	]
	_tube(Cloth.WOOD, staff, [0.025, 0.03, 0.028, 0.035, 0.06])
	_ball(Cloth.ORB, Vector3(-0.695, 1.71, 0.33), 0.11)
	_tool.generate_normals()
	_tool.set_material(_material())
	return _tool.commit()


## Each cloth is a column of the texture. The robe and the hat have a band near their lower ends.
func _material() -> StandardMaterial3D:
	var image := Image.create_empty(8 * COLORS.size(), 64, false, Image.FORMAT_RGB8)
	for cloth: int in COLORS.size():
		image.fill_rect(Rect2i(8 * cloth, 0, 8, 64), COLORS[cloth])
	image.fill_rect(Rect2i(8 * Cloth.ROBE, 4, 8, 7), TRIM)
	image.fill_rect(Rect2i(8 * Cloth.HAT, 3, 8, 5), TRIM)
	var material := StandardMaterial3D.new()
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.texture_repeat = false
	material.diffuse_mode = BaseMaterial3D.DIFFUSE_TOON
	material.specular_mode = BaseMaterial3D.SPECULAR_DISABLED
	material.roughness = 0.1
	return material


func _ball(cloth: Cloth, centre: Vector3, radius: float, ink := 1.0) -> void:
	var rings: Array[PackedVector3Array] = []
	for ring: int in RINGS + 1:
		var angle: float = PI * ring / RINGS
		var middle := centre + Vector3.DOWN * radius * cos(angle)
		rings.append(_ring(middle, Vector3.UP, radius * sin(angle), 0.0))
	_loft(cloth, rings, Vector2(ink, ink), 0.0)


## A tube along a curve through three control points. Its folds die out towards its end, where its
## ink comes to `last_ink`. Its texture begins at `first_v`.
func _tube(
	cloth: Cloth,
	spine: Array[Vector3],
	radii: PackedFloat32Array,
	folds := 0.0,
	last_ink := 1.0,
	first_v := 0.0
) -> void:
	var bend: Array[Vector3] = [spine[0].lerp(spine[1], 0.67), spine[2].lerp(spine[1], 0.67)]
	var rings: Array[PackedVector3Array] = []
	for ring: int in range(-1, RINGS + 2):
		var along: float = clampf(float(ring) / RINGS, 0.0, 1.0)
		var place: float = along * (radii.size() - 1)
		var near: Array = [0, 1, -1, 2].map(
			func(step: int) -> float: return radii[clampi(int(place) + step, 0, radii.size() - 1)]
		)
		var radius: float = cubic_interpolate(near[0], near[1], near[2], near[3], fmod(place, 1.0))
		var is_cap: bool = ring < 0 or ring > RINGS
		rings.append(
			_ring(
				spine[0].bezier_interpolate(bend[0], bend[1], spine[2], along),
				spine[0].bezier_derivative(bend[0], bend[1], spine[2], along).normalized(),
				0.0 if is_cap else radius,
				folds * (1.0 - along)
			)
		)
	_loft(cloth, rings, Vector2(1.0, last_ink), first_v)


func _ring(centre: Vector3, axis: Vector3, radius: float, folds: float) -> PackedVector3Array:
	var turn := Quaternion(Vector3.UP, axis)
	var points := PackedVector3Array()
	for side: int in SIDES:
		var angle: float = TAU * side / SIDES
		var reach: float = radius * (1.0 + folds * sin(7.0 * angle + sin(2.0 * angle)))
		points.append(centre + turn * Vector3(cos(angle), 0, sin(angle)) * reach)
	return points


func _loft(cloth: Cloth, rings: Array[PackedVector3Array], ink: Vector2, first_v: float) -> void:
	for ring: int in rings.size():
		var along: float = ring / (rings.size() - 1.0)
		_tool.set_uv(Vector2((cloth + 0.5) / COLORS.size(), lerpf(first_v, 0.98, along)))
		_tool.set_color(Color(lerpf(ink.x, ink.y, along * along), 0, 0))
		for side: int in SIDES:
			var point: Vector3 = rings[ring][side]
			var height: float = clampf(point.y / BONE_LENGTH - 0.5, 0.0, BONES - 1.001)
			_tool.set_bones([int(height), int(height) + 1, 0, 0])
			_tool.set_weights([1.0 - fmod(height, 1.0), fmod(height, 1.0), 0.0, 0.0])
			_tool.add_vertex(point)
			if ring > 0:
				var here: int = _count + side
				var next: int = _count + (side + 1) % SIDES
				for index: int in [here - SIDES, next - SIDES, here, here, next - SIDES, next]:
					_tool.add_index(index)
		_count += SIDES
