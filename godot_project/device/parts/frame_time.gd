class_name FrameTime
extends Node
## Times one scene's frame without lines and with them.

const SIZE := Vector2i(640, 360)
const WARM_UP_FRAMES: int = 4
## Each time is the median of this many rounds, of about this many microseconds.
const ROUNDS: int = 3
const ROUND_TIME: int = 100_000

## Each scene's title, and the method that sets it up with its arguments.
const SCENES: Dictionary[String, Array] = {
	"A screen of tiles": [&"_tiles"],
	"60 sprites": [&"_sprites"],
	"60 models": [&"_models", &"OutlineTarget3D"],
	"60 models with wires": [&"_models", &"WireframeOverlay3D"],
	"60 models with pen strokes": [&"_models", &"OutlineInk3D"],
}

## In milliseconds.
var bare: float
var lined: float

var _stage := CheckStage.new(SIZE)
## Reading this back waits for the GPU, and costs next to nothing itself.
var _fence := SubViewport.new()


## Times one of `SCENES`. Await it, once, in the tree.
func run(title: String) -> void:
	add_child(_stage)
	_stage.put(
		_fence,
		{"size": Vector2i(2, 2), "render_target_update_mode": SubViewport.UPDATE_ALWAYS},
		self
	)
	var add_lines: Callable = callv(SCENES[title][0], SCENES[title].slice(1))
	bare = await _milliseconds()
	add_lines.call()
	lined = await _milliseconds()


## Draws frames that are not shown, so that the display's refresh rate does not limit them.
func _milliseconds() -> float:
	await _stage.capture(WARM_UP_FRAMES)
	var rounds: Array[float] = []
	for turn: int in ROUNDS:
		await get_tree().process_frame
		_fence.get_texture().get_image()
		# The page itself would be timed too.
		RenderingServer.viewport_set_disable_2d(get_viewport().get_viewport_rid(), true)
		var start := Time.get_ticks_usec()
		var frames: int = 0
		while Time.get_ticks_usec() - start < ROUND_TIME:
			RenderingServer.force_draw(false)
			_fence.get_texture().get_image()
			frames += 1
		rounds.append((Time.get_ticks_usec() - start) / 1000.0 / frames)
		RenderingServer.viewport_set_disable_2d(get_viewport().get_viewport_rid(), false)
	rounds.sort()
	return rounds[ROUNDS >> 1]


func _tiles() -> Callable:
	var layer := OutlineTileMapLayer.new()
	layer.outline_enabled = false
	_stage.add_tiles(layer, 0)
	return layer.set.bind("outline_enabled", true)


func _sprites() -> Callable:
	var art := CheckStage.holed_art()
	var folder: Node = _stage.put(Node2D.new())
	for y: int in 6:
		for x: int in 10:
			_stage.add_sprite(Vector2(50 + 60 * x, 40 + 56 * y), art).reparent(folder)
	var look := {"split": OutlineTarget2D.SPLIT_CHILDREN}
	return func() -> void: _stage.put(OutlineTarget2D.new(), look, folder)


func _models(line_class: StringName) -> Callable:
	var first := _stage.add_box()
	var level: Node = _stage.put(Node3D.new())
	for y: int in 6:
		for x: int in 10:
			var place := Vector3(2 * x - 9, 2 * y - 5, -19)
			_stage.put(first.duplicate(), {"position": place}, level)
	first.free()
	return func() -> void: level.add_child(ClassDB.instantiate(line_class))
