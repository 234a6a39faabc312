extends WireRenderCase
## `reveal`: the far part of a model is wires alone, and the rest is as it was.

var model := Node3D.new()
var wires := WireframeOverlay3D.new()


func before_each():
	super()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 2.6
	viewport.add_child(DirectionalLight3D.new())
	viewport.add_child(model)
	wires.wire_width = 0
	model.add_child(wires)


func add_part(mesh: Mesh, material: Material, at := Vector3.ZERO) -> MeshInstance3D:
	var node := stage(mesh, material)
	node.reparent(model)
	node.position = at
	return node


func textured() -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_texture = GradientTexture2D.new()
	material.albedo_texture.gradient = Gradient.new()
	material.albedo_texture.gradient.colors = [Color.RED, Color.GREEN]
	material.albedo_texture.fill_to = Vector2.ONE
	return material


## Checks that the picture is `whole`, but black past a height in the world along x or y.
func check_cut(whole: Image, direction: Vector3, height: float, what := ""):
	var expected: Image = whole.duplicate()
	for pixel in TileArt.cells_in(Rect2i(Vector2i.ZERO, viewport.size)):
		if camera.project_position(Vector2(pixel) + Vector2(0.5, 0.5), 3).dot(direction) > height:
			expected.set_pixelv(pixel, Color.BLACK)
	check_image(await capture(viewport), expected, str(what, direction, wires.reveal), 3)


func test_a_model_of_several_parts_is_cut_at_one_height_and_changes_nothing():
	var custom := ShaderMaterial.new()
	custom.shader = Shader.new()
	custom.shader.code = """shader_type spatial; instance uniform float blue;
		void fragment() { ALBEDO = vec3(UV, blue); }"""
	var base := add_part(BoxMesh.new(), textured(), Vector3(0, -0.5, 0))
	var top := add_part(BoxMesh.new(), null, Vector3(0, 0.5, 0))
	top.set_surface_override_material(0, custom)
	top.set_instance_shader_parameter("blue", 0.8)
	top.rotation.z = PI / 2
	var whole := await capture(viewport)
	var mesh := base.mesh
	for share in [0.0, 0.2, 0.5, 0.8, 1.0]:
		wires.reveal = share
		wires.style = WireframeOverlay3D.STYLE_SOLID if share == 0.2 else 0
		await check_cut(whole, Vector3.UP, share * 2 - 1)
	wires.reveal = 0.3
	wires.reveal_direction = Vector3(-5, 0, 0)
	await check_cut(whole, Vector3.LEFT, -0.2)
	for direction in [Vector3.ZERO, Vector3(NAN, 0, 0), Vector3.INF]:
		wires.reveal_direction = direction
		await check_cut(whole, Vector3.UP, -0.4)
	wires.enabled = false
	check_image(await capture(viewport), whole, "off")
	check(base.mesh == mesh and base.layers == 1 and base.visible)


func test_wires_show_on_both_parts():
	add_part(BoxMesh.new(), plain(Color.RED))
	wires.wire_width = 3
	wires.edges = WireframeOverlay3D.EDGES_CREASES
	wires.reveal = 0.5
	var image := await capture(viewport)
	var points := [
		Vector3(0, 0.25, 0), Vector3(0, -0.25, 0), Vector3(0, 0.5, 0), Vector3(0, -0.5, 0)
	]
	var colors := points.map(func(point): return pixel_at(image, point))
	check_eq(colors, [Color.BLACK, Color.RED, Color.WHITE, Color.WHITE])


func test_surfaces_blend_shapes_and_edits_of_the_mesh():
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape("aside")
	mesh.blend_shape_mode = Mesh.BLEND_SHAPE_MODE_NORMALIZED
	var node := add_part(mesh, null)
	for middle in [0.5, -0.5, 0.0]:
		var arrays := QuadMesh.new().get_mesh_arrays()
		var shape := []
		shape.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] *= Transform3D(Basis(), Vector3(middle * 2, -middle, 0))
		for kind in [Mesh.ARRAY_VERTEX, Mesh.ARRAY_NORMAL, Mesh.ARRAY_TANGENT]:
			shape[kind] = arrays[kind].duplicate()
		shape[Mesh.ARRAY_VERTEX] *= Transform3D(Basis(), Vector3(0.4, 0, 0))
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [shape])
		mesh.surface_set_material(mesh.get_surface_count() - 1, plain(Color(middle + 0.5, 1, 0)))
		node.set_blend_shape_value(0, 1.0)
		wires.reveal = 0.4
		await frames(2)
	var cut := await capture(viewport)
	wires.reveal = 1
	var whole := await capture(viewport)
	wires.reveal = 0.4
	await check_cut(whole, Vector3.UP, -0.2)
	check_image(await capture(viewport), cut, "as right after the edit")


func test_the_instances_of_a_multimesh_appear_in_turn():
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.mesh = BoxMesh.new()
	many.multimesh.instance_count = 2
	many.material_override = textured()
	for index in 2:
		many.multimesh.set_instance_transform(
			index, Transform3D(Basis(), Vector3(0, 0.6 - 1.2 * index, 0))
		)
	model.add_child(many)
	var whole := await capture(viewport)
	wires.reveal = 0.6
	await check_cut(whole, Vector3.UP, 0)


