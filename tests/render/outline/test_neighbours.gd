extends StyleCase
## Targets that share a node, or whose shapes touch.

const RED := 1
const GREEN := 2
const BLUE := 4


func count_of(color: Color) -> int:
	return BruteForce.count(where(lined, color))


func where(image: Image, color: Color) -> Image:
	var mask := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
	for index in SIZE.x * SIZE.y:
		var at := Vector2i(index % SIZE.x, floori(float(index) / SIZE.x))
		if image.get_pixelv(at).is_equal_approx(color):
			mask.set_pixelv(at, Color.WHITE)
	return mask


## Item 0 is black, and item 1 green.
func add_grid(size: Vector3) -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for item in 2:
		var box := BoxMesh.new()
		box.size = size
		box.material = flat([Color.BLACK, Color.GREEN][item])
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_mesh(item, box)
	WireMeshes.configured(
		grid,
		{
			cell_size = Vector3.ONE,
			cell_center_x = false,
			cell_center_y = false,
			cell_center_z = false
		}
	)
	return put(grid)


## Checks a line of each colour around the cards at x = -1, 0 and 1. Clear means none.
func check_cards(colors: Array, what: String):
	await shoot()
	var expected := bare
	for index in 3:
		var only := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_L8)
		var column := Rect2i(pixel_of(Vector3(index - 1.5, 0, 0)).x, 0, 26, SIZE.y)
		only.blit_rect(mask_of(bare), column, column.position)
		if colors[index].a > 0:
			expected = BruteForce.paint(expected, line_of(only, 2), colors[index])
	check_image(lined, expected, what)


func test_each_cell_or_instance_goes_to_the_first_target_that_picks_it():
	for is_grid in [true, false]:
		var level := put(Node3D.new())
		var cards: Node3D
		if is_grid:
			cards = add_grid(Vector3(0.5, 0.5, 0.01))
			range(-1, 2).map(func(x): cards.set_cell_item(Vector3i(x, 0, 0), 1))
		else:
			cards = add_multimesh(
				quad(Vector2(0.5, 0.5)), [Vector3.LEFT, Vector3.ZERO, Vector3.RIGHT]
			)
			cards.material_override = flat()
		cards.reparent(level)
		var pick := func(target: OutlineTarget3D, index: int, on := true):
			if is_grid:
				target.set_cell_outlined(Vector3i(index - 1, 0, 0), on)
			else:
				target.set_instance_outlined(index, on)
		var hover := outline(cards, Color.BLUE, 2)
		var selection := outline(cards, Color.RED, 2)
		pick.call(hover, 0)
		pick.call(selection, 2)
		await check_cards([Color.BLUE, Color.TRANSPARENT, Color.RED], "two")
		var everything := outline(level, INK, 2)
		await check_cards([Color.BLUE, INK, Color.RED], "over a target on the level")
		pick.call(hover, 2)
		await check_cards([Color.BLUE, INK, Color.BLUE], "the first of two")
		selection.priority = 1
		await check_cards([Color.BLUE, INK, Color.RED], "the higher of two")
		everything.reparent(cards)
		pick.call(hover, 0, false)
		await check_cards([INK, INK, Color.RED], "beside a target on the same node")
		cards.move_child(everything, 0)
		await check_cards([INK, INK, Color.RED], "after it")
		pick.call(hover, 0)
		await check_cards([Color.BLUE, INK, Color.RED], "after it, at its priority")
		everything.priority = 2
		await check_cards([INK, INK, INK], "under one that outranks them")
		level.free()


func test_a_target_that_picks_leaves_the_rest_to_hide_its_line():
	var grid := add_grid(Vector3.ONE * 0.8)
	grid.set_cell_item(Vector3i.ZERO, 1)
	grid.set_cell_item(Vector3i(1, 0, 1), 0)
	add_card(0.4, Vector3(-1.5, 1, 0), Color.RED).reparent(grid)
	camera.look_at_from_position(Vector3(2, 0.5, 5), Vector3.ZERO)
	outline(grid, INK, 2).set_cell_outlined(Vector3i.ZERO, true)
	await check_outline("only the cell", 2, GREEN)


func test_an_uncut_line_is_whole_among_flush_tiles():
	camera.look_at_from_position(Vector3(3, 3, 2), Vector3.ZERO)
	for thickness in [0.3, 1.0]:
		var grid := add_grid(Vector3(1, thickness, 1))
		for cell in TileArt.cells_in(Rect2i(-2, -2, 5, 5)):
			grid.set_cell_item(Vector3i(cell.x, 0, cell.y), int(cell == Vector2i.ZERO))
		var hover := outline(grid)
		hover.set_cell_outlined(Vector3i.ZERO, true)
		hover.cut_edges = false
		for placement in [OutlineCompositor.PLACEMENT_OUTSIDE, OutlineCompositor.PLACEMENT_INSIDE]:
			compositor.outline_placement = placement
			for width in [1, 4]:
				hover.outline_width = width
				await shoot()
				var expected := line_of(mask_of(bare, GREEN), width)
				var lacking := BruteForce.count(without(expected, where(lined, INK)))
				var what := "%s thick, %d, %d wide" % [thickness, placement, width]
				check_eq(lacking, 0, what)
				check(count_of(INK) < 1.15 * BruteForce.count(expected), what + " has stray ink")
		grid.free()


