extends StyleCase
## What a target can leave out, put first, and find within a silhouette.


func test_uncut_lines_keep_off_what_stands_in_front():
	var target := outline(add_box())
	target.cut_edges = false
	await shoot()
	var whole := mask_of(bare)
	for blade in 7:
		var size := Vector2(0.05 + 0.03 * (blade % 3), 2)
		var place := Vector3(0.25 * blade - 0.8, -0.6, 1.4)
		add_mesh(quad(size), flat(Color.BLUE), place).rotation.z = 0.1 * blade - 0.3
	for width in [1, 3, 8]:
		target.outline_width = width
		await shoot()
		var line := without(line_of(whole, width), mask_of(bare, 4))
		check_image(lined, BruteForce.paint(bare, line, INK), str(width))


func test_an_uncut_line_runs_along_the_ground_and_lies_over_a_farther_line():
	camera.transform = Transform3D(Basis(), Vector3(0.3, 1.2, 4)).looking_at(Vector3.ZERO)
	add_mesh(PlaneMesh.new(), flat(Color.BLACK), Vector3(0, -0.5, 0)).scale *= 20
	var near := outline(add_mesh(BoxMesh.new()))
	var far := outline(add_mesh(BoxMesh.new(), flat(Color.RED), Vector3(0.9, 0, -2)), Color.CYAN)
	near.cut_edges = false
	for width in [2, 6]:
		near.outline_width = width
		far.outline_width = width
		await check_layers([[1, Color.CYAN, width], [2, INK, width]], str(width))


func test_a_jump_in_depth_gets_a_line_and_a_grazing_floor_none():
	var wall := add_card(20, Vector3(0, 0, -1), Color.BLUE)
	var card := add_card(1.5)
	card.rotation = Vector3(0.2, 0.3, 0.4)
	var target := outline(viewport)
	target.depth_threshold = 0.3
	target.crease_color = Color.RED
	for width in [1, 2, 5, 12]:
		target.crease_width = width
		await shoot()
		var line := BruteForce.outline(mask_of(bare, 2), width, BruteForce.CENTERED)
		var wrong := BruteForce.differences(lined, BruteForce.paint(bare, line, Color.RED)).size()
		check(
			wrong <= (0 if width == 1 else 0.03 * BruteForce.count(line)), "%d: %d" % [width, wrong]
		)
	target.depth_threshold = 2.0
	await check_no_outline("a smaller jump")
	card.free()
	wall.transform = Transform3D(
		Basis(Vector3.RIGHT, -PI / 2).scaled(Vector3.ONE * 50), Vector3.DOWN * 0.2
	)
	target.depth_threshold = 0.05
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		camera.rotation = Vector3(-0.05, 0.2, 0.1)
		await shoot()
		check(BruteForce.count(mask_of(bare)) > 2000, "the floor shows")
		check_image(
			BruteForce.paint(bare, both(changed(), mask_of(bare)), INK),
			bare,
			"floor %d" % projection
		)


func test_creases_take_their_width_and_the_styles_smoothing():
	add_box().scale *= 2
	var target := styled(viewport, {width = 0})
	target.crease_angle = 30
	await shoot()
	var thin := ink_in()
	check(thin > 100, "creases")
	target.outline_style.smooth = true
	for width in [1.0, 3.0, 9.0]:
		target.crease_width = width
		await shoot()
		check_near(ink_in() / thin / width, 1.0, 0.15, "width %d" % width)
		var partial := Array(channel(lined)).filter(func(it): return it > 20 and it < 235)
		check(partial.size() > thin, "%d pixels are partly inked" % partial.size())


