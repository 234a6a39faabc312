@tool
class_name WireRenderCase
extends TestCase
## The base of pixel tests of wires: a black stage, and lines drawn by brute force to compare with.

const SHADERS := "res://addons/keyline/shaders/wireframe/"
## Overlay properties that show every chosen edge in plain white.
const BARE_WIRES := {style = 2, back_color = Color.WHITE, density_fade = 0.0}
const BARYCENTRIC := WireframeOverlay3D.METHOD_BARYCENTRIC
const RIBBON := WireframeOverlay3D.METHOD_RIBBON

var viewport: SubViewport
var camera: Camera3D


func before_each():
	viewport = add_viewport()
	camera = Camera3D.new()
	camera.fov = 40.0
	camera.position.z = 3.0
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	viewport.add_child(camera)


func stage(mesh: Mesh, material: Material = null) -> MeshInstance3D:
	var node := WireMeshes.instance(mesh, material)
	viewport.add_child(node)
	return node


## Adds enough far meshes that wires are drawn only for those in view.
func add_crowd(parent: Node):
	var mesh := BoxMesh.new()
	for index in 70:
		var node := WireMeshes.instance(mesh)
		node.position = Vector3(500 + index, 0, 500)
		parent.add_child(node)


func plain(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return material


func wire_material(shader: String, uniforms := {}) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = load(SHADERS + shader + ".gdshader")
	for uniform in uniforms:
		material.set_shader_parameter(uniform, uniforms[uniform])
	return material


## Moves the camera so that the meshes under `root` fill the picture.
func aim_at(root: Node3D, direction := Vector3(0.8, 0.45, 0.6)):
	var boxes := WireMeshes.mesh_nodes(root).map(
		func(node): return node.global_transform * node.get_aabb()
	)
	var bounds: AABB = boxes.reduce(func(all, box): return all.merge(box))
	var distance := bounds.size.length() * 1.4
	camera.near = distance * 0.05
	camera.far = distance * 4.0
	camera.look_at_from_position(
		bounds.get_center() + direction.normalized() * distance, bounds.get_center()
	)


## How much of a pixel white wires cover. Compatibility blends in sRGB, and the others in linear.
func coverage(image: Image, x: int, y: int) -> float:
	var pixel := image.get_pixel(x, y)
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		return pixel.g
	return pixel.srgb_to_linear().g


## The mean coverage of a region.
func ink(image: Image, region := Rect2i(Vector2i.ZERO, viewport.size)) -> float:
	var sum := 0.0
	for y in range(region.position.y, region.end.y):
		for x in range(region.position.x, region.end.x):
			sum += coverage(image, x, y)
	return sum / region.get_area()


func pixel_at(image: Image, point: Vector3) -> Color:
	return image.get_pixelv(camera.unproject_position(point))


## The width in pixels of the line from `from` to `to` at a fraction `at` of its way, found by
## adding up coverage across it.
func width_of(image: Image, from: Vector3, to: Vector3, at := 0.5) -> float:
	var centre := camera.unproject_position(from.lerp(to, at))
	var along := centre.direction_to(camera.unproject_position(from.lerp(to, at + 0.01)))
	var major := along.abs().max_axis_index()
	var sum := 0.0
	for step in [-1, 0, 1]:
		for offset in range(-8, 9):
			var pixel := Vector2i(centre + along / absf(along[major]) * step)
			pixel[1 - major] += offset
			sum += coverage(image, pixel.x, pixel.y)
	return sum / 3.0 * absf(along[major])


## The edges of a mesh, as `WireData.edges` gives them, moved into the world.
func segments(mesh: Mesh, transform := Transform3D(), level := 0) -> Array:
	return WireData.edges(mesh, true, level).values().map(
		func(ends): return [transform * ends[0], transform * ends[1]]
	)


## Checks a picture against lines `width` pixels wide on `lines`. No pixel that is clear of them
## may be lit, and at most a share `may_lack` of those well inside them may be dark.
func check_lines(image: Image, lines: Array, width: float, what: String, may_lack := 0.0):
	var ends := PackedVector2Array()
	for line in lines:
		ends.append_array([camera.unproject_position(line[0]), camera.unproject_position(line[1])])
	var core := BruteForce.near_segments(image.get_size(), ends, width / 2.0 - 0.55).get_data()
	var near := BruteForce.near_segments(image.get_size(), ends, width / 2.0 + 0.6).get_data()
	var bytes := image.get_data()
	var inside := 0
	var lacking := 0
	var stray := 0
	for i in near.size():
		if core[i]:
			inside += 1
			lacking += int(bytes[i * 4 + 1] < 230)
		elif not near[i]:
			stray += int(bytes[i * 4 + 1] > 20)
	var right := inside > 0 and stray == 0 and lacking <= inside * may_lack
	var facts := [what, stray, lacking, inside, "" if right else save_image(image, what)]
	check(right, "%s: %d stray pixels, and %d of %d are missing; see %s" % facts)
