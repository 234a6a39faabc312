extends WireRenderCase
## WireframeOverlay3D keeps up with the nodes under it, by the next frame.

const BOLD := {method = RIBBON, wire_width = 4.0}


func check_follows(root: Node, what: String):
	var image := await capture(viewport)
	var lines := []
	for node in WireMeshes.mesh_nodes(root):
		if node.is_visible_in_tree() and node.mesh:
			lines += segments(node.mesh, node.global_transform)
	check_lines(image, lines, 4.0, what)


func test_nodes_that_come_move_change_and_go():
	var root := stage(BoxMesh.new())
	root.rotation = Vector3(0.3, 0.4, 0)
	WireMeshes.overlay(root, BARE_WIRES.merged(BOLD))
	await check_follows(root, "at first")
	var child := WireMeshes.instance(QuadMesh.new(), plain(Color.BLACK))
	child.position.x = 1.2
	root.add_child(child)
	await check_follows(root, "added")
	get_tree().paused = true
	root.position.x = -0.4
	await check_follows(root, "moved while paused")
	get_tree().paused = false
	root.mesh = WireMeshes.prism(3)
	await check_follows(root, "swapped")
	root.mesh.radial_segments = 5
	await check_follows(root, "edited")
	child.hide()
	await check_follows(root, "hidden")
	child.show()
	root.mesh = null
	await check_follows(root, "shown")
	root.mesh = WireMeshes.triangles([Vector3.ZERO, Vector3.UP, Vector3.LEFT])
	child.free()
	await check_follows(root, "freed")
	root.layers = 2
	camera.cull_mask = 1
	check_eq(ink(await capture(viewport)), 0.0, "on another layer")
	root.layers = 1
	root.visibility_range_end = 1.0
	check_eq(ink(await capture(viewport)), 0.0, "out of range")
	root.visibility_range_end = 0.0
	root.mesh.clear_surfaces()
	check_eq(ink(await capture(viewport)), 0.0, "emptied")


func test_a_node_that_leaves_gets_its_look_back():
	var root := stage(null)
	var child := WireMeshes.instance(BoxMesh.new(), plain(Color.RED))
	root.add_child(child)
	var before := await capture(viewport)
	WireMeshes.overlay(root, BARE_WIRES)
	check_eq(pixel_at(await capture(viewport), Vector3(0.2, 0, 0)), Color.BLACK)
	child.reparent(viewport)
	check_image(await capture(viewport), before)


func test_a_script_with_its_own_callbacks_changes_nothing():
	var script := GDScript.new()
	script.source_code = "extends WireframeOverlay3D\n"
	for callback in ["_enter_tree()", "_ready()", "_process(_delta)", "_notification(_what)"]:
		script.source_code += "func %s: pass\n" % callback
	script.reload()
	var box := stage(BoxMesh.new())
	box.add_child(WireMeshes.configured(script.new(), BARE_WIRES.merged(BOLD)))
	await check_follows(box, "scripted")


func test_an_animated_fox():
	var path := corpus("meshes/fox/Fox.glb")
	if not path:
		return
	var fox := WireMeshes.model(path)
	viewport.add_child(fox)
	aim_at(fox, Vector3(1, 0.2, 0.2))
	var node: MeshInstance3D = WireMeshes.mesh_nodes(fox)[0]
	node.lod_bias = 128.0
	var wires := WireMeshes.overlay(fox, BARE_WIRES.merged({wire_width = 2.5}))
	fox.find_child("AnimationPlayer").play("Run")
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		await frames(9)
		var image := await capture(viewport)
		var lines := segments(node.bake_mesh_from_current_skeleton_pose(), node.global_transform)
		check_lines(image, lines, 2.5, "fox %d" % method, 0.002 if method == RIBBON else 0.1)


