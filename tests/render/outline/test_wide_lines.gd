extends StyleCase
## Wide lines where the search has to choose between edges.


func before_each():
	super()
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = SIZE.y
	camera.position = Vector3(SIZE.x / 2.0, -SIZE.y / 2.0, 200)


## A card on these pixels.
func add_patch(pixels: Rect2, color: Color, z := 0.0) -> MeshInstance3D:
	var centre := pixels.get_center()
	return add_mesh(quad(pixels.size), flat(color), Vector3(centre.x, -centre.y, z))


func test_the_members_of_a_merge_group_keep_their_widths():
	var wide := outline(add_patch(Rect2(40, 45, 30, 30), Color.RED), INK, 20)
	var narrow := outline(add_patch(Rect2(70, 45, 40, 30), Color.GREEN), INK, 4)
	wide.merge_group = &"pair"
	narrow.merge_group = &"pair"
	await shoot()
	var expected := bare
	for member in [[1, 20], [2, 4]]:
		var line := line_of(mask_of(bare, member[0]), member[1])
		expected = BruteForce.paint(expected, without(line, mask_of(bare)), INK)
	check_image(lined, expected)


func test_a_member_within_its_merge_group_has_no_line():
	outline(add_patch(Rect2(50, 40, 50, 40), Color.GREEN), INK, 4).merge_group = &"pair"
	outline(add_patch(Rect2(58, 48, 20, 20), Color.RED, 5), INK, 20).merge_group = &"pair"
	await check_outline("", 4)


func test_a_styled_line_beside_a_bar_whose_far_edge_is_as_near():
	var look := {width = 7, fade_begin = 1000, fade_end = 2000}
	styled(add_patch(Rect2(30, 30, 40, 60), Color.GREEN, 50), look.merged({color = Color.CYAN}))
	var bar := add_patch(Rect2(72, 10, 3, 100), Color.RED)
	styled(bar, look)
	for step in 9:
		await check_layers([[1, INK, 7], [2, Color.CYAN, 7]], "%d px apart" % (step + 2))
		bar.position.x += 1


## Overlapping x-ray targets go into layers of their own, which are inked later.
func test_a_nearer_line_lies_over_one_of_another_layer():
	for card in [[Rect2(10, 50, 20, 20), Color.RED, 0], [Rect2(25, 45, 25, 20), Color.GREEN, 20]]:
		outline(add_patch.callv(card), INK, 24).visibility = OutlineTarget3D.ALL_PARTS
	var nearer := add_patch(Rect2(62, 50, 20, 20), Color.BLUE, 50)
	outline(nearer, Color.CYAN, 24)
	for step in 4:
		await shoot()
		var line := without(line_of(mask_of(bare, 4), 24), mask_of(bare))
		check(BruteForce.count(line) > 1000, "there is a line")
		check_image(lined, BruteForce.paint(lined, line, Color.CYAN), "step %d" % step)
		nearer.position.x += 10


## A search of this size runs in two bands, which meet two thirds of the way down.
func test_a_large_search_is_exact_where_its_bands_meet():
	viewport.size = Vector2i(1201, 661)
	plain.size = viewport.size
	camera.size = 661
	camera.position = Vector3(600.5, -330.5, 200)
	var cards := put(Node3D.new())
	var places := [Rect2(3, 5, 1190, 9), Rect2(40, 20, 30, 630), Rect2(1100, 650, 90, 30)]
	for index in 14:
		places.append(Rect2(90 + 77 * index, 330 + 13 * index, 31, 22))
	for place in places:
		var card := add_patch(place, Color.GREEN)
		card.rotation.z = 0.004 * place.position.x
		card.reparent(cards)
	var target := outline(cards)
	for case in [[5, 1, 0], [24, 2, 0], [64, 1, 1]]:
		target.outline_width = case[0]
		compositor.outline_placement = case[1]
		compositor.outline_corners = case[2]
		await check_outline(str(case), case[0])


## A line has the depth of the nearest edge pixel, so no direction is favoured.
func test_the_line_of_a_sloping_shape_is_alike_upside_down():
	var ramp := add_patch(Rect2(40, 21, 30, 80), Color.GREEN)
	outline(ramp, INK, 16)
	outline(add_patch(Rect2(76, 21, 40, 80), Color.RED, 0.3), Color.CYAN, 16)
	var pictures := []
	for slope in [0.8, -0.8]:
		ramp.basis = Basis(Vector3.RIGHT, slope) * Basis(Vector3.BACK, slope / 2)
		await shoot()
		pictures.append(lined)
	pictures[1].flip_y()
	check_image(pictures[0], pictures[1])