func test_flush_neighbours_join_and_others_do_not():
	camera.transform = Transform3D(Basis(), Vector3(1, 3, 4)).looking_at(Vector3.ZERO)
	for tile in 6:
		add_mesh(PlaneMesh.new(), flat(), Vector3(tile % 3 - 1, 0, floori(tile / 3.0))).scale *= 0.5
	var target := outline(viewport)
	target.split = OutlineTarget3D.SPLIT_MESHES
	await shoot()
	check(BruteForce.count(both(changed(), mask_of(bare))) > 100, "lines between the tiles")
	target.join_flush = true
	await shoot()
	check(BruteForce.count(both(changed(), mask_of(bare))) <= 6, "joined")
	var box := add_mesh(BoxMesh.new(), flat(Color.BLUE), Vector3(0, 0.25, 0.5))
	box.scale *= 0.5
	await shoot()
	var around := BruteForce.outline(mask_of(bare, 4), 2, BruteForce.CENTERED)
	var inked := BruteForce.count(both(changed(), around))
	check(inked >= 0.45 * BruteForce.count(around), "a box on them keeps its line: %d" % inked)


func test_faces_that_meet_in_a_shallow_fold_do_not_join():
	add_card(3.0, Vector3(0, 0, -6)).rotation = Vector3(0, 0, 0.2)
	var tilted := add_card(2.0, Vector3(0, 0, -6), Color.BLUE)
	tilted.rotation = Vector3(0.1, 0.25, 0)
	var target := styled(viewport, {width = 2, placement = OutlineStyle.PLACEMENT_CENTERED})
	target.split = OutlineTarget3D.SPLIT_MESHES
	target.crease_angle = 60
	await shoot()
	var apart := lined
	target.join_flush = true
	await shoot()
	check(ink_in() > 100, "a line")
	check_image(lined, apart)


func test_the_higher_priority_lies_over_the_nearer():
	var far := outline(add_box(Vector3(-0.5, 0, -2), Color.RED), Color.CYAN)
	var near := outline(add_box(Vector3(0.3, 0.2, 0)))
	far.priority = 1
	for width in [2, 6]:
		far.outline_width = width
		near.outline_width = width
		await check_layers([[2, INK, width], [1, Color.CYAN, width]], str(width))


func test_the_next_target_shows_through_a_fading_one():
	var box := add_box()
	outline(box, Color.BLUE, 2)
	var hover := outline(box, Color.RED, 5)
	hover.priority = 1
	await check_layers([[2, Color.RED, 5]], "the higher wins")
	hover.outline_opacity = 0.25
	await shoot()
	var expected := BruteForce.paint(bare, line_of(mask_of(bare), 5), Color(0.25, 0, 0))
	expected = BruteForce.paint(expected, line_of(mask_of(bare), 2), Color(0.25, 0, 0.75))
	check_image(lined, expected, "between the two", 1)
	hover.outline_opacity = 0
	await check_layers([[2, Color.BLUE, 2]], "the lower is left")


func test_excluded_nodes_only_occlude():
	var box := add_box()
	var holder := put(Node3D.new(), Vector3.ZERO, box)
	add_card(0.7, Vector3(0.5, 0.4, 1.5), Color.BLUE).reparent(holder)
	var target := outline(box)
	target.exclude = [target.get_path_to(holder), ^"missing", ^""]
	await check_outline("excluded", 1, 2)
	target.exclude = []
	await check_outline("included")
	target.exclude.append(target.get_path_to(holder))
	await frames(1)
	await check_outline("appended", 1, 2)
	holder.name = "Renamed"
	await check_outline("renamed")
	target.exclude = [^"../Listed"]
	await check_outline("listed under a name that it lacks")
	holder.name = "Listed"
	await check_outline("given that name", 1, 2)


func test_additive_surfaces_can_be_skipped():
	var halo := flat(Color.BLUE)
	halo.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var shaded := shaded_by(
		"render_mode unshaded, blend_add; void fragment() { ALBEDO = vec3(0, 0, 1); }"
	)
	var parts := {Vector3.ZERO: flat(), Vector3(0.5, 0.5, 0.5): halo}
	add_mesh(joined(quad(), parts), null)
	add_mesh(quad(Vector2(2, 0.5)), shaded, Vector3(0, -0.3, 1))
	var target := outline(viewport)
	target.skip_additive = true
	await check_outline("skipped", 1, 2)
	target.skip_additive = false
	await check_outline("outlined")


