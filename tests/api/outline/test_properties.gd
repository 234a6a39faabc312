extends TestCase
## The two classes as scripts see them.


func test_defaults_and_constants():
	var compositor := OutlineCompositor.new()
	var target := OutlineTarget3D.new()
	var defaults := {
		compositor:
		{
			enabled = true,
			view_mode = 0,
			pixel_scale = 1,
			pixel_snap = false,
			color_cull_mask = 0xFFFFF,
			outline_cull_mask = 16,
			occluder_cull_mask = 0xFFFFF,
			outline_placement = 1,
			outline_corners = 0,
			outline_width = 1.0,
			outline_smooth = false,
			debug_view = false,
		},
		target:
		{enabled = true, outline_width = 1.0, visibility = 0, split = 0, crease_angle = 0.0},
	}
	for node in defaults:
		for property in defaults[node]:
			check_eq(node.call("get_" + property), defaults[node][property], property)
		node.free()
	for group in [
		["OutlineCompositor", "PLACEMENT_INSIDE", "PLACEMENT_OUTSIDE", "PLACEMENT_CENTERED"],
		["OutlineCompositor", "CORNERS_ROUND", "CORNERS_SQUARE", "CORNERS_DIAMOND"],
		["OutlineCompositor", "VIEW_OVERLAY", "VIEW_TWO_VIEWPORTS"],
		["OutlineTarget3D", "VISIBLE_PARTS", "ALL_PARTS", "HIDDEN_PARTS"],
		["OutlineTarget3D", "SPLIT_NONE", "SPLIT_MESHES", "SPLIT_SURFACES"],
	]:
		for value in group.size() - 1:
			check(ClassDB.class_has_integer_constant(group[0], group[value + 1]))
			check_eq(ClassDB.class_get_integer_constant(group[0], group[value + 1]), value)


func test_numbers_are_brought_into_range():
	var compositor := OutlineCompositor.new()
	var target := OutlineTarget3D.new()
	for limit in [
		[compositor, "outline_width", 64],
		[compositor, "alpha_threshold", 1],
		[target, "outline_width", 64],
		[target, "crease_angle", 180],
	]:
		for value in [[NAN, 0], [-5, 0], [INF, limit[2]], [1e300, limit[2]]]:
			limit[0].set(limit[1], value[0])
			check_eq(limit[0].get(limit[1]), value[1], limit[1])
	for value in [[-3, 1], [0, 1], [1 << 50, 64]]:
		compositor.pixel_scale = value[0]
		check_eq(compositor.pixel_scale, value[1])
	compositor.free()
	target.free()


func test_an_unknown_constant_is_refused():
	var nodes := {
		OutlineCompositor.new(): ["view_mode", "outline_placement", "outline_corners"],
		OutlineTarget3D.new(): ["visibility", "split"],
	}
	for node in nodes:
		for property in nodes[node]:
			expect_log(property + " must be one of its constants")
			node.set(property, 1)
			node.set(property, -(1 << 40))
			check_eq(node.get(property), 1)
		node.free()


func test_instances_are_all_outlined_until_one_is_named():
	var target := OutlineTarget3D.new()
	check(target.is_instance_outlined(3))
	target.set_instance_outlined(5, true)
	check_eq([3, 5].map(target.is_instance_outlined), [false, true])
	target.set_all_instances_outlined(false)
	check(not target.is_instance_outlined(5))
	target.set_all_instances_outlined(true)
	expect_log("the index -1 is negative")
	target.set_instance_outlined(-1, true)
	check(target.is_instance_outlined(3))
	target.free()


func test_bad_geometry_handles_are_reported():
	var compositor := OutlineCompositor.new()
	expect_log("the RID is empty")
	check_eq(compositor.add_geometry(RID(), Transform3D()), 0)
	expect_log("7 is not a handle")
	compositor.remove_geometry(7)
	check_eq(compositor.get_id_texture(), null)
	compositor.free()


func test_a_script_with_its_own_callbacks_changes_nothing():
	var script := GDScript.new()
	script.source_code = (
		"extends OutlineCompositor\nvar ids\nfunc _enter_tree(): pass\nfunc _process(_delta): pass\n"
		+ "func _notification(_what): pass\nfunc _ready(): ids = get_id_texture()"
	)
	script.reload()
	var viewport := add_viewport()
	viewport.add_child(Camera3D.new())
	var compositor: OutlineCompositor = script.new()
	viewport.add_child(compositor)
	RenderingServer.force_draw(false)
	check_eq(Vector2i(compositor.get("ids").get_size()), viewport.size)


func test_a_duplicate_has_the_values_and_views_of_its_own():
	var compositor := OutlineCompositor.new()
	compositor.pixel_scale = 3
	add_child(compositor)
	var copy: OutlineCompositor = compositor.duplicate()
	add_viewport().add_child(copy)
	check_eq([copy.pixel_scale, copy.get_child_count(), copy.get_child_count(true)], [3, 0, 2])
	check(copy.get_id_texture() != compositor.get_id_texture())


func test_handlers_may_call_back_while_a_frame_is_prepared():
	var viewport := add_viewport()
	viewport.add_child(Camera3D.new())
	var compositor := OutlineCompositor.new()
	viewport.add_child(compositor)
	var calls := []
	var meddle := func():
		calls.append(compositor.get_id_texture())
		compositor.enabled = false
	compositor.get_id_texture().changed.connect(meddle)
	RenderingServer.force_draw(false)
	check(calls.size() > 0 and not compositor.enabled)
	compositor.get_id_texture().changed.disconnect(meddle)


func test_exclude_takes_an_array_with_no_type():
	for target in [OutlineTarget3D.new(), OutlineTarget2D.new()]:
		target.exclude = [^"../Gun", "../Halo"]
		check_eq(target.exclude, [^"../Gun", ^"../Halo"])
		check_eq(target.exclude.get_typed_builtin(), TYPE_NODE_PATH)
		expect_log("exclude takes node paths, not INT")
		target.set("exclude", [3, ^"../Gun"])
		check_eq(target.exclude, [^"../Gun"])
		target.free()
