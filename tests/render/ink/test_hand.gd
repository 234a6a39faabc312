extends InkCase
## Taper, painted width, weight, wobble and tint, and strokes along lines.

const LEFT := [Vector3(-0.5, -0.5, 0), Vector3(-0.5, 0.5, 0)]
const RIGHT := [Vector3(0.5, -0.5, 0), Vector3(0.5, 0.5, 0)]


func before_each():
	super()
	camera.transform = Transform3D(Basis(), Vector3(0, 0, 2.5))


func halves(left: Color, right: Color) -> ImageTexture:
	var image := Image.create_empty(32, 32, false, Image.FORMAT_RGBA8)
	image.fill(left)
	image.fill_rect(Rect2i(16, 0, 16, 32), right)
	return ImageTexture.create_from_image(image)


func widths() -> Vector2:
	var image := await capture(viewport)
	return Vector2(width_of(image, LEFT[0], LEFT[1]), width_of(image, RIGHT[0], RIGHT[1]))


func check_widths(expected: Vector2, what: String):
	var found := await widths()
	check(found.distance_to(expected) < 0.2, "%s: %s, not %s" % [what, found, expected])


func test_a_contour_tapers_with_the_depth_behind_it():
	put(WireMeshes.sphere(32))
	camera.set_orthogonal(2, 0.1, 20)
	var wall := put(box(Vector3(9, 9, 0.2)), Vector3.ZERO, viewport)
	WireMeshes.configured(pen, {outline_width = 5.0, taper = 2.0})
	var found := []
	for behind in [4.0, 1.4, 0.7]:
		wall.position.z = -behind
		found.append((await widths()).x)
	check_near(found[0], 5.0, 0.2, "with depth to spare")
	check(found[2] > 1.0 and found[2] < found[1] - 1.0 and found[1] < 4.2, str(found))


func test_vertex_colours_and_a_mask_paint_the_width():
	var arrays := QuadMesh.new().get_mesh_arrays()
	var colour := func(at): return Color(0.5, 0, 1, 0.75) if at.x < 0 else Color(1, 1, 0, 0.25)
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray(Array(arrays[Mesh.ARRAY_VERTEX]).map(colour))
	put(WireMeshes.from_arrays(arrays))
	pen.outline_width = 4.0
	var expected := [Vector2(4, 4), Vector2(2, 4), Vector2(0, 4), Vector2(4, 0), Vector2(3, 1)]
	for channel in range(OutlineInk3D.CHANNEL_ALPHA, -1, -1):
		pen.width_channel = channel
		await check_widths(expected[channel], "channel %d" % channel)
	pen.width_mask = halves(Color(0, 1, 1), Color(0.5, 1, 1))
	await check_widths(Vector2(0, 2), "a mask")


func test_strokes_take_the_colour_of_the_art_beside_them():
	var card := put(QuadMesh.new())
	card.material_override.albedo_color = Color.WHITE
	card.material_override.albedo_texture = halves(Color.RED, Color.GREEN)
	pen.outline_style = style_of({width = 6, art_tint = 1.0})
	var outside := Vector3(0.52, 0, 0)
	var is_near := func(a: Color, b: Color):
		return Vector3(a.r - b.r, a.g - b.g, a.b - b.b).length() < 0.1
	var image := await capture(viewport)
	check(is_near.call(pixel_at(image, -outside), Color.RED), str(pixel_at(image, -outside)))
	check(is_near.call(pixel_at(image, outside), Color.GREEN), str(pixel_at(image, outside)))
	card.material_override.albedo_texture = halves(Color.RED, Color.BLUE)
	check(is_near.call(pixel_at(await capture(viewport), outside), Color.BLUE), "a new texture")


func test_the_tint_takes_an_instances_colour_and_a_shaders_albedo():
	var many := MultiMeshInstance3D.new()
	many.multimesh = WireMeshes.configured(
		MultiMesh.new(), {transform_format = 1, use_colors = true}
	)
	WireMeshes.configured(many.multimesh, {mesh = QuadMesh.new(), instance_count = 1})
	many.multimesh.set_instance_transform(0, Transform3D())
	many.multimesh.set_instance_color(0, Color(0.9, 0.5, 0.2))
	level.add_child(many)
	pen.outline_style = style_of({width = 6, art_tint = 1.0})
	var standard := plain(Color.WHITE)
	WireMeshes.configured(
		standard, {vertex_color_use_as_albedo = true, vertex_color_is_srgb = true}
	)
	var custom := shaded_by(
		"render_mode unshaded; uniform vec3 albedo : source_color; void fragment() { ALBEDO = albedo; }"
	)
	custom.set_shader_parameter("albedo", Color(0.3, 0.8, 0.6))
	for material in [standard, custom]:
		many.material_override = material
		var image := await capture(viewport)
		var off := pixel_at(image, Vector3(0.52, 0, 0)) - pixel_at(image, Vector3.ZERO)
		check(Vector3(off.r, off.g, off.b).length() < 0.04, "%s is off by %s" % [material, off])


func test_weight_thins_the_side_that_faces_its_direction():
	var node := put(null)
	camera.set_orthogonal(2, 0.1, 20)
	pen.outline_style = style_of({width = 4, weight = 0.75})
	for mesh in [QuadMesh.new(), WireMeshes.sphere(32)]:
		node.mesh = mesh
		camera.rotation.z = 0.0
		pen.outline_style.weight_direction = Vector2.LEFT
		await check_widths(Vector2(1, 4), "left")
		# The camera rolls so that the world's right is up on screen.
		camera.rotation.z = -PI / 2
		pen.outline_style.weight_direction = Vector2.UP
		await check_widths(Vector2(4, 1), "up")


