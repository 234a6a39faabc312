@tool
class_name WireMeshes
## Meshes for the wireframe tests.

const COMPRESS := Mesh.ARRAY_FLAG_COMPRESS_ATTRIBUTES


static func arrays(points, indices = null) -> Array:
	var result := []
	result.resize(Mesh.ARRAY_MAX)
	result[Mesh.ARRAY_VERTEX] = PackedVector3Array(points)
	result[Mesh.ARRAY_INDEX] = PackedInt32Array(indices) if indices != null else null
	return result


static func from_arrays(surface: Array, flags := 0, primitive := Mesh.PRIMITIVE_TRIANGLES):
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(primitive, surface, [], {}, flags)
	return mesh


static func triangles(points, indices = null) -> ArrayMesh:
	return from_arrays(arrays(points, indices))


static func sphere(segments := 16) -> SphereMesh:
	var mesh := SphereMesh.new()
	mesh.radial_segments = segments
	mesh.rings = segments >> 1
	return mesh


static func prism(sides := 6) -> CylinderMesh:
	var mesh := CylinderMesh.new()
	mesh.radial_segments = sides
	mesh.rings = 0
	mesh.height = 1.0
	return mesh


## A square that faces +Z.
static func sheet(size: float, cells: int) -> PlaneMesh:
	var mesh := PlaneMesh.new()
	mesh.orientation = PlaneMesh.FACE_Z
	mesh.size = Vector2(size, size)
	mesh.subdivide_width = cells - 1
	mesh.subdivide_depth = cells - 1
	return mesh


## A rolling terrain of twice `cells` squared triangles, with normals, tangents and UVs.
static func terrain(cells: int) -> ArrayMesh:
	var surface := sheet(cells, cells).get_mesh_arrays()
	var points: PackedVector3Array = surface[Mesh.ARRAY_VERTEX]
	for i in points.size():
		points[i].z = 3.0 * absf(sin(points[i].x * 0.13)) + 2.0 * sin(points[i].y * 0.11)
	surface[Mesh.ARRAY_VERTEX] = points
	return from_arrays(surface)


## The same triangles in a seeded random order, each starting from a random corner.
static func shuffled(mesh: Mesh, order: int) -> ArrayMesh:
	var surface := mesh.surface_get_arrays(0)
	var indices: PackedInt32Array = surface[Mesh.ARRAY_INDEX]
	var starts := range(0, indices.size(), 3)
	seed(order)
	starts.shuffle()
	var mixed := PackedInt32Array()
	for start in starts:
		var turn := randi() % 3
		for k in 3:
			mixed.append(indices[start + (k + turn) % 3])
	surface[Mesh.ARRAY_INDEX] = mixed
	return from_arrays(surface)


## A mesh with everything that a mesh can have. `weights` is 0, 4 or 8. Only a mesh without
## weights and blend shapes can be compressed, so 0 gives that.
static func loaded(weights: int) -> ArrayMesh:
	var surface := sphere(24).get_mesh_arrays()
	var count: int = surface[Mesh.ARRAY_VERTEX].size()
	seed(weights)
	var each := func(times: int, make: Callable): return range(count * times).map(make)
	surface[Mesh.ARRAY_COLOR] = PackedColorArray(each.call(1, func(_i): return Color(randi())))
	surface[Mesh.ARRAY_TEX_UV2] = PackedVector2Array(
		each.call(1, func(_i): return Vector2(randf(), randf()) * 3.0)
	)
	surface[Mesh.ARRAY_CUSTOM0] = PackedFloat32Array(each.call(1, func(_i): return randf()))
	surface[Mesh.ARRAY_CUSTOM2] = PackedByteArray(each.call(4, func(_i): return randi() % 256))
	var flags := Mesh.ARRAY_CUSTOM_R_FLOAT << Mesh.ARRAY_FORMAT_CUSTOM0_SHIFT
	flags |= {0: COMPRESS, 4: 0, 8: Mesh.ARRAY_FLAG_USE_8_BONE_WEIGHTS}[weights]

	var importer := ImporterMesh.new()
	var shapes := []
	if weights > 0:
		surface[Mesh.ARRAY_BONES] = PackedInt32Array(each.call(weights, func(i): return i % 9))
		surface[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array(
			each.call(weights, func(_i): return randf() / weights)
		)
		for shape in ["Tall", "Wide"]:
			importer.add_blend_shape(shape)
			var stretch := Vector3(1, 2, 1) if shape == "Tall" else Vector3(2, 1, 1)
			var moved := arrays(Array(surface[Mesh.ARRAY_VERTEX]).map(func(p): return p * stretch))
			moved[Mesh.ARRAY_NORMAL] = surface[Mesh.ARRAY_NORMAL]
			moved[Mesh.ARRAY_TANGENT] = surface[Mesh.ARRAY_TANGENT]
			shapes.append(moved)
	for part in ["Skin", "Shell"]:
		var material := StandardMaterial3D.new()
		material.resource_name = part
		importer.add_surface(Mesh.PRIMITIVE_TRIANGLES, surface, shapes, {}, material, part, flags)
		surface = surface.duplicate()
		surface[Mesh.ARRAY_VERTEX] = (
			Transform3D(Basis(), Vector3(2, 0, 0)) * surface[Mesh.ARRAY_VERTEX]
		)
	importer.generate_lods(60.0, 25.0, [])
	var mesh := importer.get_mesh()
	mesh.shadow_mesh = triangles([Vector3.ZERO, Vector3.UP, Vector3.RIGHT])
	mesh.shadow_mesh.add_surface_from_arrays(3, mesh.shadow_mesh.surface_get_arrays(0))
	mesh.custom_aabb = AABB(-Vector3.ONE * 4, Vector3.ONE * 8)
	mesh.lightmap_size_hint = Vector2i(48, 32)
	mesh.resource_name = "Loaded"
	mesh.set_meta("extras", {"kind": "ball"})
	return mesh


## The model files of the corpus, or none after skipping `test`.
static func corpus_files(test: TestCase) -> PackedStringArray:
	var found := PackedStringArray()
	var folder := test.corpus("meshes")
	for extension in ["glb", "gltf", "fbx", "obj"] if folder else []:
		# An export has a model's import, and not its file.
		for path in TestRunner.find_files(folder, "*.%s.import" % extension):
			found.append(path.get_basename())
	return found


## A model file as a node.
static func model(path: String) -> Node3D:
	var resource := load(path)
	if resource is PackedScene:
		return resource.instantiate()
	var root := Node3D.new()
	root.add_child(instance(resource))
	return root


static func meshes_in(path: String) -> Array:
	var root := model(path)
	var meshes := mesh_nodes(root).map(func(node): return node.mesh)
	root.free()
	return meshes


static func mesh_nodes(root: Node) -> Array:
	var found := root.find_children("*", "MeshInstance3D", true, false)
	return found + [root] if root is MeshInstance3D else found


static func instance(mesh: Mesh, material: Material = null) -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	return node


## Sets `properties` on `object`, and returns it.
static func configured(object: Object, properties: Dictionary):
	for property in properties:
		assert(property in object, "no property " + property)
		object.set(property, properties[property])
	return object


static func unwrapper(properties := {}) -> WireframeUnwrapper:
	return configured(WireframeUnwrapper.new(), properties)


## Adds an overlay with these properties to `parent`.
static func overlay(parent: Node, properties := {}) -> WireframeOverlay3D:
	var node: WireframeOverlay3D = configured(WireframeOverlay3D.new(), properties)
	parent.add_child(node)
	return node
