extends OutlineCase
## Outlines and wires in levels that are mostly out of view.

const WIRES := {wire_color = Color.RED, wire_width = 3.0, density_fade = 0.0}


## Small black boxes all over the view, behind the origin, and as many out of it.
func add_clutter(parent: Node = viewport):
	var mesh: BoxMesh = WireMeshes.configured(BoxMesh.new(), {size = Vector3.ONE * 0.1})
	var material := flat(Color.BLACK)
	for i in 200:
		var at := Vector3(i % 10 - 4.5, floori(i / 10.0) % 10 * 0.7 - 3.2, -4 if i < 100 else 50)
		put(WireMeshes.instance(mesh, material), at, parent)


func add_grid(side: int, material: Material) -> GridMap:
	var grid := GridMap.new()
	grid.cell_size = Vector3.ONE * 0.5
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	var mesh: BoxMesh = WireMeshes.configured(
		BoxMesh.new(), {size = Vector3.ONE * 0.4, material = material}
	)
	grid.mesh_library.set_item_mesh(0, mesh)
	for i in side * side:
		grid.set_cell_item(Vector3i(i % side - (side >> 1), -3, floori(i / float(side)) - 8), 0)
	return put(grid)


func drawn_for_ids() -> int:
	var view: SubViewport = compositor.get_node("IdView")
	return view.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME
	)


func test_a_change_among_many_shows_by_the_next_frame():
	add_clutter()
	var box := add_box()
	var target := outline(box)
	var wall := add_wall()
	wall.position.z = 60
	await check_outline("alone")
	wall.position.z = 1.5
	await check_outline("a wall comes from behind the camera")
	wall.position.x = 2.2
	await check_outline("aside")
	wall.mesh = quad(Vector2(4.4, 0.5))
	await check_outline("grown")
	var other := add_box(Vector3(-2, 1, 40))
	other.layers = 1 << 4
	await check_outline("another, out of view")
	other.position.z = 0
	await check_outline("in view")
	other.layers = 1
	other.reparent(box)
	await check_outline("moved under the target")
	target.enabled = false
	await check_no_outline("off")
	target.reparent(other)
	target.enabled = true
	box.material_override = flat(Color.RED)
	await check_outline("the target moved", 1, 2)


func test_occluders_that_leave_their_bounds_are_found_among_many():
	add_clutter()
	outline(add_box())
	var code := """render_mode unshaded;
		void vertex() { VERTEX.x -= 1.6; }
		void fragment() { ALBEDO = vec3(0.0); }"""
	var wall := add_mesh(quad(Vector2(0.5, 0.5)), shaded_by(code), Vector3(1.9, 0.2, 1))
	await check_outline("moved by its shader")
	await check_outline("and in the next frame")
	wall.free()
	add_mesh(
		quad(),
		WireMeshes.configured(flat(Color.BLACK), {no_depth_test = true}),
		Vector3(0.7, 0, -3)
	)
	await check_outline("with no depth test")
	await check_outline("and in the next frame")


func test_only_what_is_near_a_target_is_drawn_for_ids():
	for i in 60:
		add_mesh(quad(Vector2(0.1, 0.1)), flat(Color.BLACK), Vector3(-2, i * 0.05 - 1.5, 1))
		outline(add_box(Vector3(i, 0, 30)))
	outline(add_box(Vector3(1.5, 0, 0)))
	await check_outline()
	check_eq(drawn_for_ids(), 1)


func test_a_narrow_search_far_from_the_origin():
	var root := put(Node3D.new())
	add_clutter(root)
	camera.reparent(root)
	for node in [add_box(), add_wall()]:
		node.reparent(root)
	outline(root.get_child(-2))
	camera.near = 0.01
	var far := (
		100.0 if RenderingServer.get_current_rendering_method() == "gl_compatibility" else 30000.0
	)
	for turn in 4:
		root.transform = Transform3D(Basis(Vector3.UP, turn * PI / 2), Vector3(far, 0, -far))
		await check_outline(str(turn))


