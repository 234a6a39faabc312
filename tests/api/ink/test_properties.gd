extends TestCase
## OutlineInk3D's properties take any value, and it does nothing where no frame is drawn.


func test_numbers_are_brought_into_range():
	var ink := OutlineInk3D.new()
	add_child(ink)
	for key in ["outline_width", "min_width", "max_width", "crease_width", "crease_angle", "taper"]:
		for value in [NAN, -1.0]:
			ink.set(key, value)
			check_eq(ink.get(key), 0.0, key)
		ink.set(key, INF)
		check(is_finite(ink.get(key)) and ink.get(key) > 0.0, key)
	ink.render_priority = 1000
	check_eq(ink.render_priority, 127)


func test_an_unknown_constant_is_refused():
	var ink := OutlineInk3D.new()
	add_child(ink)
	for key in ["width_channel", "outline_width_unit"]:
		var before = ink.get(key)
		expect_log("OutlineInk3D.%s must be one of its constants" % key)
		ink.set(key, 9)
		check_eq(ink.get(key), before)


func test_a_property_that_a_style_replaces_says_so_once():
	var ink := OutlineInk3D.new()
	ink.outline_style = OutlineStyle.new()
	add_child(ink)
	expect_log("OutlineInk3D.max_width has no effect")
	ink.max_width = 5
	ink.outline_color = Color.RED


func test_a_server_prepares_no_strokes():
	var node := WireMeshes.instance(WireMeshes.sphere(64))
	add_viewport().add_child(node)
	var before := Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT)
	node.add_child(OutlineInk3D.new())
	await frames(3)
	check_eq(Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT), before)
	check_eq(node.mesh.changed.get_connections().size(), 1, "only its node listens to the mesh")
