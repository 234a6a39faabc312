extends SpriteCase
## Several nodes as one silhouette.

const FEW := [[2, 1, 0], [5, 2, 1]]


func test_every_style_around_several_sprites():
	await check_styles(outline(SpriteArt.character(CENTRE)))


func test_parts_that_come_go_move_and_fade_show_in_the_next_frame():
	for root in each_kind().slice(1):
		var target := outline(root)
		var arm: Sprite2D = root.get_child(0).get_child(0)
		for change in [
			func(): arm.position.x += 9,
			func(): arm.frame = 3,
			func(): arm.hide(),
			func(): arm.show(),
			func(): arm.modulate.a = 0.2,
			func(): arm.modulate.a = 1.0,
			func(): arm.add_child(SpriteArt.sprite(Vector2(12, 12))),
			func(): arm.rotation = 0.5,
			func(): root.position += Vector2(3.25, -2.25),
			func(): arm.free(),
			func(): root.get_child(1).top_level = true,
		]:
			await frames(2)
			change.call()
			if root.get_child(1).top_level:
				root.get_child(1).position = Vector2(30, 30)
			await check_exact([target], "%d parts, step %d" % [root.get_child_count(), checks])
		root.free()


func test_a_skeleton_bends_the_line():
	var root := SpriteArt.skinned(CENTRE - Vector2(20, 0))
	var target := outline(root)
	for angle in [0.0, 1.1, -1.4]:
		root.get_node("Skeleton/Upper/Lower").rotation = angle
		root.get_node("Skeleton/Upper").rotation = angle / 2
		await check_exact([target], str(angle))


func test_lines_meshes_controls_and_scripts():
	var line := Line2D.new()
	line.points = [Vector2(-30.2, 10.1), Vector2(0.3, -20.2), Vector2(25.1, 20.3)]
	var mesh := MeshInstance2D.new()
	mesh.mesh = QuadMesh.new()
	mesh.mesh.size = Vector2(30.5, 20.5)
	var label := Label.new()
	label.text = "Keyline"
	var button := Button.new()
	button.text = "Go"
	var tiles := TileMapLayer.new()
	tiles.tile_set = TileArt.shapes()
	TileArt.scatter(tiles, TileArt.cells_in(Rect2i(-2, -2, 4, 4)))
	for node in [line, mesh, label, button, Doodle.new(), tiles]:
		var root := SpriteArt.sprite(CENTRE)
		root.add_child(node)
		# A line outside text also goes under its soft edges, which test_closed_lines.gd checks.
		var styles := [[2, 0, 0], [3, 2, 2]] if node == label else FEW
		await check_styles(outline(root), node.get_class(), styles)
		root.free()


func test_a_control_as_the_parent():
	var panel := SpriteArt.block(Rect2(30, 20, 60, 40))
	panel.add_child(SpriteArt.block(Rect2(40, 20, 50, 40), Color.CRIMSON))
	var target := outline(panel)
	await check_exact([target], "open")
	panel.clip_contents = true
	await check_exact([target], "clipping")
	panel.size = Vector2(80, 50)
	await check_exact([target], "resized")


func test_a_script_that_redraws():
	var doodle := Doodle.new()
	doodle.position = CENTRE
	var target := outline(doodle)
	await frames(3)
	doodle.centre = Vector2(-50, 20)
	await check_exact([target])


func test_shaders_that_move_vertices_or_discard():
	for code in [
		"void vertex() { VERTEX.x += VERTEX.y * 0.9 + 12.2; }",
		"void vertex() { VERTEX.y += MODEL_MATRIX[3].x * 0.125; }",
		"render_mode world_vertex_coords; void vertex() { VERTEX.x += 11.0; }",
		"instance uniform float cut = 1.0; void fragment() { if (UV.y > cut) discard; }",
	]:
		var sprite := SpriteArt.sprite(CENTRE)
		sprite.material = SpriteArt.shaded(code)
		if "instance" in code:
			sprite.set_instance_shader_parameter("cut", 0.25)
		var target := outline(sprite)
		var actual := await capture(viewport)
		var mask := mask_where(actual, func(color): return color.is_equal_approx(Color.CRIMSON))
		target.enabled = false
		var expected := BruteForce.paint(await capture(viewport), line_of(target, mask), INK)
		check(BruteForce.count(mask) > 50, code)
		check_image(actual, expected, code.left(30), 2)
		sprite.free()


func test_what_ancestors_draw_is_no_part_of_it():
	for behind in [false, true]:
		var ground := SpriteArt.block(Rect2(20, 10, 70, 80), Color(0.2, 0.3, 0.9, 0.7))
		world.add_child(ground)
		var doodle := Doodle.new()
		doodle.position = Vector2(50, 40)
		doodle.show_behind_parent = behind
		ground.add_child(doodle)
		var target := outline(doodle)
		var actual := await capture(viewport)
		var blank := Image.create_empty(162, 102, false, Image.FORMAT_RGBA8)
		var painted := Sprite2D.new()
		var line := line_of(target, await mask_of(doodle))
		painted.texture = ImageTexture.create_from_image(BruteForce.paint(blank, line, INK))
		painted.centered = false
		painted.position = -doodle.global_position
		doodle.add_child(painted)
		check_image(actual, await picture_of(world), "behind" if behind else "over", 2)
		ground.free()


