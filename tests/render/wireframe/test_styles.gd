extends WireRenderCase
## The looks of WireframeOverlay3D, with both methods.


func check_color(actual: Color, expected: Color, what: String):
	var apart := Vector3(actual.r - expected.r, actual.g - expected.g, actual.b - expected.b)
	check(apart.length() < 0.04, "%s: got %s, expected %s" % [what, actual, expected])


func test_each_style_and_the_way_back():
	var box := stage(BoxMesh.new(), plain(Color.RED))
	var before := await capture(viewport)
	var colors := {wire_color = Color.GREEN, back_color = Color.BLUE, fill_color = Color.YELLOW}
	var wires := WireMeshes.overlay(box, colors.merged({edges = 1, wire_width = 6.0}))
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		for style in 3:
			wires.style = style
			var image := await capture(viewport)
			var what := "method %d, style %d" % [method, style]
			var face: Color = [Color.RED, Color.YELLOW, Color.BLACK][style]
			check_color(pixel_at(image, Vector3(0, 0, 0.5)), face, what + ", face")
			check_color(pixel_at(image, Vector3(0.49, 0, 0.5)), Color.GREEN, what + ", near edge")
			var far := pixel_at(image, Vector3(0.5, 0, -0.5))
			check_color(far, Color.BLUE if style == 2 else face, what + ", far edge")
	box.layers = box.layers
	check_color(pixel_at(await capture(viewport), Vector3.ZERO), Color.BLACK, "after layers")
	wires.enabled = false
	check_image(await capture(viewport), before, "disabled")
	wires.enabled = true
	await capture(viewport)
	wires.free()
	check_image(await capture(viewport), before, "freed")


func test_front_wires_cover_back_wires():
	var box := stage(BoxMesh.new())
	var colors := {wire_color = Color.GREEN, back_color = Color.BLUE}
	var wires := WireMeshes.overlay(box, colors.merged({style = 2, wire_width = 6.0}))
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		for turn in [0.0, PI]:
			box.rotation.y = turn
			check_color(pixel_at(await capture(viewport), Vector3.ZERO), Color.GREEN, str(method))


func test_solid_faces_are_flat_shaded_and_may_be_translucent():
	var box := stage(BoxMesh.new())
	box.rotation = Vector3(0.5, 0.6, 0)
	var wires := WireMeshes.overlay(box, {style = 1, edges = 1, fill_color = Color.RED})
	var image := await capture(viewport)
	var shades := {}
	for normal in [Vector3.UP, Vector3.LEFT, Vector3.BACK]:
		var centre := pixel_at(image, box.transform * (normal * 0.5))
		var aside: Vector3 = normal * 0.5 + Vector3(normal.y, normal.z, normal.x) * 0.3
		check_color(pixel_at(image, box.transform * aside), centre, "one face")
		shades[centre.r8] = true
	check_eq(shades.size(), 3)
	box.rotation = Vector3.ZERO
	wires.fill_color.a = 0.5
	wires.wire_width = 4.0
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		image = await capture(viewport)
		check_near(pixel_at(image, Vector3.ZERO).r, 0.62, 0.15, "a half-clear fill")
		check(pixel_at(image, Vector3(0.5, 0, -0.5)).g > 0.1, "far wires show")


func test_an_overlay_does_not_z_fight():
	var node := stage(WireMeshes.sheet(1.0, 4), plain(Color.BLACK))
	var wires := WireMeshes.overlay(node, {wire_width = 3.0, density_fade = 0.0})
	wires.back_color = Color.WHITE
	for case in [[0, 3.0, 0.3], [0, 3.0, 1.4], [0, 900.0, 1.0], [1, 3.0, 1.2], [1, 900.0, 0.7]]:
		camera.projection = case[0]
		camera.position.z = case[1]
		camera.size = case[1] * 0.7
		node.scale = Vector3.ONE * case[1] * 0.6
		node.rotation = Vector3(-case[2], 0, 0.4)
		wires.style = WireframeOverlay3D.STYLE_SEE_THROUGH
		var alone := await capture(viewport)
		wires.style = WireframeOverlay3D.STYLE_OVERLAY
		check_image(await capture(viewport), alone, str(case), 24)
		check(ink(alone, Rect2i(140, 80, 40, 20)) > 0.05, "there are wires")


