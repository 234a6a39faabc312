extends TestCase
## Which edges each mode shows.

const QUADS := WireframeUnwrapper.EDGES_QUADS
const CREASES := WireframeUnwrapper.EDGES_CREASES


func shown(mesh: Mesh, edges: int, angle := 30.0) -> int:
	var unwrapper := WireMeshes.unwrapper({edges = edges, crease_angle = angle})
	return WireData.edges(unwrapper.unwrap(mesh)).size()


func ribbon_count(mesh: Mesh, edges: int) -> int:
	var ribbons := WireMeshes.unwrapper({edges = edges}).build_ribbons(mesh)
	return range(ribbons.get_surface_count()).reduce(
		func(sum, surface): return sum + floori(ribbons.surface_get_array_index_len(surface) / 6.0),
		0
	)


## Precision and recall of the hidden edges, against the faces of an OBJ file.
func score(path: String) -> Vector2:
	var points := PackedVector3Array()
	var sides := {}
	for line in FileAccess.get_file_as_string(path).split("\n"):
		var words := Array(line.split(" ", false))
		if line.begins_with("v "):
			points.append(Vector3(float(words[1]), float(words[2]), float(words[3])))
		elif line.begins_with("f "):
			var face := words.slice(1).map(func(word): return int(word.get_slice("/", 0)) - 1)
			for k in face.size():
				sides[Vector2i(face[k], face[k - 1])] = true
				sides[Vector2i(face[k - 1], face[k])] = true
	var numbers := {}
	var number := func(point: Vector3) -> int:
		if not numbers.has(point):
			var nearest := INF
			for i in points.size():
				if points[i].distance_squared_to(point) < nearest:
					nearest = points[i].distance_squared_to(point)
					numbers[point] = i
		return numbers[point]
	var is_diagonal := func(ends):
		return not sides.has(Vector2i(number.call(ends[0]), number.call(ends[1])))
	var mesh: Mesh = load(path)
	var hidden := WireData.edges(WireMeshes.unwrapper({edges = QUADS}).unwrap(mesh), false).values()
	var right := float(hidden.filter(is_diagonal).size())
	var diagonals := WireData.edges(mesh).values().filter(is_diagonal).size()
	print("%s: precision %.4f, recall %.4f" % [path, right / hidden.size(), right / diagonals])
	return Vector2(right / hidden.size(), right / diagonals)


func test_quads_of_spot():
	var folder := corpus("meshes/spot")
	if folder and not FileAccess.file_exists(folder + "/spot_control_mesh.obj"):
		skip("an export lacks the OBJ files, which tell the true faces")
	elif folder:
		var fine := score(folder + "/spot_quadrangulated.obj")
		check(fine.x >= 0.998 and fine.y >= 0.999, "precision and recall are %s" % fine)
		var coarse := score(folder + "/spot_control_mesh.obj")
		check(coarse.x >= 0.98 and coarse.y >= 0.95, "on the control mesh they are %s" % coarse)


func test_shuffled_cube_and_prism():
	for order in 8:
		var cube := WireMeshes.shuffled(BoxMesh.new(), order)
		var prism := WireMeshes.shuffled(WireMeshes.prism(), order)
		check_eq(shown(cube, WireframeUnwrapper.EDGES_ALL), 18)
		for edges in [QUADS, CREASES]:
			check_eq([shown(cube, edges), ribbon_count(cube, edges)], [12, 12], "cube")
			check_eq([shown(prism, edges), ribbon_count(prism, edges)], [18, 18], "prism")


func test_quads_keep_grids_rows_and_true_triangles():
	check_eq(shown(WireMeshes.shuffled(WireMeshes.sheet(1, 5), 1), QUADS), 60)
	var row := WireMeshes.sheet(1, 1)
	row.subdivide_width = 3
	check_eq(shown(row, QUADS), 13, "a row of four quads is not one polygon")
	check_eq(shown(WireMeshes.sphere(16), QUADS), 16 * 9 + 16 * 8 + 2, "rings, meridians and poles")


func test_crease_angle():
	var octagon := WireMeshes.prism(8)
	var counts := [44.0, 45.0, 89.0, 91.0, 180.0].map(
		func(angle): return shown(octagon, CREASES, angle)
	)
	check_eq(counts, [24, 16, 16, 0, 0])
	check_eq(shown(WireMeshes.sheet(1, 3), CREASES, 180.0), 12, "borders always show")
	check_eq(shown(WireMeshes.sheet(1, 3), CREASES, 0.0), 12, "flat edges never do")


