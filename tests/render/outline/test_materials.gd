extends OutlineCase
## Materials and shaders that shape their surface.


func test_alpha_scissor_follows_its_settings():
	var material := cutout()
	var card := add_mesh(quad(Vector2(3, 3)), material)
	card.rotation = Vector3(0.4, 0.5, 0)
	outline(card)
	var changes := {
		"alpha_scissor_threshold": 0.8,
		"uv1_scale": Vector3(2, 1.5, 1),
		"uv1_offset": Vector3(0.3, 0, 0),
		"texture_repeat": false,
		"albedo_texture": holed_texture(3),
		"albedo_color": Color(0, 1, 0, 0.9),
		"uv1_triplanar": true,
		"uv1_world_triplanar": true,
	}
	for property in changes:
		material.set(property, changes[property])
		await check_outline(property)


func test_materials_that_move_vertices():
	camera.look_at_from_position(Vector3(3, 2, 3), Vector3.ZERO)
	var node := add_mesh(PrismMesh.new(), null, Vector3(0.5, 0, 0))
	node.scale = Vector3(0.6, 0.4, 0.5)
	outline(node)
	for changes in [
		{"billboard_mode": BaseMaterial3D.BILLBOARD_ENABLED},
		{"billboard_mode": BaseMaterial3D.BILLBOARD_FIXED_Y, "billboard_keep_scale": true},
		{"fixed_size": true},
		{"grow": true, "grow_amount": 1.0},
		{"use_fov_override": true, "fov_override": 20},
		{"use_point_size": true, "point_size": 7},
		{"cull_mode": BaseMaterial3D.CULL_FRONT},
	]:
		node.material_override = flat()
		for property in changes:
			node.material_override.set(property, changes[property])
		await check_outline(changes.keys()[-1])


func test_a_material_with_no_depth_test_is_in_front():
	var box := add_box(Vector3(0, 0, -1))
	box.material_override.no_depth_test = true
	outline(box)
	var wall := add_wall()
	await check_outline("through a wall")
	wall.material_override = flat(Color.RED)
	outline(wall, Color.CYAN)
	await check_layers([[1, Color.CYAN, 1], [2, INK, 1]], "it owns the edge")


func test_a_shader_that_moves_vertices_and_discards():
	var material := shaded_by(
		"""
		render_mode unshaded, cull_disabled;
		#define HOLE 0.2
		group_uniforms wind;
		uniform float lean = 0.5; // }; a comment that is no code
		uniform vec2 centres[2];
		instance uniform float lift = 0.0;
		const float STEPS[2] = {1.0, 2.0};
		varying vec2 place;
		struct Wave { float height; };
		bool is_hole(vec2 uv) { return min(distance(uv, centres[0]), distance(uv, centres[1])) < HOLE; }
		void vertex() {
			Wave wave = Wave(sin(TIME * 9.0) * 0.3);
			VERTEX.x += VERTEX.y * lean * STEPS[1] + wave.height;
			VERTEX.y += lift;
			place = UV;
		}
		void fragment() {
			if (is_hole(place)) { discard; }
			ALBEDO = vec3(0.0, 1.0, 0.0);
		}
		"""
	)
	var centres := [Vector2(0.3, 0.3), Vector2(0.7, 0.8)]
	material.set_shader_parameter("centres", centres)
	var card := add_mesh(quad(Vector2(2, 2)), material)
	outline(card)
	await check_outline("defaults")
	material.set_shader_parameter("lean", -0.8)
	card.set_instance_shader_parameter("lift", 0.7)
	await check_outline("uniforms")
	centres[0] = Vector2(0.7, 0.3)
	material.set_shader_parameter("centres", centres)
	await check_outline("an array changed in place")
	material.shader.code = material.shader.code.replace("HOLE 0.2", "HOLE 0.1")
	await check_outline("new code")


func test_shaders_of_other_kinds():
	var card := add_mesh(quad(Vector2(2, 2)))
	outline(card)
	var green := "void fragment() { ALBEDO = vec3(0.0, 1.0, 0.0); %s }"
	var shaders := {
		"plain": green % "",
		"lit": green % "if (UV.x < UV.y) discard;" + "void light() { DIFFUSE_LIGHT += ALBEDO; }",
		"scissor": green % "ALPHA = UV.x; ALPHA_SCISSOR_THRESHOLD = 0.4; FOG = vec4(0.0);",
		"blended": green % "ALPHA = 0.3 * step(UV.x, UV.y);",
		"world": "render_mode world_vertex_coords; void vertex() { VERTEX.x += 1.0; }" + green % "",
		"position": "void vertex() { POSITION = vec4(VERTEX.xy * 0.4, 0.5, 1.0); }" + green % "",
		"texture": "uniform sampler2D holes;" + green % "if (texture(holes, UV).a < 0.5) discard;",
	}
	shaders.position = "render_mode cull_disabled;" + shaders.position
	for kind in shaders:
		card.material_override = shaded_by(shaders[kind])
		card.material_override.set_shader_parameter("holes", holed_texture())
		await check_outline(kind)


