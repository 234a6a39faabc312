extends WireRenderCase
## The wire materials on unwrapped meshes.


func unwrap(mesh: Mesh, properties := {}) -> ArrayMesh:
	return WireMeshes.unwrapper(properties).unwrap(mesh)


func on_black(uniforms: Dictionary) -> ShaderMaterial:
	return wire_material("wire_solid", uniforms.merged({fill_color = Color.BLACK}))


## Two triangles of unlike shapes that share the edge from `from` to `to`.
func hinge(from: Vector3, to: Vector3, left: Vector3, right: Vector3) -> ArrayMesh:
	return WireMeshes.triangles([from, to, left, right], [0, 2, 1, 0, 1, 3])


func test_width_is_even_in_every_layout():
	var cases := [
		[Vector3(0, -1, 0), Vector3(0, 1, 0), Vector3(-1, 0, 0), Vector3(1, 0, 0)],
		[Vector3(-0.9, -0.9, 0), Vector3(0.9, 0.9, 0), Vector3(-1, 1, 0), Vector3(1.8, 0.4, 0)],
		[Vector3(-1.8, -0.1, 0), Vector3(1.8, 0.1, 0), Vector3(0, 0.2, 0), Vector3(0, -40, 0)],
		[Vector3(-0.3, -0.3, 1.8), Vector3(2, 2, -5), Vector3(-2, 1, -1), Vector3(2, -1, 0)],
	]
	var node := stage(null, on_black({}))
	var worst := 0.0
	for layout in 3:
		for case in cases:
			node.mesh = unwrap(hinge.callv(case), {layout = layout})
			for width in [1.0, 2.5, 6.0]:
				node.material_override.set_shader_parameter("wire_width", width)
				var image := await capture(viewport)
				var at := 0.5 if case[0].z == 0 else 0.2
				var measured: float = width_of(image, case[0], case[1], at)
				check_near(measured, width, 0.25, "layout %d, %s" % [layout, case])
				worst = maxf(worst, absf(measured - width))
	print("The worst width is off by %.3f px" % worst)


func test_world_width_thins_with_distance_and_ignores_scale():
	var mesh := unwrap(hinge(Vector3.DOWN, Vector3.UP, Vector3.LEFT, Vector3.RIGHT * 3))
	var node := stage(mesh, on_black({width_unit = 1, wire_width = 0.08}))
	for case in [[3.0, 1.0, 0.0], [6.0, 2.0, 0.0], [3.0, 1.0, 0.8]]:
		camera.position.z = case[0]
		node.scale = Vector3(case[1], 1, 1)
		node.rotation.y = case[2]
		var edge := func(side): return camera.unproject_position(node.basis.x.normalized() * side).x
		var expected: float = edge.call(0.04) - edge.call(-0.04)
		var image := await capture(viewport)
		check_near(width_of(image, Vector3.DOWN, Vector3.UP, 0.5), expected, 0.25, str(case))


func test_every_layout_and_edge_mode_draws_its_edges():
	var node := stage(null, on_black({wire_width = 3.0}))
	node.rotation = Vector3(-0.5, 0.3, 0.2)
	var surface := WireMeshes.sheet(1.6, 3).get_mesh_arrays()
	surface[Mesh.ARRAY_CUSTOM0] = PackedByteArray(range(64).map(func(i): return i % 9))
	surface[Mesh.ARRAY_TEX_UV] = Transform2D().scaled(Vector2(5, 5)) * surface[Mesh.ARRAY_TEX_UV]
	for edges in 2:
		for layout in 3:
			var sheet: ArrayMesh = WireMeshes.from_arrays(surface, WireMeshes.COMPRESS)
			node.mesh = unwrap(sheet, {layout = layout, edges = edges})
			var lines := segments(node.mesh, node.transform)
			check_eq(lines.size(), [33, 24][edges])
			# The outer half of each border has no triangle to be drawn on.
			check_lines(await capture(viewport), lines, 3.0, "%d %d" % [edges, layout], 0.28)


func test_a_mesh_that_was_never_unwrapped_is_striped_in_magenta():
	var node := stage(BoxMesh.new())
	for shader in ["wire_solid", "wire_overlay", "wire_see_through", "wire_ribbon"]:
		node.material_override = wire_material(shader)
		var image := await capture(viewport)
		var magenta := range(145, 177).filter(
			func(x): return image.get_pixel(x, 91).r > 0.9 and image.get_pixel(x, 91).g < 0.1
		)
		check_near(magenta.size(), 16, 2, shader)


func test_wire_texture_on_stacked_layouts():
	var texture := load(SHADERS + "wire_texture.svg")
	var node := stage(null)
	for layout in [1, 2]:
		node.mesh = unwrap(WireMeshes.sheet(1.8, 1), {layout = layout})
		node.material_override = on_black(
			{use_wire_texture = true, wire_texture = texture, wire_texture_channel = layout - 1}
		)
		var image := await capture(viewport)
		for line in segments(node.mesh):
			check(pixel_at(image, (line[0] + line[1]) * 0.49).g > 0.9, "on %s" % [line])
		for inside in [Vector3(0.5, 0, 0), Vector3(-0.5, 0, 0)]:
			check(pixel_at(image, inside).g < 0.05, "between the lines")


func test_dashes_agree_across_an_edge():
	var mesh := hinge(Vector3.LEFT * 2, Vector3.RIGHT * 2, Vector3(1, 1, 0), Vector3(-1, -3, 0))
	var uniforms := {wire_width = 6.0, dash_length = 0.3, dash_gap = 0.1}
	var node := stage(unwrap(mesh), on_black(uniforms))
	for ribbons in [false, true]:
		if ribbons:
			node.mesh = WireframeUnwrapper.new().build_ribbons(mesh)
			node.material_override = wire_material("wire_ribbon", uniforms)
		var image := await capture(viewport)
		for dash in range(-2, 3):
			for y in [-0.02, 0.02]:
				for offset in [-0.13, 0.0, 0.13, 0.17, 0.23]:
					var lit := pixel_at(image, Vector3(dash * 0.4 + offset, y, 0)).g
					check_near(lit, float(offset < 0.15), 0.1, "%s %s" % [dash, offset])


func test_the_include_beside_uniforms_with_everyday_names():
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = (
		"""shader_type spatial;
		render_mode unshaded;
		uniform float width = 9.0;
		#include "%swire.gdshaderinc"
		uniform float slope = 0.0;
		void vertex() { WIRE_VERTEX; }
		void fragment() { ALBEDO = vec3(wire_mask(FRAGCOORD, width / 3.0)); }"""
		% SHADERS
	)
	var mesh := unwrap(QuadMesh.new())
	stage(mesh, material)
	var diagonal: Array = segments(mesh).filter(func(ends): return ends[0] == -ends[1])[0]
	check_near(width_of(await capture(viewport), diagonal[0], diagonal[1]), 3.0, 0.25)
