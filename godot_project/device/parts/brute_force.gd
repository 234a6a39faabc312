@tool
class_name BruteForce
## The reference for the device check and the pixel tests: the definition of an exact outline, with
## no cleverness to share a mistake with the addon. A mask is an L8 image, 255 on the shape and 0
## off it.

enum { INSIDE, OUTSIDE, CENTERED }
enum { ROUND, SQUARE, DIAMOND }
enum { RED = 1, GREEN = 2, BLUE = 4 }


static func distance(offset: Vector2i, corners: int) -> float:
	match corners:
		SQUARE:
			return maxi(absi(offset.x), absi(offset.y))
		DIAMOND:
			return absi(offset.x) + absi(offset.y)
	return offset.length()


## The mask of the pixels whose alpha is at least `threshold`.
static func alpha_mask(image: Image, threshold := 0.5) -> Image:
	var rgba := _rgba(image)
	var bytes := PackedByteArray()
	bytes.resize(rgba.size() >> 2)
	for i: int in bytes.size():
		bytes[i] = 255 if rgba[i * 4 + 3] >= threshold * 255.0 else 0
	return Image.create_from_data(
		image.get_width(), image.get_height(), false, Image.FORMAT_L8, bytes
	)


## The mask of the pixels that are not black in any of `channels`, a sum of RED, GREEN and BLUE.
static func color_mask(image: Image, channels: int) -> Image:
	var bits := 0
	for channel: int in 3:
		bits |= (255 << (8 * channel)) * ((channels >> channel) & 1)
	var pixels := _rgba(image).to_int32_array()
	var bytes := PackedByteArray()
	bytes.resize(pixels.size())
	for i: int in bytes.size():
		bytes[i] = 255 if pixels[i] & bits else 0
	return Image.create_from_data(
		image.get_width(), image.get_height(), false, Image.FORMAT_L8, bytes
	)


## The pixels of `mask` that are not in `other`.
static func without(mask: Image, other: Image) -> Image:
	var bytes := mask.get_data()
	var others := other.get_data()
	for i: int in bytes.size():
		bytes[i] &= ~others[i]
	return Image.create_from_data(
		mask.get_width(), mask.get_height(), false, Image.FORMAT_L8, bytes
	)


## The mask of the pixels whose centre is within `reach` of a segment. `ends` holds two for each.
static func near_segments(size: Vector2i, ends: PackedVector2Array, reach: float) -> Image:
	var mask := Image.create_empty(size.x, size.y, false, Image.FORMAT_L8)
	for i: int in range(0, ends.size(), 2):
		var box := Rect2i(Rect2(ends[i], Vector2.ZERO).expand(ends[i + 1]).grow(reach + 2.0))
		box = box.intersection(Rect2i(Vector2i.ZERO, size))
		for y: int in range(box.position.y, box.end.y):
			for x: int in range(box.position.x, box.end.x):
				var centre := Vector2(x + 0.5, y + 0.5)
				var foot := Geometry2D.get_closest_point_to_segment(centre, ends[i], ends[i + 1])
				if centre.distance_to(foot) <= reach:
					mask.set_pixel(x, y, Color.WHITE)
	return mask


## The mask of the pixels that a line around `mask` inks. Beyond the image is neither on the shape
## nor off it. A centred line has half its width, rounded down, outside, and the rest inside.
static func outline(mask: Image, width: float, placement := OUTSIDE, corners := ROUND) -> Image:
	var outside: float = [0.0, width, floorf(width / 2.0)][placement]
	var shape := mask.get_data()
	var near_shape := _near(mask, 255, outside, corners)
	var near_air := _near(mask, 0, width - outside, corners)
	var ink := PackedByteArray()
	ink.resize(shape.size())
	for i: int in ink.size():
		ink[i] = near_air[i] if shape[i] else near_shape[i]
	return Image.create_from_data(mask.get_width(), mask.get_height(), false, Image.FORMAT_L8, ink)


## A copy of `image` with `color` blended once over each pixel of `mask`.
static func paint(image: Image, mask: Image, color: Color) -> Image:
	var painted: Image = image.duplicate()
	var bytes := mask.get_data()
	var width := mask.get_width()
	var i := bytes.find(255)
	while i >= 0:
		@warning_ignore("integer_division")
		var pixel := Vector2i(i % width, i / width)
		painted.set_pixelv(pixel, painted.get_pixelv(pixel).blend(color))
		i = bytes.find(255, i + 1)
	return painted


## How many pixels a mask has.
static func count(mask: Image) -> int:
	return mask.get_data().count(255)


## The pixels where some channel differs by more than `tolerance` in 255.
static func differences(a: Image, b: Image, tolerance := 0) -> Array[Vector2i]:
	var found: Array[Vector2i] = []
	var left := _rgba(a)
	var right := _rgba(b)
	var stride := a.get_width() * 4
	for y: int in a.get_height():
		var row := left.slice(y * stride, (y + 1) * stride)
		var other := right.slice(y * stride, (y + 1) * stride)
		if row == other:
			continue
		for x: int in a.get_width():
			if row.decode_u32(x * 4) != other.decode_u32(x * 4):
				for i: int in range(x * 4, x * 4 + 4):
					if absi(row[i] - other[i]) > tolerance:
						found.append(Vector2i(x, y))
						break
	return found


## Stamps a disc on every pixel of `value` that has an unlike pixel beside it. No other pixel can
## be the nearest one to an unlike pixel.
static func _near(mask: Image, value: int, radius: float, corners: int) -> PackedByteArray:
	var size := mask.get_size()
	var near := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	var reach := floori(radius)
	var whole := Rect2i(Vector2i.ZERO, Vector2i.ONE * (2 * reach + 1))
	var disc := Image.create_empty(whole.size.x, whole.size.y, false, Image.FORMAT_RGBA8)
	for y: int in whole.size.y:
		for x: int in whole.size.x:
			if distance(Vector2i(x - reach, y - reach), corners) <= radius:
				disc.set_pixel(x, y, Color.WHITE)
	var bytes := mask.get_data()
	for y: int in size.y if reach > 0 else 0:
		for x: int in size.x:
			var i := y * size.x + x
			if (
				bytes[i] == value
				and (
					(x > 0 and bytes[i - 1] != value)
					or (x < size.x - 1 and bytes[i + 1] != value)
					or (y > 0 and bytes[i - size.x] != value)
					or (y < size.y - 1 and bytes[i + size.x] != value)
				)
			):
				near.blit_rect_mask(disc, disc, whole, Vector2i(x - reach, y - reach))
	near.convert(Image.FORMAT_R8)
	return near.get_data()


static func _rgba(image: Image) -> PackedByteArray:
	var copy: Image = image.duplicate()
	copy.convert(Image.FORMAT_RGBA8)
	return copy.get_data()