func test_a_highlight_is_whole_on_a_floor_that_has_a_line():
	camera.look_at_from_position(Vector3(0, 2, 4), Vector3(0, 0.4, 0))
	var ground := add_mesh(PlaneMesh.new(), flat(Color.BLUE))
	ground.scale *= 9
	var floor_line := outline(ground, Color.RED, 1)
	var crate := add_mesh(BoxMesh.new())
	crate.rotation.y = 0.6
	var highlight := outline(crate)
	for height in [0.5, 0.2, 0.62]:
		crate.position.y = height
		for width in [1, 3, 9]:
			highlight.outline_width = width
			for is_smooth in [false, true]:
				floor_line.outline_smooth = is_smooth
				await shoot()
				var expected := line_of(mask_of(bare, GREEN), width)
				check_image(where(lined, INK), expected, str([height, width, is_smooth]))


## The pixels that a line around the green shape covers wholly.
func core_of(width: int, is_smooth: bool) -> Image:
	var shape := mask_of(bare, GREEN)
	return (
		without(line_of(shape, width - 1), line_of(shape)) if is_smooth else line_of(shape, width)
	)


## Checks that the green shape has all of its line on the blue one, and that no line lies on itself.
func check_green_has_its_line(width: int, is_smooth: bool, what: String):
	await shoot()
	var shape := mask_of(bare, GREEN)
	var foot := both(core_of(width, is_smooth), mask_of(bare, BLUE))
	check(BruteForce.count(foot) > 10, what + " touches")
	check_image(both(foot, where(lined, INK)), foot, what)
	var inner := without(shape, BruteForce.outline(shape, 1, OutlineCompositor.PLACEMENT_INSIDE, 0))
	check_eq(
		BruteForce.count(both(inner if is_smooth else shape, changed())), 0, what + " is inked"
	)


func test_of_two_that_touch_one_has_all_of_the_line():
	camera.look_at_from_position(Vector3(1.5, 2.4, 3.4), Vector3(0, 0.5, 0))
	# Hidden in the green box, it sends uncut lines through the x-ray view.
	add_card(0.1, Vector3(0, 0.5, 0), Color.BLACK)
	var others := {
		slab = [Vector3(2.6, 0.1, 2.6), Vector3(0, -0.05, 0)],
		crate = [Vector3(1.2, 1.6, 1.2), Vector3(0, -0.8, 0)],
		plinth = [Vector3(1.25, 0.1, 1.25), Vector3(0, -0.05, 0)],
		row = [Vector3(1, 1.6, 1), Vector3(-1, 0.8, 0)],
	}
	for kind in others:
		for is_first in [true, false]:
			var boxes := [add_mesh(BoxMesh.new()), add_mesh(BoxMesh.new())]
			var own: MeshInstance3D = boxes[int(is_first)]
			var other: MeshInstance3D = boxes[int(not is_first)]
			own.transform = Transform3D(Basis.from_scale(Vector3(1, 1.6, 1)), Vector3(0, 0.8, 0))
			other.material_override = flat(Color.BLUE)
			other.transform = Transform3D(Basis.from_scale(others[kind][0]), others[kind][1])
			var targets := [outline(own), outline(other, INK if is_first else Color.RED)]
			for look in [[1, false, true], [7, false, true], [3, true, true], [7, true, false]]:
				for target in targets:
					target.outline_width = look[0]
					target.outline_smooth = look[1]
					target.cut_edges = look[2]
				await check_green_has_its_line(look[0], look[1], str(kind, is_first, look))
			boxes.map(func(box): box.free())


func add_lined_tiles(is_smooth: bool) -> OutlineTarget3D:
	camera.look_at_from_position(Vector3(1.5, 2, 3), Vector3(0, 0.3, 0))
	var grid := add_grid(Vector3.ONE)
	grid.position.y = -0.5
	for cell in TileArt.cells_in(Rect2i(-2, -2, 5, 5)):
		grid.set_cell_item(Vector3i(cell.x, 0, cell.y), 0)
	var seams := outline(grid, Color.RED, 2)
	seams.split = OutlineTarget3D.SPLIT_MESHES
	seams.outline_smooth = is_smooth
	return seams