func test_blend_shapes_in_both_modes():
	var points := [Vector3(-1, -0.5, 0), Vector3(0, 0.5, 0), Vector3(1, -0.5, 0)]
	var moves := [Vector3(0, 0.9, 0), Vector3(0.5, 0.3, 0), Vector3(0.4, -0.3, 0)]
	for mode in [Mesh.BLEND_SHAPE_MODE_NORMALIZED, Mesh.BLEND_SHAPE_MODE_RELATIVE]:
		var moved := func(by): return range(3).map(func(i): return points[i] + moves[i] * by)
		var shape: Array = moves if mode == Mesh.BLEND_SHAPE_MODE_RELATIVE else moved.call(1.0)
		var mesh := ArrayMesh.new()
		mesh.blend_shape_mode = mode
		mesh.add_blend_shape("Lean")
		mesh.add_surface_from_arrays(3, WireMeshes.arrays(points), [WireMeshes.arrays(shape)])
		var node := stage(mesh)
		var wires := WireMeshes.overlay(node, BARE_WIRES.merged(BOLD))
		for weight in [0.0, 0.6, 1.0]:
			node.set_blend_shape_value(0, weight)
			var lines := segments(WireMeshes.triangles(moved.call(weight)))
			for method in [BARYCENTRIC, RIBBON]:
				wires.method = method
				var what := "%d %s %d" % [mode, weight, method]
				check_lines(await capture(viewport), lines, 4.0, what, 0.6 * (2 - method))
		node.free()


func test_wires_change_lod_with_the_model():
	var mesh := ArrayMesh.new()
	var surface := WireMeshes.sheet(1.5, 2).get_mesh_arrays()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, surface, [], {0.1: [0, 2, 6, 2, 8, 6]})
	var node := stage(mesh)
	var wires := WireMeshes.overlay(node, BARE_WIRES.merged(BOLD))
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		for level in 2:
			node.lod_bias = [100.0, 0.001][level]
			var lines := segments(mesh, Transform3D(), level)
			check_lines(await capture(viewport), lines, 4.0, "lod %d" % level, 0.45 * (2 - method))


func test_multimesh_and_csg():
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.use_colors = true
	many.multimesh.mesh = WireMeshes.prism(3)
	viewport.add_child(many)
	WireMeshes.overlay(many, BARE_WIRES.merged(BOLD))
	await capture(viewport)
	for count in [2, 3]:
		many.multimesh.instance_count = count
		var lines := []
		for i in count:
			var place := Transform3D(Basis(Vector3.RIGHT, 0.4 * count), Vector3(i - 1, 0, 0))
			many.multimesh.set_instance_transform(i, place)
			lines += segments(many.multimesh.mesh, place)
		check_lines(await capture(viewport), lines, 4.0, "%d copies" % count)
	many.free()

	var csg := CSGBox3D.new()
	csg.rotation = Vector3(0.4, 0.5, 0)
	viewport.add_child(csg)
	WireMeshes.overlay(csg, BARE_WIRES.merged(BOLD).merged({edges = 2}))
	for width in [1.0, 1.8]:
		csg.size.x = width
		var box: BoxMesh = WireMeshes.configured(BoxMesh.new(), {size = csg.size})
		var lines := segments(WireMeshes.unwrapper({edges = 2}).unwrap(box), csg.transform)
		check_lines(await capture(viewport), lines, 4.0, "CSG")


func add_grid(mesh: Mesh) -> GridMap:
	var grid := GridMap.new()
	grid.cell_size = Vector3(0.6, 0.5, 0.6)
	grid.cell_scale = 0.3
	grid.cell_octant_size = 2
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(4)
	grid.mesh_library.set_item_mesh(4, mesh)
	for x in range(-2, 2):
		grid.set_cell_item(Vector3i(x, x % 2, -1), 4, x + 10)
	viewport.add_child(grid)
	return grid


