extends InkCase
## Lines where meshes meet, and none on flush seams.

const FOOT := Vector3(0, 0, 0.5)


func ground() -> MeshInstance3D:
	return put(lawn_of(40), Vector3.ZERO, viewport)


func rim(height: float) -> Array:
	var corners := [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)].map(
		func(it): return Vector3(it.x / 2, height, it.y / 2)
	)
	return range(4).map(func(k): return [corners[k], corners[(k + 1) % 4]])


func test_a_sunk_box_has_a_line_at_its_foot_while_it_rests():
	var lawn := ground()
	var node := put(box(), Vector3(0, 0.2, 0))
	var faces := faces_of([node, lawn])
	check_strokes(await settled(), edges_of(faces_of([node])) + rim(0), faces, "at rest")
	for step in 3:
		node.position.y += 0.01
		check_eq(ink_near(await capture(viewport), FOOT), 0.0, "while it moves")
	check(ink_near(await settled(), FOOT) > 0.9, "at rest again")
	lawn.position.y = -0.1
	check_eq(ink_near(await capture(viewport), FOOT), 0.0, "the ground has moved")
	check(ink_near(await settled(), FOOT + lawn.position) > 0.9, "on the lower ground")
	lawn.hide()
	await check_faces(faces_of([node]), "the ground is hidden")
	lawn.show()
	pen.contact_lines = false
	check_eq(ink_near(await settled(), FOOT + lawn.position), 0.0, "turned off")


func test_the_foot_of_a_box_that_slides_a_little_sunk_is_an_even_line():
	ground()
	var node := put(box(), Vector3(0, 0.5, 0))
	await capture(viewport)
	# A pixel spans about 2 cm there.
	for sunk in [0.0, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.09]:
		node.position = Vector3(node.position.x + 0.013, 0.5 - sunk, 0)
		var image := await capture(viewport)
		for side in [[Vector3.BACK, Vector3.RIGHT], [Vector3.RIGHT, Vector3.BACK]]:
			var inks := []
			for along in range(-35, 36):
				var point: Vector3 = node.position + 0.5 * (side[0] + Vector3.DOWN)
				var pixel := camera.unproject_position(point + side[1] * 0.01 * along).floor()
				inks.append(coverage(image, pixel.x, pixel.y))
			var what := "sunk by %s, from %.2f to %.2f" % [sunk, inks.min(), inks.max()]
			check(inks.max() - inks.min() < 0.4, what)
			check(sunk > 0.02 or inks.min() > 0.7, what)
			check(sunk < 0.09 or inks.max() == 0.0, what)


func test_water_and_unseen_meshes_are_not_met():
	put(box(), Vector3(0, 0.2, 0))
	var lawn := ground()
	camera.cull_mask = 1
	lawn.layers = 2
	check_eq(ink_near(await settled(), FOOT), 0.0, "on a layer that no camera sees")
	lawn.free()
	lawn = ground()
	lawn.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	check_eq(ink_near(await settled(), FOOT), 0.0, "blended")


func test_flush_tiles_are_one_slab():
	var tile := box(Vector3(0.5, 0.3, 0.5))
	for index in 12:
		put(tile, Vector3(index % 4 - 1.5, 0, int(index / 4.0) - 1) * 0.5)
	var slab := placed(box(Vector3(2, 0.3, 1.5)), Transform3D())
	for lines in [true, false]:
		pen.contact_lines = lines
		check_strokes(await settled(), edges_of(slab), slab, "contact lines: %s" % lines)


func test_a_grid_map_follows_its_edits():
	var grid := GridMap.new()
	grid.cell_size = Vector3.ONE * 0.5
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, box(Vector3.ONE * 0.5))
	level.add_child(grid)
	for index in 16:
		grid.set_cell_item(Vector3i(index % 4 - 2, -1, (index >> 2) - 2), 0)
	var slab := placed(box(Vector3(2, 0.5, 2)), Transform3D(Basis(), Vector3(0, -0.25, 0)))
	check_strokes(await settled(), edges_of(slab), slab, "a floor")
	grid.set_cell_item(Vector3i.ZERO, 0)
	var cell := placed(box(Vector3.ONE * 0.5), Transform3D(Basis(), Vector3.ONE * 0.25))
	check_strokes(await settled(), edges_of(slab) + edges_of(cell), slab + cell, "one more cell")
	grid.set_cell_item(Vector3i.ZERO, -1)
	await check_faces(slab, "erased again")


func test_chunks_of_terrain_are_one_hill():
	var chunks := []
	for first in [Vector2i(-4, -4), Vector2i(0, -4), Vector2i(-4, 0), Vector2i.ZERO]:
		var tool := SurfaceTool.new()
		tool.begin(Mesh.PRIMITIVE_TRIANGLES)
		for cell in 16:
			for corner in [0, 1, 2, 2, 1, 3]:
				var at := Vector2(cell % 4 + (corner & 1), (cell >> 2) + (corner >> 1)) / 4.0
				var world := at + Vector2(first) / 4.0
				tool.add_vertex(Vector3(at.x, 0.3 * sin(2.0 * world.x) * cos(world.y), at.y))
		tool.generate_normals()
		chunks.append(put(tool.commit(), Vector3(first.x, 0, first.y) / 4.0))
	var faces := faces_of(chunks)
	check_strokes(await settled(), edges_of(faces), faces)


func test_a_road_mark_gets_no_line():
	ground()
	put(lawn_of(1), Vector3(0, 0.005, 0))
	check_strokes(await settled(), [], PackedVector3Array())


func test_lines_outlast_a_look_away_but_not_a_move_made_meanwhile():
	ground()
	var node := put(box(), Vector3(0, 0.2, 0))
	var home := camera.transform
	await settled()
	for moves in [false, true]:
		camera.position.x += 500
		await frames(3)
		node.position.z += 300 * int(moves)
		await frames(2)
		camera.transform = home
		check_near(ink_near(await capture(viewport), FOOT), float(not moves), 0.1, str(moves))
