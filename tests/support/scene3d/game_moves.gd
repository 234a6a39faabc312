class_name GameMoves
extends RefCounted
## A seeded 3D scene in two viewports, and the things that a game might do to it.
##
## No two nodes lie in one plane, since either of two such shapes may own their line. Nothing is
## done that Keyline warns of: a scene has GridMaps or overlays that replace a model, but not both.

const SIZE := Vector2i(128, 96)
const STYLES := ["selection", "soft_glow", "toon_ink", "x_ray", "pixel_art"]
const CELLS: Array[Vector3i] = [Vector3i(-1, 0, 0), Vector3i(0, 0, 0), Vector3i(1, -1, 0)]

## Shared by all seeds, so that their shaders are compiled once.
static var _materials := []

var views: Array[SubViewport] = []
## What was done, for the report of a failure.
var history := PackedStringArray()

var _random := RandomNumberGenerator.new()
var _meshes: Array[Mesh] = []
var _styles := [null, null, null]
var _library := MeshLibrary.new()
var _pooled: Array[Node] = []
var _has_grids := false


func _init(random_seed: int, first: SubViewport, second: SubViewport):
	_random.seed = random_seed
	_has_grids = random_seed % 2 == 1
	views = [first, second]
	if _materials.is_empty():
		_materials = _make_materials()
	var box: BoxMesh = WireMeshes.configured(BoxMesh.new(), {size = Vector3(0.7, 0.6, 0.5)})
	var parts := {Vector3.ZERO: _materials[1], Vector3(0.4, 0.3, 0.1): _materials[3]}
	_meshes = [box, PrismMesh.new(), WireMeshes.sphere(8), OutlineCase.joined(box, parts)]
	for mesh in _meshes.slice(0, 3):
		mesh.material = _materials[2]
	_library.create_item(0)
	_library.set_item_mesh(0, box)
	_styles += STYLES.map(func(each): return VideoMemory.preset(each).outline_style.duplicate())
	_styles[3].next_style = LayerCase.styled({color = Color.BLACK, gap = 1})
	_styles[3].fill_pattern = OutlineStyle.PATTERN_STRIPES
	for view in views:
		view.add_child(WireMeshes.configured(Camera3D.new(), {position = Vector3(0.1, 0.2, 4)}))
		view.add_child(OutlineCompositor.new())
		view.add_child(_make_group())
	for i in 6:
		_add_model()
		_add_feature()


static func forget_materials():
	_materials = []


## Does one thing.
func move():
	var moves := [
		_add_model, _add_feature, _edit_resource, _edit_view, _move_in_tree, _move_in_tree
	]
	moves += [_edit_model, _edit_model, _edit_model, _edit_feature, _edit_feature, _edit_feature]
	_pick(moves).call()


func end():
	for node in _pooled + views:
		node.free()


## Builds the scene of `view` anew under `copy`, with or without Keyline's nodes.
static func rebuild(view: Node, copy: Node, with_keyline: bool):
	for node in view.get_children():
		if not with_keyline and not node is Node3D:
			continue
		var twin: Node = ClassDB.instantiate(node.get_class())
		for property in node.get_property_list():
			if property.usage & PROPERTY_USAGE_STORAGE:
				twin.set(property.name, node.get(property.name))
		copy.add_child(twin)
		rebuild(node, twin, with_keyline)
		if twin is OutlineTarget3D:
			for call in node.get_meta("picks", []):
				twin.callv(call[0], call.slice(1))


func nodes(type: String) -> Array:
	var all := []
	for view in views:
		all += view.find_children("*", type, true, false)
	return all


static func _make_materials() -> Array:
	var glass := OutlineCase.flat(Color(0.3, 0.5, 1, 0.4))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var wind := "render_mode unshaded; uniform float by = 0.2; void vertex() { VERTEX.x += by; }"
	var colours := [Color.INDIAN_RED, Color.STEEL_BLUE].map(OutlineCase.flat)
	return [null] + colours + [OutlineCase.cutout(), glass, OutlineCase.shaded_by(wind)]


## With a mesh node that draws nothing, since a target warns of a parent that has none.
static func _make_group() -> Node3D:
	var group := Node3D.new()
	group.add_child(WireMeshes.configured(MeshInstance3D.new(), {name = "Empty"}))
	return group


func _pick(choices: Array):
	return choices[_random.randi() % choices.size()] if choices else null


func _place(reach := 1.5) -> Vector3:
	return Vector3(_random.randf() - 0.5, _random.randf() - 0.5, _random.randf() - 0.5) * 2 * reach


func _holders() -> Array:
	return nodes("Node3D").filter(func(node): return not (node is Camera3D or node.name == "Empty"))


func _models() -> Array:
	return _holders().filter(func(node): return not node.get_parent() is Viewport)


func _change(subject: Object, choices: Dictionary):
	if subject:
		var key: String = _pick(choices.keys())
		var value = _pick(choices[key])
		history.append("%s.%s = %s" % [subject.get_class(), key, value])
		subject.set(key, value)


func _add(node: Node):
	var parent: Node = _pick(_holders())
	history.append("add %s to %s" % [node.get_class(), parent.get_class()])
	parent.add_child(node)


