@tool
class_name SpriteArt
## Sprites and characters for tests, made of shapes that touch the borders of their frames.

const FRAME := Vector2i(18, 14)
const COLORS := [Color.CRIMSON, Color.SEA_GREEN, Color.ROYAL_BLUE, Color.DARK_ORCHID]


## Four frames in two rows, with no padding between them. Each has a hole and a loose pixel.
static func sheet() -> ImageTexture:
	var image := Image.create_empty(FRAME.x * 2, FRAME.y * 2, false, Image.FORMAT_RGBA8)
	for frame in 4:
		var corner := Vector2i(frame & 1, frame >> 1) * FRAME
		image.fill_rect(Rect2i(corner + Vector2i(0, 3 + frame), Vector2i(18, 3)), COLORS[frame])
		image.fill_rect(Rect2i(corner + Vector2i(2 + frame, 0), Vector2i(9, 14)), COLORS[frame])
		image.fill_rect(Rect2i(corner + Vector2i(6, 8), Vector2i(3, 3)), Color.TRANSPARENT)
		image.set_pixelv(corner + Vector2i(17, 13 - frame), COLORS[frame])
	return ImageTexture.create_from_image(image)


## A disc whose alpha falls to nothing over `softness` pixels.
static func disc(radius: int, softness := 1.0, color := Color.CRIMSON) -> ImageTexture:
	var image := Image.create_empty(radius * 2 + 4, radius * 2 + 4, false, Image.FORMAT_RGBA8)
	for y in image.get_height():
		for x in image.get_width():
			var from_centre := (Vector2(x, y) + Vector2.ONE * (0.5 - radius - 2)).length()
			image.set_pixel(
				x, y, Color(color, clampf((radius - from_centre) / softness + 0.5, 0, 1))
			)
	return ImageTexture.create_from_image(image)


static func sprite(at := Vector2.ZERO, frame := 0, texture := sheet()) -> Sprite2D:
	var node := Sprite2D.new()
	node.texture = texture
	node.hframes = 2
	node.vframes = 2
	node.frame = frame
	node.position = at
	return node


## The frames of the sheet as AtlasTextures.
static func frames(margin := Rect2(), padding := 0) -> SpriteFrames:
	var result := SpriteFrames.new()
	var size := FRAME + Vector2i.ONE * 2 * padding
	var image := Image.create_empty(size.x * 2, size.y * 2, false, Image.FORMAT_RGBA8)
	var texture := ImageTexture.create_from_image(image)
	for frame in 4:
		var cell := Vector2i(frame & 1, frame >> 1)
		image.blit_rect(
			sheet().get_image(), Rect2i(cell * FRAME, FRAME), cell * size + (size - FRAME) / 2
		)
		var part := AtlasTexture.new()
		part.atlas = texture
		part.region = Rect2(cell * size, size)
		part.margin = margin
		result.add_frame("default", part)
	texture.update(image)
	return result


## Five sprites that overlap, one of them under another.
static func character(at := Vector2.ZERO, texture := sheet()) -> Node2D:
	var root := Node2D.new()
	root.position = at
	for place in [Vector2.ZERO, Vector2(2, -12), Vector2(-6, 11), Vector2(7, 12)]:
		root.add_child(sprite(place, root.get_child_count(), texture), true)
	root.get_child(0).add_child(sprite(Vector2(15, -2), 1, texture), true)
	return root


static func polygon(at := Vector2.ZERO, color := Color.ROYAL_BLUE) -> Polygon2D:
	var node := Polygon2D.new()
	node.polygon = [
		Vector2(-13.3, -9.1), Vector2(15.2, -12.4), Vector2(4.1, 1.3), Vector2(9.4, 14.2)
	]
	node.color = color
	node.position = at
	return node


## A bar with a bone in each half. The second bone is "Skeleton/Upper/Lower".
static func skinned(at := Vector2.ZERO) -> Node2D:
	var root := Node2D.new()
	root.position = at
	var above := root
	for title in ["Skeleton", "Upper", "Lower"]:
		var node: Node2D = Skeleton2D.new() if title == "Skeleton" else Bone2D.new()
		node.name = title
		if node is Bone2D:
			node.position.x = 20 if title == "Lower" else 0
			node.rest = node.transform
			node.set_autocalculate_length_and_angle(false)
		above.add_child(node)
		above = node
	var skin := Polygon2D.new()
	var points := []
	for point in [[0, -5], [20, -5], [40, -5], [40, 5], [20, 5], [0, 5]]:
		points.append(Vector2(point[0] + 0.2, point[1] + 0.3))
	skin.polygon = points
	skin.color = Color.SEA_GREEN
	skin.skeleton = ^"../Skeleton"
	skin.add_bone(^"Upper", [1, 0.5, 0, 0, 0.5, 1])
	skin.add_bone(^"Upper/Lower", [0, 0.5, 1, 1, 0.5, 0])
	root.add_child(skin, true)
	return root


static func block(area: Rect2, color := Color.DIM_GRAY) -> ColorRect:
	var node := ColorRect.new()
	node.position = area.position
	node.size = area.size
	node.color = color
	return node


static func shaded(code: String) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = "shader_type canvas_item;\n" + code
	return material


## A blue oval that fills a texture of any size.
static func oval(size: Vector2i) -> Sprite2D:
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(Color(0, 0, 1, 0))
	for cell in TileArt.cells_in(Rect2i(Vector2i.ZERO, size)):
		if (
			((Vector2(cell) + Vector2(0.5, 0.5)) / Vector2(size)).distance_to(Vector2(0.5, 0.5))
			< 0.52
		):
			image.set_pixelv(cell, Color.BLUE)
	var node := Sprite2D.new()
	node.texture = ImageTexture.create_from_image(image)
	return node


static func additive() -> CanvasItemMaterial:
	var material := CanvasItemMaterial.new()
	material.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	return material


static func panel(area: Rect2, radius := 0, shadow := 0) -> Panel:
	var box := StyleBoxFlat.new()
	box.bg_color = Color.ROYAL_BLUE
	box.anti_aliasing = false
	box.shadow_size = shadow
	box.shadow_color = Color(0, 0, 0, 0.4)
	box.set_corner_radius_all(radius)
	var node := Panel.new()
	node.position = area.position
	node.size = area.size
	node.add_theme_stylebox_override("panel", box)
	return node
