extends StyleCase
## Lines keep their share of the screen, and their straightness.


func test_a_line_in_metres_has_its_bounds_and_creases_in_base_pixels():
	var box := add_mesh(BoxMesh.new())
	box.rotation.y = PI / 4
	camera.position = Vector3(0, 0, 3)
	var target := styled(box, {width_unit = OutlineStyle.UNIT_WORLD, smooth = true})
	WireMeshes.configured(target.outline_style, {min_width = 2, max_width = 4})
	WireMeshes.configured(target, {crease_angle = 40, crease_width = 1.5})
	viewport.size_2d_override = SIZE
	viewport.size_2d_override_stretch = true
	for times in [1, 3]:
		viewport.size = SIZE * times
		for case in [[0.001, 2], [1.0, 4]]:
			target.outline_style.width = case[0]
			lined = await capture(viewport)
			var what := str([times, case])
			var silhouette := Rect2i(0, 61 * times, 70 * times, 1)
			check_near(ink_in(silhouette), case[1] * times, 0.6, what)
			check_near(
				ink_in(Rect2i(71 * times, 61 * times, 20 * times, 1)), 1.5 * times, 0.3, what
			)


func test_a_smooth_line_is_straight_at_every_slope():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 1.22
	camera.position = Vector3(0, 0, 3)
	var slab := add_mesh(quad(Vector2(10, 4)), flat(INK), Vector3(0, 0.0005, 0))
	slab.mesh.center_offset.y = -2
	styled(slab, {width = 2, smooth = true})
	for quality in 2:
		compositor.smooth_quality = quality
		for degrees in [5, 20, 30, 36, 39, 42, 43.5, -41]:
			slab.rotation_degrees.z = degrees
			await shoot()
			var angle := deg_to_rad(degrees)
			var heights := range(56, 106).map(
				func(x): return (ink_in(Rect2i(x, 0, 1, SIZE.y)) - x * tan(angle)) * cos(angle)
			)
			var stray: float = heights.max() - heights.min()
			check(stray < 0.3, "quality %d, %s degrees: %.2f px" % [quality, degrees, stray])
