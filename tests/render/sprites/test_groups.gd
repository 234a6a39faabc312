extends SpriteCase
## CanvasGroups and nodes that clip their children, in and around a figure.

const HIDDEN := Color(0.0, 1.0, 1.0, 0.7)


func grouped(node: Node) -> CanvasGroup:
	var group := CanvasGroup.new()
	group.add_child(node)
	return group


func clipping(at: Vector2) -> Sprite2D:
	var sprite := SpriteArt.sprite(at)
	sprite.add_child(SpriteArt.sprite(Vector2(3, 3), 1))
	sprite.clip_children = CanvasItem.CLIP_CHILDREN_AND_DRAW
	return sprite


func test_a_group_that_is_drawn_after_hidden_parts_stays_whole():
	for node in each_kind():
		var target := outline(node)
		target.visibility = OutlineTarget2D.ALL_PARTS
		var group := grouped(SpriteArt.character(Vector2(25, 50)))
		world.add_child(group)
		await frames(2)
		await check_exact([target], str(node.get_child_count()))
		node.free()
		group.free()


func test_a_group_hides_a_small_sprite():
	var target := outline(SpriteArt.sprite(CENTRE))
	target.visibility = OutlineTarget2D.ALL_PARTS
	target.hidden_color = HIDDEN
	var wall := grouped(SpriteArt.block(Rect2(82, 10, 60, 80)))
	world.add_child(wall)
	var actual := await capture(viewport)
	var line := line_of(target, await mask_of(target.get_parent()))
	var cover := await mask_of(wall)
	var expected := BruteForce.paint(await picture_of(world), restrict(line, cover, false), INK)
	check_image(actual, BruteForce.paint(expected, restrict(line, cover), HIDDEN), "", 2)


func test_a_group_under_a_node_that_draws():
	var ground := SpriteArt.block(Rect2(0, 0, 160, 100))
	world.add_child(ground)
	for case in 12:
		var host := Node2D.new()
		host.position = Vector2(7, -4)
		host.y_sort_enabled = case >= 4 and case < 8
		ground.add_child(host)
		var top: Node2D = clipping(CENTRE) if case % 4 == 0 else grouped(each_kind(Vector2.ZERO)[2])
		top.position = CENTRE
		top.z_index = case / 8 * 2
		var root := top
		if case % 4 == 2:
			root = top.get_child(0)
		if case % 4 == 3:
			root = Node2D.new()
			root.add_child(top)
		host.add_child(root if case % 4 == 3 else top)
		var target := outline(root)
		# A group blends its children once more.
		target.outline_color = Color.YELLOW
		await frames(2)
		await check_exact([target], str(case))
		host.free()
