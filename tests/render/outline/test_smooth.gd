extends StyleCase
## Anti-aliased lines, against an exact line around a picture eight times the size.

const RUNS_LAST = true
const SCALE := 8


func test_coverage_is_close_to_supersampling():
	var nodes := {
		box = add_box(), ball = add_mesh(SphereMesh.new()), ring = add_mesh(TorusMesh.new())
	}
	nodes.box.scale *= 1.5
	nodes.ball.scale *= 2.2
	nodes.ring.rotation = Vector3(1.0, 0.3, 0.4)
	nodes.ring.scale *= 1.4
	var style := styled(viewport, {smooth = true}).outline_style
	# The limits at widths 1 and 8, for each quality.
	var limits := [[0.11, 0.03], [0.07, 0.015]]
	for shape in nodes:
		for other in nodes:
			nodes[other].visible = other == shape
		var large: Image = await _large_mask()
		for index in 2:
			style.width = [1, 8][index]
			var truth := _coverage(large, style.width)
			for quality in 2:
				compositor.smooth_quality = quality
				await shoot()
				var error := _error(truth, channel(lined))
				var what := "%s, width %d, quality %d: %.4f" % [shape, style.width, quality, error]
				print(what)
				check(error <= limits[quality][index], what)


func test_inside_and_centred_lines():
	add_box().scale *= 1.5
	var style := styled(viewport, {smooth = true}).outline_style
	var large: Image = await _large_mask()
	for placement in [OutlineStyle.PLACEMENT_INSIDE, OutlineStyle.PLACEMENT_CENTERED]:
		for width in [[1, 0.11], [8, 0.03]]:
			style.placement = placement
			style.width = width[0]
			await shoot()
			var error := _error(_coverage(large, width[0], placement), channel(lined))
			check(error <= width[1], "placement %d, width %d: %.4f" % [placement, width[0], error])


func test_the_line_between_two_shapes_and_the_compositors_own_smoothing():
	compositor.outline_smooth = true
	outline(add_box(), INK, 2)
	await shoot()
	var alone := channel(lined)
	check(_error(_coverage(await _large_mask(), 2), alone) <= 0.11, "it is smooth")
	outline(add_card(9, Vector3(0, 0, -2), Color.BLUE), Color.CYAN, 2)
	await shoot()
	check(_error(alone, channel(lined)) < 0.002, "and as smooth on another shape")


func test_a_shallow_edge_is_straight():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = 2.0
	add_card(8, Vector3(0, -4, 0)).rotation.z = 0.02
	var style := styled(viewport, {smooth = true}).outline_style
	for width in [1.0, 8.0]:
		style.width = width
		await shoot()
		var strays := []
		for x in range(4, SIZE.x - 4):
			# The line's outer edge lies as high as the line and the shape are thick together.
			var column := Rect2i(x, 0, 1, SIZE.y)
			strays.append(ink_in(column) + ink_in(column, 1) - x * tan(0.02))
		var stray: float = (strays.max() - strays.min()) / 2
		check(stray < 0.1, "width %d strays %.3f px" % [width, stray])


func test_no_background_shows_between_line_and_shape():
	environment.background_color = Color.BLUE
	add_box().scale *= 1.5
	styled(viewport, {smooth = true, width = 3, color = Color.RED})
	for msaa in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		viewport.msaa_3d = msaa
		await shoot()
		var near := line_of(mask_of(bare, 2), 1.5).get_data()
		var shape := mask_of(bare, 2).get_data()
		var blue := channel(lined, 2)
		var most := 0
		for i in blue.size():
			most = maxi(most, blue[i] if near[i] or shape[i] else 0)
		# At a sharp tip, MSAA leaves some background in every pixel of the shape.
		check(most <= (24 if msaa else 2), "MSAA %d: %d of 255 is background" % [msaa, most])


## The ink reads a copy of only its own part of the picture.
func test_a_tint_finds_its_art_in_a_corner_of_a_stretched_picture():
	viewport.size_2d_override = SIZE * 2
	viewport.size_2d_override_stretch = true
	var card := add_card(0.6, Vector3(2.3, 1.6, 0))
	styled(card, {color = Color.WHITE, art_tint = 1, width = 3})
	for color in [Color.GREEN, Color.RED]:
		card.material_override.albedo_color = color
		await shoot()
		check_image(lined, BruteForce.paint(bare, line_of(mask_of(bare), 3), color), str(color), 2)


func test_upright_edges_stay_sharp():
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	add_card(0.5)
	compositor.outline_corners = OutlineCompositor.CORNERS_SQUARE
	compositor.outline_smooth = true
	var target := outline(viewport)
	for width in [1, 2, 7]:
		target.outline_width = width
		await shoot()
		check_image(
			lined, BruteForce.paint(bare, line_of(mask_of(bare), width), INK), str(width), 3
		)


func _large_mask(channels := 7) -> Image:
	plain.size = SIZE * SCALE
	await shoot()
	plain.size = SIZE
	return mask_of(bare, channels)


## How much of each pixel an exact line around `large` covers.
func _coverage(large: Image, width: float, placement := BruteForce.OUTSIDE) -> PackedByteArray:
	var line := BruteForce.outline(large, width * SCALE, placement)
	for halving in 3:
		line.shrink_x2()
	return line.get_data()


## The mean difference, over the pixels that either has ink on.
func _error(truth: PackedByteArray, actual: PackedByteArray) -> float:
	var sum := 0
	var count := 0
	for i in truth.size():
		if truth[i] or actual[i]:
			sum += absi(truth[i] - actual[i])
			count += 1
	return sum / 255.0 / count
