extends WireRenderCase
## Ribbons against brute force.

const BOLD := {edges = 2, wire_width = 8.0}


func creases(node: MeshInstance3D) -> Array:
	return segments(WireMeshes.unwrapper({edges = 2}).unwrap(node.mesh), node.global_transform)


func test_bold_creases_and_borders_are_exact():
	for mesh in [BoxMesh.new(), WireMeshes.prism(), WireMeshes.sheet(1.4, 6)]:
		var node := stage(mesh)
		node.rotation = Vector3(0.5, 0.6, 0.1)
		WireMeshes.overlay(node, BARE_WIRES.merged(BOLD))
		check_lines(await capture(viewport), creases(node), 8.0, mesh.get_class())
		node.free()


func test_an_opaque_model_hides_far_edges_and_cuts_no_near_ones():
	var node := stage(BoxMesh.new(), plain(Color.BLACK))
	WireMeshes.overlay(node, BOLD)
	camera.size = 2.2
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		for turn in [Vector3(0.5, 0.6, 0.1), Vector3(0.3, 1.25, 0.7), Vector3(-0.9, 0.35, 0)]:
			node.rotation = turn
			node.scale = Vector3(-1.3 if turn.z == 0 else 1.0, 1, 1)
			var eye := node.to_local(camera.position * (1e4 if projection else 1.0))
			var in_view := func(line):
				var middle := node.to_local((line[0] + line[1]) / 2.0)
				return range(3).any(func(axis): return middle[axis] * eye[axis] > 0.25)
			var what := "%d %s" % [projection, turn]
			check_lines(await capture(viewport), creases(node).filter(in_view), 8.0, what, 0.002)


func test_width_in_pixels_and_world_units():
	var wires := WireMeshes.overlay(stage(WireMeshes.sheet(1.2, 1)), BARE_WIRES.merged(BOLD))
	var ends := [Vector3(0.6, -0.6, 0), Vector3(0.6, 0.6, 0)]
	for width in [0.5, 1.0, 3.3, 12.0]:
		wires.wire_width = width
		check_near(width_of(await capture(viewport), ends[0], ends[1]), width, 0.25)
	wires.width_unit = WireframeOverlay3D.UNIT_WORLD
	wires.wire_width = 0.1
	for distance in [3.0, 7.0]:
		camera.position.z = distance
		var expected := camera.unproject_position(Vector3(0.1, 0, 0)).x - viewport.size.x / 2.0
		check_near(width_of(await capture(viewport), ends[0], ends[1]), expected, 0.25)


func test_edges_that_pass_behind_the_camera():
	var road := PlaneMesh.new()
	road.size = Vector2(1.5, 24)
	var node := stage(road, plain(Color.BLACK))
	node.position.y = -0.8
	WireMeshes.overlay(node, BOLD)
	var lines := []
	for line in creases(node).filter(func(line): return minf(line[0].z, line[1].z) < 0.0):
		lines.append(line.map(func(end): return Vector3(end.x, end.y, minf(end.z, 2.0))))
	check_lines(await capture(viewport), lines, 8.0, "road", 0.01)


func test_a_skinned_ribbon_knows_its_near_side_from_its_far_side():
	var surface := BoxMesh.new().get_mesh_arrays()
	surface[Mesh.ARRAY_BONES] = PackedInt32Array(range(96).map(func(_i): return 0))
	surface[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array(range(96).map(func(i): return int(i % 4 == 0)))
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("Root")
	viewport.add_child(skeleton)
	var node := WireMeshes.instance(WireMeshes.from_arrays(surface))
	node.skeleton = ^".."
	skeleton.add_child(node)
	WireMeshes.overlay(node, BOLD.merged({style = 2, back_color = Color.BLUE}))
	for turns in 4:
		skeleton.set_bone_pose_rotation(0, Quaternion(Vector3.UP, turns * PI / 2))
		var image := await capture(viewport)
		for side in [Vector3.LEFT, Vector3.RIGHT, Vector3.UP, Vector3.DOWN]:
			check_eq(pixel_at(image, (side + Vector3.BACK) / 2).to_html(), "ffffffff", str(side))
			check(pixel_at(image, (side + Vector3.FORWARD) / 2).g < 0.1, "far %s" % side)


func test_ribbons_follow_a_bent_skeleton():
	var tube := TubeTrailMesh.new()
	WireMeshes.configured(
		tube,
		{radius = 0.2, radial_steps = 4, sections = 2, section_length = 0.7, section_rings = 1}
	)
	var skeleton := Skeleton3D.new()
	for bone in 3:
		skeleton.add_bone(str(bone))
	viewport.add_child(skeleton)
	var node := WireMeshes.instance(WireMeshes.from_arrays(tube.get_mesh_arrays()))
	node.skeleton = ^".."
	skeleton.add_child(node)
	WireMeshes.overlay(node, BARE_WIRES.merged({method = RIBBON, wire_width = 6.0}))
	for angle in [0.0, 0.5, -0.9]:
		skeleton.set_bone_pose_rotation(0, Quaternion(Vector3(0, 0.6, 0.8), angle))
		var image := await capture(viewport)
		var posed := node.bake_mesh_from_current_skeleton_pose()
		check_lines(image, segments(posed), 6.0, "bent %s" % angle, 0.002)


func test_creases_on_the_inside_of_an_open_box():
	var surface := BoxMesh.new().get_mesh_arrays()
	var outward := PackedInt32Array()
	for first in range(0, 36, 3):
		if surface[Mesh.ARRAY_NORMAL][surface[Mesh.ARRAY_INDEX][first]].z < 0.5:
			outward.append_array(surface[Mesh.ARRAY_INDEX].slice(first, first + 3))
	var inward := outward.duplicate()
	inward.reverse()
	var node := stage(BoxMesh.new(), plain(Color.BLACK))
	var lines := creases(node)
	WireMeshes.overlay(node, BOLD)
	node.mesh = WireMeshes.triangles(surface[Mesh.ARRAY_VERTEX], outward + inward)
	check_lines(await capture(viewport), lines, 8.0, "doubled faces", 0.002)
	node.mesh = WireMeshes.triangles(surface[Mesh.ARRAY_VERTEX], outward)
	node.material_override.cull_mode = BaseMaterial3D.CULL_DISABLED
	check_lines(await capture(viewport), lines, 8.0, "a two-sided material", 0.002)