func test_each_view_draws_the_targets_that_share_a_bit():
	compositor.view_mask = 1
	outline(add_box(Vector3(-1.2, 0, 0))).view_mask = 1
	var second := outline(add_box(Vector3(1.2, 0, 0), Color.BLUE))
	second.view_mask = 2
	await check_outline("the first player's", 1, 2)
	compositor.view_mask = 2
	await check_outline("the second's", 1, 4)
	second.view_mask = 1
	await check_no_outline()


func test_each_child_is_a_silhouette():
	var squad := put(Node3D.new())
	for unit in [[Color.RED, Vector3(-0.4, 0, -2)], [Color.GREEN, Vector3(0.3, 0, 0)]]:
		var holder := put(Node3D.new(), Vector3.ZERO, squad)
		add_box(unit[1], unit[0]).reparent(holder)
		add_card(0.8, unit[1] + Vector3(0, 0.7, 0), unit[0]).reparent(holder)
	outline(squad, INK, 2).split = OutlineTarget3D.SPLIT_CHILDREN
	await check_layers([[1, INK, 2], [2, INK, 2]])


func test_single_cells_of_a_grid_map():
	var map := GridMap.new()
	map.cell_size = Vector3.ONE
	map.mesh_library = MeshLibrary.new()
	for item in 2:
		var mesh := BoxMesh.new()
		mesh.material = flat([Color.BLUE, Color.GREEN][item])
		map.mesh_library.create_item(item)
		map.mesh_library.set_item_mesh(item, mesh)
	for x in range(-20, 20):
		map.set_cell_item(Vector3i(x, -1, -2), int(x == 1))
	map.set_cell_item(Vector3i(1, -2, -1), 0)
	var target := outline(put(map))
	target.set_cell_outlined(Vector3i(1, -1, -2), true)
	check(
		target.is_cell_outlined(Vector3i(1, -1, -2)) and not target.is_cell_outlined(Vector3i.ZERO)
	)
	await check_outline("one cell", 1, 2)
	target.set_cell_outlined(Vector3i(1, -1, -2), false)
	await check_no_outline("none")
	target.set_all_cells_outlined(true)
	expect_log("call set_cell_outlined")
	target.set_instance_outlined(0, true)
	await check_outline("all")
	expect_log("call set_instance_outlined")
	outline(add_multimesh(BoxMesh.new(), [])).set_cell_outlined(Vector3i.ZERO, true)


func test_warming_up_shows_nothing():
	var wind := shaded_by(
		"void vertex() { VERTEX.x += 0.1; } void fragment() { ALBEDO = vec3(0); }"
	)
	add_mesh(BoxMesh.new(), wind, Vector3(0, 0, 90))
	add_multimesh(BoxMesh.new(), [Vector3(0, 0, 90)])
	var idle := styled(
		add_box(Vector3(0, 0, 50)), {glow_width = 20, dash_length = 3, dash_speed = 4}
	)
	idle.visibility = OutlineTarget3D.ALL_PARTS
	idle.crease_angle = 30
	idle.enabled = false
	compositor.warm_up()
	await check_no_outline("with nothing outlined")
	outline(add_box(), INK, 2)
	for frame in 2:
		compositor.warm_up()
		await check_outline("beside a line", 2)
	await check_outline("afterwards", 2)


func test_an_xr_viewport_gets_one_warning():
	if "use_xr" not in viewport:
		return skip("this engine has no XR")
	outline(add_box())
	await shoot()
	expect_log("draws for XR")
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.set("use_xr", true)
	await frames(3)
	viewport.set("use_xr", false)
	viewport.size = SIZE + Vector2i.ONE
	viewport.size = SIZE
	await check_outline("and lines again without it")
