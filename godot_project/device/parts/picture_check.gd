class_name PictureCheck
extends Node
## Draws one scene without lines, works out from that where they belong, and compares Keyline's.

const SIZE := Vector2i(162, 122)
const INK := Color.MAGENTA
## In 255. Where a device blends in linear light, a few thousandths of the art come to this much.
const TOLERANCE: int = 16
const FRAMES: int = 3
## A slow device may spread a line's first drawing over this many more frames.
const GRACE_FRAMES: int = 12

## Each picture's title, and the method that sets it up with its arguments.
const PICTURES: Dictionary[String, Array] = {
	"Tiles, outside": [&"_tiles", 2.0, BruteForce.OUTSIDE, BruteForce.ROUND],
	"Tiles, inside": [&"_tiles", 3.0, BruteForce.INSIDE, BruteForce.SQUARE],
	"Sprite, thin": [&"_sprite", 1.0],
	"Sprite, wide": [&"_sprite", 12.0],
	"Character": [&"_character"],
	"3D, thin": [&"_model", 1.0, OutlineCompositor.STAGE_SCREEN],
	"3D, wide": [&"_model", 10.0, OutlineCompositor.STAGE_SCREEN],
	"3D, in the scene": [&"_model", 3.0, OutlineCompositor.STAGE_SCENE],
	"3D, smooth": [&"_smooth_model"],
	"3D, x-ray": [&"_x_ray"],
	"Wires, barycentric": [&"_wires", WireframeOverlay3D.METHOD_BARYCENTRIC],
	"Wires, ribbons": [&"_wires", WireframeOverlay3D.METHOD_RIBBON],
	"Pen strokes": [&"_strokes"],
}

## Keyline's picture, with its wrong pixels in white.
var picture: Image
## What is wrong with it, or nothing.
var problem: String

var _stage := CheckStage.new(SIZE)
var _bare: Image
## The masks of the pixels that must be ink, and of those that may be partly ink.
var _line: Image
var _fringe := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)


## Draws and judges one of `PICTURES`. Await it, once, in the tree.
func run(title: String) -> void:
	add_child(_stage)
	await callv(PICTURES[title][0], PICTURES[title].slice(1))
	var expected := BruteForce.paint(BruteForce.paint(_bare, _line, INK), _fringe, INK)
	var wrong: Array[Vector2i]
	for frames: int in [FRAMES, GRACE_FRAMES]:
		picture = await _stage.capture(frames)
		wrong = BruteForce.differences(BruteForce.paint(picture, _fringe, INK), expected, TOLERANCE)
		if wrong.is_empty():
			break
	if BruteForce.count(_line) == 0:
		problem = "the scene without lines was not drawn"
	elif wrong:
		var at := wrong[0]
		var colors := [picture.get_pixelv(at).to_html(), expected.get_pixelv(at).to_html()]
		problem = "%d wrong pixels; %s is %s, not %s" % ([wrong.size(), at] + colors)
	for pixel: Vector2i in wrong:
		picture.set_pixelv(pixel, Color.WHITE)


## Takes the picture without lines, and returns the mask of its art.
func _art() -> Image:
	_bare = await _stage.capture(FRAMES)
	return BruteForce.color_mask(_bare, BruteForce.GREEN)


func _tiles(width: float, placement: int, corners: int) -> void:
	var plain := _stage.add_tiles(TileMapLayer.new(), 1)
	_line = BruteForce.outline(await _art(), width, placement, corners)
	plain.hide()
	var layer := OutlineTileMapLayer.new()
	layer.outline_color = INK
	layer.outline_width = width
	layer.set("outline_placement", placement)
	layer.set("outline_corners", corners)
	_stage.add_tiles(layer, 1)


func _sprite(width: float) -> void:
	await _outline(_stage.add_sprite(Vector2(80, 60)), width)


## Parts of several kinds, one of them drawn by a script.
func _character() -> void:
	var body := _stage.add_sprite(Vector2(70, 60))
	var corners := PackedVector2Array([Vector2(20, -6), Vector2(58, -31), Vector2(51, 12)])
	_stage.put(Polygon2D.new(), {"polygon": corners, "color": CheckStage.ART}, body)
	var head := Node2D.new()
	head.draw.connect(head.draw_rect.bind(Rect2(-4, -36, 17, 19), CheckStage.ART))
	body.add_child(head)
	await _outline(body, 3.0)


