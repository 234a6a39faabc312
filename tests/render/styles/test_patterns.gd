extends LayerCase
## Patterned fills.


## Whether a point is in a pattern of period 1 that starts at the origin.
func is_inked(pattern: int, at: Vector2) -> bool:
	match pattern:
		OutlineStyle.PATTERN_STRIPES:
			return fposmod(at.x + at.y, 1.0) < 0.5
		OutlineStyle.PATTERN_DOTS:
			return at.posmod(1.0).distance_to(Vector2(0.5, 0.5)) <= 0.3
	return (fposmod(at.x, 1.0) < 0.5) == (fposmod(at.y, 1.0) < 0.5)


## How much of a pixel the style's pattern covers, if that starts at `origin`.
func cover(pixel: Vector2i, origin: Vector2) -> float:
	var steps := 6 if style.smooth else 1
	var sum := 0.0
	var pattern := style.fill_pattern
	var period := style.pattern_size
	for y in steps:
		for x in steps:
			var at := Vector2(pixel) + Vector2(x + 0.51, y + 0.51) / steps - origin
			sum += float(is_inked(pattern, at / period))
	return sum / (steps * steps)


func test_hard_patterns_are_exact_run_across_tiles_and_keep_to_their_shape():
	WireMeshes.configured(style, {width = 0, fill_color = Color.RED, pattern_size = 10})
	for kind in KINDS:
		show_subject(kind)
		for shift in [Vector2.ZERO, Vector2(3, -7)]:
			if kind == "model":
				subject.position = Vector3(shift.x, -shift.y, 0) / 64.0
			else:
				subject.position += shift
			var plain := await bare()
			for pattern in [1, 2, 3]:
				style.fill_pattern = pattern
				var expected: Image = plain.duplicate()
				for pixel in pixels_of(mask_of(plain)):
					if cover(pixel, MIDDLE + shift) > 0.5:
						expected.set_pixelv(pixel, Color.RED)
				check_image(await picture(), expected, str(kind, shift, pattern))


func test_smooth_patterns_cover_what_the_true_ones_do_and_hold_still():
	WireMeshes.configured(style, {smooth = true, fill_color = Color.RED, pattern_size = 11.5})
	for kind in KINDS:
		show_subject(kind)
		var plain := await bare()
		var mask := mask_of(plain)
		var inner := pixels_of(without(mask, band(mask, 0, 2, BruteForce.INSIDE)))
		for pattern in [1, 2, 3]:
			style.fill_pattern = pattern
			var image := await picture()
			var worst := 0.0
			for pixel in inner.slice(0, inner.size(), 7):
				var expected := plain.get_pixelv(pixel).lerp(Color.RED, cover(pixel, MIDDLE))
				worst = maxf(worst, absf(image.get_pixelv(pixel).r - expected.r))
			check(worst < 0.12, "%s %d is off by %f" % [kind, pattern, worst])
			check_image(await picture(), image, str(kind, pattern, " a moment later"))


func test_a_pattern_drifts_and_one_too_fine_to_see_is_doubled():
	WireMeshes.configured(style, {fill_color = Color.RED, fill_pattern = 1})
	for kind in KINDS:
		show_subject(kind)
		WireMeshes.configured(style, {pattern_size = 40, pattern_speed = 31})
		var seen := {}
		for again in 4:
			seen[hash((await picture()).get_data())] = true
			await get_tree().create_timer(0.05).timeout
		check(seen.size() > 1, kind + " drifts")
		WireMeshes.configured(style, {pattern_size = 0.75, pattern_speed = 0})
		var fine := await picture()
		style.pattern_size = 3
		check_image(fine, await picture(), kind)


func test_only_what_is_hidden_is_hatched():
	WireMeshes.configured(style, {width = 0, hidden_fill_color = Color.RED, fill_pattern = 1})
	for kind in ["sprite", "model"]:
		show_subject(kind)
		holder.visibility = 1
		var mask := mask_of(await bare())
		var wall: Node = WireMeshes.configured(ColorRect.new(), {size = Vector2(161, 182)})
		if kind == "model":
			wall.free()
			wall = WireMeshes.instance(BoxMesh.new())
			wall.transform = Transform3D(Basis.from_scale(Vector3(4, 4, 0.1)), Vector3(-2, 0, 2))
		viewport.add_child(wall)
		var expected := await bare()
		for pixel in pixels_of(mask):
			if pixel.x < MIDDLE.x and cover(pixel, MIDDLE) > 0.5:
				expected.set_pixelv(pixel, Color.RED)
		check_image(await picture(), expected, kind)
		wall.free()
