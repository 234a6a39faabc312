extends WireRenderCase
## The examples in docs/wireframe.md.


func test_scan_on_hover():
	var body := StaticBody3D.new()
	body.set_script(DocExample.script("scan_on_hover.gd"))
	body.add_child(WireMeshes.instance(WireMeshes.sheet(1.5, 2), plain(Color.BLACK)))
	viewport.add_child(body)
	for case in [["mouse_entered", Color.CYAN], ["mouse_exited", Color.BLACK]]:
		body.emit_signal(case[0])
		check_eq(pixel_at(await capture(viewport), Vector3(0, 0.3, 0)), case[1], case[0])


func test_wire_material():
	var node := WireMeshes.instance(WireMeshes.sheet(1.5, 2), plain(Color.RED))
	node.set_script(DocExample.script("wire_material.gd"))
	viewport.add_child(node)
	var image := await capture(viewport)
	check_near(width_of(image, Vector3.ZERO, Vector3.UP), 3.0, 0.25)
	check_eq(pixel_at(image, Vector3(0.375, 0.375, 0)), Color.RED, "no diagonal")


func test_glowing_wires():
	var material := ShaderMaterial.new()
	material.shader = DocExample.shader("glowing_wires.gdshader")
	stage(WireMeshes.unwrapper({edges = 1}).unwrap(WireMeshes.sheet(4, 2)), material)
	var image := await capture(viewport)
	check(pixel_at(image, Vector3(0.5, 0.5, 0)).g < 0.05, "no diagonal")
	check_near(width_of(image, Vector3.ZERO, Vector3.UP), 2.0, 0.25)


func test_a_mesh_that_was_stacked_by_hand():
	var surface := WireMeshes.arrays(WireMeshes.sheet(1.5, 2).get_faces())
	var uvs := range(24).map(func(i): return WireData.CORNERS[i % 3])
	surface[Mesh.ARRAY_TEX_UV] = PackedVector2Array(uvs)
	stage(WireMeshes.from_arrays(surface), wire_material("wire_see_through", {wire_width = 4.0}))
	check_near(width_of(await capture(viewport), Vector3.ZERO, Vector3.UP * 0.75), 4.0, 0.25)
