@tool
class_name SpriteCase
extends TestCase
## The base of pixel tests of OutlineTarget2D. The reference is a brute-force outline of what Godot
## draws of a copy with no targets. The line is translucent, so a pixel inked twice is wrong.

const INK := Color(1.0, 0.9, 0.0, 0.6)
const BACKDROP := Color(0.1, 0.1, 0.1)
const Doodle := preload("res://support/sprites/doodle.gd")
## Width, placement and corners. A lone sprite draws the first four itself.
const STYLES := [[1, 1, 0], [2, 1, 1], [3, 2, 2], [3, 0, 0], [5, 1, 0], [8, 2, 1], [4, 1, 2]]
const CENTRE := Vector2(80, 50)

var viewport: SubViewport
var world: Node2D

var _made := []


func before_each():
	viewport = add_stage(Vector2i(162, 102))
	world = Node2D.new()
	viewport.add_child(world)


func after_each():
	for node in _made:
		if is_instance_valid(node) and not node.get_parent():
			node.free()


func add_stage(size: Vector2i, with_backdrop := true) -> SubViewport:
	var stage := add_viewport(size, not with_backdrop)
	if with_backdrop:
		var below := CanvasLayer.new()
		below.layer = -1
		below.add_child(SpriteArt.block(Rect2(0, 0, 4096, 4096), BACKDROP))
		stage.add_child(below)
	return stage


## Gives `node` a target, and puts it in the world if it is nowhere yet.
func outline(node: Node, width := 2.0) -> OutlineTarget2D:
	var target := OutlineTarget2D.new()
	target.outline_color = INK
	target.outline_width = width
	node.add_child(target)
	if not node.get_parent():
		world.add_child(node)
	return target


## One of each way to be drawn: by itself, from copies of its sprites, and by a capture.
func each_kind(at := CENTRE) -> Array:
	var mixed := SpriteArt.character(at)
	mixed.add_child(SpriteArt.polygon(Vector2(-14, -3)))
	var all := [SpriteArt.sprite(at), SpriteArt.character(at), mixed]
	_made += all
	return all


## What Godot draws of a copy of `node`, where it stands. `prepare` gets the copy first.
func picture_of(node: CanvasItem, with_backdrop := true, prepare := Callable()) -> Image:
	var stage := add_stage(viewport.size, with_backdrop)
	stage.canvas_item_default_texture_filter = viewport.canvas_item_default_texture_filter
	stage.snap_2d_transforms_to_pixel = viewport.snap_2d_transforms_to_pixel
	stage.snap_2d_vertices_to_pixel = viewport.snap_2d_vertices_to_pixel
	stage.use_hdr_2d = viewport.use_hdr_2d
	var copy := node.duplicate()
	for target in copy.find_children("*", "OutlineTarget2D", true, false):
		target.free()
	var holder := Node2D.new()
	holder.transform = (
		node.get_global_transform_with_canvas() * node.get_transform().affine_inverse()
	)
	holder.add_child(copy)
	if prepare:
		prepare.call(copy)
	stage.add_child(holder)
	var image := await capture(stage)
	stage.free()
	return image


func mask_of(node: CanvasItem, threshold := 0.5, prepare := Callable()) -> Image:
	var unfade := func(copy):
		copy.modulate = Color.WHITE
		if prepare:
			prepare.call(copy)
	return BruteForce.alpha_mask(await picture_of(node, false, unfade), threshold)


func line_of(target: OutlineTarget2D, mask: Image, zoom := 1.0) -> Image:
	var width := target.outline_width * zoom
	return BruteForce.outline(mask, width, target.outline_placement, target.outline_corners)


## Checks that the very next frame has the targets' lines over all else, in this order.
func check_exact(targets: Array, what := "", zoom := 1.0):
	var actual := await capture(viewport)
	var expected := await picture_of(world)
	for target in targets:
		var line := line_of(
			target, await mask_of(target.get_parent(), target.alpha_threshold), zoom
		)
		check(BruteForce.count(line) > 0, what + ": the reference has no line")
		expected = BruteForce.paint(expected, line, target.outline_color)
	check_image(actual, expected, what, 2)


func check_styles(target: OutlineTarget2D, what := "", styles := STYLES):
	var picture := await picture_of(world)
	var mask := await mask_of(target.get_parent(), target.alpha_threshold)
	check(BruteForce.count(mask) > 0, what + ": the reference is empty")
	for style in styles:
		target.outline_width = style[0]
		target.outline_placement = style[1]
		target.outline_corners = style[2]
		var expected := BruteForce.paint(picture, line_of(target, mask), INK)
		check_image(await capture(viewport), expected, "%s %s" % [what, style], 2)


## The pixels of `a` that are on `b`, or with `on` false, that are off it.
func restrict(a: Image, b: Image, on := true) -> Image:
	var bytes := a.get_data()
	var other := b.get_data()
	for i in bytes.size():
		if (other[i] > 0) != on:
			bytes[i] = 0
	return Image.create_from_data(a.get_width(), a.get_height(), false, Image.FORMAT_L8, bytes)


## The mask of the pixels of `image` for which `is_on` holds.
func mask_where(image: Image, is_on: Callable) -> Image:
	var mask := Image.create_empty(image.get_width(), image.get_height(), false, Image.FORMAT_L8)
	for y in image.get_height():
		for x in image.get_width():
			if is_on.call(image.get_pixel(x, y)):
				mask.set_pixel(x, y, Color.WHITE)
	return mask


## Checks that the next frame is `expected` with the line of `mask` over it.
func check_line_round(mask: Image, expected: Image, what := "", width := 2.0, color := INK):
	var line := BruteForce.outline(mask, width)
	check(BruteForce.count(line) > 0, what + ": the reference has no line")
	check_image(await capture(viewport), BruteForce.paint(expected, line, color), what, 2)


## Sets properties, and adds the node to `parent`.
func add(parent: Node, node: Node, properties := {}) -> Node:
	for key in properties:
		node.set(key, properties[key])
	parent.add_child(node, true)
	return node
