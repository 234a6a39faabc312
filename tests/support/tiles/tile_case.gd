@tool
class_name TileCase
extends TestCase
## The base of pixel tests of tiles. The reference is a brute-force outline of what Godot itself
## draws. The line is translucent, so a pixel that is inked twice is a wrong pixel.

const INK := Color(1.0, 0.9, 0.0, 0.6)
const BACKDROP := Color(0.1, 0.1, 0.1)
const INSIDE := OutlineTileMapLayer.PLACEMENT_INSIDE
const OUTSIDE := OutlineTileMapLayer.PLACEMENT_OUTSIDE
const CENTERED := OutlineTileMapLayer.PLACEMENT_CENTERED
const ROUND := OutlineTileMapLayer.CORNERS_ROUND
const SQUARE := OutlineTileMapLayer.CORNERS_SQUARE
const DIAMOND := OutlineTileMapLayer.CORNERS_DIAMOND
## Width, placement and corners.
const STYLES := [[1, INSIDE, ROUND], [3, OUTSIDE, ROUND], [4, CENTERED, SQUARE]]
## 16 px cells that fit the viewport with room to spare. They lie in four chunks.
const FIELD := Rect2i(-7, -4, 14, 8)
const ORIGIN := Vector2(160, 90)
## Art on half pixels is sampled exactly between two texels. Unfiltered, Godot then shows either,
## as rounding falls, and there is nothing to be exact to. A layer moved by this has no such ties.
const OFF_TEXEL_BORDERS := Vector2(0.25, -0.25)

var viewport: SubViewport
var backdrop: ColorRect


func before_each():
	viewport = add_viewport(Vector2i(322, 182), true)
	var below := CanvasLayer.new()
	below.layer = -1
	backdrop = ColorRect.new()
	backdrop.color = BACKDROP
	backdrop.size = Vector2(4096, 4096)
	below.add_child(backdrop)
	viewport.add_child(below)


func add_layer(tile_set: TileSet, parent: Node = viewport) -> OutlineTileMapLayer:
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = tile_set
	layer.position = ORIGIN
	layer.outline_color = INK
	parent.add_child(layer)
	return layer


func add_scattered_layer(tile_set := TileArt.shapes()) -> OutlineTileMapLayer:
	var layer := add_layer(tile_set)
	TileArt.scatter(layer, TileArt.cells_in(FIELD))
	return layer


## The cells of any grid whose centres lie well within the viewport.
func cells_in_view(layer: TileMapLayer, margin := 32) -> Array:
	var view := Rect2(Vector2.ZERO, viewport.size).grow(-margin)
	var is_in_view := func(cell): return view.has_point(layer.position + layer.map_to_local(cell))
	return TileArt.cells_in(Rect2i(-24, -24, 48, 48)).filter(is_in_view)


func set_style(layer: OutlineTileMapLayer, style: Array):
	layer.outline_width = style[0]
	layer.outline_placement = style[1]
	layer.outline_corners = style[2]


## A style in the tests' ink, with these values.
func style_with(values := {}) -> OutlineStyle:
	var style := OutlineStyle.new()
	style.color = INK
	for key in values:
		check(key in style, key)
		style.set(key, values[key])
	return style


## A layer of black blocks on black, so that a pixel's brightness is the ink's.
func add_black_blocks(areas: Array, values: Dictionary) -> OutlineTileMapLayer:
	backdrop.color = Color.BLACK
	var layer := add_layer(TileArt.shapes())
	for column in TileArt.SHAPE_COUNT:
		TileArt.data(layer.tile_set, column).modulate = Color.BLACK
	for area in areas:
		TileArt.fill(layer, area)
	layer.outline_style = style_with({color = Color.WHITE}.merged(values, true))
	return layer


## What Godot draws of the layers with no outline: `picture`, and the `mask` of its solid pixels.
## Plain copies stand in for them in a viewport of their own, so they are left as they are.
func reference(layers: Array) -> Dictionary:
	var stage := add_viewport(viewport.size, true)
	stage.canvas_item_default_texture_filter = viewport.canvas_item_default_texture_filter
	for layer in layers:
		var copy := TileMapLayer.new()
		copy.tile_set = layer.tile_set
		copy.tile_map_data = layer.tile_map_data
		copy.y_sort_enabled = layer.y_sort_enabled
		copy.transform = layer.get_global_transform_with_canvas()
		stage.add_child(copy)
	var mask := BruteForce.alpha_mask(await capture(stage), layers[0].alpha_threshold)
	stage.add_child(backdrop.get_parent().duplicate())
	var picture := await capture(stage)
	stage.queue_free()
	return {"mask": mask, "picture": picture}


func line_of(layer: OutlineTileMapLayer, mask: Image) -> Image:
	return BruteForce.outline(
		mask, layer.outline_width, layer.outline_placement, layer.outline_corners
	)


## Checks that `actual` is `picture` with `line` inked over it.
func check_line(actual: Image, picture: Image, line: Image, what := ""):
	check(BruteForce.count(line) > 0, what + ": the reference has no line")
	check_image(actual, BruteForce.paint(picture, line, INK), what, 2)


## Checks the very next frame, in the layers' present style.
func check_exact(layers: Array, what := ""):
	var actual := await capture(viewport)
	var plain := await reference(layers)
	check_line(actual, plain.picture, line_of(layers[0], plain.mask), what)


## Checks each style, against the layers' own silhouette unless there is a `mask`.
func check_styles(layers: Array, what := "", styles := STYLES, mask: Image = null):
	var plain := await reference(layers)
	for style in styles:
		for layer in layers:
			set_style(layer, style)
		var line := line_of(layers[0], mask if mask else plain.mask)
		check_line(await capture(viewport), plain.picture, line, "%s %s" % [what, style])


## A mask of the viewport with these rectangles of pixels on it.
func mask_of(rects: Array) -> Image:
	var mask := Image.create_empty(viewport.size.x, viewport.size.y, false, Image.FORMAT_L8)
	for rect in rects:
		mask.fill_rect(rect, Color.WHITE)
	return mask


## A mask of the pixels that an opaque line has changed in `picture`.
func mask_of_changes(actual: Image, picture: Image) -> Image:
	var mask := Image.create_empty(actual.get_width(), actual.get_height(), false, Image.FORMAT_L8)
	for pixel in BruteForce.differences(actual, picture, 100):
		mask.set_pixelv(pixel, Color.WHITE)
	return mask


## The pixels of a rectangle of square cells.
func pixels_of(layer: TileMapLayer, cells: Rect2i) -> Rect2i:
	var size := layer.tile_set.tile_size
	return Rect2i(Vector2i(layer.position) + cells.position * size, cells.size * size)


## The pixels of `a` that are on `b`, or with `on` false, that are off it.
func restrict(a: Image, b: Image, on := true) -> Image:
	var bytes := a.get_data()
	var other := b.get_data()
	var i := bytes.find(255)
	while i >= 0:
		if (other[i] > 0) != on:
			bytes[i] = 0
		i = bytes.find(255, i + 1)
	return Image.create_from_data(a.get_width(), a.get_height(), false, Image.FORMAT_L8, bytes)
