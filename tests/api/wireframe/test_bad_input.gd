extends TestCase
## Bad input gives a sound mesh, or one error that names the surface and the cause.

const SQUARE := [Vector3.ZERO, Vector3.UP, Vector3.RIGHT, Vector3(1, 1, 0)]


func check_refused(mesh: Mesh, message: String, properties := {}):
	var unwrapper := WireMeshes.unwrapper(properties)
	expect_log(message)
	check_eq(unwrapper.unwrap(mesh), null)
	check(message in unwrapper.get_error_message(), unwrapper.get_error_message())
	check(unwrapper.unwrap(BoxMesh.new()) != null)
	check_eq(unwrapper.get_error_message(), "", "after a success")


func creases(mesh: Mesh) -> int:
	for edges in 3:
		for layout in 3:
			var copy := WireMeshes.unwrapper({edges = edges, layout = layout}).unwrap(mesh)
			check_eq(WireData.fault(copy, layout), "")
			check_eq(copy.surface_get_array_index_len(0), mesh.surface_get_array_index_len(0))
	var ribbons := WireMeshes.unwrapper({edges = 2}).build_ribbons(mesh)
	return floori(ribbons.surface_get_array_index_len(0) / 6.0)


func test_null_and_empty_meshes():
	check_refused(null, "Cannot unwrap a null mesh")
	check_refused(ArrayMesh.new(), "the ArrayMesh: it has no surfaces")
	check_refused(PlaceholderMesh.new(), "the PlaceholderMesh: it has no surfaces")


func test_index_out_of_range():
	var mesh := WireMeshes.triangles(SQUARE, [0, 1, 2])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, WireMeshes.arrays(SQUARE, [0, 1, 9]))
	mesh.resource_name = "Boat"
	mesh.surface_set_name(1, "Hull")
	check_refused(
		mesh, 'the mesh "Boat": surface 1 ("Hull") has the index 9, which is out of range'
	)


func test_degenerate_duplicate_and_flipped_triangles():
	var quad := [0, 1, 2, 2, 1, 3]
	check_eq(creases(WireMeshes.triangles(SQUARE, quad + [1, 1, 2, 3, 3, 3])), 4, "degenerate")
	check_eq(creases(WireMeshes.triangles(SQUARE, quad + [1, 2, 0, 2, 1, 0])), 4, "duplicates")
	check_eq(creases(WireMeshes.triangles(SQUARE, [0, 1, 2, 1, 2, 3])), 4, "flipped")
	check_eq(creases(WireMeshes.triangles(SQUARE, [0, 0, 0])), 0, "nothing but a point")


func test_a_sliver_that_closes_a_t_junction_makes_no_crease():
	var points := SQUARE + [Vector3(0.5, 0.5, 0)]
	var indices := [0, 1, 2, 2, 1, 4, 4, 1, 3, 2, 4, 3]
	check_eq(creases(WireMeshes.triangles(points, indices)), 4)


func test_non_manifold_edges_show():
	var fin := WireMeshes.triangles(SQUARE + [Vector3.BACK], [0, 1, 2, 2, 1, 3, 1, 2, 4])
	check_eq(creases(fin), 7)


func test_positions_that_are_not_finite():
	for bad in [NAN, INF]:
		var points := SQUARE + [Vector3(bad, 0, 0)]
		check_eq(creases(WireMeshes.triangles(points, [0, 1, 2, 2, 1, 3, 2, 3, 4])), 4)


func test_no_free_custom_channel():
	var surface := WireMeshes.arrays(SQUARE, [0, 1, 2])
	for channel in 4:
		surface[Mesh.ARRAY_CUSTOM0 + channel] = PackedByteArray(range(16))
	var mesh: ArrayMesh = WireMeshes.from_arrays(surface)
	check_refused(mesh, "surface 0 has no free CUSTOM channel")
	check_eq(WireData.loss(mesh, WireMeshes.unwrapper({layout = 1}).unwrap(mesh)), "")


func test_uvs_in_use():
	var box := BoxMesh.new()
	box.material = StandardMaterial3D.new()
	check(WireMeshes.unwrapper({layout = 1}).unwrap(box) != null, "nothing reads UV yet")
	box.material.albedo_texture = GradientTexture2D.new()
	check_refused(box, "surface 0 has UV coordinates in use", {layout = 1})
	check(WireMeshes.unwrapper({layout = 1, overwrite_uvs = true}).unwrap(box) != null)
	check_eq(WireData.loss(box, WireMeshes.unwrapper({layout = 2}).unwrap(box)), "")
	box.add_uv2 = true
	check_refused(box, "surface 0 has UV2 coordinates in use", {layout = 2})


func test_uvs_that_a_shader_reads():
	var box := BoxMesh.new()
	box.material = ShaderMaterial.new()
	box.material.shader = Shader.new()
	box.material.shader.code = "shader_type spatial; void fragment() { ALBEDO.xy = UV; }"
	check_refused(box, "has UV coordinates in use", {layout = 1})


func test_numbers_stay_in_range():
	var overlay := WireMeshes.overlay(self)
	for object in [overlay, WireframeUnwrapper.new()]:
		for property in ClassDB.class_get_property_list(object.get_class(), true):
			for value in [NAN, -1.0, INF, 1e30] if property.type == TYPE_FLOAT else []:
				object.set(property.name, value)
				var kept: float = object.get(property.name)
				check(kept >= 0.0 and kept <= 1e6, "%s is %s" % [property.name, kept])
			if property.type == TYPE_INT:
				expect_log("%s.%s must be one of" % [object.get_class(), property.name])
				object.set(property.name, -7)
				check_eq(object.get(property.name), 0)
	overlay.wire_color = Color(NAN, -1.0, 0.5, 9.0)
	check_eq(overlay.wire_color, Color(0.0, 0.0, 0.5, 1.0))


func test_uvs_that_an_include_reads():
	var mesh := BoxMesh.new()
	mesh.material = ShaderMaterial.new()
	mesh.material.shader = load("res://addons/keyline/shaders/outline/toon.gdshader")
	expect_log("has UV coordinates in use")
	check_eq(WireMeshes.unwrapper({layout = 1}).unwrap(mesh), null)


func test_uvs_that_only_a_comment_mentions():
	var mesh := BoxMesh.new()
	mesh.material = OutlineCase.shaded_by(
		"// No UV.\nvoid fragment() { /* UV */ ALBEDO = VERTEX; }"
	)
	check(WireMeshes.unwrapper({layout = 1}).unwrap(mesh) != null)
