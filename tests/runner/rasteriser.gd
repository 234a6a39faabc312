class_name Rasteriser
## How finely the device places vertices. Mesa rounds them to 1/256 of a pixel, and SwiftShader,
## which the web suite draws with, to 1/16. That moves Godot's own art, and so the tests' reference.


static func is_coarse(case: TestCase) -> bool:
	if not case.has_meta("is_coarse"):
		var viewport := case.add_viewport(Vector2i(4, 4), true)
		var edge := Polygon2D.new()
		# It just misses the centres of the first column, unless it is rounded onto them.
		edge.polygon = [Vector2(0.52, 0), Vector2(4, 0), Vector2(4, 4), Vector2(0.52, 4)]
		viewport.add_child(edge)
		case.set_meta("is_coarse", (await case.capture(viewport)).get_pixel(0, 1).a > 0.5)
		viewport.queue_free()
	return case.get_meta("is_coarse")


## `transform`, or on a coarse device the nearest that puts whole and half coordinates where they
## need no rounding. Its origin is at odd sixteenths, which keeps them off the centres of pixels.
static func fitted(case: TestCase, transform: Transform2D) -> Transform2D:
	if not await is_coarse(case):
		return transform
	var origin := (transform.origin * 8).floor() / 8 + Vector2.ONE / 16
	return Transform2D(transform.x.snappedf(0.125), transform.y.snappedf(0.125), origin)
