extends SceneTree
## Draws the README's moving picture. `cargo xtask pictures` runs it at a fixed frame rate.
##
## Its arguments are a file for the frames' RGBA pixels, and their width, height and count.

const SKY := Color(0.33, 0.39, 0.48)
const SEA := Color(0.04, 0.13, 0.22)
const GAP: int = 4
## The cave's pixel at the first panel's corner, its zoom, and the cells that are dug out in turn.
const CAVE_CORNER := Vector2(206, 184)
const CAVE_ZOOM: float = 3.0
const DUG: Array[Vector2i] = [Vector2i(13, 14), Vector2i(14, 15)]

var _rock: OutlineTileMapLayer
var _soldier: Node3D
var _wires := WireframeOverlay3D.new()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var size := Vector2i(arguments[1].to_int(), arguments[2].to_int())
	var count := arguments[3].to_int()
	var banner := _add_view(root, size)
	var fillers: Array[Callable] = [_fill_cave, _fill_yard, _fill_sea]
	var step: int = (size.x + GAP) / fillers.size()
	for index: int in fillers.size():
		var panel := _add_view(banner, Vector2i(step - GAP, size.y))
		fillers[index].call(panel)
		var picture := TextureRect.new()
		picture.texture = panel.get_texture()
		picture.position.x = index * step
		banner.add_child(picture)

	var file := FileAccess.open(arguments[0], FileAccess.WRITE)
	for frame: int in range(-3, count):
		await process_frame
		_pose(maxi(frame, 0) / float(count))
		await RenderingServer.frame_post_draw
		if frame >= 0:
			var image := banner.get_texture().get_image()
			image.convert(Image.FORMAT_RGBA8)
			file.store_buffer(image.get_data())
	quit()


## `phase` goes from 0 to 1 through the loop.
func _pose(phase: float) -> void:
	for index: int in DUG.size():
		if phase > 0.45 + 0.25 * index:
			_rock.erase_cell(DUG[index])
	_soldier.position.x = -0.15 - 0.75 * cos(TAU * phase)
	_wires.reveal = clampf(0.45 - 0.6 * cos(TAU * phase), 0.0, 1.0)


func _fill_cave(panel: SubViewport) -> void:
	var cave: Node2D = _instance("res://tiles/cave.tscn")
	cave.scale = Vector2.ONE * CAVE_ZOOM
	cave.position = -CAVE_CORNER * CAVE_ZOOM
	cave.get_node("DemoPanel").set("visible", false)
	cave.get_node("Miner").set("position", Vector2(214, 198))
	_rock = cave.get_node("Rock")
	panel.add_child(cave)


func _fill_yard(panel: SubViewport) -> void:
	_add_studio(panel, Vector3(0, 1.0, 0), 2.9, SKY)
	panel.add_child(OutlineCompositor.new())
	var style: OutlineStyle = load("res://addons/keyline/styles/x_ray.tres").duplicate()
	style.width_unit = OutlineStyle.UNIT_PIXELS
	style.width = 2.5
	style.color = Color.GOLD
	_soldier = _instance("res://outline/parts/soldier.tscn")
	_soldier.rotation.y = 2.7
	_soldier.get_node("OutlineTarget3D").set("outline_style", style)
	_soldier.ready.connect(_soldier.set_process.bind(false))
	panel.add_child(_soldier)
	var wall: Node3D = _instance("res://outline/parts/wall.tscn")
	wall.position = Vector3(0.8, 0, 0.8)
	wall.scale = Vector3(0.24, 0.55, 0.4)
	wall.rotation.y = -0.25
	var ink := OutlineInk3D.new()
	ink.outline_width_unit = OutlineStyle.UNIT_PIXELS
	ink.outline_width = 2.0
	wall.add_child(ink)
	panel.add_child(wall)


func _fill_sea(panel: SubViewport) -> void:
	_add_studio(panel, Vector3(0.05, 0.35, 0), 2.7, SEA)
	var shark: Node3D = load("res://wireframe/parts/shark.gd").new()
	shark.rotation = Vector3(0.3, -0.9, 0.0)
	shark.ready.connect(shark.set_process.bind(false))
	_wires.edges = WireframeOverlay3D.EDGES_QUADS
	_wires.wire_color = Color(0.4, 0.95, 1.0)
	_wires.reveal_direction = Vector3.RIGHT
	shark.add_child(_wires)
	panel.add_child(shark)


## A sun, and a camera that sees `height` metres around `centre`.
func _add_studio(panel: SubViewport, centre: Vector3, height: float, backdrop: Color) -> void:
	var camera := Camera3D.new()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = height
	camera.look_at_from_position(centre + Vector3(0, 1.5, 8), centre)
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = backdrop
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color(0.55, 0.58, 0.7)
	panel.add_child(camera)
	var sun := DirectionalLight3D.new()
	sun.rotation = Vector3(-0.7, 0.5, 0)
	sun.light_energy = 0.7
	panel.add_child(sun)


func _add_view(parent: Node, size: Vector2i) -> SubViewport:
	var view := SubViewport.new()
	view.size = size
	view.own_world_3d = true
	view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	parent.add_child(view)
	return view


func _instance(path: String) -> Node:
	return (load(path) as PackedScene).instantiate()
