extends TestCase
## The reference itself, against the definition applied to every pair of pixels.

const SIZE := Vector2i(17, 13)


func test_it_follows_the_definition():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var mask := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
	mask.fill_rect(Rect2i(6, 3, 11, 8), Color.WHITE)
	for speck in 3:
		mask.set_pixel(random.randi() % SIZE.x, random.randi() % SIZE.y, Color.WHITE)
	for corners in 3:
		for width in [1.0, 1.5, 3.0]:
			for placement in [BruteForce.INSIDE, BruteForce.OUTSIDE]:
				var expected := _by_pairs(mask, width, placement == BruteForce.INSIDE, corners)
				check(BruteForce.count(expected) > 0)
				check_image(BruteForce.outline(mask, width, placement, corners), expected)


func test_width_one_has_four_or_eight_neighbours():
	var dot := Image.create_empty(5, 5, false, Image.FORMAT_L8)
	dot.set_pixel(2, 2, Color.WHITE)
	var counts := range(3).map(
		func(corners):
			return BruteForce.count(BruteForce.outline(dot, 1, BruteForce.OUTSIDE, corners))
	)
	check_eq(counts, [4, 8, 4])


func test_differences_respect_the_tolerance():
	var a := Image.create_empty(3, 2, false, Image.FORMAT_RGBA8)
	var b: Image = a.duplicate()
	b.set_pixel(2, 1, Color8(0, 2, 0, 0))
	check_eq(BruteForce.differences(a, b, 1), [Vector2i(2, 1)])
	check_eq(BruteForce.differences(a, b, 2), [])


func _by_pairs(mask: Image, width: float, inside: bool, corners: int) -> Image:
	var ink := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
	var sides := {true: [], false: []}
	for y in SIZE.y:
		for x in SIZE.x:
			sides[mask.get_pixel(x, y).r > 0.5].append(Vector2i(x, y))
	for pixel in sides[inside]:
		for other in sides[not inside]:
			if BruteForce.distance(pixel - other, corners) <= width:
				ink.set_pixelv(pixel, Color.WHITE)
	return ink