func check_cells(grid: GridMap, what: String):
	var image := await capture(viewport)
	var drawn := grid.get_meshes()
	var lines := []
	for i in range(0, drawn.size(), 2):
		lines += segments(drawn[i + 1], grid.global_transform * drawn[i])
	check_lines(image, lines, 4.0, what)


func test_a_grid_map_and_its_edits():
	# Nothing of this material shows or hides anything, and both of its sides get wires.
	var clear := plain(Color.TRANSPARENT)
	clear.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	clear.cull_mode = BaseMaterial3D.CULL_DISABLED
	var mesh: Mesh = WireMeshes.configured(PrismMesh.new(), {material = clear})
	var grid := add_grid(mesh)
	var wires := WireMeshes.overlay(viewport, BOLD.merged({density_fade = 0.0}))
	await check_cells(grid, "at first")
	grid.set_cell_item(Vector3i(0, 1, -1), 4, 16)
	grid.set_cell_item(Vector3i(-2, 0, -1), GridMap.INVALID_CELL_ITEM)
	await check_cells(grid, "painted")
	grid.rotation = Vector3(0.2, 0.3, 0)
	grid.cell_center_y = false
	await check_cells(grid, "moved")
	mesh.left_to_right = 0.0
	await check_cells(grid, "mesh edited")
	var box: Mesh = WireMeshes.configured(BoxMesh.new(), {material = clear})
	grid.mesh_library.set_item_mesh(4, box)
	grid.mesh_library.set_item_mesh_transform(4, Transform3D(Basis(), Vector3(0, 0.4, 0)))
	await check_cells(grid, "item changed")

	expect_log("A GridMap keeps its own look")
	wires.style = WireframeOverlay3D.STYLE_SOLID
	await check_cells(grid, "in a style that would hide it")
	grid.hide()
	check_eq(ink(await capture(viewport)), 0.0, "hidden")
	grid.show()
	await check_cells(grid, "shown")
	grid.free()
	check_eq(ink(await capture(viewport)), 0.0, "freed")


func test_a_grid_map_has_the_wires_of_its_meshes():
	var mesh: Mesh = WireMeshes.configured(PrismMesh.new(), {material = plain(Color.DARK_RED)})
	var wires := WireMeshes.overlay(viewport, {wire_width = 2.0})
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		var grid := add_grid(mesh)
		var actual := await capture(viewport)
		check(ink(actual) > 0.005, "there are wires")
		var drawn := grid.get_meshes()
		grid.free()
		var nodes := []
		for i in range(0, drawn.size(), 2):
			nodes.append(stage(drawn[i + 1]))
			nodes[-1].transform = drawn[i]
		check_image(actual, await capture(viewport), "method %d" % method, 2)
		for node in nodes:
			node.free()


func test_physics_interpolation():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var node := stage(QuadMesh.new())
	WireMeshes.overlay(node, BARE_WIRES.merged(BOLD))
	for tick in 2:
		await get_tree().physics_frame
		node.position.x += 0.5
	await frames(2)
	var image := await capture(viewport)
	var shown := node.get_global_transform_interpolated()
	check(shown.origin.x < 0.95, "the node is between two ticks")
	check_lines(image, segments(node.mesh, shown), 4.0, "interpolated")
	Engine.physics_ticks_per_second = 60
	get_tree().physics_interpolation = false


func test_every_corpus_model():
	for path in WireMeshes.corpus_files(self):
		var model := WireMeshes.model(path)
		viewport.add_child(model)
		aim_at(model)
		for node in WireMeshes.mesh_nodes(model):
			node.material_override = plain(Color.RED)
			node.material_override.cull_mode = BaseMaterial3D.CULL_DISABLED
			# Godot imports a line loop as a broken list of lines, which it then cannot draw.
			var first := WireData.raw(node.mesh, 0)
			if first.primitive == Mesh.PRIMITIVE_LINES and first.get("index_count", 0) % 2:
				node.hide()
		var bare := await capture(viewport)
		var wires := WireMeshes.overlay(model, {density_fade = 0.0, crease_angle = 15.0})
		for edges in 3:
			wires.edges = edges
			var image := await capture(viewport)
			var what := "%s %d" % [path.get_file(), edges]
			check(BruteForce.differences(image, bare, 60).size() > 100, what + " has wires")
			var lit := _lit(image)
			check(_lit(bare).grow(2).encloses(lit), what + " has wires only on the model")
		model.free()


