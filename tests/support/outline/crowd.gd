class_name OutlineCrowd
extends SubViewport
## The benchmarks' scene: a field of lit, low-poly props on a ground, with a few colours.

const INK := Color.MAGENTA

const EDGES := """
shader_type canvas_item;
uniform sampler2D ids : filter_nearest;
void fragment() {
	vec3 here = texture(ids, UV).rgb;
	vec2 pixel = TEXTURE_PIXEL_SIZE;
	if (here != texture(ids, UV + vec2(pixel.x, 0.0)).rgb
			|| here != texture(ids, UV + vec2(0.0, pixel.y)).rgb) {
		COLOR = vec4(1.0, 0.0, 1.0, 1.0);
	}
}
"""

const SCREEN_EDGES := """
shader_type spatial;
render_mode unshaded, depth_test_disabled, cull_disabled;
uniform sampler2D depths : hint_depth_texture, filter_nearest;
uniform sampler2D normals : hint_normal_roughness_texture, filter_nearest;
void vertex() {
	POSITION = vec4(2.0 * VERTEX.xy, 1.0, 1.0);
}
void fragment() {
	vec2 right = SCREEN_UV + vec2(1.0 / VIEWPORT_SIZE.x, 0.0);
	vec2 below = SCREEN_UV + vec2(0.0, 1.0 / VIEWPORT_SIZE.y);
	float depth = texture(depths, SCREEN_UV).r;
	vec2 jumps = abs(vec2(texture(depths, right).r, texture(depths, below).r) - depth);
	vec3 normal = texture(normals, SCREEN_UV).xyz;
	float fold = max(distance(normal, texture(normals, right).xyz),
			distance(normal, texture(normals, below).xyz));
	ALBEDO = vec3(1.0, 0.0, 1.0);
	ALPHA = float(max(jumps.x, jumps.y) > 0.02 * depth || fold > 0.35);
}
"""

var compositor: OutlineCompositor
var props: Array[MeshInstance3D] = []
var materials: Array[StandardMaterial3D] = []
var camera := Camera3D.new()


## With `lods`, the meshes have levels of detail, as imported ones do.
func _init(count: int, lods := false):
	size = BenchCase.FRAME_SIZE
	own_world_3d = true
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	var side := ceili(sqrt(count))
	var meshes := _meshes(lods)
	for i in 8:
		materials.append(StandardMaterial3D.new())
		materials[i].albedo_color = Color.from_hsv(i / 16.0, 0.6, 0.9)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for i in count:
		var prop := MeshInstance3D.new()
		prop.mesh = meshes[random.randi() % meshes.size()]
		prop.material_override = materials[random.randi() % materials.size()]
		prop.position = (
			Vector3(i % side - side / 2.0, 0.3, floori(i / float(side)) - side / 2.0) * 1.6
		)
		prop.rotation.y = random.randf() * TAU
		props.append(prop)
		add_child(prop)
	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.mesh.size = Vector2.ONE * side * 8
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-1, 0.5, 0)
	camera.fov = 45
	camera.transform = Transform3D(Basis(), Vector3(0, 1.25, 1.65) * side).looking_at(Vector3.ZERO)
	for node in [ground, sun, camera]:
		add_child(node)


## Gives `count` props, from the middle of the field on, a target each.
func outline(count: int, width := 1.0) -> OutlineCrowd:
	compositor = OutlineCompositor.new()
	add_child(compositor)
	for i in count:
		var target := OutlineTarget3D.new()
		target.outline_color = INK
		target.outline_width = width
		props[(i + (props.size() >> 1)) % props.size()].add_child(target)
	return self


static func style_of(look: Dictionary) -> OutlineStyle:
	var style := OutlineStyle.new()
	style.color = INK
	for key in look:
		style.set(key, look[key])
	return style


## Gives all targets one style, unless `look` is empty.
func restyle(look: Dictionary) -> OutlineCrowd:
	var style := style_of(look) if look else null
	for target in find_children("*", "OutlineTarget3D", true, false):
		target.outline_style = style
	return self


## Toon ink by a target, with a line wide enough to count.
func ink_all() -> OutlineCrowd:
	outline(0).compositor.draw_stage = OutlineCompositor.STAGE_SCENE
	var target := OutlineTarget3D.new()
	target.outline_style = style_of(
		{width = 0.25, width_unit = 1, placement = 2, max_width = 3, smooth = true}
	)
	target.split = OutlineTarget3D.SPLIT_MESHES
	target.join_flush = true
	target.crease_angle = 40
	target.depth_threshold = 0.1
	add_child(target)
	return self


## The usual full-screen quad, which compares depths and normals.
func outline_by_screen_shader() -> OutlineCrowd:
	var sheet := MeshInstance3D.new()
	sheet.mesh = QuadMesh.new()
	sheet.material_override = OutlineCase.shaded_by(SCREEN_EDGES.get_slice("spatial;", 1))
	sheet.position.z = -1
	camera.add_child(sheet)
	return self


## Godot's own outline, about this many pixels wide.
func outline_by_stencil(width := 1.0) -> OutlineCrowd:
	for material in materials:
		material.set("stencil_mode", 1)
		material.set("stencil_color", INK)
		material.set("stencil_outline_thickness", 0.15 * width)
	return self


## The usual rig: a flat-coloured twin of each prop on a layer of its own, a viewport for each
## layer, and a shader that compares neighbours.
func outline_by_hand() -> OutlineCrowd:
	for i in props.size():
		var twin := MeshInstance3D.new()
		twin.mesh = props[i].mesh
		twin.layers = 2
		twin.material_override = OutlineCase.flat(
			Color8(i % 16 * 16, (i >> 4) % 16 * 16, 64 + (i >> 8) * 16)
		)
		props[i].add_child(twin)
	var views := []
	for layer in [1, 2]:
		var view := SubViewport.new()
		view.size = size
		view.render_target_update_mode = SubViewport.UPDATE_WHEN_PARENT_VISIBLE
		var eye := camera.duplicate()
		eye.cull_mask = layer
		view.add_child(eye)
		add_child(view)
		views.append(view)
	var screen := TextureRect.new()
	screen.texture = views[0].get_texture()
	var edges := Shader.new()
	edges.code = EDGES
	screen.material = ShaderMaterial.new()
	screen.material.shader = edges
	screen.material.set_shader_parameter("ids", views[1].get_texture())
	add_child(screen)
	disable_3d = true
	return self


## How many pixels of the last frame are line.
func inked() -> int:
	var image := get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image.get_data().to_int32_array().count(INK.to_abgr32())


static func _meshes(lods: bool) -> Array:
	var ball := SphereMesh.new()
	ball.radial_segments = 12
	ball.rings = 6
	var barrel := CylinderMesh.new()
	barrel.radial_segments = 12
	barrel.rings = 0
	barrel.height = 1
	var meshes := [BoxMesh.new(), PrismMesh.new(), ball, barrel]
	return meshes.map(_with_lods) if lods else meshes


## The levels that the importer would generate.
static func _with_lods(mesh: PrimitiveMesh) -> ArrayMesh:
	var importer := ImporterMesh.new()
	importer.add_surface(Mesh.PRIMITIVE_TRIANGLES, mesh.get_mesh_arrays())
	importer.generate_lods(60, 25, [])
	return importer.get_mesh()