func test_zoomed_in_polygons_get_a_line_as_fine_as_the_screen():
	var target := outline(SpriteArt.polygon(CENTRE / 3))
	viewport.canvas_transform = Transform2D(0, Vector2(3, 3), 0, Vector2(0.3, 0.6))
	await check_exact([target], "zoomed", 3.0)


func test_a_turned_character_keeps_a_closed_thin_line():
	var root := SpriteArt.skinned(CENTRE)
	var target := outline(root, 1)
	for angle in [0.6, 2.9]:
		root.rotation = angle
		root.scale.x *= -1
		await check_exact([target], str(angle))


func test_the_nearest_target_wins_and_exclude_leaves_out():
	for root in each_kind().slice(1):
		var far := SpriteArt.sprite(Vector2(55, 0))
		far.name = "Far"
		root.add_child(far)
		var outer := outline(root)
		await check_exact([outer], "together")
		var inner := outline(far, 1)
		inner.outline_color = Color.CYAN
		var actual := await capture(viewport)
		var mask := await mask_of(root, 0.5, func(copy): copy.get_node("Far").hide())
		var without := BruteForce.paint(await picture_of(world), line_of(outer, mask), INK)
		var both := BruteForce.paint(without, line_of(inner, await mask_of(far)), Color.CYAN)
		check_image(actual, both, "nested", 2)
		inner.enabled = false
		await check_exact([outer], "the inner one off")
		outer.exclude = [^"../Far"]
		check_image(await capture(viewport), without, "excluded", 2)
		root.free()


## Checks that the very next frame has a line around all of `root` but `left_out`.
func check_without(target: OutlineTarget2D, left_out: Node, what: String):
	var actual := await capture(viewport)
	var root: Node2D = target.get_parent()
	var path := root.get_path_to(left_out)
	var mask := await mask_of(root, 0.5, func(copy): copy.get_node(path).hide())
	var expected := BruteForce.paint(await picture_of(world), line_of(target, mask), INK)
	check_image(actual, expected, what, 2)


func test_exclude_follows_its_paths_as_nodes_come_go_and_are_renamed():
	for root in each_kind():
		var hand := Node2D.new()
		hand.name = "Hand"
		root.add_child(hand)
		var target := outline(root)
		target.exclude = [^"../Hand/Torch", ^""]
		await check_exact([target], "listed before it is there")
		var torch: Sprite2D
		for what in ["added", "replaced"]:
			hand.get_children().map(func(child): child.free())
			torch = SpriteArt.sprite(Vector2(55, 0))
			torch.name = "Torch"
			hand.add_child(torch)
			await check_without(target, torch, what)
		torch.name = "Sword"
		await check_exact([target], "renamed")
		target.exclude.append(^"../Hand/Sword")
		await frames(1)
		await check_without(target, torch, "appended")
		hand.name = "Foot"
		await check_exact([target], "a node on the way renamed")
		hand.name = "Hand"
		await check_without(target, torch, "given its name back")
		root.free()


func test_split_finds_children_that_come_later_to_a_plain_node():
	var folder := Node.new()
	folder.name = "Folder"
	world.add_child(folder)
	var target := outline(world)
	target.split = OutlineTarget2D.SPLIT_CHILDREN
	target.exclude = [^"../Folder/Shadow"]
	await frames(2)
	var sprite := SpriteArt.sprite(CENTRE)
	sprite.name = "Coin"
	folder.add_child(sprite)
	await check_exact([target], "added")
	sprite.name = "Shadow"
	check_image(await capture(viewport), await picture_of(world), "renamed to what is listed")
	sprite.name = "Coin"
	await check_exact([target], "renamed back")


func test_split_gives_each_child_its_line_in_the_parents_pixels():
	var target := outline(world)
	target.split = OutlineTarget2D.SPLIT_CHILDREN
	var expected := await picture_of(world)
	for node in each_kind():
		node.position += Vector2(13, 4) * world.get_child_count()
		node.scale *= 2 if node is Sprite2D else 1
		world.add_child(node)
		var actual := await capture(viewport)
		var alone := await picture_of(node, false)
		expected.blend_rect(alone, Rect2i(Vector2i.ZERO, viewport.size), Vector2i.ZERO)
		expected = BruteForce.paint(expected, line_of(target, BruteForce.alpha_mask(alone)), INK)
		check_image(actual, expected, str(world.get_child_count()), 3)


func test_forty_overlapping_characters_each_keep_their_own_line():
	for kind in [1, 2]:
		var expected := await picture_of(world)
		var first: Node2D = each_kind(Vector2(60, 40))[kind]
		world.add_child(first)
		var alone := await picture_of(first, false)
		var line := BruteForce.outline(BruteForce.alpha_mask(alone), 2)
		alone = BruteForce.paint(alone, line, Color.YELLOW)
		for index in 40:
			var node := first.duplicate()
			var shift := Vector2i(index % 8 * 5, index / 8 * 5)
			node.position += Vector2(shift)
			outline(node).outline_color = Color.YELLOW
			expected.blend_rect(alone, Rect2i(Vector2i.ZERO, viewport.size), shift)
		first.free()
		check_image(await capture(viewport), expected, str(kind))
		world.get_children().map(func(child): child.free())