## A box with a cut-out beside it, and a wall in front.
func _model(width: float, draw_stage: int) -> void:
	_stage.compositor.draw_stage = draw_stage
	var model: Node = _stage.put(Node3D.new())
	_stage.add_box(Vector3(-0.6, 0, 0)).reparent(model)
	var cut_out := {
		"texture": CheckStage.holed_art(),
		"pixel_size": 0.023,
		"alpha_cut": SpriteBase3D.ALPHA_CUT_DISCARD,
		"texture_filter": BaseMaterial3D.TEXTURE_FILTER_NEAREST,
		"position": Vector3(0.8, 0.1, 0),
	}
	_stage.put(Sprite3D.new(), cut_out, model)
	_stage.add_mesh(QuadMesh.new(), Vector3(-0.7, -0.7, 1), Color.BLUE)
	await _outline(model, width)


func _smooth_model() -> void:
	var box := _stage.add_box()
	var art := await _art()
	var edge := BruteForce.outline(art, 3.0, BruteForce.CENTERED)
	_line = BruteForce.without(BruteForce.outline(art, 4.0), edge)
	var widest := BruteForce.outline(art, 14.0, BruteForce.CENTERED)
	_fringe = BruteForce.without(BruteForce.without(widest, BruteForce.without(art, edge)), _line)
	var look := {"outline_color": INK, "outline_width": 5.0, "outline_smooth": true}
	_stage.put(OutlineTarget3D.new(), look, box)


func _x_ray() -> void:
	var box := _stage.add_box()
	_line = BruteForce.outline(await _art(), 2.0)
	_stage.add_mesh(QuadMesh.new(), Vector3(0, 0, 2), Color.BLUE).scale *= 1.3
	await _art()
	var look := {
		"hidden_color": INK, "outline_width": 2.0, "visibility": OutlineTarget3D.HIDDEN_PARTS
	}
	_stage.put(OutlineTarget3D.new(), look, box)


func _wires(method: int) -> void:
	var box := _stage.add_box()
	var art := await _art()
	# Barycentric wires lie on the faces, so they end at the silhouette.
	var rim := BruteForce.outline(art, 5.0, BruteForce.CENTERED)
	_expect_edges(box, 4.0, rim if method == WireframeOverlay3D.METHOD_BARYCENTRIC else _fringe)
	var look := {
		"wire_color": INK,
		"wire_width": 4.0,
		"method": method,
		"edges": WireframeOverlay3D.EDGES_CREASES,
	}
	_stage.put(WireframeOverlay3D.new(), look, box)


func _strokes() -> void:
	var box := _stage.add_box()
	await _art()
	_expect_edges(box, 3.0, _fringe)
	# Strokes run a little past the corners where they meet.
	for corner: int in 8:
		var at := _stage.camera.unproject_position(
			box.to_global(box.get_aabb().get_endpoint(corner))
		)
		_fringe.fill_rect(Rect2i(Vector2i(at), Vector2i.ONE).grow(3), Color.WHITE)
	var look := {
		"outline_color": INK,
		"outline_width": 3.0,
		"outline_width_unit": OutlineStyle.UNIT_PIXELS,
		"crease_width": 3.0,
	}
	_stage.put(OutlineInk3D.new(), look, box)


func _outline(art: Node, width: float) -> void:
	_line = BruteForce.outline(await _art(), width)
	var target: Node = OutlineTarget3D.new() if art is Node3D else OutlineTarget2D.new()
	_stage.put(target, {"outline_color": INK, "outline_width": width}, art)


## Expects smooth lines on the edges of a box that are in sight, except within the mask `spared`.
func _expect_edges(box: Node3D, width: float, spared: Image) -> void:
	var eye := box.to_local(_stage.camera.position)
	var ends := PackedVector2Array()
	for axis: int in 3:
		var along := Basis.IDENTITY[axis] / 2.0
		for side: int in 4:
			var first := Basis.IDENTITY[(axis + 1) % 3] * (1 - 2 * (side & 1))
			var second := Basis.IDENTITY[(axis + 2) % 3] * (1 - (side & 2))
			if maxf(eye.dot(first), eye.dot(second)) > 0.5:
				for end: Vector3 in [along, -along]:
					var corner := box.to_global((first + second) / 2.0 + end)
					ends.append(_stage.camera.unproject_position(corner))
	_line = BruteForce.without(BruteForce.near_segments(SIZE, ends, width / 2.0 - 0.6), spared)
	_fringe = BruteForce.without(BruteForce.near_segments(SIZE, ends, width / 2.0 + 0.6), _line)