func test_an_overlay_leaves_out_the_faces_that_the_model_culls():
	var material := plain(Color.RED)
	var node := stage(WireMeshes.sheet(1.0, 2), material)
	node.rotation.y = PI
	var wires := WireMeshes.overlay(node, {wire_width = 6.0})
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		for cull in 3:
			material.cull_mode = cull
			var expected := Color.BLACK if cull == BaseMaterial3D.CULL_BACK else Color.WHITE
			check_color(pixel_at(await capture(viewport), Vector3.ZERO), expected, str(cull))


func test_wires_go_over_glass():
	var glass := plain(Color(1, 0, 0, 0.9))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	WireMeshes.overlay(stage(QuadMesh.new(), glass), {wire_width = 6.0})
	check_color(pixel_at(await capture(viewport), Vector3.ZERO), Color.WHITE, "the diagonal")


func test_dense_meshes_do_not_turn_solid():
	var wires := WireMeshes.overlay(stage(WireMeshes.sheet(1.0, 70)), {style = 2})
	var middle := Rect2i(140, 70, 40, 40)
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		wires.density_fade = 0.0
		check(ink(await capture(viewport), middle) > 0.75, "solid without the fade")
		wires.density_fade = 1.0
		check_near(ink(await capture(viewport), middle), 0.3, 0.2, "method %d" % method)
		wires.edges = WireframeOverlay3D.EDGES_CREASES
		wires.wire_width = 4.0
		check(pixel_at(await capture(viewport), Vector3(0.495, 0, 0)).g > 0.9, "creases stay")
		WireMeshes.configured(wires, {edges = 0, wire_width = 1.0})


func test_wires_fade_with_distance():
	var fade := {style = 2, wire_width = 6.0, fade_begin = 4.0, fade_end = 6.0}
	var wires := WireMeshes.overlay(stage(WireMeshes.sheet(2.0, 1)), fade)
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		for case in [[3.5, 1.0], [5.0, 0.5], [6.5, 0.0]]:
			camera.position.z = case[0]
			check_near(coverage(await capture(viewport), 161, 91), case[1], 0.03, str(case))


func test_two_overlays_add_up():
	var box := stage(BoxMesh.new(), plain(Color.RED))
	var first := WireMeshes.overlay(box, {style = 2, wire_width = 4.0, wire_color = Color.GREEN})
	WireMeshes.overlay(box, {style = 2, edges = 2, wire_width = 10.0, wire_color = Color.BLUE})
	var image := await capture(viewport)
	check_color(pixel_at(image, Vector3.ZERO), Color.GREEN, "a diagonal")
	check_color(pixel_at(image, Vector3(0.53, 0, 0.5)), Color.BLUE, "a crease")
	first.free()
	check_color(pixel_at(await capture(viewport), Vector3.ZERO), Color.BLACK, "still see-through")


func test_lines_stay_in_a_see_through_model():
	var mesh := WireMeshes.triangles([Vector3(1, 0, 0), Vector3(1, 1, 0), Vector3(1.5, 0, 0)])
	mesh.add_surface_from_arrays(
		Mesh.PRIMITIVE_LINES, WireMeshes.arrays([Vector3.UP, Vector3.DOWN])
	)
	var node := stage(mesh)
	node.position.x = 0.005
	var wires := WireMeshes.overlay(node, {style = 2})
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		check_near(width_of(await capture(viewport), Vector3.UP, Vector3.DOWN), 1.0, 0.1)


func test_a_mirrored_node_keeps_its_front():
	var node := stage(BoxMesh.new(), plain(Color.DARK_RED))
	node.rotation = Vector3(0.5, 0.6, 0.1)
	var wires := WireMeshes.overlay(node, {edges = 1, wire_width = 3.0, back_color = Color.RED})
	var box := node.mesh
	var mirror := Transform3D().scaled(Vector3(-1, 1, 1))
	var turned := mirror * box.get_faces()
	turned.reverse()
	for style in 3:
		wires.style = style
		node.mesh = WireMeshes.triangles(turned)
		node.scale.x = 1
		var upright := await capture(viewport)
		node.mesh = box
		node.scale.x = -1
		check_image(await capture(viewport), upright, str(style), 8)