func test_wobble_strays_within_its_bound_and_keeps_to_the_model():
	var card := put(QuadMesh.new())
	camera.set_orthogonal(1.42, 0.1, 20)
	pen.outline_style = style_of({wobble = 2.0, wobble_size = 14.0})
	var course := func():
		var image := await capture(viewport)
		var start := Vector2i(
			camera.unproject_position(card.position + Vector3(-0.4, 0.5, 0)).round()
		)
		var heights := []
		for x in range(start.x, start.x + 80):
			var sums := Vector2.ZERO
			for y in range(-6, 6):
				sums += Vector2(1, y + 0.5) * coverage(image, x, start.y + y)
			check(sums.x > 1.2, "it is unbroken")
			heights.append(sums.y / sums.x)
		return heights
	var before: Array = await course.call()
	check(before.max() - before.min() > 1.5, "it strays")
	check(before.max() < 2.2 and before.min() > -2.2, "by no more than its wobble")
	card.position.x += 0.2
	var after: Array = await course.call()
	check(range(80).all(func(x): return absf(after[x] - before[x]) < 0.1), "it moves along")


func test_a_path_is_one_even_stroke_with_round_joints():
	var path := Path3D.new()
	path.curve = Curve3D.new()
	var points := [
		Vector3(-1, -0.5, 0), Vector3(0, 0.5, 0), Vector3(0.2, -0.5, 0), Vector3(1, -0.3, 0)
	]
	points.map(path.curve.add_point)
	viewport.add_child(path)
	add_pen(path, {outline_width = 9.0, outline_opacity = 0.5})
	for edit in 2:
		var image := await capture(viewport)
		var on_screen := points.map(camera.unproject_position)
		var wrong := 0
		for y in viewport.size.y:
			for x in viewport.size.x:
				var pixel := Vector2(x + 0.5, y + 0.5)
				var apart := INF
				for k in 3:
					var foot := Geometry2D.get_closest_point_to_segment(
						pixel, on_screen[k], on_screen[k + 1]
					)
					apart = minf(apart, pixel.distance_to(foot))
				wrong += int(absf(coverage(image, x, y) - 0.5 * clampf(5.0 - apart, 0, 1)) > 0.04)
		check(wrong == 0, "%d wrong pixels; see %s" % [wrong, save_image(image, str(edit))])
		points[1].x -= 0.3
		path.curve.set_point_position(1, points[1])
	path.hide()
	await check_no_ink("hidden")


func test_a_mesh_of_lines_is_dashed_along_its_whole_length_and_hidden_by_walls():
	var lines := ImmediateMesh.new()
	lines.surface_begin(Mesh.PRIMITIVE_LINES)
	for x in [-1.0, -0.37, -0.37, 1.0]:
		lines.surface_add_vertex(Vector3(x, 0, 0))
	lines.surface_end()
	put(lines).material_override = plain(Color.WHITE)
	put(box(Vector3(0.4, 0.4, 0.1)), Vector3(0.8, 0, 0.3), viewport)
	pen.outline_style = style_of(
		{width = 0.06, width_unit = OutlineStyle.UNIT_WORLD, dash_length = 0.3, dash_gap = 0.2}
	)
	var image := await capture(viewport)
	for dash in 3:
		var start := -1.0 + 0.5 * dash
		var middle := width_of(image, Vector3(start, 0, 0), Vector3(start + 0.3, 0, 0))
		check_near(middle, 0.06 * 71.0 / tan(deg_to_rad(20.0)) / 2.5, 0.15, "dash %d" % dash)
		check_eq(ink_near(image, Vector3(start + 0.4, 0, 0)), 0.0, "gap %d" % dash)
	check_eq(ink_near(image, Vector3(0.75, 0, 0)), 0.0, "behind the wall")
	lines.clear_surfaces()
	lines.surface_begin(Mesh.PRIMITIVE_LINE_STRIP)
	for x in [1.0, -1.0]:
		lines.surface_add_vertex(Vector3(x, 0, 0))
	lines.surface_end()
	check(ink_near(await capture(viewport), Vector3(-0.9, 0, 0)) == 0.0, "drawn again, backwards")
	pen.enabled = false
	check(ink_near(await capture(viewport), Vector3(-0.6, 0, 0)) > 0.9, "its own line is back")


func test_the_manuals_examples():
	var node := put(box())
	pen.free()
	node.set_script(DocExample.script("brush.gd"))
	node.notification(NOTIFICATION_READY)
	camera.environment.background_color = Color.WHITE
	check(ink(await capture(viewport)) > 0.0 and node.get_child(0) is OutlineInk3D, "brush.gd")
	node.free()
	camera.environment.background_color = Color.BLACK
	var route: Path3D = DocExample.script("route.gd").new()
	viewport.add_child(route)
	route.show_route([Vector3.LEFT, Vector3.RIGHT])
	var image := await capture(viewport)
	var inked := range(-9, 10).filter(
		func(x): return ink_near(image, Vector3(x / 10.0, 0.02, 0)) > 0.3
	)
	check(inked.size() > 6 and inked.size() < 18, "route.gd: %d points have ink" % inked.size())
