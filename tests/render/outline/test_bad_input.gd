extends OutlineCase
## Each mistake gives one warning, and the game goes on.


func test_no_camera():
	expect_log("its viewport has no camera")
	outline(add_box())
	await check_outline("before")
	viewport.remove_child(camera)
	await frames(3)
	await check_no_outline("without")
	viewport.add_child(camera)
	await check_outline("after")


func test_no_compositor():
	expect_log("there is no compositor")
	compositor.free()
	for i in 3:
		outline(add_box(Vector3(i, 0, 0)))
	await frames(4)
	await check_no_outline()


func test_two_compositors():
	expect_log("two compositors")
	outline(add_box())
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	var second := OutlineCompositor.new()
	second.outline_placement = OutlineCompositor.PLACEMENT_INSIDE
	viewport.add_child(second)
	await frames(3)
	await check_outline("the first draws")
	compositor.free()
	compositor = second
	await check_outline("the second takes over")


func test_a_target_with_no_geometry():
	expect_log("has no geometry")
	outline(put(Node3D.new()))
	outline(add_box())
	await frames(4)
	await check_outline()


func test_a_viewport_of_no_size():
	expect_log("zero size")
	outline(add_box())
	viewport.size = Vector2i.ZERO
	await frames(3)
	viewport.size = SIZE
	await check_outline()


## An ID view with eight bits a channel is what such a device gives.
func test_a_device_whose_ids_are_not_exact():
	expect_log("ID buffer is not exact")
	compositor.get_node("IdView").use_hdr_2d = false
	outline(add_box())
	await frames(3)
	for mode in 2:
		compositor.view_mode = mode
		await check_no_outline(str(mode))


func test_wild_numbers_draw_sensibly():
	var target := outline(add_box())
	for value in [NAN, -1.0, -INF]:
		target.outline_width = value
		target.crease_angle = value
		target.fill_color = Color(value, value, value, value)
		compositor.alpha_threshold = value
		await check_no_outline(str(value))
	target.outline_width = 1e30
	target.set_instance_outlined(1 << 40, true)
	await check_outline("huge", 64)
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.pixel_scale = 1 << 40
	await shoot()
	check_eq(compositor.get_color_texture().get_size(), Vector2(3, 2))


func test_a_target_on_a_part_of_a_csg_shape():
	outline(put(CSGBox3D.new(), Vector3.ZERO, put(CSGCombiner3D.new())))
	expect_log("CSG is outlined through its root shape")
	await frames(3)
	await check_no_outline()


func test_its_own_viewports_are_made_again_if_a_script_frees_them():
	outline(add_box())
	await check_outline("before")
	for view in compositor.find_children("*", "SubViewport", true, false):
		view.queue_free()
	await frames(3)
	await check_outline("after")


func test_a_target_whose_world_has_no_compositor_warns_once_it_is_on():
	var other := add_viewport()
	var targets := range(3).map(func(_index): return OutlineTarget3D.new())
	for target in targets:
		target.enabled = false
		other.add_child(WireMeshes.instance(BoxMesh.new()))
		other.get_child(-1).add_child(target)
	await frames(4)
	expect_log("there is no compositor")
	targets.map(func(target): target.enabled = true)
	await frames(4)