func test_meshes_with_no_indices_and_strips():
	var strip := ImmediateMesh.new()
	strip.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for corner in [Vector3(-1, -1, 0), Vector3(-1, 1, 0), Vector3(1, -1, 0), Vector3(1, 1, 0)]:
		strip.surface_add_vertex(corner)
	strip.surface_end()
	var tool := SurfaceTool.new()
	tool.create_from(WireMeshes.sheet(2, 3), 0)
	tool.deindex()
	var shape := CSGBox3D.new()
	shape.size = Vector3(2, 2, 2)
	shape.material = textured()
	var red := plain(Color.RED)
	for node in [WireMeshes.instance(strip, red), WireMeshes.instance(tool.commit(), red), shape]:
		model.add_child(node)
		wires.reveal = 1
		await frames(1)
		var whole := await capture(viewport)
		wires.reveal = 0.7
		await check_cut(whole, Vector3.UP, 0.4, node.get_class())
		node.free()


func test_several_overlays_leave_one_rest_between_them():
	var glass := plain(Color(1, 0, 0, 0.4))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var part := add_part(WireMeshes.sheet(2, 1), glass)
	var whole := await capture(viewport)
	var inner := WireMeshes.overlay(part, {wire_width = 0.0})
	wires.reveal = 0.7
	for share in [0.7, 0.9, 0.3, 0.0]:
		inner.reveal = share
		await check_cut(whole, Vector3.UP, minf(share, 0.7) * 2 - 1, str(share))
	inner.reveal = 0.5
	inner.reveal_direction = Vector3.RIGHT
	var left: Image = whole.duplicate()
	left.fill_rect(Rect2i(viewport.size.x / 2, 0, viewport.size.x, viewport.size.y), Color.BLACK)
	await check_cut(left, Vector3.UP, 0.4, "crosswise")
	inner.reveal = 1
	inner.style = WireframeOverlay3D.STYLE_SEE_THROUGH
	await check_cut(whole, Vector3.UP, -INF, "see-through")
	inner.free()
	await check_cut(whole, Vector3.UP, 0.4, "alone")


func test_built_parts_out_of_view_and_shadow_meshes_cast_their_shadows():
	stage(WireMeshes.sheet(3, 1))
	var sun: DirectionalLight3D = viewport.find_children("*", "Light3D", false, false)[0]
	sun.shadow_enabled = true
	sun.look_at_from_position(Vector3(5, 0, 2), Vector3.ZERO)
	camera.projection = Camera3D.PROJECTION_PERSPECTIVE
	var caster := add_part(BoxMesh.new(), null, Vector3(5, 0, 2))
	var shadow := func(): return pixel_at(await capture(viewport), Vector3(0, -0.2, 0))
	var dark: Color = await shadow.call()
	for case in ["cut", "a shadow mesh, cut", "among many"]:
		caster.cast_shadow = 3 if "shadow" in case else 1
		if case == "among many":
			add_crowd(model)
			add_part(BoxMesh.new(), null, Vector3(50, 10, 50))
		wires.reveal = 0
		await frames(2)
		check(await shadow.call() != dark, case + ": no shadow at first")
		wires.reveal = 0.7
		check_eq(await shadow.call(), dark, case)


func test_a_part_that_leaves_before_the_first_frame_does_not_count():
	add_part(BoxMesh.new(), textured())
	var whole := await capture(viewport)
	var scaffold := add_part(BoxMesh.new(), null, Vector3(0, 5, 0))
	WireMeshes.overlay(model, {reveal = 0.5, wire_width = 0.0})
	model.remove_child(scaffold)
	await check_cut(whole, Vector3.UP, 0)
	scaffold.free()


func test_a_screen_effect_is_no_part_of_a_model():
	add_part(BoxMesh.new(), textured())
	var quad := QuadMesh.new()
	quad.size = Vector2(2, 2)
	var tint := (
		OutlineCase
		. shaded_by(
			"""render_mode unshaded, cull_disabled, blend_add;
		uniform sampler2D screen : hint_screen_texture;
		void vertex() { POSITION = vec4(VERTEX.xy, 1.0, 1.0); }
		void fragment() { ALBEDO = vec3(0.0, 0.0, 0.3) + 0.1 * texture(screen, SCREEN_UV).gbr; }"""
		)
	)
	var effect := WireMeshes.instance(quad, tint)
	effect.position.y = 0.5
	viewport.add_child(effect)
	wires.wire_width = 3
	for properties in [{}, {style = 1}, {style = 2}, {reveal = 0.5}]:
		WireMeshes.configured(wires, properties)
		effect.reparent(viewport)
		var apart := await capture(viewport)
		check(apart.get_pixel(2, 2).b > 0.2, "the effect shows")
		effect.reparent(model)
		check_image(await capture(viewport), apart, str(properties))


func test_the_example_in_the_manual():
	add_part(BoxMesh.new(), textured())
	var whole := await capture(viewport)
	var builder: WireframeOverlay3D = DocExample.script("build_up.gd").new()
	builder.wire_width = 0
	model.add_child(builder)
	builder.build(0.5)
	await frames(12)
	var half := await capture(viewport)
	check(ink(half) > 0.1 * ink(whole) and ink(half) < 0.9 * ink(whole))
	await frames(50)
	check(not builder.enabled)
	check_image(await capture(viewport), whole)
