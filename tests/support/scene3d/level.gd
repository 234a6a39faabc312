class_name Level3D
extends SubViewport
## A tiny view of one box, and ways to fill the world around it as a game would.

const INK := Color.MAGENTA
const WIND := "shader_type spatial; void vertex() { VERTEX.x += sin(TIME + VERTEX.y) * 0.05; }"

var camera := Camera3D.new()
var hero := MeshInstance3D.new()
## Holds the level. It starts far behind the camera.
var rest := Node3D.new()
var mesh := BoxMesh.new()
var material := StandardMaterial3D.new()


func _init():
	size = Vector2i(96, 64)
	own_world_3d = true
	render_target_update_mode = SubViewport.UPDATE_DISABLED
	camera.position.z = 3
	hero.mesh = mesh
	rest.position.z = 5000
	for node in [camera, hero, rest]:
		add_child(node)


static func mark(node: Node) -> OutlineTarget3D:
	var target := OutlineTarget3D.new()
	target.outline_color = INK
	node.add_child(target)
	return target


func outline_hero() -> Level3D:
	mark(hero)
	return self


## Brings the level into view, as a wall behind the hero.
func show_rest() -> Level3D:
	var side := sqrt(rest.get_child_count()) * 2
	rest.transform = Transform3D(Basis(Vector3.RIGHT, -PI / 2), Vector3(-0.5, -0.5, -0.9) * side)
	return self


## Adds `count` results of `make`, two metres apart on a square.
func scatter(count: int, make: Callable) -> Level3D:
	var side := ceili(sqrt(count))
	for i in count:
		var node: Node3D = make.call()
		node.position = Vector3(i % side, 0, floori(i / float(side))) * 2
		rest.add_child(node)
	return self


func prop() -> MeshInstance3D:
	var node := MeshInstance3D.new()
	node.mesh = mesh
	node.material_override = material
	return node


func props(count: int) -> Level3D:
	return scatter(count, prop)


## Props of ten meshes and ten materials under a sun with shadows, seen by a swaying camera.
func street(count: int) -> Level3D:
	var meshes := range(10).map(func(_index): return mesh.duplicate())
	var materials := range(10).map(func(_index): return material.duplicate())
	for node in props(count).rest.get_children():
		node.mesh = meshes[node.get_index() % 10]
		node.material_override = materials[floori(node.get_index() / 10.0) % 10]
	var sun := DirectionalLight3D.new()
	sun.shadow_enabled = true
	sun.rotation = Vector3(-0.5, 0.5, 0)
	add_child(sun)
	var sway := func():
		var tween := create_tween().set_loops()
		for x in [0.5, -0.5]:
			tween.tween_property(camera, "position:x", x, 0.5)
	ready.connect(sway)
	return self


func props_with_targets(count: int, enabled: bool) -> Level3D:
	for node in props(count).rest.get_children():
		mark(node).enabled = enabled
	return self


func windy_props(count: int) -> Level3D:
	var wind := ShaderMaterial.new()
	wind.shader = Shader.new()
	wind.shader.code = WIND
	for node in props(count).rest.get_children():
		node.material_override = wind
	return self


func sprites(count: int) -> Level3D:
	var texture := OutlineCase.holed_texture()
	var sprite := func():
		var node := Sprite3D.new()
		node.texture = texture
		node.pixel_size = 0.06
		return node
	return scatter(count, sprite)


## Each has 65 bones and four meshes.
func characters(count: int) -> Level3D:
	var arrays := mesh.get_mesh_arrays()
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for vertex in arrays[Mesh.ARRAY_VERTEX].size():
		arrays[Mesh.ARRAY_BONES].append_array([vertex, 0, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS].append_array([1, 0, 0, 0])
	var skinned := ArrayMesh.new()
	skinned.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var character := func():
		var skeleton := Skeleton3D.new()
		for bone in 65:
			skeleton.add_bone(str(bone))
		for part in 4:
			var node := prop()
			node.mesh = skinned
			node.skeleton = ^".."
			skeleton.add_child(node)
		return skeleton
	return scatter(count, character)


## A floor of one-metre cells, around the origin of `rest`.
func grid(count: int) -> Level3D:
	var map := GridMap.new()
	map.cell_size = Vector3.ONE
	map.mesh_library = MeshLibrary.new()
	map.mesh_library.create_item(0)
	map.mesh_library.set_item_mesh(0, mesh)
	var side := ceili(sqrt(count))
	for i in count:
		map.set_cell_item(
			Vector3i(i % side - (side >> 1), 0, floori(i / float(side)) - (side >> 1)), 0
		)
	rest.add_child(map)
	return self


## Puts the level's floor under the hero, and looks down on both.
func stand_on_rest() -> Level3D:
	rest.position = Vector3(0, -1.5, 0)
	camera.transform = Transform3D(Basis(), Vector3(0, 3, 4)).looking_at(Vector3.ZERO)
	return self


## How many pixels of the last frame are line.
func inked() -> int:
	var image := get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	return image.get_data().to_int32_array().count(INK.to_abgr32())
