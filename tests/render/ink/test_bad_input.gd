extends InkCase
## Broken meshes draw what they can, and nothing is left behind.


func test_triangles_that_are_not_finite_or_have_no_area_are_left_out():
	var faces := placed(box(), Transform3D())
	var spoiled := faces + PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.UP * 2])
	spoiled += PackedVector3Array(
		[Vector3.ONE, Vector3.ONE, Vector3.ONE, Vector3.ZERO, Vector3.UP, Vector3.BACK]
	)
	var mesh := WireMeshes.triangles(spoiled)
	var last := (spoiled.size() - 1) * 12
	mesh.surface_update_vertex_region(0, last, PackedFloat32Array([NAN, INF, 0]).to_byte_array())
	put(mesh)
	put(box(), Vector3.RIGHT).basis = Basis.from_scale(Vector3.ZERO)
	await check_faces(faces)


func test_faces_that_branch_from_one_edge():
	var corners := [Vector3(0, -0.6, 0), Vector3(0, 0.6, 0)]
	var faces := PackedVector3Array()
	for tip in [Vector3(-1, 0, 0), Vector3(1, 0, 0), Vector3(0, 0, 1)]:
		faces.append_array(corners + [tip])
	put(WireMeshes.triangles(faces)).material_override.cull_mode = BaseMaterial3D.CULL_DISABLED
	var edges := [corners]
	for tip in range(2, 9, 3):
		edges += [[corners[0], faces[tip]], [corners[1], faces[tip]]]
	check_strokes(await capture(viewport), edges, faces)


func test_a_pile_gets_one_warning_and_keeps_its_strokes():
	expect_log("no contact lines")
	var mesh := box()
	for index in 300:
		put(mesh).material_override = null
	await pen.built
	await frames(3)
	await check_faces(placed(mesh, Transform3D()))


func test_a_mesh_past_the_limits_gets_one_warning():
	if OS.has_feature("web"):
		return skip("a browser has too little memory")
	var arrays := WireMeshes.arrays([Vector3.ZERO, Vector3.UP, Vector3.RIGHT], [0, 1, 2])
	var mesh: ArrayMesh = WireMeshes.from_arrays(arrays, 0, Mesh.PRIMITIVE_TRIANGLE_STRIP)
	var surfaces: Array = mesh.get("_surfaces")
	var indices := PackedByteArray()
	indices.resize(2 * 32_000_001)
	surfaces[0].lods = [1e9, indices]
	mesh.set("_surfaces", surfaces)
	expect_log("gets no ink: surface 0 takes the mesh past the limit")
	put(mesh)
	put(mesh, Vector3.LEFT)
	await pen.built
	await check_no_ink()


func test_a_script_may_free_everything_as_it_is_told():
	put(box())
	put(box(), Vector3.ONE * 0.5)
	pen.built.connect(level.queue_free)
	await level.tree_exited
	await check_no_ink()


func test_churn_leaves_nothing_behind():
	var usage := func():
		await frames(20)
		return [
			RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED),
			int(Performance.get_monitor(Performance.OBJECT_COUNT))
		]
	var churn := func(rounds: int):
		for round in rounds:
			var nodes := [
				put(box()), put(box(), Vector3(1, 0, round * 0.01)), put(box(), Vector3.ONE * 0.4)
			]
			pen.crease_angle = 30 + round
			await frames(3)
			nodes.map(func(node): node.free())
	viewport.size = Vector2i(32, 32)
	await churn.call(3)
	var before: Array = await usage.call()
	await churn.call(25)
	var after: Array = await usage.call()
	check(after[0] <= before[0] and after[1] <= before[1] + 4, "%s became %s" % [before, after])
