extends WireRenderCase
## Wires on models whose materials move or cut them.

const LEAN := Transform3D(
	Basis(Vector3(1, 0, 0), Vector3(0.4, 1, 0), Vector3(0, 0, 1)), Vector3.ZERO
)
const FLAT := "render_mode unshaded%s; void fragment() { ALBEDO = vec3(1.0, 0.0, 0.0); }"


func shaded(code: String, modes := "") -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;" + FLAT % modes + code
	return material


func add_wires(node: Node, values := {}) -> WireframeOverlay3D:
	var wires := WireframeOverlay3D.new()
	wires.wire_width = 3
	wires.density_fade = 0
	for key in values:
		wires.set(key, values[key])
	node.add_child(wires)
	return wires


## In each style and method, wires lie only on what the red model covers, and on much of that.
func check_follows(node: Node3D, what: String):
	var model := await capture(viewport)
	var pixels := TileArt.cells_in(Rect2i(1, 1, 320, 180))
	var shape := pixels.filter(func(pixel): return model.get_pixelv(pixel).r > 0.5)
	check(shape.size() > 500, what + " shows")
	for values in [{}, {style = 1, fill_color = Color.BLUE}, {style = 2, method = RIBBON}]:
		var wires := add_wires(node, values)
		var image := await capture(viewport)
		var off := 0
		for pixel in BruteForce.differences(image, model, 20):
			off += int(model.get_pixelv(pixel).r < 0.5)
		var wired := shape.filter(func(pixel): return image.get_pixelv(pixel).g > 0.5).size()
		var filled := shape.filter(func(pixel): return image.get_pixelv(pixel).b > 0.1).size()
		var facts := str(what, values, ": ", off, " off, ", wired, " of ", shape.size(), " wired")
		check(off <= 0.01 * wired and wired > 0.03 * shape.size(), facts)
		check(values.get("style") != 1 or filled > 0.99 * shape.size(), facts + ", not filled")
		wires.free()


func cut_out() -> StandardMaterial3D:
	var material := plain(Color.WHITE)
	var image := Image.create_empty(2, 2, false, Image.FORMAT_RGBA8)
	image.set_pixel(0, 0, Color.RED)
	image.set_pixel(1, 1, Color.RED)
	material.albedo_texture = ImageTexture.create_from_image(image)
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	return material


func grid() -> PlaneMesh:
	var mesh := PlaneMesh.new()
	mesh.size = Vector2.ONE
	mesh.orientation = PlaneMesh.FACE_Z
	mesh.subdivide_width = 2
	mesh.subdivide_depth = 2
	return mesh


func test_the_wires_of_a_vertex_shader_lie_on_its_edges_and_follow_its_uniforms():
	# These names are those of a uniform and a local of the wire shaders.
	var code := "uniform float sides; instance uniform float color; void vertex() {"
	var material := shaded(code + "VERTEX.x += sides * (0.5 - UV.y) + color; }")
	var node := stage(grid(), material)
	add_wires(node, BARE_WIRES)
	await capture(viewport)
	material.set_shader_parameter("sides", 0.4)
	node.set_instance_shader_parameter("color", 0.5)
	var moved := segments(grid(), LEAN.translated(Vector3(0.5, 0, 0)))
	# The outer half of a barycentric line on a border is missing.
	check_lines(await capture(viewport), moved, 3, "", 0.2)


func test_each_way_that_a_shader_moves_or_cuts():
	var view := "(MODELVIEW_MATRIX * vec4(VERTEX + vec3(0.6, 0.0, 0.0), 1.0))"
	var cases := {
		"world": shaded("void vertex() { VERTEX.x += 0.6; }", ", world_vertex_coords"),
		"view": shaded("void vertex() { VERTEX = %s.xyz; }" % view, ", skip_vertex_transform"),
		"clip": shaded("void vertex() { POSITION = PROJECTION_MATRIX * %s; }" % view),
	}
	var cuts := {
		"discard": "if (UV.x > 0.5) { discard; }",
		"scissor": "ALPHA = UV.x; ALPHA_SCISSOR_THRESHOLD = 0.6;",
		"by pixel": "if (FRAGCOORD.x > 160.0) { discard; }",
	}
	for key in cuts:
		cases[key] = shaded("")
		cases[key].shader.code = cases[key].shader.code.replace("{", "{" + cuts[key])
	for key in cases:
		var node := stage(grid(), cases[key])
		node.rotation = Vector3(0.2, 0.3, 0.8)
		await check_follows(node, key)
		node.free()


func test_each_way_that_a_standard_material_does():
	var cases := [
		{billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED},
		{grow = true, grow_amount = -0.8},
		{fixed_size = true},
		{use_fov_override = true, fov_override = 70},
		{use_z_clip_scale = true, z_clip_scale = 0.5},
	]
	for values in cases + [{}]:
		var material := plain(Color.RED) if values else cut_out()
		for key in values:
			material.set(key, values[key])
		var node := stage(grid(), material)
		node.position.x = 0.4
		node.rotation = Vector3(0.2, 0.7, 0.3)
		node.scale = Vector3.ONE * (0.4 if "fixed_size" in values else 1.0)
		await check_follows(node, str(values))
		node.free()


func test_surfaces_with_materials_of_their_own_alone_and_in_a_multimesh():
	var mesh := ArrayMesh.new()
	for material in [cut_out(), shaded("void vertex() { VERTEX.x -= 1.1; }")]:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, grid().get_mesh_arrays())
		mesh.surface_set_material(mesh.get_surface_count() - 1, material)
	var node := stage(mesh)
	await check_follows(node, "alone")
	node.free()
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.mesh = mesh
	many.multimesh.instance_count = 1
	many.multimesh.set_instance_transform(0, LEAN)
	viewport.add_child(many)
	await check_follows(many, "in a MultiMesh")


func test_a_change_of_material_or_colour_shows_in_the_next_frame():
	var node := stage(grid(), plain(Color.RED))
	var wires := add_wires(node, BARE_WIRES)
	var still := await capture(viewport)
	node.material_override = shaded("void vertex() { VERTEX.x += 0.4 * VERTEX.y; }")
	wires.wire_color = Color.BLACK
	check_eq(ink(await capture(viewport)), 0.0)
	wires.wire_color = Color.WHITE
	check_lines(await capture(viewport), segments(grid(), LEAN), 3, "leaning", 0.2)
	node.material_override = null
	check_image(await capture(viewport), still)