func test_seams_stay_as_they_are_when_another_line_widens():
	var seams := add_lined_tiles(false)
	var far := outline(add_card(0.2, Vector3(-3, 1.5, -2)))
	var lower := Rect2i(0, 45, SIZE.x, SIZE.y - 45)
	for is_smooth in [false, true]:
		seams.outline_smooth = is_smooth
		far.outline_width = 2
		await shoot()
		var narrow := lined.get_region(lower)
		check(ink_in(lower) > 500, "there are seams")
		far.outline_width = 8
		await shoot()
		var changes := BruteForce.differences(lined.get_region(lower), narrow, 64).size()
		check(changes <= 3 * int(is_smooth), "%s: %d of %d" % [is_smooth, changes, ink_in(lower)])


func test_seams_do_not_cross_the_foot_of_a_highlight():
	var seams := add_lined_tiles(false)
	var crate := add_mesh(BoxMesh.new(), flat(), Vector3(0, 0.5, 0))
	crate.rotation.y = 0.4
	var highlight := outline(crate)
	for look in [[3, false], [6, false], [3, true], [6, true]]:
		highlight.outline_width = look[0]
		highlight.outline_smooth = look[1]
		seams.outline_smooth = look[1]
		await shoot()
		var line := core_of(look[0], look[1])
		var lacking := BruteForce.count(without(line, where(lined, INK)))
		var most := 0.01 * BruteForce.count(line) * int(look[1])
		check(lacking <= most, "%s lacks %d of %d" % [look, lacking, BruteForce.count(line)])


func test_a_larger_shape_that_stands_in_front_keeps_its_line():
	outline(add_card(0.8, Vector3(-0.4, 0, 0)), INK, 3)
	outline(add_card(2.0, Vector3(0.7, 0, 0.5), Color.RED), Color.CYAN, 3)
	await check_layers([[GREEN, INK, 3], [RED, Color.CYAN, 3]])


func test_join_flush_leaves_the_line_of_a_step_at_any_slant():
	var wall := add_mesh(BoxMesh.new())
	wall.mesh.size = Vector3(3, 2.5, 1)
	var frame := add_mesh(BoxMesh.new(), flat(), Vector3(0, 0, 0.55))
	frame.mesh.size = Vector3(1.2, 1.2, 0.4)
	frame.reparent(wall)
	var target := outline(wall, INK, 2)
	target.split = OutlineTarget3D.SPLIT_MESHES
	# Both pictures then take the same shader.
	target.depth_threshold = 100
	for turn in [Vector3(0.4, 0.7, 0), Vector3(0.5, -0.1, 0.05), Vector3(-0.1, 0.6, -0.03)]:
		wall.rotation = turn
		target.join_flush = false
		await shoot()
		var apart := lined
		target.join_flush = true
		await shoot()
		check_image(lined, apart, str(turn))


func test_halos_are_left_out_unless_a_target_has_nothing_else():
	var light := flat(Color.RED)
	light.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var model := put(Node3D.new())
	var body := add_card(0.6, Vector3.LEFT)
	body.reparent(model)
	add_mesh(quad(), light, Vector3.RIGHT).reparent(model)
	outline(model)
	await check_outline("the body alone", 1, GREEN)
	body.position.x = -50
	await check_no_outline("with the body out of view")
	body.free()
	await check_outline("the halo, once it is all there is", 1, RED)


func test_lines_that_lie_far_apart_are_exact():
	# At other sizes Forward+ may bleed a trace of a pixel into the next, which counts as shape.
	viewport.size = Vector2i(1024, 512)
	plain.size = viewport.size
	for at in [Vector3(-3.9, 2.1, 0), Vector3(3.6, -2, 0), Vector3(3.5, 1.9, 0)]:
		var box := add_box(at)
		box.scale *= 0.2
		outline(box, INK, 6)
	compositor.outline_placement = OutlineCompositor.PLACEMENT_CENTERED
	await check_outline("plain", 6)
	for target in viewport.find_children("*", "OutlineTarget3D", true, false):
		target.depth_threshold = 100
	await check_outline("styled", 6)


## Side by side, its two searches would need a view of more than 16,384 pixels.
func test_a_line_across_a_very_wide_view_is_whole():
	outline(add_mesh(quad(Vector2(900, 2))), INK, 10)
	compositor.outline_placement = OutlineCompositor.PLACEMENT_CENTERED
	# Just past the least limit that such devices have. A browser with no GPU draws no more than 8192.
	var width := 4104 if OS.has_feature("web") else 8200
	viewport.size = Vector2i(width, 48)
	plain.size = viewport.size
	await shoot()
	for x in [0, width / 2 - 50, width - 100]:
		var part := Rect2i(x, 0, 100, 48)
		var expected := line_of(mask_of(bare.get_region(part)), 10)
		check(BruteForce.count(expected) > 0)
		check_image(mask_of(lined.get_region(part), RED), expected, str(x))
