class_name WireChurn
## Seeded random changes to a tree of meshes and overlays.

const MOST_NODES := 30

var _root: Node
var _nodes := []
var _meshes := [BoxMesh.new(), WireMeshes.prism(), WireMeshes.loaded(4), ArrayMesh.new(), null]
var _random := RandomNumberGenerator.new()


func _init(root: Node, order: int):
	_root = root
	_random.seed = order


## Makes `cycles` changes, with a frame after every few, and then frees all that it made.
func run(cycles: int):
	for cycle in cycles:
		_nodes = _nodes.filter(func(node): return is_instance_valid(node))
		_change()
		if _random.randi() % 4 == 0:
			RenderingServer.force_draw(false)
	for node in _nodes:
		if is_instance_valid(node):
			node.free()


func _pick(choices: Array):
	return choices[_random.randi() % choices.size()]


func _change():
	var node: Node = _pick(_nodes) if _nodes else null
	var parent: Node = _pick(_nodes + [_root, _root, _root])
	match _random.randi() % 8 if node else 0:
		0, 1, 2 when _nodes.size() < MOST_NODES:
			var is_mesh := _random.randi() % 2 == 0
			_nodes.append(WireMeshes.instance(_pick(_meshes)) if is_mesh else _overlay())
			parent.add_child(_nodes[-1])
		3 when node != parent and not node.is_ancestor_of(parent):
			if node.get_parent():
				node.get_parent().remove_child(node)
			parent.add_child(node)
		4 when node is MeshInstance3D:
			node.mesh = _pick(_meshes)
			_meshes[0].subdivide_width = _random.randi() % 3
		4, 5 when node is WireframeOverlay3D:
			node.set(_pick(["style", "edges", "method"]), _random.randi() % 3)
			node.enabled = _random.randi() % 4 > 0
		6 when node.get_parent():
			node.get_parent().remove_child(node)
		7:
			node.free()


func _overlay() -> WireframeOverlay3D:
	var properties := {}
	for property in ["style", "edges", "method"]:
		properties[property] = _random.randi() % 3
	return WireMeshes.configured(WireframeOverlay3D.new(), properties)
