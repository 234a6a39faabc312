extends TestCase
## An unwrapped mesh has everything that the original had.

const MODES := [
	{layout = 0, edges = 0},
	{layout = 0, edges = 1},
	{layout = 0, edges = 2},
	{layout = 1, edges = 0, overwrite_uvs = true},
	{layout = 2, edges = 1, overwrite_uvs = true},
]


func check_unwraps(mesh: Mesh, mode: Dictionary, what: String) -> ArrayMesh:
	var copy := WireMeshes.unwrapper(mode).unwrap(mesh)
	check_eq(WireData.loss(mesh, copy, mode.layout), "", "%s %s" % [what, mode])
	check_eq(WireData.fault(copy, mode.layout), "", "%s %s" % [what, mode])
	return copy


func saved_and_loaded(mesh: ArrayMesh, extension: String) -> ArrayMesh:
	var path := "user://wire_%d.%s" % [OS.get_process_id(), extension]
	ResourceSaver.save(mesh, path)
	var loaded := ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	DirAccess.remove_absolute(path)
	return loaded


func test_everything_survives_in_every_mode():
	for weights in [0, 4, 8]:
		var mesh := WireMeshes.loaded(weights)
		var before := var_to_bytes(WireData.raw(mesh, 0))
		check(WireData.levels(mesh, 0).size() > 2, "the fixture has LODs")
		for mode in MODES:
			var copy := check_unwraps(mesh, mode, "%d weights" % weights)
			check_eq(copy.surface_get_material(1), mesh.surface_get_material(1))
			check_eq(copy.shadow_mesh, mesh.shadow_mesh)
			var loaded := saved_and_loaded(copy, "res")
			check_eq(WireData.loss(mesh, loaded, mode.layout), "", "loaded")
			check_eq(WireData.fault(loaded, mode.layout), "", "loaded")
		check(before == var_to_bytes(WireData.raw(mesh, 0)), "the input is unchanged")


func test_corpus():
	for path in WireMeshes.corpus_files(self):
		for mesh in WireMeshes.meshes_in(path):
			for mode in MODES:
				var copy := check_unwraps(mesh, mode, path)
				var growth := float(WireData.vertex_count(copy)) / WireData.vertex_count(mesh)
				if mode == MODES[0]:
					check(growth <= 1.02, "%s has %f times the vertices" % [path, growth])
					check_eq(WireData.loss(mesh, saved_and_loaded(copy, "res")), "", path)


func test_primitives_and_immediate_meshes():
	var drawn := ImmediateMesh.new()
	drawn.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for point in BoxMesh.new().get_faces():
		drawn.surface_set_normal(point.normalized())
		drawn.surface_add_vertex(point)
	drawn.surface_end()
	check_eq(WireData.edges(WireMeshes.unwrapper({edges = 2}).unwrap(drawn)).size(), 12)
	for mesh in [BoxMesh.new(), WireMeshes.sphere(), PrismMesh.new(), RibbonTrailMesh.new()]:
		mesh.material = StandardMaterial3D.new()
		mesh.custom_aabb = AABB(Vector3.ZERO, Vector3.ONE)
		for mode in MODES:
			check_unwraps(mesh, mode, mesh.get_class())


func test_strips_become_lists_and_lines_pass_through():
	var points := range(8).map(func(i): return Vector3(i >> 1, i % 2, 0))
	var mesh := ArrayMesh.new()
	for primitive in 5:
		mesh.add_surface_from_arrays(primitive, WireMeshes.arrays(points.slice(0, 6)))
	var joined := WireMeshes.arrays(points, [0, 1, 2, 3, 3, 4, 4, 5, 6, 7])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLE_STRIP, joined)
	for mode in MODES:
		var copy := check_unwraps(mesh, mode, "every primitive")
		check_eq(range(6).map(copy.surface_get_primitive_type), [0, 1, 2, 3, 3, 3])

	mesh.shadow_mesh = mesh.duplicate()
	var shadow := WireframeUnwrapper.new().unwrap(mesh).shadow_mesh
	check_eq(shadow.surface_get_primitive_type(5), Mesh.PRIMITIVE_TRIANGLES, "shadow mesh")
	check_eq(WireData.levels(shadow, 5), WireData.levels(mesh, 5))


func test_flat_vertices():
	var surface := WireMeshes.arrays([], [0, 1, 2, 2, 1, 3])
	surface[0] = PackedVector2Array([Vector2.ZERO, Vector2.RIGHT, Vector2.DOWN, Vector2.ONE])
	for mode in MODES:
		check_unwraps(WireMeshes.from_arrays(surface), mode, "2D")


func test_indices_widen_when_copies_pass_16_bits():
	var surface := WireMeshes.arrays(WireMeshes.sheet(1, 255).get_mesh_arrays()[0])
	surface[Mesh.ARRAY_INDEX] = WireMeshes.sheet(1, 255).get_mesh_arrays()[12].slice(-3000)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface, [], {1.0: [0, 255, 65535]})
	check_eq(WireData.vertex_count(mesh), 65536)
	check(WireData.vertex_count(check_unwraps(mesh, MODES[1], "wide")) > 65536)


func test_unwrapping_again_replaces_the_wire_data():
	var mesh := WireMeshes.loaded(4)
	var direct := WireframeUnwrapper.new().unwrap(mesh)
	var copy := mesh
	for edges in [1, 2, 1, 0]:
		copy = saved_and_loaded(WireMeshes.unwrapper({edges = edges}).unwrap(copy), "res")
	check_eq(WireData.loss(mesh, copy), "")
	check_eq(copy.surface_get_format(0), direct.surface_get_format(0), "no channel is left over")
	check_eq(WireData.vertex_count(copy), WireData.vertex_count(direct), "no copy is left over")
	check_eq(WireData.edges(copy, false), {}, "no edge is still hidden")

	var ball := WireMeshes.sphere()
	var stacked := WireMeshes.unwrapper({layout = 2, edges = 1}).unwrap(ball)
	stacked = check_unwraps(saved_and_loaded(stacked, "tres"), {layout = 2}, "stacked twice")
	check_eq(WireData.code_array(stacked.surface_get_arrays(0)), -1)
	var compact := WireframeUnwrapper.new().unwrap(stacked)
	check_eq(compact.surface_get_arrays(0)[Mesh.ARRAY_TEX_UV2], null)
	check_eq(WireData.vertex_count(compact), WireData.vertex_count(ball))


func test_a_worker_thread_gets_the_same_mesh():
	var mesh := WireMeshes.terrain(170)
	var unwrapper := WireMeshes.unwrapper({edges = 1})
	var results := []
	var task := WorkerThreadPool.add_task(func(): results.append(unwrapper.unwrap(mesh)))
	while not WorkerThreadPool.is_task_completed(task):
		await frames()
	WorkerThreadPool.wait_for_task_completion(task)
	check(WireData.raw(results[0], 0) == WireData.raw(unwrapper.unwrap(mesh), 0))
