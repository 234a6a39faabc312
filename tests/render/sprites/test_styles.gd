extends SpriteCase
## What an OutlineStyle adds.

const RADIUS := 24

var style := OutlineStyle.new()


func add_disc(color := Color.CRIMSON, softness := 1.0) -> Sprite2D:
	var sprite := Sprite2D.new()
	sprite.texture = SpriteArt.disc(RADIUS, softness, color)
	sprite.position = CENTRE
	outline(sprite).outline_style = style
	return sprite


func from_centre(x: int, y: int) -> float:
	return (Vector2(x, y) + Vector2(0.5, 0.5) - CENTRE).length()


## The colours at `count` places around a circle, clockwise.
func around(image: Image, radius: float, count := 360, centre := CENTRE) -> Array:
	var at := func(step): return centre + Vector2.from_angle(TAU * step / count) * radius
	return range(count).map(func(step): return image.get_pixelv(at.call(step)))


func test_an_edit_and_the_opacity_show_on_every_user_in_the_next_frame():
	for node in each_kind():
		var target := outline(node)
		target.outline_style = style
		var picture := await picture_of(world)
		var mask := await mask_of(node)
		for step in [
			[2, Color.GREEN, 1.0], [2, Color.CYAN, 0.5], [7, Color.CYAN, 0.5], [1, INK, 1.0]
		]:
			style.width = step[0]
			style.color = step[1]
			style.fill_color = Color(Color.BLUE, 0.5)
			target.outline_opacity = step[2]
			var expected := BruteForce.paint(picture, mask, Color(Color.BLUE, 0.5 * step[2]))
			var ink := Color(step[1], step[1].a * step[2])
			expected = BruteForce.paint(expected, BruteForce.outline(mask, step[0]), ink)
			check_image(await capture(viewport), expected, str(step), 2)
		node.free()


func test_a_smooth_line_covers_what_the_true_ring_does():
	style.smooth = true
	style.color = Color.GREEN
	add_disc(Color.BLACK)
	for case in [[1, 0.11], [8, 0.03]]:
		style.width = case[0]
		var image := await capture(viewport)
		var errors := []
		for y in image.get_height():
			for x in image.get_width():
				var gap := from_centre(x, y) - RADIUS
				var ring := clampf(minf(gap + 0.5, case[0]) - maxf(gap - 0.5, 0), 0, 1)
				var beyond := clampf(gap + 0.5 - case[0], 0, 1)
				if ring > 0:
					errors.append(absf(image.get_pixel(x, y).g - ring - beyond * BACKDROP.g))
		var mean: float = errors.reduce(func(sum, each): return sum + each) / errors.size()
		print("width %d: mean error %.3f" % [case[0], mean])
		check(mean <= case[1], "width %d: mean error %.3f" % [case[0], mean])


func test_no_background_shows_between_line_and_art():
	viewport.get_child(0).get_child(0).color = Color.GREEN
	style.color = Color.BLUE
	style.width = 3
	var turned := SpriteArt.polygon(Vector2.ZERO, Color.RED)
	turned.polygon = range(40).map(func(step): return Vector2.from_angle(TAU * step / 40) * 9)
	var filtered := Sprite2D.new()
	filtered.texture = SpriteArt.disc(9, 0.01, Color.RED)
	filtered.texture_filter = CanvasItem.TEXTURE_FILTER_LINEAR
	for node in [turned, filtered]:
		node.transform = Transform2D(0.4, Vector2(3.3, 3.3), 0, CENTRE)
		outline(node).outline_style = style
		for smooth in [false, true]:
			style.smooth = smooth
			var green := mask_where(await capture(viewport), func(color): return color.g > 0.04)
			var bytes := green.get_data()
			var leaks := range(bytes.size()).filter(
				func(i): return bytes[i] and from_centre(i % 162, i / 162) < 10.2 * 3.3
			)
			check_eq(leaks.size(), 0, "%s, smooth %s" % [node.get_class(), smooth])
		node.free()


func test_a_glow_falls_off_evenly_on_both_sides():
	style.width = 0
	style.smooth = true
	style.glow_width = 16
	style.inner_glow_width = 12
	style.glow_color = Color.GREEN
	add_disc(Color(0, 0.1, 0))
	var image := await capture(viewport)
	for gap in [-14, -9, -4, 3, 8, 13, 18]:
		var left := clampf(1.0 - (gap / 16.0 if gap > 0 else gap / -12.0), 0, 1)
		for color in around(image, RADIUS + gap, 24):
			check_near(color.g, lerpf(0.1, 1.0, left * left), 0.1, "at %d" % gap)
	check_near(image.get_pixelv(CENTRE + Vector2(RADIUS + 17, 0)).g, 0.1, 0.005, "it ends")


