class_name OutlineCase
extends TestCase
## A stage for pixel tests of 3D outlines.
##
## A second viewport with no compositor shows the same world through the same camera, so each frame
## comes with its own un-outlined reference. The background and the occluders are black, so a shape
## is whatever is not.

const SIZE := Vector2i(162, 122)
const INK := Color.MAGENTA

var viewport: SubViewport
var plain: SubViewport
var camera: Camera3D
var environment: Environment
var compositor: OutlineCompositor
## The last frame that `shoot` took, without and with outlines.
var bare: Image
var lined: Image


func before_each():
	viewport = add_viewport(SIZE)
	environment = Environment.new()
	environment.background_mode = Environment.BG_COLOR
	environment.background_color = Color.BLACK
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = Color.WHITE
	viewport.find_world_3d().environment = environment
	plain = SubViewport.new()
	plain.size = SIZE
	plain.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	plain.world_3d = viewport.find_world_3d()
	add_child(plain)
	camera = Camera3D.new()
	camera.fov = 50
	camera.position = Vector3(0.03, 0.02, 5)
	viewport.add_child(camera)
	compositor = OutlineCompositor.new()
	compositor.outline_color = INK
	viewport.add_child(compositor)


static func flat(color := Color.GREEN) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = color
	return material


static func shaded_by(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type spatial;\n" + code
	return material


## A white texture with clear holes, which is not the same flipped.
static func holed_texture(shift := 0) -> ImageTexture:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	for hole in [Rect2i(0, 0, 5, 3), Rect2i(7 + shift, 5, 4, 6), Rect2i(2, 12, 3, 2)]:
		image.fill_rect(hole, Color.TRANSPARENT)
	return ImageTexture.create_from_image(image)


static func cutout(color := Color.GREEN) -> StandardMaterial3D:
	var material := flat(color)
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	material.albedo_texture = holed_texture()
	return material


static func quad(size := Vector2.ONE) -> QuadMesh:
	var mesh := QuadMesh.new()
	mesh.size = size
	return mesh


## One mesh with a surface for each of `parts`, a dictionary of offsets and materials.
static func joined(part: PrimitiveMesh, parts: Dictionary) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for offset in parts:
		var arrays := part.get_mesh_arrays()
		arrays[Mesh.ARRAY_VERTEX] = Transform3D(Basis(), offset) * arrays[Mesh.ARRAY_VERTEX]
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		mesh.surface_set_material(mesh.get_surface_count() - 1, parts[offset])
	return mesh


func put(node: Node3D, at := Vector3.ZERO, parent: Node = viewport) -> Node3D:
	node.position = at
	parent.add_child(node)
	return node


func add_mesh(mesh: Mesh, material: Material = flat(), at := Vector3.ZERO) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	return put(node, at)


## A box turned so that its silhouette has slopes and sharp corners.
func add_box(at := Vector3.ZERO, color := Color.GREEN) -> MeshInstance3D:
	var box := add_mesh(BoxMesh.new(), flat(color), at)
	box.rotation = Vector3(0.5, 0.6, 0.1)
	return box


## A black wall over the right half of what is at the origin.
func add_wall(material: Material = flat(Color.BLACK)) -> MeshInstance3D:
	return add_mesh(quad(Vector2(1.5, 2)), material, Vector3(0.8, 0, 1.5))


func add_multimesh(mesh: Mesh, places: Array) -> MultiMeshInstance3D:
	var node := MultiMeshInstance3D.new()
	node.multimesh = MultiMesh.new()
	node.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	node.multimesh.mesh = mesh
	node.multimesh.instance_count = places.size()
	for i in places.size():
		node.multimesh.set_instance_transform(i, Transform3D(Basis(), places[i]))
	return put(node)


func outline(node: Node, color := INK, width := 1.0) -> OutlineTarget3D:
	var target := OutlineTarget3D.new()
	target.outline_color = color
	target.outline_width = width
	node.add_child(target)
	return target


## Draws one frame into `bare` and `lined`.
func shoot():
	var current := viewport.get_camera_3d()
	var camera_rid := current.get_camera_rid() if current else RID()
	RenderingServer.viewport_attach_camera(plain.get_viewport_rid(), camera_rid)
	lined = await capture(viewport)
	bare = plain.get_texture().get_image()
	bare.convert(Image.FORMAT_RGBA8)


## The mask of the pixels that are not black in any of `channels`, where 1 is red, 2 green, 4 blue.
static func mask_of(image: Image, channels := 7) -> Image:
	return BruteForce.color_mask(image, channels)


## The pixels of `mask` that are not in `other`.
static func without(mask: Image, other: Image) -> Image:
	return BruteForce.without(mask, other)


## The pixels that a line around `mask` inks, with the compositor's placement and corners.
func line_of(mask: Image, width := 1.0) -> Image:
	return BruteForce.outline(mask, width, compositor.outline_placement, compositor.outline_corners)


## Checks that the next frame has one exact line around all that shows in `channels`.
func check_outline(what := "", width := 1.0, channels := 7) -> bool:
	await shoot()
	var line := line_of(mask_of(bare, channels), width)
	check(BruteForce.count(line) > 0, what + ": there is nothing to outline")
	return check_image(lined, BruteForce.paint(bare, line, INK), what)


func check_no_outline(what := "") -> bool:
	await shoot()
	return check_image(lined, bare, what)


## Checks the next frame against `layers` of [channels, colour, width], from far to near. Each line
## covers all that is behind its shape, and nothing in front.
func check_layers(layers: Array, what := "") -> bool:
	await shoot()
	return check_image(lined, layered(layers), what)


func layered(layers: Array) -> Image:
	var masks := layers.map(func(layer): return mask_of(bare, layer[0]))
	return layered_masks(masks, layers.map(func(layer): return layer.slice(1)))


func layered_masks(masks: Array, styles: Array) -> Image:
	var expected := bare
	for i in masks.size():
		var line := line_of(masks[i], styles[i][1])
		for nearer in masks.slice(i + 1):
			line = without(line, nearer)
		expected = BruteForce.paint(expected, line, styles[i][0])
	return expected