func _add_model():
	var types := ["MeshInstance3D", "MeshInstance3D", "MultiMeshInstance3D", "Sprite3D", "Node3D"]
	var type: String = _pick(types + (["GridMap"] if _has_grids else []))
	var model: Node3D = _make_group() if type == "Node3D" else ClassDB.instantiate(type)
	model.rotation = _place(0.6)
	if model is MeshInstance3D:
		model.mesh = _pick(_meshes)
	elif model is Sprite3D:
		WireMeshes.configured(model, {texture = OutlineCase.holed_texture(), pixel_size = 0.06})
	elif model is GridMap:
		WireMeshes.configured(model, {mesh_library = _library, cell_size = Vector3.ONE})
		CELLS.map(func(cell): model.set_cell_item(cell, 0))
	elif model is MultiMeshInstance3D:
		var many := {
			transform_format = MultiMesh.TRANSFORM_3D, mesh = _meshes[0], instance_count = 3
		}
		model.multimesh = WireMeshes.configured(MultiMesh.new(), many)
		for index in 3:
			model.multimesh.set_instance_transform(index, Transform3D(Basis(), _place(1.0)))
	_add(model)
	model.global_position = _place()


func _add_feature():
	var feature: Node = _pick([OutlineTarget3D, OutlineTarget3D, WireframeOverlay3D]).new()
	feature.set("outline_color", Color.from_hsv(_random.randf(), 1, 1))
	feature.set("outline_width", _pick([1, 2, 6]))
	# Blended wires of two colours on one mesh are drawn in no certain order.
	feature.set("back_color", Color.WHITE)
	_add(feature)


func _edit_model():
	var model: Node3D = _pick(_models())
	var choices := {
		visible = [true, true, false],
		global_position = [_place(), _place(), Vector3(50, 0, 0) + _place()],
		rotation = [_place()],
		scale = [Vector3.ONE, Vector3(-1, 1, 1), Vector3.ONE * 1.4],
	}
	if model is GeometryInstance3D:
		choices.merge({layers = [1, 3, 17], cast_shadow = [0, 1, 3]})
	if model is MeshInstance3D or model is MultiMeshInstance3D:
		choices.material_override = _materials
	if model is MeshInstance3D:
		choices.mesh = _meshes + [null]
	if model is GridMap and _random.randf() < 0.5:
		history.append("set a cell")
		model.set_cell_item(_pick(CELLS), _pick([-1, 0]))
	else:
		_change(model, choices)


func _edit_feature():
	var feature: Node = _pick(nodes("OutlineTarget3D") + nodes("WireframeOverlay3D"))
	if feature is WireframeOverlay3D:
		var choices := {enabled = [true, false], edges = [0, 1, 2], wire_width = [1, 2]}
		_change(
			feature, choices.merged({} if _has_grids else {style = [0, 1, 2], reveal = [1.0, 0.5]})
		)
	elif feature and _random.randf() < 0.25:
		_pick_part(feature)
	else:
		var choices := {enabled = [true, true, false], outline_style = _styles, split = [0, 1, 3]}
		choices.merge({visibility = [0, 0, 1, 2], cut_edges = [true, false], priority = [0, 1]})
		choices.merge({outline_opacity = [1.0, 0.5], crease_angle = [0, 40], join_flush = [true]})
		_change(feature, choices)


## Picks are not saved, so the target keeps a list of them for its copies.
func _pick_part(target: OutlineTarget3D):
	var call := []
	if target.get_parent() is GridMap:
		call = ["set_cell_outlined", _pick(CELLS), _random.randf() < 0.8]
	elif target.get_parent() is MultiMeshInstance3D:
		call = ["set_instance_outlined", _random.randi() % 3, _random.randf() < 0.8]
	if call:
		history.append(str(call))
		target.callv(call[0], call.slice(1))
		target.set_meta("picks", target.get_meta("picks", []) + [call])


func _edit_resource():
	var edits := [
		[_meshes[0], {size = [Vector3(0.4, 0.6, 0.5), Vector3(0.9, 0.6, 0.5)]}],
		[_meshes[1], {material = _materials.slice(1)}],
		[_pick(_styles.slice(3)), {width = [1, 2, 5], color = [Color.RED, Color.PINK]}],
	]
	_change.callv(_pick(edits))


func _edit_view():
	var places := [_place(0.3) + Vector3(0, 0, 4), Vector3(0, 0, 4), Vector3(40, 0, 4)]
	var of_compositor := {enabled = [true, true, false], draw_stage = [0, 1], view_mode = [0, 1]}
	var edits := [
		[_pick(nodes("Camera3D")), {position = places, projection = [0, 1], size = [5]}],
		[_pick(nodes("OutlineCompositor")), of_compositor.merged({outline_placement = [0, 1, 2]})],
		[_pick(views), {size = [SIZE, SIZE + Vector2i(22, -14)]}],
	]
	_change.callv(_pick(edits))


func _move_in_tree():
	var features := nodes("OutlineTarget3D") + nodes("WireframeOverlay3D")
	var node: Node = _pick(_models() + features.filter(func(it): return not it.has_meta("picks")))
	var deed: String = _pick(["free", "pool", "reparent", "reparent", "raise", "return"])
	if deed == "return" and _pooled:
		_add(_pooled.pop_back())
	if not node or deed == "return":
		return
	history.append("%s %s" % [deed, node.get_class()])
	if deed == "free":
		node.free()
	elif deed == "raise":
		node.get_parent().move_child(node, 0)
	else:
		node.get_parent().remove_child(node)
		_pooled.append(node)
		if deed == "reparent":
			_add(_pooled.pop_back())