func test_dashes_and_wobble_stay_on_the_object():
	style.width = 3
	style.dash_length = 8
	style.dash_gap = 8
	style.wobble = 1.5
	var sprite := add_disc()
	var before := await capture(viewport)
	sprite.position += Vector2(9, 0)
	viewport.canvas_transform.origin = Vector2(4, 7)
	var after := await capture(viewport)
	check_image(after.get_region(Rect2i(53, 17, 80, 80)), before.get_region(Rect2i(40, 10, 80, 80)))
	var ring := around(before, RADIUS + 1.5).filter(func(color): return color.b > 0.9)
	check(ring.size() > 60 and ring.size() < 200, "%d of 360 degrees are inked" % ring.size())


func test_dashes_march_clockwise_even_when_the_parent_is_mirrored():
	style.width = 4
	style.dash_length = 10
	style.dash_gap = 10
	style.dash_speed = 60
	var sprite := add_disc()
	for facing in [1, -1]:
		sprite.scale.x = facing
		var inked := func(image): return around(image, RADIUS + 2).map(func(it): return it.b > 0.9)
		var before: Array = inked.call(await capture(viewport))
		await frames(2)
		var after: Array = inked.call(await capture(viewport))
		var agreement := func(turn):
			return range(360).filter(func(i): return before[i] == after[(i + turn) % 360]).size()
		check(agreement.call(6) > agreement.call(-6) + 60, "facing %d" % facing)


func test_the_art_tints_the_line_beside_it():
	style.art_tint = 1
	style.color = Color(0.5, 0.5, 0.5)
	style.width = 3
	var ground := SpriteArt.block(Rect2(0, 0, 1, 1))
	world.add_child(ground)
	var pair := Node2D.new()
	for side in [-1, 1]:
		var sprite := Sprite2D.new()
		sprite.texture = SpriteArt.disc(12, 1.0, Color(0.8, 0.4, 0) if side < 0 else Color.BLUE)
		sprite.position = CENTRE + Vector2(10 * side, 0)
		pair.add_child(sprite)
	ground.add_child(pair)
	outline(pair).outline_style = style
	for way in ["copied", "smooth", "captured"]:
		style.smooth = way == "smooth"
		if way == "captured":
			pair.add_child(Line2D.new())
			pair.get_child(-1).points = [CENTRE, CENTRE + Vector2.ONE]
			pair.get_child(-1).width = 1
		var image := await capture(viewport)
		for side in [[-24, Color(0.4, 0.2, 0)], [23, Color(0, 0, 0.5)]]:
			var off: Color = image.get_pixelv(CENTRE + Vector2(side[0], 0)) - side[1]
			check(Vector3(off.r, off.g, off.b).length() < 0.03, "%s: off by %s" % [way, off])


func test_units_and_bounds():
	var square := SpriteArt.block(Rect2(10, 6, 10, 10), Color.RED)
	square.scale = Vector2(2, 2)
	outline(square).outline_style = style
	style.width = 2
	viewport.canvas_transform = Transform2D(0, Vector2(3, 3), 0, Vector2.ZERO)
	for case in [[0, 0, 64, 12], [1, 0, 64, 6], [2, 0, 64, 2], [0, 0, 5, 5], [2, 9, 64, 9]]:
		style.width_unit = case[0]
		style.min_width = case[1]
		style.max_width = case[2]
		var row := (await capture(viewport)).get_region(Rect2i(60, 50, 100, 1))
		check_eq(BruteForce.count(mask_where(row, func(it): return it.b > 0.9)), case[3], str(case))


func test_adding_and_colours_above_one():
	style.blend_mode = OutlineStyle.BLEND_ADD
	style.color = Color(0.5, 0, 0)
	style.width = 3
	add_disc()
	var beside := Vector2i(CENTRE) + Vector2i(RADIUS + 1, 0)
	var color := (await capture(viewport)).get_pixelv(beside)
	check(absf(color.r - 0.6) < 0.01 and absf(color.g - 0.1) < 0.01, str(color))
	if TestRunner.option("renderer") in ["forward_plus", "mobile"]:
		viewport.use_hdr_2d = true
		style.blend_mode = OutlineStyle.BLEND_MIX
		style.color = Color(2, 0.5, 0)
		for width in [2, 6]:
			style.width = width
			await capture(viewport)
			color = viewport.get_texture().get_image().get_pixelv(beside)
			check(color.r > 4.0 and absf(color.g - 0.214) < 0.01, str(color))


func test_a_material_colours_the_line():
	style.width = 6
	style.material = (
		SpriteArt
		. shaded(
			"""#include "res://addons/keyline/shaders/line.gdshaderinc"
		uniform float field = 0.0;
		void fragment() {
			COLOR.rgb = vec3(LINE_ACROSS, LINE_POSITION.x / 200.0, field * LINE_DIRECTION.y);
		}"""
		)
	)
	style.material.set_shader_parameter("field", 1.0)
	add_disc()
	var image := await capture(viewport)
	for step in 6:
		var color := image.get_pixelv(CENTRE + Vector2(RADIUS + step, 0))
		check_near(color.r, (step + 0.5) / 6, 0.02, "across")
		check_near(color.g, (CENTRE.x + RADIUS + step + 0.5) / 200, 0.01, "position")
		check_near(color.b, 1.0, 0.05, "direction")
