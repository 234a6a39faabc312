extends OutlineCase
## `ridge_color`: convex creases take it, and no other line does.

const VALLEY := Color.RED
const RIDGE := Color.BLUE
const FOLDS := 5

var sheet: MeshInstance3D
var target: OutlineTarget3D


func before_each():
	super()
	var tool := SurfaceTool.new()
	tool.begin(Mesh.PRIMITIVE_TRIANGLES)
	for strip in FOLDS + 1:
		for corner in [[0, -1], [0, 1], [1, 1], [0, -1], [1, 1], [1, -1]]:
			tool.add_vertex(_point(strip + corner[0], corner[1]))
	sheet = add_mesh(tool.commit())
	sheet.material_override.cull_mode = BaseMaterial3D.CULL_DISABLED
	target = outline(sheet, Color.BLACK, 0)
	target.crease_angle = 30
	target.crease_color = VALLEY


func test_each_fold_has_its_colour_at_any_turn_and_from_behind():
	for turn in [0.0, 0.02, 0.7, PI / 2, 2.5, 4.4]:
		for is_from_behind in [false, true]:
			sheet.basis = Basis(Vector3.BACK, turn)
			sheet.rotate_object_local(Vector3.UP, 0.2 + PI * int(is_from_behind))
			sheet.rotate_object_local(Vector3.RIGHT, 0.3)
			await _check_folds("%s %s" % [turn, is_from_behind], is_from_behind)


func test_every_camera_stage_and_kind_of_line():
	sheet.rotation = Vector3(0.4, 0.1, 0.5)
	camera.set_orthogonal(4, 0.1, 30)
	await _check_folds("orthogonal")
	compositor.draw_stage = OutlineCompositor.STAGE_SCENE
	await _check_folds("in the scene")
	compositor.draw_stage = OutlineCompositor.STAGE_SCREEN
	camera.set_perspective(100, 0.1, 30)
	camera.position = Vector3(0.3, 0.2, 2.2)
	await _check_folds("a wide angle")
	camera.fov = 50
	camera.position = Vector3(0.3, 0.2, 4)
	for width in [2, 5]:
		target.crease_width = width
		await _check_folds("width %d" % width)
	target.outline_smooth = true
	await _check_folds("smooth")


func test_a_frustum_that_looks_far_to_the_side():
	# The camera faces away from the sheet, which is turned to face the camera.
	sheet.position = Vector3(0, 5, 0)
	sheet.basis = Basis.looking_at(sheet.position - camera.position) * Basis(Vector3.BACK, 0.3)
	sheet.rotate_object_local(Vector3.RIGHT, 0.9)
	sheet.scale = Vector3(1.3, 1, 1.3)
	camera.set_frustum(1, Vector2(0, 1), 1, 30)
	await _check_folds("")


func test_a_face_in_front_of_another_makes_no_ridge():
	sheet.mesh = quad(Vector2(9, 9))
	var card := add_mesh(quad(), flat(), Vector3(0, 0, 2))
	card.rotation = Vector3(0.6, 0.6, 0.3)
	card.reparent(sheet)
	for threshold in [0.0, 0.3]:
		target.depth_threshold = threshold
		target.ridge_color = Color.TRANSPARENT
		var before := await capture(viewport)
		check(BruteForce.count(mask_of(before, 1)) > 60, "the card has a line")
		target.ridge_color = RIDGE
		check_image(await capture(viewport), before, str(threshold))


func test_it_fades_with_its_target_and_needs_no_crease_color():
	sheet.mesh = BoxMesh.new()
	sheet.rotation = Vector3(0.5, 0.6, 0.1)
	target.outline_opacity = 0.5
	target.crease_color = RIDGE
	var expected := await capture(viewport)
	check(BruteForce.count(mask_of(expected, 4)) > 40, "the box has creases")
	target.crease_color = Color.TRANSPARENT
	target.ridge_color = RIDGE
	check_image(await capture(viewport), expected)


## An end of a fold of the zigzag sheet. The odd folds stand out toward +z.
static func _point(fold: int, end: int) -> Vector3:
	return Vector3(0.5 * fold - 0.25 * (FOLDS + 1), end, 0.22 * (fold & 1))


## Setting `ridge_color` must turn the ink nearest to a convex fold blue, and change nothing else.
func _check_folds(what: String, is_from_behind := false):
	target.ridge_color = Color.TRANSPARENT
	var expected := await capture(viewport)
	var counts := [0, 0]
	for y in SIZE.y:
		for x in SIZE.x:
			var color := expected.get_pixel(x, y)
			if color.r > 0.0:
				var is_convex := (
					(_nearest_fold(Vector2(x + 0.5, y + 0.5)) & 1 == 1) != is_from_behind
				)
				counts[int(is_convex)] += 1
				if is_convex:
					expected.set_pixel(x, y, Color(color.b, color.g, color.r))
	check(counts.min() > 40, "%s: both kinds of fold are drawn: %s" % [what, counts])
	target.ridge_color = RIDGE
	check_image(await capture(viewport), expected, what, 1)


func _nearest_fold(pixel: Vector2) -> int:
	var gaps := []
	for fold in FOLDS + 2:
		var from := camera.unproject_position(sheet.transform * _point(fold, -1))
		var to := camera.unproject_position(sheet.transform * _point(fold, 1))
		gaps.append(pixel.distance_to(Geometry2D.get_closest_point_to_segment(pixel, from, to)))
	return gaps.find(gaps.min())
