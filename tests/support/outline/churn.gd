class_name OutlineChurn
extends Node
## Adds, moves, changes and frees meshes, targets and compositors in a seeded random order.

var _random := RandomNumberGenerator.new()
var _viewports: Array[SubViewport] = []
var _meshes := [BoxMesh.new(), PrismMesh.new()]
var _materials := [OutlineCase.flat(), OutlineCase.cutout()]
var _props := []
var _targets := []


## Runs `cycles` changes twice over and checks that the second run leaves nothing behind. The first
## fills the engine's own caches. A frame is drawn every `batch` changes.
static func check_endurance(case: TestCase, cycles: int, batch: int):
	var readings := []
	# A coroutine holds one more object from its second wait on.
	await case.frames(1)
	for run in [cycles >> 2, cycles]:
		var churn := OutlineChurn.new()
		case.add_child(churn)
		churn.run(run, batch)
		churn.free()
		await case.frames(8)
		readings.append(_footprint())
	var objects: int = readings[1].objects - readings[0].objects
	case.check(objects <= 0, "objects grew by %d" % objects)
	var limits := {video = 1 << 20, engine = 1 << 20, process = 32 << 20}
	if TestRunner.option("renderer") == "headless":
		limits.erase("video")
	for kind in limits:
		case.check_growth(readings[0][kind], readings[1][kind], limits[kind], kind + " memory")


static func _footprint() -> Dictionary:
	# Compatibility adds a 2 MB canvas buffer whenever the GPU is behind, and never frees it.
	var exact := RenderingServer.get_current_rendering_method() != "gl_compatibility"
	var video := Performance.RENDER_VIDEO_MEM_USED if exact else Performance.RENDER_TEXTURE_MEM_USED
	return {
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		video = Performance.get_monitor(video),
		engine = OS.get_static_memory_usage(),
		process = TestCase.process_memory(),
	}


func run(cycles: int, batch: int):
	_random.seed = 6
	for i in 2:
		var viewport := SubViewport.new()
		viewport.size = Vector2i(34, 22)
		viewport.own_world_3d = true
		viewport.positional_shadow_atlas_size = 0
		viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		viewport.add_child(Camera3D.new())
		viewport.get_child(0).position.z = 5
		add_child(viewport)
		_viewports.append(viewport)
	for cycle in cycles:
		_props = _props.filter(func(node): return is_instance_valid(node))
		_targets = _targets.filter(func(node): return is_instance_valid(node))
		_pick([_add_prop, _add_prop, _add_target, _move, _free, _change_compositor]).call()
		if cycle % batch == 0:
			RenderingServer.force_draw(false)


func _pick(options: Array):
	return options[_random.randi() % options.size()] if options else null


func _add_prop():
	if _props.size() < 60:
		var prop := MeshInstance3D.new()
		prop.mesh = _pick(_meshes)
		prop.material_override = _pick(_materials)
		prop.layers = _pick([1, 16])
		prop.position = Vector3(_random.randfn(), _random.randfn(), 0)
		_pick(_props.slice(0, 2) + _viewports).add_child(prop)
		_props.append(prop)


func _add_target():
	var target := OutlineTarget3D.new()
	target.outline_width = _pick([1, 1, 2, 9])
	target.visibility = _pick([0, 0, 1, 2])
	target.split = _pick([0, 1, 2])
	target.merge_group = _pick([&"", &"group"])
	_pick(_props + _viewports).add_child(target)
	_targets.append(target)


func _move():
	var node: Node = _pick(_props + _targets)
	var parent: Node = _pick(_props + _viewports)
	if node and node != parent and not node.is_ancestor_of(parent):
		node.reparent(parent)


func _free():
	var node: Node = _pick(_props + _targets + _targets)
	if node:
		node.free()


func _change_compositor():
	var viewport: SubViewport = _pick(_viewports)
	var other: SubViewport = _viewports[1 - _viewports.find(viewport)]
	var compositor: OutlineCompositor = viewport.get_node_or_null("Compositor")
	if not compositor:
		compositor = OutlineCompositor.new()
		compositor.name = "Compositor"
		viewport.add_child(compositor)
	elif _random.randf() < 0.1:
		compositor.free()
	elif _random.randf() < 0.1 and not other.has_node("Compositor"):
		compositor.reparent(other)
	else:
		compositor.view_mode = _pick([0, 1])
		compositor.pixel_scale = _pick([1, 2])
		compositor.outline_placement = _pick([0, 1, 2])
		compositor.enabled = _random.randf() < 0.9