func test_uv_seams_are_not_borders():
	check_eq(shown(WireMeshes.sphere(32), CREASES), 0)
	check_eq(shown(TorusMesh.new(), CREASES), 0)


func test_edges_join_across_surfaces_even_when_compressed():
	var surface := WireMeshes.sphere(32).get_mesh_arrays()
	for flags in [0, WireMeshes.COMPRESS]:
		var mesh := ArrayMesh.new()
		for part in [[0, 600], [600, 1500], [1500, 1 << 20]]:
			var points := Array(surface[Mesh.ARRAY_INDEX].slice(part[0], part[1])).map(
				func(index): return surface[Mesh.ARRAY_VERTEX][index]
			)
			var piece := WireMeshes.arrays(points)
			piece[Mesh.ARRAY_NORMAL] = piece[Mesh.ARRAY_VERTEX]
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, piece, [], {}, flags)
		check_eq(shown(mesh, CREASES), 0, "flags %d" % flags)


func test_junctions_between_surfaces_that_are_compressed_apart():
	var turn := Basis.from_euler(Vector3(0.3, 0.8, 0.5))
	var panels := [
		Rect2(-7, 0, 7, 3), Rect2(0, 0, 1, 1), Rect2(0, 1, 1, 1.3), Rect2(0, 2.3, 1, 0.7)
	]
	for fold in [0.0, 1.0]:
		var mesh := ArrayMesh.new()
		for panel: Rect2 in panels:
			var points := []
			for corner in [0, 1, 3, 0, 3, 2]:
				var at := panel.position + panel.size * Vector2(corner >> 1, corner & 1)
				points.append(turn * Vector3(at.x, at.y, fold * maxf(at.x, 0.0)))
			var piece := WireMeshes.arrays(points)
			piece[Mesh.ARRAY_NORMAL] = PackedVector3Array(points.map(func(_at): return turn.z))
			mesh.add_surface_from_arrays(3, piece, [], {}, WireMeshes.COMPRESS)
		check_eq(ribbon_count(mesh, CREASES), 11 if fold else 8, "ribbons at fold %s" % fold)
		var hidden := WireData.edges(WireMeshes.unwrapper({edges = CREASES}).unwrap(mesh), false)
		check_eq(
			hidden.values().any(func(ends): return ends[0].distance_to(ends[1]) < 0.8), not fold
		)


func test_a_drilled_block_has_no_crease_on_its_faces():
	for place in [[1.0, 0.0], [0.01, 0.0], [200.0, 50.0], [1.0, 3000.0]]:
		var size: float = place[0]
		var shape := CSGCombiner3D.new()
		var block := CSGBox3D.new()
		block.size = Vector3(4, 1, 4) * size
		block.rotation = Vector3(0.3, 0.8, 0.5)
		block.position = Vector3(1, 0.4, 0.7) * place[1] * size
		shape.add_child(block)
		for k in 9:
			var drill := CSGCylinder3D.new()
			WireMeshes.configured(drill, {sides = 24, radius = 0.3 * size, height = 2 * size})
			drill.operation = CSGShape3D.OPERATION_SUBTRACTION
			drill.position = Vector3(k % 3 - 1, 0, floori(k / 3.0) - 1) * size
			block.add_child(drill)
		add_child(shape)
		await frames(2)
		var ribbons := WireMeshes.unwrapper({edges = CREASES}).build_ribbons(shape.get_meshes()[1])
		var length := 0.0
		for surface in ribbons.get_surface_count():
			var points: PackedVector3Array = ribbons.surface_get_arrays(surface)[0]
			for first in range(0, points.size(), 4):
				length += points[first].distance_to(points[first + 1]) / size
		check_near(length, 36.0 + 18 * 24 * 0.6 * sin(PI / 24), 0.1, str(place))
		shape.free()


func test_each_lod_has_its_own_creases():
	var surface := WireMeshes.sheet(1, 2).get_mesh_arrays()
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface, [], {1.0: [0, 2, 6, 2, 8, 6]})
	var unwrapper := WireMeshes.unwrapper({edges = CREASES})
	var copy := unwrapper.unwrap(mesh)
	check_eq([WireData.edges(copy).size(), WireData.edges(copy, true, 1).size()], [8, 4])
	var ribbons := WireData.levels(unwrapper.build_ribbons(mesh), 0)
	check_eq([ribbons[0].size(), ribbons[1].size()], [8 * 6, 4 * 6])
