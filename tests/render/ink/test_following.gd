extends InkCase
## Strokes keep up with a game, by the next frame.

const WIND := """
render_mode unshaded%s;
uniform float lean;
instance uniform float rise;
varying float shade;
void vertex() {
	shade = 0.0;
	VERTEX.x += lean * VERTEX.y;
	VERTEX.y += rise;
}
void fragment() { ALBEDO = vec3(shade); }
"""


func test_moves_visibility_layers_and_the_tree():
	var node := put(box())
	await check_faces(faces_of([node]), "at first")
	node.transform = Transform3D(Basis(Vector3.UP, 0.4), Vector3(0.5, 0.2, 0))
	await check_faces(faces_of([node]), "moved")
	var shadows := GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	camera.cull_mask = 1
	for change in [
		[level, "visible", false],
		[node, "layers", 2],
		[node, "cast_shadow", shadows],
		[node, "visibility_range_end", 1.0],
		[node, "position", Vector3(0, 0, 900)],
		[pen, "enabled", false],
	]:
		var was = change[0].get(change[1])
		change[0].set(change[1], change[2])
		await check_no_ink(change[1])
		change[0].set(change[1], was)
		await check_faces(faces_of([node]), change[1] + " again")
	node.reparent(viewport)
	await check_no_ink("moved out")
	node.reparent(level)
	await check_faces(faces_of([node]), "moved in")
	node.free()
	await check_no_ink("freed")


func test_a_fading_node_takes_its_strokes_along():
	var node := put(box())
	node.transparency = 0.75
	var fades := RenderingServer.get_current_rendering_method() == "forward_plus"
	var left := ink_near(await capture(viewport), Vector3(-0.5, 0, 0.5))
	check_near(left, 0.25 if fades else 1.0, 0.08)


func test_swapped_and_edited_meshes():
	var node := put(box())
	await capture(viewport)
	node.mesh.size.y = 0.3
	await check_faces(faces_of([node]), "a resized primitive")
	var arrays := PrismMesh.new().get_mesh_arrays()
	node.mesh = WireMeshes.from_arrays(arrays)
	await check_faces(faces_of([node]), "swapped")
	var flipped := Transform3D(Basis(Vector3.BACK, PI), Vector3.ZERO)
	var points: PackedVector3Array = flipped * arrays[Mesh.ARRAY_VERTEX]
	node.mesh.surface_update_vertex_region(0, 0, points.to_byte_array())
	await check_faces(placed(PrismMesh.new(), flipped), "edited in place")
	node.mesh.clear_surfaces()
	await check_no_ink("emptied")


func test_bones_and_blend_shapes():
	var arrays := box().get_mesh_arrays()
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var widen := Transform3D.IDENTITY.scaled(Vector3(2, 1, 1))
	var shape := []
	shape.resize(Mesh.ARRAY_MAX)
	for array in [Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT]:
		shape[array] = arrays[array]
	shape[Mesh.ARRAY_VERTEX] = widen * points
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for point in points:
		arrays[Mesh.ARRAY_BONES].append_array([0, 1, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS].append_array([0.5 - point.y, 0.5 + point.y, 0, 0])
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape("wide")
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [shape])
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("foot")
	skeleton.add_bone("head")
	level.add_child(skeleton)
	var node := put(mesh, Vector3.ZERO, skeleton)
	node.skeleton = ^".."
	for pose in [[0.0, 0.0], [0.5, 0.0], [-0.4, 0.6]]:
		skeleton.set_bone_pose_position(1, Vector3(pose[0], 0, 0))
		node.set_blend_shape_value(0, pose[1])
		var basis := Basis(Vector3(1 + pose[1], 0, 0), Vector3(pose[0], 1, 0), Vector3.BACK)
		await check_faces(placed(box(), Transform3D(basis, Vector3(pose[0] / 2, 0, 0))), str(pose))


func test_strokes_take_the_lod_that_their_mesh_is_drawn_at():
	var corners := [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	var arrays := WireMeshes.arrays(corners, [0, 1, 2, 0, 2, 3])
	var mesh := ArrayMesh.new()
	var lods := {0.001: PackedInt32Array([0, 1, 2])}
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], lods)
	var node := put(mesh)
	await check_faces(corners.slice(0, 3), "the LOD")
	node.lod_bias = 100.0
	await check_faces(faces_of([node]), "full detail")


