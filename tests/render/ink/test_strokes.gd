extends InkCase
## Which edges get strokes, and how wide those are.


func test_contours_creases_and_borders_show_where_nothing_hides_them():
	var ring = WireMeshes.configured(TorusMesh.new(), {rings = 16, ring_segments = 10})
	var nodes := [
		put(box(), Vector3(-0.9, 0, 0.2)),
		put(WireMeshes.sphere(12), Vector3(0.5, 0.1, -0.9)),
		put(ring, Vector3(0.7, -0.3, 0.7)),
		put(WireMeshes.sheet(1.2, 3), Vector3(-0.6, 0.9, -1.0)),
	]
	nodes[2].scale *= 0.6
	await check_faces(faces_of(nodes), "perspective")
	nodes[0].scale = Vector3(-1, 0.7, 0.9)
	await check_faces(faces_of(nodes), "mirrored")
	camera.set_orthogonal(3.2, 0.1, 20)
	await check_faces(faces_of(nodes), "orthogonal")


func test_an_edge_may_pass_behind_the_camera():
	camera.look_at_from_position(Vector3(0.8, 0.8, 0), Vector3(0, 0.3, -3))
	await check_faces(faces_of([put(box(Vector3(1, 1, 7)))]))


func test_a_face_seen_exactly_from_the_side_leaves_no_gap():
	camera.set_orthogonal(3, 0.1, 20)
	camera.transform = Transform3D(Basis(), Vector3(0, 0, 5))
	pen.crease_angle = 0
	put(box())
	var image := await capture(viewport)
	for middle in [Vector3.UP, Vector3.DOWN, Vector3.LEFT, Vector3.RIGHT]:
		check(ink_near(image, middle * 0.5) > 0.9, str(middle))


func test_a_fold_that_is_shaded_smooth_is_no_crease():
	var arrays := WireMeshes.prism(5).get_mesh_arrays()
	var node := put(null)
	for flags in [0, Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES]:
		node.mesh = WireMeshes.from_arrays(arrays, flags)
		# Its sides turn by 72 degrees and are smooth. Its caps turn by 90 and are not.
		pen.creases_follow_normals = true
		await check_faces(faces_of([node]), "smooth sides, flags %d" % flags, 80.0)
	pen.creases_follow_normals = false
	await check_faces(faces_of([node]), "by angle alone")
	pen.crease_angle = 0
	await check_faces(faces_of([node]), "no creases", 180.0)


func test_widths_follow_their_unit_and_bounds():
	put(box())
	var contour := [Vector3(-0.5, -0.5, 0.5), Vector3(-0.5, 0.5, 0.5)]
	var crease := [Vector3(0.5, -0.5, 0.5), Vector3(0.5, 0.5, 0.5)]
	var depth := -camera.to_local(Vector3(-0.5, 0, 0.5)).z
	var metre := viewport.size.y / 2.0 / tan(deg_to_rad(20.0)) / depth
	var world := OutlineStyle.UNIT_WORLD
	for case in [
		[{outline_width = 5.0, crease_width = 1.5}, 5.0, 1.5],
		[{outline_width_unit = world, outline_width = 0.05, max_width = 9}, 0.05 * metre, 1.5],
		[{outline_width = 1.0, max_width = 4, crease_width = 8}, 4.0, 4.0],
		[{outline_width = 0.012, min_width = 0, crease_width = 0}, 0.012 * metre, 0.0],
		[{min_width = 2}, 2.0, 0.0],
		[{outline_opacity = 0.5}, 1.0, 0.0],
	]:
		WireMeshes.configured(pen, case[0])
		var image := await capture(viewport)
		check_near(width_of(image, contour[0], contour[1]), case[1], 0.12, "contour %s" % case[0])
		check_near(width_of(image, crease[0], crease[1]), case[2], 0.12, "crease %s" % case[0])


func test_bounds_count_base_pixels():
	put(box())
	WireMeshes.configured(pen, {outline_width_unit = OutlineStyle.UNIT_WORLD, max_width = 2})
	viewport.size_2d_override = viewport.size / 2
	viewport.size_2d_override_stretch = true
	var image := await capture(viewport)
	viewport.size_2d_override = Vector2i.ZERO
	check_near(width_of(image, Vector3(-0.5, -0.5, 0.5), Vector3(-0.5, 0.5, 0.5)), 4.0, 0.15)


func test_distant_creases_fade_before_they_clog():
	WireMeshes.configured(pen, {outline_width_unit = OutlineStyle.UNIT_WORLD, outline_width = 0.03})
	var node := put(box())
	var found := []
	for size in [1.0, 30.0]:
		node.scale = Vector3.ONE * size
		camera.position = Vector3(1.9, 1.7, 3.1) * size
		var image := await capture(viewport)
		found.append([0.5, -0.5].map(func(x): return ink_near(image, Vector3(x, 0, 0.5) * size)))
	check(found[0].min() > 0.8, "near, both show: %s" % [found])
	check(found[1][0] < 0.02 and found[1][1] > 0.2, "far, only the contour does: %s" % [found])


func test_a_style_and_the_modulation_colour_the_strokes():
	put(box())
	pen.outline_style = style_of({color = Color(1, 0.6, 0.4), width = 5})
	var edge := Vector3(-0.5, 0, 0.5)
	for case in [[Color.WHITE, Color(1, 0.6, 0.4)], [Color(0.5, 1, 1), Color(0.5, 0.6, 0.4)]]:
		pen.outline_modulate = case[0]
		var off: Color = pixel_at(await capture(viewport), edge) - case[1]
		check(Vector3(off.r, off.g, off.b).length() < 0.03, "off by %s" % off)
	pen.outline_style.fade_end = 2.0
	await check_no_ink("past the end of its fade")


func test_the_contours_of_other_peoples_models():
	for file in ["kenney/platform-large.glb", "spot/spot_control_mesh.obj", "fox/Fox.glb"]:
		var path := corpus("meshes/" + file)
		if not path:
			return
		var node := put(WireMeshes.meshes_in(path)[0])
		node.lod_bias = 100.0
		node.scale *= 2.4 / node.get_aabb().size.length()
		node.position = -node.get_aabb().get_center() * node.scale
		WireMeshes.configured(pen, {crease_angle = 0, contact_lines = false})
		var image := await capture(viewport)
		pen.enabled = false
		node.material_override = plain(Color.WHITE)
		var shape := await capture(viewport)
		var rim := 0
		var bare := 0
		for y in range(1, viewport.size.y - 1):
			for x in range(1, viewport.size.x - 1):
				if shape.get_pixel(x, y).g != shape.get_pixel(x + 1, y).g:
					rim += 1
					bare += int(maxf(coverage(image, x, y), coverage(image, x + 1, y)) < 0.5)
		check(
			rim > 50 and bare <= 0.01 * rim, "%s: %d of %d rim pixels are bare" % [file, bare, rim]
		)
		pen.enabled = true
		node.free()