func test_a_visual_shader_keeps_its_texture():
	var shader := VisualShader.new()
	var texture := VisualShaderNodeTexture.new()
	texture.texture = _holes_in_red()
	var threshold := VisualShaderNodeFloatConstant.new()
	threshold.constant = 0.5
	var stage := VisualShader.TYPE_FRAGMENT
	shader.add_node(stage, texture, Vector2.ZERO, 2)
	shader.add_node(stage, threshold, Vector2.ZERO, 3)
	const ALPHA_PORT := 1
	const SCISSOR_PORT := 19
	shader.connect_nodes(stage, 2, 0, VisualShader.NODE_ID_OUTPUT, ALPHA_PORT)
	var card := add_mesh(quad(Vector2(2, 2)), ShaderMaterial.new())
	shader.connect_nodes(stage, 3, 0, VisualShader.NODE_ID_OUTPUT, SCISSOR_PORT)
	card.material_override.shader = shader
	outline(card)
	await frames(1)
	check("ALPHA_SCISSOR_THRESHOLD" in shader.code, "the graph has a scissor")
	await check_outline()


func test_no_material_or_mesh_is_changed():
	var material := cutout()
	var card := add_mesh(quad(), material)
	var target := outline(card)
	var before := [var_to_str(material), var_to_str(card.mesh), card.layers]
	target.crease_angle = 30
	await check_outline()
	check_eq([var_to_str(material), var_to_str(card.mesh), card.layers], before)
	check(card.material_override == material and card.material_overlay == null)


static func _holes_in_red() -> ImageTexture:
	var image := holed_texture().get_image()
	image.premultiply_alpha()
	return ImageTexture.create_from_image(image)


func test_a_shader_that_reads_the_id_texture():
	var code := """render_mode unshaded;
		#include "res://addons/keyline/shaders/outline/codec.gdshaderinc"
		uniform sampler2D ids : filter_nearest;
		void fragment() {
			ALBEDO = vec3(0.0, 1.0, float(keyline_unpack_id(texture(ids, SCREEN_UV).rgb).x < 0));
			if (UV.x < UV.y) { discard; }
		}"""
	var material := shaded_by(code)
	material.set_shader_parameter("ids", compositor.get_id_texture())
	outline(add_mesh(quad(Vector2(2, 1.7)), material))
	await check_outline()


func test_a_post_processing_quad_under_a_target_is_left_out():
	var code := """render_mode unshaded, cull_disabled;
		uniform sampler2D screen : hint_screen_texture, filter_nearest;
		void vertex() { POSITION = vec4(VERTEX.xy, 1.0, 1.0); }
		void fragment() { ALBEDO = texture(screen, SCREEN_UV).rgb; }"""
	add_box()
	add_mesh(quad(Vector2(2, 2)), shaded_by(code))
	outline(viewport).split = OutlineTarget3D.SPLIT_MESHES
	await check_outline()


## The cards take over half of Godot's slots: Compatibility has 256, and WebGL 2 has 16.
func test_stand_ins_take_no_slots_for_instance_uniforms():
	var code := """render_mode unshaded;
		instance uniform float cut : instance_index(1) = 0.25;
		void fragment() { ALBEDO = vec3(0.0, 1.0, 0.0); if (UV.x < cut) { discard; } }"""
	var material := shaded_by(code)
	var crowd := put(Node3D.new())
	for i in 12 if OS.has_feature("web") else 200:
		var at := Vector3(i % 20 * 0.28 - 2.7, floori(i / 20.0) * 0.4 - 1.8, 0)
		var card := add_mesh(quad(Vector2(0.2, 0.2)), material, at)
		card.reparent(crowd)
		if i % 3:
			card.set_instance_shader_parameter("cut", i % 7 * 0.1)
	outline(crowd)
	await check_outline()


func test_a_skipped_instance_is_skipped_though_its_shader_sets_position():
	var code := """render_mode unshaded;
		varying flat int number;
		void vertex() { number = INSTANCE_ID; %s }
		void fragment() { ALBEDO = vec3(0.0, float(number == 0), 0.0); }"""
	var crowd := add_multimesh(quad(), [Vector3.ZERO, Vector3(0.4, 0.3, 1)])
	var target := outline(crowd)
	target.visibility = OutlineTarget3D.ALL_PARTS
	target.set_instance_outlined(0, true)
	var pictures := []
	for line in ["", "POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);"]:
		crowd.material_override = shaded_by(code % line)
		pictures.append(await capture(viewport))
	check_image(pictures[1], pictures[0])


func test_uniforms_with_everyday_names():
	var code := "render_mode unshaded;"
	for word in ["alpha", "threshold", "depth", "scale", "size", "id", "index", "mask", "albedo"]:
		code += "uniform float %s = 0.5;" % word
	code += "void fragment() { ALBEDO = vec3(0, 1, 0); ALPHA = step(threshold, UV.x); }"
	outline(add_mesh(quad(Vector2(2, 2)), shaded_by(code))).crease_angle = 40
	await check_outline()


func test_a_model_that_projects_itself_and_reads_the_screen_is_no_screen_effect():
	var lens := shaded_by(
		"""render_mode unshaded; uniform sampler2D screen : hint_screen_texture;
		void vertex() { POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0); }
		void fragment() { ALBEDO = vec3(0.0, 1.0, texture(screen, SCREEN_UV).b); }"""
	)
	outline(add_mesh(quad(), lens))
	await check_outline()


func test_surfaces_that_are_made_anew_while_another_node_is_freed():
	var parts := {Vector3(-1, 0, 0): flat(), Vector3(1, 0, 0): cutout()}
	var mesh := joined(quad(), parts)
	var copy := joined(quad(), parts)
	outline(add_mesh(mesh, null))
	var prop := add_box(Vector3(0, 50, 0))
	await check_outline("before")
	mesh.clear_surfaces()
	# Godot now brings every instance up to date.
	prop.free()
	for surface in 2:
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, copy.surface_get_arrays(surface))
		mesh.surface_set_material(surface, copy.surface_get_material(surface))
	await check_outline("after")
