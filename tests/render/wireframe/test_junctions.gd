extends WireRenderCase
## Creases where faces meet without sharing their corners.

## Two posts and a lintel. Each post's inner edge is a border below the lintel and no crease above.
const DOORWAY := [Rect2(-9, -6, 5, 12), Rect2(4, -6, 5, 12), Rect2(-4, 2, 8, 4)]
const OUTLINE := [-9, -6, -9, 6, 9, 6, 9, -6, 4, -6, 4, 2, -4, 2, -4, -6]


func doorway() -> Array:
	var points := []
	for panel: Rect2 in DOORWAY:
		for corner in [0, 1, 3, 0, 3, 2]:
			var at := panel.position + panel.size * Vector2(corner >> 1, corner & 1)
			points.append(Vector3(at.x, at.y, 0) / 10.0)
	var surface := WireMeshes.arrays(points)
	surface[Mesh.ARRAY_NORMAL] = PackedVector3Array(points.map(func(_at): return Vector3.BACK))
	return surface


## `move` takes a point of the doorway to where it is drawn.
func check_doorway(node: MeshInstance3D, move: Callable, what: String):
	var corners := range(0, OUTLINE.size(), 2).map(
		func(i): return move.call(Vector3(OUTLINE[i], OUTLINE[i + 1], 0) / 10.0)
	)
	var lines := range(corners.size()).map(func(i): return [corners[i - 1], corners[i]])
	var wires := WireMeshes.overlay(node, {edges = 2, wire_width = 4.0})
	check_lines(await capture(viewport), lines, 4.0, what + " ribbons")
	# The outer half of a barycentric border has no triangle to be drawn on.
	wires.method = BARYCENTRIC
	check_lines(await capture(viewport), lines, 4.0, what + " barycentric", 0.56)


func test_a_border_that_ends_part_of_the_way_along_an_edge():
	for flags in [0, WireMeshes.COMPRESS]:
		var node := stage(WireMeshes.from_arrays(doorway(), flags), plain(Color.BLACK))
		node.rotation = Vector3(0.2, 0.3, 0.1)
		await check_doorway(node, node.to_global, "flags %d" % flags)
		node.free()


func test_such_a_border_follows_bones_and_blend_shapes():
	var surface := doorway()
	var bones := PackedInt32Array()
	var weights := PackedFloat32Array()
	for point in surface[Mesh.ARRAY_VERTEX]:
		var up: float = (point.y + 0.6) / 1.2
		bones.append_array([1, 0, 0, 0] if up > 0.9 else [0, 1, 0, 0])
		weights.append_array([1, 0, 0, 0] if up > 0.9 else [1.0 - up, up, 0, 0])
	var wide := doorway()
	wide[0] = Transform3D(Basis.from_scale(Vector3(1.3, 0.7, 1))) * wide[0]
	surface[Mesh.ARRAY_BONES] = bones
	surface[Mesh.ARRAY_WEIGHTS] = weights
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape("Wide")
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface, [wide])
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("Foot")
	skeleton.add_bone("Head")
	viewport.add_child(skeleton)
	var node := stage(mesh, plain(Color.BLACK))
	node.skeleton = node.get_path_to(skeleton)
	node.set_blend_shape_value(0, 1.0)
	skeleton.set_bone_pose_position(1, Vector3(0, 0.3, 0))
	var move := func(at): return Vector3(at.x * 1.3, at.y * 0.7 + 0.3 * (at.y + 0.6) / 1.2, 0)
	await check_doorway(node, move, "deformed")
