class_name StyleCase
extends OutlineCase
## Pixel tests of 3D lines that have a style. Shapes are green and ink is magenta, so the red
## channel is how much of a pixel is line, and the green how much is shape.


func styled(node: Node, properties := {}) -> OutlineTarget3D:
	var target := outline(node)
	target.outline_style = OutlineStyle.new()
	target.outline_style.color = INK
	for key in properties:
		target.outline_style.set(key, properties[key])
	return target


## One channel of an image, from 0 to 255.
static func channel(image: Image, index := 0) -> PackedByteArray:
	var all := image.get_data()
	var bytes := PackedByteArray()
	bytes.resize(all.size() >> 2)
	for i in bytes.size():
		bytes[i] = all[4 * i + index]
	return bytes


## How many pixels' worth of ink a part of the last frame has.
func ink_in(part := Rect2i(Vector2i.ZERO, SIZE), index := 0) -> float:
	var sum := 0
	for value in channel(lined.get_region(part), index):
		sum += value
	return sum / 255.0


## The pixels that differ between the last frame's two pictures.
func changed() -> Image:
	var mask := Image.create_empty(lined.get_width(), lined.get_height(), false, Image.FORMAT_L8)
	for pixel in BruteForce.differences(lined, bare, 2):
		mask.set_pixelv(pixel, Color.WHITE)
	return mask


static func both(mask: Image, other: Image) -> Image:
	return without(mask, without(mask, other))


## Where a point of the world shows.
func pixel_of(point: Vector3) -> Vector2i:
	return Vector2i(camera.unproject_position(point))


## A square that faces the camera, with a flat colour.
func add_card(size: float, at := Vector3.ZERO, color := Color.GREEN) -> MeshInstance3D:
	return add_mesh(quad(Vector2(size, size)), flat(color), at)


## Draws `bare` through a camera of its own, which the scene stage does not show in.
func shoot_apart():
	if plain.get_child_count() == 0:
		plain.add_child(Camera3D.new())
	var other: Camera3D = plain.get_child(0)
	for key in ["transform", "fov", "projection", "size", "near", "far", "attributes"]:
		other.set(key, camera.get(key))
	RenderingServer.viewport_attach_camera(plain.get_viewport_rid(), other.get_camera_rid())
	lined = await capture(viewport)
	bare = plain.get_texture().get_image()
	bare.convert(Image.FORMAT_RGBA8)
