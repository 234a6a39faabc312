extends OutlineCase
## Widths, placements, corners, colours and fills.


func test_layer_five_outlines_a_mesh_and_glass():
	var box := add_box()
	await check_no_outline("before")
	box.set_layer_mask_value(5, true)
	await check_outline("opaque")
	box.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	box.material_override.albedo_color.a = 0.2
	compositor.outline_width = 2
	await check_outline("glass", 2)
	box.set_layer_mask_value(5, false)
	await check_no_outline("after")


func test_every_placement_corner_and_width():
	var ring := add_mesh(TorusMesh.new())
	ring.rotation = Vector3(1.1, 0.3, 0.2)
	ring.scale *= 1.4
	var target := outline(ring)
	for placement in 3:
		compositor.outline_placement = placement
		for corners in 3:
			compositor.outline_corners = corners
			for width in [1, 2.5, 3.9, 4, 7.3, 27]:
				target.outline_width = width
				await check_outline("%d %d %s" % [placement, corners, width], width)


func test_the_widest_line_around_a_speck():
	var speck := add_mesh(quad(Vector2(0.04, 0.04)))
	var target := outline(speck)
	for corners in 3:
		compositor.outline_corners = corners
		for width in [5, 6, 24, 25, 47.5, 64]:
			target.outline_width = width
			await check_outline("%d %s" % [corners, width], width)
	check(BruteForce.count(mask_of(bare)) <= 2, "the speck is a pixel or two")


func test_the_screen_edge_gets_no_line():
	var target := outline(add_box(Vector3(-3, 2, 0)))
	for placement in 2:
		compositor.outline_placement = placement
		for width in [1, 9]:
			target.outline_width = width
			await check_outline("%d %d" % [placement, width], width)


func test_translucent_lines_and_fills_blend_once():
	var color := Color(1, 0, 1, 0.5)
	var target := outline(add_box(), color, 6)
	target.fill_color = Color(0, 0, 1, 0.25)
	compositor.outline_placement = OutlineCompositor.PLACEMENT_CENTERED
	await shoot()
	var line := line_of(mask_of(bare), 6)
	var filled := BruteForce.paint(bare, without(mask_of(bare), line), target.fill_color)
	check_image(lined, BruteForce.paint(filled, line, color), "blend", 1)


func test_the_nearer_object_owns_a_shared_edge():
	var red := add_box(Vector3(-0.5, 0, -2), Color.RED)
	var green := add_box(Vector3(0.3, 0.2, 0), Color.GREEN)
	var back := outline(red, Color.YELLOW)
	var front := outline(green, Color.CYAN)
	for widths in [[1, 1], [3, 2], [12, 1], [2, 14], [9, 9], [30, 20]]:
		back.outline_width = widths[0]
		front.outline_width = widths[1]
		var layers := [[1, Color.YELLOW, widths[0]], [2, Color.CYAN, widths[1]]]
		await check_layers(layers, str(widths))
	green.position.z = -4
	await check_layers([[2, Color.CYAN, 20], [1, Color.YELLOW, 30]], "swapped")


func test_the_nearer_object_owns_a_shared_edge_inside():
	compositor.outline_placement = OutlineCompositor.PLACEMENT_INSIDE
	var back := outline(add_box(Vector3(-0.6, 0, -2), Color.RED), Color.YELLOW)
	var front := outline(add_box(Vector3(0.3, 0.2, 0), Color.GREEN), Color.CYAN)
	for width in [1, 3, 6]:
		back.outline_width = width
		front.outline_width = width
		await shoot()
		var behind := without(line_of(mask_of(bare), width), mask_of(bare, 2))
		var expected := BruteForce.paint(bare, behind, Color.YELLOW)
		expected = BruteForce.paint(expected, line_of(mask_of(bare, 2), width), Color.CYAN)
		check_image(lined, expected, str(width))


## docs/outline.md states these bounds.
func test_the_error_of_wide_lines_in_a_crowd():
	var random := RandomNumberGenerator.new()
	random.seed = 4
	var targets := []
	for i in 20:
		var at := Vector3(random.randf_range(-3, 3), random.randf_range(-2, 2), i * 0.1 - 2)
		var card := add_mesh(quad(Vector2(0.8, 0.6)), flat(Color8(0, 250 - i * 8, 0)), at)
		card.rotation.z = random.randf() * PI
		targets.append(outline(card, Color8(255, i * 12, 255)))
	var masks := []
	for bound in [[3, 0.0], [8, 0.005], [24, 0.005]]:
		for target in targets:
			target.outline_width = bound[0]
		await shoot()
		for i in range(masks.size(), 20):
			masks.append(_mask_of_green(250 - i * 8))
		var styles := targets.map(func(target): return [target.outline_color, bound[0]])
		var expected := layered_masks(masks, styles)
		var inked := BruteForce.differences(expected, bare).size()
		var error := BruteForce.differences(lined, expected).size() / float(inked)
		print("width %d: %.2f%% of line pixels differ" % [bound[0], error * 100])
		save_image(lined, str(bound[0]))
		check(error <= bound[1], "width %d is %.1f%% wrong" % [bound[0], error * 100])


func _mask_of_green(level: int) -> Image:
	var mask := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
	var bytes := bare.get_data()
	for y in SIZE.y:
		for x in SIZE.x:
			if absi(bytes[(y * SIZE.x + x) * 4 + 1] - level) <= 3:
				mask.set_pixel(x, y, Color.WHITE)
	return mask
