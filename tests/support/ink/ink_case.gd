@tool
class_name InkCase
extends WireRenderCase
## The base of pixel tests of strokes: black models on a black stage under white ink, and the edges
## that should show, found by brute force.

const WIDTH := 2.0
const EVEN := {
	outline_color = Color.WHITE,
	outline_width = WIDTH,
	outline_width_unit = OutlineStyle.UNIT_PIXELS,
	crease_width = WIDTH
}

var level: Node3D
var pen: OutlineInk3D


func before_each():
	super()
	viewport.size = Vector2i(202, 142)
	camera.look_at_from_position(Vector3(1.9, 1.7, 3.1), Vector3.ZERO)
	level = Node3D.new()
	viewport.add_child(level)
	pen = add_pen(level)


func add_pen(parent: Node, properties := {}) -> OutlineInk3D:
	var node = WireMeshes.configured(OutlineInk3D.new(), EVEN.merged(properties, true))
	parent.add_child(node)
	return node


func style_of(properties: Dictionary) -> OutlineStyle:
	return WireMeshes.configured(OutlineStyle.new(), {width = WIDTH}.merged(properties, true))


func put(mesh: Mesh, at := Vector3.ZERO, parent: Node = level) -> MeshInstance3D:
	var node := WireMeshes.instance(mesh, plain(Color.BLACK))
	node.position = at
	parent.add_child(node)
	return node


func box(size := Vector3.ONE) -> BoxMesh:
	return WireMeshes.configured(BoxMesh.new(), {size = size, material = plain(Color.BLACK)})


func lawn_of(size: float) -> PlaneMesh:
	return WireMeshes.configured(PlaneMesh.new(), {size = Vector2.ONE * size})


func shaded_by(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;\n" + code
	return material


## The picture once all that moved has come to rest, and the work off the main thread is done.
func settled() -> Image:
	await capture(viewport)
	var until := Time.get_ticks_msec() + 120
	var count := 0
	while count < 3 or Time.get_ticks_msec() < until:
		await capture(viewport)
		count += 1
	# A new pen says when its work is done, and that is queued behind all other work.
	var other := add_viewport(Vector2i(4, 4))
	for at in 2:
		put(box(), Vector3(0.5 * at, 0, 0), other)
	await add_pen(other).built
	other.queue_free()
	await frames(2)
	return await capture(viewport)


## The corners of the triangles of some nodes, in the world.
func faces_of(nodes: Array) -> PackedVector3Array:
	var all := PackedVector3Array()
	for node in nodes:
		all.append_array(placed(node.mesh, node.global_transform))
	return all


func placed(mesh: Mesh, place: Transform3D) -> PackedVector3Array:
	var faces := PackedVector3Array()
	for surface in mesh.get_surface_count():
		var arrays := mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		for index in arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(points.size()):
			faces.append(place * points[index])
	if place.basis.determinant() < 0:
		faces.reverse()
	return faces


## The contours and borders of some triangles, and their folds of over `angle` degrees.
func edges_of(faces: PackedVector3Array, angle := 40.0) -> Array:
	var sides := {}
	for first in range(0, faces.size(), 3):
		var corners := faces.slice(first, first + 3)
		if (corners[1] - corners[0]).cross(corners[2] - corners[0]).length() < 1e-7:
			continue
		var normal := Plane(corners[0], corners[1], corners[2]).normal
		for k in 3:
			var ends := [corners[k], corners[(k + 1) % 3]]
			var key := ends.map(
				func(end): return Vector3i((end * 2000.0 + Vector3.ONE * 0.37).floor())
			)
			key.sort()
			sides.get_or_add(key, [ends]).append(normal)
	var found := []
	for side in sides.values():
		var eye := _eye_of(side[0][0])
		var seen: Array = side.slice(1).filter(func(it): return it.dot(eye - side[0][0]) > 0.0)
		if seen.size() == 1 or (seen.size() == 2 and rad_to_deg(seen[0].angle_to(seen[1])) > angle):
			found.append(side[0])
	return found


## Checks that a picture has ink along all of `edges` that `faces` do not hide, and nowhere else.
func check_strokes(image: Image, edges: Array, faces: PackedVector3Array, what := "") -> bool:
	var solid := TriangleMesh.new()
	if faces:
		solid.create_from_faces(faces)
	var frame := Rect2i(Vector2i.ZERO, viewport.size)
	var allowed := BitMap.new()
	allowed.create(viewport.size)
	var wanted := 0
	var missing := 0
	for edge in edges:
		var steps := ceili(edge[0].distance_to(edge[1]) * 160.0)
		for step in steps + 1:
			var point: Vector3 = edge[0].lerp(edge[1], float(step) / steps)
			var pixel := Vector2i(camera.unproject_position(point).floor())
			var eye := _eye_of(point)
			if camera.is_position_behind(point) or not frame.grow(2).has_point(pixel):
				continue
			if faces and solid.intersect_segment(eye, point.move_toward(eye, 0.004)):
				continue
			allowed.set_bit_rect(Rect2i(pixel, Vector2i.ONE).grow(2), true)
			if frame.grow(-1).has_point(pixel):
				wanted += 1
				missing += int(coverage(image, pixel.x, pixel.y) < 0.5)
	var stray := 0
	var bytes := image.get_data()
	for y in frame.size.y:
		for x in frame.size.x:
			stray += int(bytes[4 * (y * frame.size.x + x) + 1] > 70 and not allowed.get_bit(x, y))
	var right := (wanted > 0 or edges.is_empty()) and stray == 0 and missing <= 0.01 * wanted
	var facts := [what, stray, missing, wanted, "" if right else save_image(image, what)]
	return check(right, "%s: %d stray pixels, and %d of %d points are bare; see %s" % facts)


## Checks the next frame against the edges of some triangles.
func check_faces(faces: PackedVector3Array, what := "", angle := 40.0) -> bool:
	return check_strokes(await capture(viewport), edges_of(faces, angle), faces, what)


func check_no_ink(what := "") -> bool:
	return await check_faces(PackedVector3Array(), what)


## The most ink within a pixel of a point.
func ink_near(image: Image, point: Vector3) -> float:
	var pixel := Vector2i(camera.unproject_position(point).floor())
	var most := 0.0
	for offset in 9:
		most = maxf(
			most, coverage(image, pixel.x + offset % 3 - 1, pixel.y + int(offset / 3.0) - 1)
		)
	return most


func _eye_of(point: Vector3) -> Vector3:
	var is_parallel := camera.projection == Camera3D.PROJECTION_ORTHOGONAL
	return point + camera.global_basis.z * 20.0 if is_parallel else camera.global_position
