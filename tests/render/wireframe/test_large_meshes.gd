extends WireRenderCase
## Meshes that are unwrapped off the main thread.

var signals := 0


## A flat square of 80,000 triangles, whose only creases are its border.
func large() -> PlaneMesh:
	var mesh := PlaneMesh.new()
	mesh.size = Vector2.ONE
	mesh.orientation = PlaneMesh.FACE_Z
	mesh.subdivide_width = 199
	mesh.subdivide_depth = 199
	return mesh


func add_wires(node: Node) -> WireframeOverlay3D:
	var wires := WireframeOverlay3D.new()
	wires.style = WireframeOverlay3D.STYLE_SEE_THROUGH
	wires.edges = WireframeOverlay3D.EDGES_CREASES
	wires.wire_width = 3
	wires.unwrapped.connect(func(): signals += 1)
	node.add_child(wires)
	return wires


func wait_for(count: int, each_frame := func(): pass):
	var end := Time.get_ticks_msec() + 60_000
	while signals < count and Time.get_ticks_msec() < end:
		each_frame.call()
		await frames(1)
	check(signals >= count, "the signal came")


func border(side: float) -> Array:
	var corners := [Vector3(-1, -1, 0), Vector3(1, -1, 0), Vector3(1, 1, 0), Vector3(-1, 1, 0)]
	return range(4).map(func(at): return [corners[at] * side / 2, corners[at - 1] * side / 2])


func test_the_model_stays_until_its_wires_come_and_so_do_old_wires():
	var node := stage(large(), plain(Color.RED))
	var wires := add_wires(node)
	await RenderingServer.frame_post_draw
	var first := viewport.get_texture().get_image()
	check_eq(pixel_at(first, Vector3.ZERO), Color.RED, "the first frame")
	await wait_for(1)
	check_lines(await capture(viewport), border(1), 3, "ready")
	node.mesh.size = Vector2(1.5, 1.5)
	node.mesh.get_rid()
	check_lines(await capture(viewport), border(1), 3, "the old wires")
	await wait_for(2)
	check_lines(await capture(viewport), border(1.5), 3, "edited")
	wires.enabled = false
	await frames(2)
	wires.enabled = true
	check_lines(await capture(viewport), border(1.5), 3, "on again at once")
	await frames(2)
	check_eq(signals, 3, "once for each of those")


func test_a_second_copy_signals_too():
	var node := stage(large())
	add_wires(node)
	await wait_for(1)
	add_wires(stage(node.mesh))
	await frames(3)
	check_eq(signals, 2)


func test_a_new_angle_signals_once_for_several_meshes():
	var node := stage(large())
	node.add_child(WireMeshes.instance(WireMeshes.sheet(1, 500)))
	var wires := add_wires(node)
	await wait_for(1)
	wires.crease_angle = 31
	await wait_for(2)
	for frame in 20:
		OS.delay_msec(25)
		await frames(1)
	check_eq(signals, 2)


func test_what_is_not_built_does_not_show_while_its_wires_are_awaited():
	add_wires(stage(large(), plain(Color.RED))).reveal = 0
	await RenderingServer.frame_post_draw
	check_eq(pixel_at(viewport.get_texture().get_image(), Vector3.ZERO), Color.BLACK)


func test_old_wires_stay_through_a_new_material_or_angle():
	var red := plain(Color.RED)
	var node := stage(large(), red)
	var wires := add_wires(node)
	await wait_for(1)
	check_lines(await capture(viewport), border(1), 3, "ready")
	node.material_override = OutlineCase.shaded_by("void vertex() { VERTEX *= 1.5; }")
	check_lines(await capture(viewport), border(1), 3, "waiting for the shape")
	await wait_for(2)
	check_eq(pixel_at(await capture(viewport), Vector3(0.5, 0, 0)), Color.BLACK, "shaped")
	node.material_override = red
	check_lines(await capture(viewport), border(1), 3, "swapped back")
	await frames(2)
	check_eq(signals, 2, "no news")
	await capture(viewport)
	wires.crease_angle = 31
	var image := await capture(viewport)
	check_lines(image, border(1), 3, "a new angle")
	check_eq(pixel_at(image, Vector3.ZERO), Color.BLACK, "still see-through")


func test_a_hidden_model_is_unwrapped_in_the_shape_that_it_will_need():
	var node := stage(large(), OutlineCase.shaded_by("void vertex() { VERTEX *= 1.5; }"))
	node.hide()
	add_wires(node)
	await wait_for(1)
	check_eq(ink(await capture(viewport)), 0.0, "hidden")
	node.show()
	var first := await capture(viewport)
	# Its triangles are thinner than a pixel, so some sides of the border fall between pixels.
	var unmoved := Rect2(camera.unproject_position(Vector3(-0.6, 0.6, 0)), Vector2.ZERO)
	unmoved.end = camera.unproject_position(Vector3(0.6, -0.6, 0))
	check(ink(first) > 0.002, "the moved border")
	check_eq(ink(first, unmoved), 0.0, "where the border was")
	check_eq(signals, 1)


func test_a_small_mesh_has_wires_at_once_and_no_signal():
	add_wires(stage(QuadMesh.new()))
	check_lines(await capture(viewport), border(1), 3, "the first frame")
	await frames(3)
	check_eq(signals, 0)


func test_a_mesh_that_is_edited_in_every_frame_gets_wires():
	var node := stage(large())
	add_wires(node)
	await wait_for(2, node.mesh.emit_changed)
	check_lines(await capture(viewport), border(1), 3, "")


func test_overlays_may_leave_and_come_back_while_they_wait():
	var node := stage(large())
	var wires := add_wires(node)
	await capture(viewport)
	node.remove_child(wires)
	await frames(2)
	node.add_child(wires)
	var other := stage(large())
	add_wires(other)
	await capture(viewport)
	other.free()
	await wait_for(1)
	check_lines(await capture(viewport), border(1), 3, "")