func test_instances_off_screen_take_no_ids():
	var places := range(20000).map(func(i): return Vector3((19999 - i) * 20 + 1, 0, 0))
	var crowd := add_multimesh(quad(), places)
	crowd.material_override = flat()
	outline(crowd).split = OutlineTarget3D.SPLIT_MESHES
	outline(add_box(Vector3(-1.5, 0, 0)))
	await check_outline()
	crowd.multimesh.set_instance_transform(0, Transform3D(Basis(), Vector3(0, 1.5, 0)))
	await check_outline("one more comes into view")


func test_edits_of_a_large_grid_map_that_occludes():
	var grid := add_grid(120, flat(Color.BLACK))
	outline(add_box(Vector3(0, -0.9, 0)))
	await check_outline("sunk into it")
	for cell in [Vector3i(0, -1, 3), Vector3i(-1, -1, 6)]:
		var before := BruteForce.count(mask_of(bare))
		grid.set_cell_item(cell, 0)
		await check_outline("a cell in front")
		check(BruteForce.count(mask_of(bare)) < before, "it hides a part")
	grid.set_cell_item(Vector3i(0, -1, 3), GridMap.INVALID_CELL_ITEM)
	await check_outline("erased")
	grid.rotation.y = 0.3
	grid.scale *= 1.2
	await check_outline("turned")
	check(drawn_for_ids() < 20, "%d batches are drawn" % drawn_for_ids())


func test_edits_of_a_large_grid_map_that_is_outlined():
	var grid := add_grid(120, flat())
	outline(grid)
	camera.look_at_from_position(Vector3(0.3, 4, -6), Vector3(0, 0, -4))
	await check_outline("at first")
	for edit in [[Vector3i(1, -2, -9), 0], [Vector3i(0, -3, -7), -1], [Vector3i(0, -3, -8), -1]]:
		grid.set_cell_item(edit[0], edit[1])
		await check_outline(str(edit))
	# After a quiet while, the whole map may be read again.
	await frames(20)
	grid.set_cell_item(Vector3i(2, 3, -11), 0)
	await check_outline("far from all others")


func test_wires_in_a_large_level_equal_those_in_a_small_one():
	var model := put(Node3D.new())
	var box := add_box()
	box.reparent(model)
	for style in 3:
		var wires := WireMeshes.overlay(model, WIRES.merged({style = style}))
		var pictures := []
		for large in [false, true]:
			var rest := put(Node3D.new(), Vector3.BACK * 100, model)
			if large:
				add_clutter(rest)
			for x in [0.0, 50.0, 1.0]:
				box.position.x = x
				pictures.append(await capture(viewport))
			# The camera turns to where the box was last seen, and it is no longer there.
			camera.rotation.y = PI / 2
			await capture(viewport)
			box.position.x = -1
			camera.rotation.y = 0
			pictures.append(await capture(viewport))
			rest.free()
		check(BruteForce.count(mask_of(pictures[0], 1)) > 100, "there are wires")
		for step in 4:
			check_image(pictures[step + 4], pictures[step], "%d %d" % [style, step])
		wires.free()