func test_multimeshes_grid_maps_and_csg():
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.mesh = box(Vector3.ONE * 0.5)
	many.multimesh.instance_count = 2
	level.add_child(many)
	for height in [0.0, 0.4]:
		var faces := PackedVector3Array()
		for index in 2:
			var place := Transform3D(Basis(Vector3.UP, index), Vector3(index - 0.5, height, 0))
			many.multimesh.set_instance_transform(index, place)
			faces += placed(many.multimesh.mesh, place)
		await check_faces(faces, "a MultiMesh at %s" % height)
	many.free()

	var grid := GridMap.new()
	grid.cell_size = Vector3.ONE
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, box(Vector3.ONE * 0.6))
	level.add_child(grid)
	var cells := PackedVector3Array()
	for cell in [Vector3i.ZERO, Vector3i(-1, -1, 0)]:
		grid.set_cell_item(cell, 0)
		cells += placed(box(Vector3.ONE * 0.6), Transform3D(Basis(), grid.map_to_local(cell)))
		await check_faces(cells, "a GridMap with %s" % cell)
	grid.free()

	var shape := CSGBox3D.new()
	shape.material = plain(Color.BLACK)
	level.add_child(shape)
	for size in [Vector3.ONE, Vector3(2, 0.5, 1)]:
		shape.size = size
		await check_faces(placed(box(size), Transform3D()), "CSG of %s" % size)


func test_physics_interpolation():
	get_tree().physics_interpolation = true
	var ticks := Engine.physics_ticks_per_second
	Engine.physics_ticks_per_second = 4
	var node := put(box())
	var step := func(): node.position.x = 0.6 * (Engine.get_physics_frames() % 2)
	get_tree().physics_frame.connect(step)
	var between := 0
	for frame in 300:
		var image := await capture(viewport)
		var place := node.get_global_transform_interpolated()
		if absf(place.origin.x - 0.3) < 0.2:
			var faces := placed(node.mesh, place)
			check_strokes(image, edges_of(faces), faces)
			between += 1
		if between == 2:
			break
	check_eq(between, 2, "frames between two ticks")
	get_tree().physics_frame.disconnect(step)
	Engine.physics_ticks_per_second = ticks
	get_tree().physics_interpolation = false


func test_materials_that_move_vertices():
	var node := put(box())
	for mode in ["", ", world_vertex_coords"]:
		node.material_override = shaded_by(WIND % mode)
		for lean in [0.5, -0.3]:
			node.material_override.set_shader_parameter("lean", lean)
			node.set_instance_shader_parameter("rise", lean)
			var basis := Basis(Vector3.RIGHT, Vector3(lean, 1, 0), Vector3.BACK)
			var faces := placed(node.mesh, Transform3D(basis, Vector3.UP * lean))
			await check_faces(faces, "leaning by %s%s" % [lean, mode])
	node.mesh = WireMeshes.sphere(12)
	node.material_override = WireMeshes.configured(
		plain(Color.BLACK), {grow = true, grow_amount = 0.4}
	)
	await check_faces(placed(node.mesh, Transform3D().scaled(Vector3.ONE * 1.8)), "grown", 180.0)


func test_a_mesh_takes_the_nearest_pen_that_does_not_leave_it_out():
	var node := put(box())
	var own := add_pen(node, {outline_color = Color.RED})
	var colour := func(): return pixel_at(await capture(viewport), Vector3(-0.5, 0, 0.5))
	var is_red := func(it: Color): return it.r > 0.7 and it.g < 0.02
	check(is_red.call(await colour.call()), "its own")
	own.enabled = false
	await check_faces(faces_of([node]), "its own is off")
	WireMeshes.configured(own, {enabled = true, exclude = [^".."]})
	await check_faces(faces_of([node]), "its own leaves it out")
	pen.exclude_group = &"bare"
	await capture(viewport)
	node.add_to_group(&"bare")
	await check_no_ink("both do")
	node.remove_from_group(&"bare")
	await check_faces(faces_of([node]), "it has left the group")


func test_a_large_mesh_is_prepared_off_the_main_thread():
	var node := put(WireMeshes.sheet(2.0, 110))
	await pen.built
	var faces := placed(WireMeshes.sheet(2.0, 1), Transform3D())
	await check_faces(faces)
	node.mesh.size = Vector2.ONE
	await pen.built
	await check_faces(placed(WireMeshes.sheet(1.0, 1), Transform3D()), "edited")


func test_a_world_under_the_pen_and_a_camera_that_only_the_server_knows():
	var inner: SubViewport = WireMeshes.configured(
		SubViewport.new(), {own_world_3d = true, size = viewport.size}
	)
	inner.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	level.add_child(inner)
	var faces := faces_of([put(box(), Vector3.ZERO, inner)])
	inner.add_child(camera.duplicate())
	check_strokes(await capture(inner), edges_of(faces), faces, "a world of its own")
	inner.free()
	put(box())
	var eye := camera.duplicate()
	add_viewport().add_child(eye)
	camera.free()
	camera = eye
	RenderingServer.viewport_attach_camera(viewport.get_viewport_rid(), eye.get_camera_rid())
	eye.get_parent().size = viewport.size
	await check_faces(faces, "no Camera3D")


func test_each_camera_of_a_world_sees_its_own_strokes():
	var node := put(box(), Vector3(40, 0, 0))
	var first := viewport
	viewport = WireMeshes.configured(SubViewport.new(), {size = Vector2i(150, 110)})
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	first.add_child(viewport)
	camera = camera.duplicate()
	viewport.add_child(camera)
	camera.look_at_from_position(Vector3(38, -1, 3), node.position)
	await check_faces(faces_of([node]))
