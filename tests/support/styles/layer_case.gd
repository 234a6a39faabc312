@tool
class_name LayerCase
extends TestCase
## The base of pixel tests of one style on tiles, a sprite and a model alike.

const BACKGROUND := Color8(40, 90, 140)
const MIDDLE := Vector2(161, 91)
const KINDS := ["tiles", "sprite", "model"]
const FLAT_KINDS := ["tiles", "sprite"]

var viewport: SubViewport
var style := OutlineStyle.new()
## What is outlined, and the node that has the style.
var subject: Node
var holder: Node


func before_each():
	viewport = add_viewport()
	var camera := Camera3D.new()
	camera.set_orthogonal(182.0 / 64.0, 0.1, 10)
	camera.position.z = 3.0
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.background_color = BACKGROUND
	viewport.add_child(camera)
	viewport.add_child(OutlineCompositor.new())


static func styled(values: Dictionary) -> OutlineStyle:
	return WireMeshes.configured(OutlineStyle.new(), values)


## Replaces the subject by one that has corners, slopes and a hole, round the middle.
func show_subject(kind: String):
	if subject:
		subject.free()
	match kind:
		"tiles":
			subject = tiles()
			holder = subject
		"sprite":
			subject = sprite()
			holder = OutlineTarget2D.new()
		"model":
			subject = model()
			holder = OutlineTarget3D.new()
	holder.outline_style = style
	if holder != subject:
		subject.add_child(holder)
	viewport.add_child(subject)


func tiles() -> OutlineTileMapLayer:
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = TileArt.shapes()
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(-3, -2, 6, 1)))
	TileArt.fill(layer, Rect2i(-3, -1, 6, 3))
	layer.erase_cell(Vector2i(1, 0))
	layer.position = MIDDLE
	return layer


func sprite() -> Sprite2D:
	var is_solid := func(pixel):
		var at := Vector2(pixel) - Vector2(48, 32)
		return (at.x < 0 or at.length() < 30) and (at - Vector2(8, 4)).length() > 9
	var node := Sprite2D.new()
	node.texture = ImageTexture.create_from_image(TileArt.image(Vector2i(96, 64), is_solid))
	node.position = MIDDLE
	return node


func model() -> MeshInstance3D:
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = Color.DIM_GRAY
	var node := WireMeshes.instance(TorusMesh.new(), material)
	node.rotation = Vector3(1.0, 0.4, 0.0)
	node.scale *= 0.8
	return node


func picture() -> Image:
	await frames(3)
	return await capture(viewport)


## The picture with no line.
func bare() -> Image:
	holder.outline_opacity = 0.0
	var image := await picture()
	holder.outline_opacity = 1.0
	return image


## The mask of the pixels for which `holds(pixel)`.
func mask_where(holds: Callable) -> Image:
	var mask := Image.create_empty(viewport.size.x, viewport.size.y, false, Image.FORMAT_L8)
	for y in viewport.size.y:
		for x in viewport.size.x:
			if holds.call(Vector2i(x, y)):
				mask.set_pixel(x, y, Color.WHITE)
	return mask


func mask_of(image: Image) -> Image:
	var background := image.get_pixel(0, 0)
	return mask_where(func(pixel): return image.get_pixelv(pixel) != background)


func pixels_of(mask: Image) -> Array[Vector2i]:
	var black := Image.create_empty(mask.get_width(), mask.get_height(), false, Image.FORMAT_L8)
	return BruteForce.differences(mask, black)


func without(mask: Image, other: Image) -> Image:
	var left: Image = mask.duplicate()
	for pixel in pixels_of(other):
		left.set_pixelv(pixel, Color.BLACK)
	return left


func joined(mask: Image, other: Image) -> Image:
	return BruteForce.paint(mask, other, Color.WHITE)


func moved(mask: Image, by: Vector2i) -> Image:
	var result := Image.create_empty(mask.get_width(), mask.get_height(), false, Image.FORMAT_L8)
	result.blit_rect(mask, Rect2i(Vector2i.ZERO, mask.get_size()), by)
	return result


## The pixels that lie farther than `from` from the edge, and no farther than `to`.
func band(mask: Image, from: float, to: float, side := BruteForce.OUTSIDE) -> Image:
	var near := BruteForce.outline(mask, from, side, style.corners)
	return without(BruteForce.outline(mask, to, side, style.corners), near)


## Each hard line of the style's chain, as its mask and its style.
func bands(mask: Image) -> Array:
	var first := BruteForce.outline(mask, style.width, BruteForce.CENTERED, style.corners)
	var end := floorf(style.width / 2.0)
	if style.placement != BruteForce.CENTERED:
		first = band(mask, style.gap, style.gap + style.width, style.placement)
		end = (style.gap + style.width) * style.placement
	var all := [[first, style]]
	var line := style.next_style
	while line:
		all.append([band(mask, end + line.gap, end + line.gap + line.width), line])
		end += line.gap + line.width
		line = line.next_style
	return all


func with_lines(image: Image, mask: Image) -> Image:
	for line in bands(mask):
		image = BruteForce.paint(image, line[0], line[1].color)
	return image