## Among many, a node that seems unchanged is only moved.
func test_each_change_to_a_wired_node_among_many_shows_by_the_next_frame():
	camera.cull_mask = 1
	var glass := flat(Color(0, 0, 1, 0.8))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	add_mesh(quad(Vector2(4, 0.5)), glass, Vector3(0, 0, 2))
	var changes := {
		moved = func(box, _wires): box.rotation.y += 0.4,
		sorted = func(box, _wires): box.sorting_offset = 4,
		resized = func(box, _wires): box.mesh.size.x = 2,
		divided = func(box, _wires): box.mesh.subdivide_width = 2,
		swapped = func(box, _wires): box.mesh = WireMeshes.sphere(6),
		other_layer = func(box, _wires): box.layers = 2,
		own_layer = func(box, _wires): box.layers = 1,
		out_of_range = func(box, _wires): box.visibility_range_end = 1,
		in_range = func(box, _wires): box.visibility_range_end = 0,
		hidden = func(box, _wires): box.hide(),
		shown = func(box, _wires): box.show(),
		wider = func(_box, wires): wires.wire_width = 5,
		dashed = func(_box, wires): wires.dash_length = 0.1,
		solid = func(_box, wires): wires.style = WireframeOverlay3D.STYLE_SOLID,
		relayered =
		func(box, _wires): WireMeshes.configured(box, {layers = 1, scale = Vector3.ONE * 2}),
		overlaid = func(_box, wires): wires.style = WireframeOverlay3D.STYLE_OVERLAY,
		unbuilt = func(_box, wires): wires.reveal = 0,
		built = func(_box, wires): wires.reveal = 1,
		billboard = func(box, _wires): box.material_override.billboard_mode = 1,
	}
	var pictures := [{}, {}]
	for large in 2:
		var model := put(Node3D.new())
		var box := add_box()
		box.reparent(model)
		if large:
			add_clutter(put(Node3D.new(), Vector3.BACK * 100, model))
		var wires := WireMeshes.overlay(model, WIRES)
		for what in changes:
			await capture(viewport)
			var before := await capture(viewport)
			changes[what].call(box, wires)
			pictures[large][what] = await capture(viewport)
			var is_new := not BruteForce.differences(before, pictures[large][what]).is_empty()
			check(is_new, what + " changes the picture")
		model.free()
	for what in changes:
		check_image(pictures[1][what], pictures[0][what], what)


func test_a_new_visibility_parent_among_many_hides_the_wires_within_32_frames():
	var model := put(Node3D.new())
	add_box().reparent(model)
	add_clutter(put(Node3D.new(), Vector3.BACK * 100, model))
	var far_look := add_mesh(quad(), flat(Color.BLACK), Vector3(0, 0, -3))
	WireMeshes.overlay(model, WIRES)
	await capture(viewport)
	check(BruteForce.count(mask_of(await capture(viewport), 1)) > 100, "there are wires")
	far_look.visibility_range_begin = 1
	model.visibility_parent = model.get_path_to(far_look)
	for frame in 31:
		await RenderingServer.frame_post_draw
	check_eq(BruteForce.count(mask_of(await capture(viewport), 1)), 0)


func test_wires_in_a_large_level_show_in_every_viewport():
	add_clutter()
	add_box(Vector3(0, 0, 20))
	WireMeshes.overlay(viewport, WIRES)
	put(Camera3D.new(), Vector3(0, 0, 23), plain)
	var picture := mask_of(await capture(plain), 1)
	check(BruteForce.count(picture.get_region(Rect2i(65, 45, 32, 32))) > 100, "a camera node")
	# With no camera node in its world, there is no telling what is seen.
	var eye := RenderingServer.camera_create()
	RenderingServer.camera_set_transform(eye, plain.get_camera_3d().transform)
	for node in [plain.get_camera_3d(), camera, compositor]:
		node.free()
	RenderingServer.viewport_attach_camera(plain.get_viewport_rid(), eye)
	check_image(mask_of(await capture(plain), 1), picture, "a camera on the server")
	RenderingServer.free_rid(eye)


func test_a_see_through_model_out_of_view_casts_no_shadow():
	add_mesh(quad(Vector2(9, 9)), StandardMaterial3D.new())
	environment.ambient_light_color = Color.BLACK
	put(DirectionalLight3D.new()).shadow_enabled = true
	var unshadowed := await capture(viewport)
	var model := put(Node3D.new(), Vector3.BACK * 12)
	add_clutter(put(Node3D.new(), Vector3.RIGHT * 500, model))
	add_box().reparent(model, false)
	check(BruteForce.differences(await capture(viewport), unshadowed, 40).size() > 100, "a shadow")
	WireMeshes.overlay(model, {style = WireframeOverlay3D.STYLE_SEE_THROUGH})
	check_image(await capture(viewport), unshadowed, "", 8)


func test_a_separate_render_thread_logs_nothing():
	if TestRunner.option("renderer") == "gles":
		return skip("Godot cannot start OpenGL ES on a render thread")
	var printed := run_game(
		"res://support/scene3d/threaded_game.gd", [], ["--render-thread", "separate"]
	)
	check("separate: true, outlined: true, wired: true, inked: true" in printed, printed)