func _lit(image: Image) -> Rect2i:
	var mask: Image = image.duplicate()
	mask.convert(Image.FORMAT_R8)
	var bytes := mask.get_data()
	var box := Rect2i()
	for i in bytes.size():
		if bytes[i] > 60:
			@warning_ignore("integer_division")
			var pixel := Rect2i(i % mask.get_width(), i / mask.get_width(), 1, 1)
			box = box.merge(pixel) if box.has_area() else pixel
	return box


func test_an_inherited_visibility_parent_hides_the_wires():
	var far := stage(BoxMesh.new(), plain(Color.BLACK))
	var group := Node3D.new()
	viewport.add_child(group)
	group.visibility_parent = group.get_path_to(far)
	group.add_child(WireMeshes.instance(WireMeshes.sphere(), plain(Color.BLACK)))
	group.position.x = 1.2
	WireMeshes.overlay(group)
	for begin in [2.0, 9.0]:
		far.visibility_range_begin = begin
		await frames(2)
		check_eq(ink(await capture(viewport)) > 0.0, begin > camera.position.z, str(begin))


func test_stored_ribbons_are_dropped_once_their_mesh_is_edited():
	var unwrapper := WireMeshes.unwrapper({edges = 2})
	var mesh: ArrayMesh = unwrapper.unwrap(BoxMesh.new())
	mesh.get_meta("_keyline_wireframe").ribbons = unwrapper.build_ribbons(mesh)
	WireMeshes.overlay(stage(mesh), BARE_WIRES.merged({edges = 2, wire_width = 4.0}))
	check_lines(await capture(viewport), segments(mesh), 4.0, "as stored")
	var points = Transform3D().scaled(Vector3.ONE / 2) * mesh.surface_get_arrays(0)[0]
	mesh.surface_update_vertex_region(0, 0, points.to_byte_array())
	check_lines(await capture(viewport), segments(mesh), 4.0, "edited")


func test_a_blend_shape_that_a_rebuilt_mesh_gains():
	var corners := [Vector3.ZERO, Vector3.UP, Vector3.RIGHT]
	var halved := corners.map(func(corner): return corner / 2)
	var mesh := WireMeshes.triangles(corners)
	var node := stage(mesh)
	WireMeshes.overlay(node, BARE_WIRES.merged({method = RIBBON, wire_width = 4.0}))
	await frames(2)
	mesh.clear_surfaces()
	mesh.add_blend_shape("halved")
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	mesh.add_surface_from_arrays(
		Mesh.PRIMITIVE_TRIANGLES, WireMeshes.arrays(corners), [WireMeshes.arrays(halved)]
	)
	node.set_blend_shape_value(0, 1.0)
	check_lines(await capture(viewport), segments(WireMeshes.triangles(halved)), 4.0, "halved")


func test_a_viewport_that_takes_many_nodes_to_another_world():
	var other := add_viewport()
	other.add_child(Camera3D.new())
	var room := SubViewport.new()
	room.size = viewport.size
	room.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	other.add_child(room)
	camera.reparent(room)
	add_crowd(room)
	var node := WireMeshes.instance(QuadMesh.new())
	node.position.y = 40
	room.add_child(node)
	WireMeshes.overlay(room, BARE_WIRES.merged({method = RIBBON, wire_width = 4.0}))
	await frames(3)
	room.world_3d = World3D.new()
	camera.position.y = 40
	check_lines(await capture(room), segments(node.mesh, node.transform), 4.0, "a new world")
