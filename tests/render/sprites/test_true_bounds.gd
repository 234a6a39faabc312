extends SpriteCase
## Art has its line wherever it is drawn, in the very frame in which it gets there.

var _items := []


func after_each():
	_items.map(RenderingServer.free_rid)
	_items.clear()
	get_tree().physics_interpolation = false
	super()


func dot(at: Vector2, shown_at: Vector2) -> Node2D:
	return add(world, Doodle.new(), {position = at, centre = shown_at - at, has_stroke = false})


## Checks that in the next frame, all art has a closed line of `color` and nothing else has.
func check_lined(what: String, color := Color.YELLOW):
	var image := await capture(viewport)
	var line := mask_where(image, func(it): return it == color)
	var art := mask_where(image, func(it): return it != color and maxf(it.r, it.b) > 0.5)
	check(BruteForce.count(art) > 60, what + ": no art")
	var expected := BruteForce.outline(art, 2)
	if not check(line.get_data() == expected.get_data(), what + ": the line is wrong"):
		save_image(image, what.validate_filename())


func yellow(node: Node) -> OutlineTarget2D:
	var target := outline(node)
	target.outline_color = Color.YELLOW
	return target


func memory() -> float:
	return Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)


func test_a_drawing_far_from_its_node():
	for distance in [60, 400, 3000]:
		var doodle := dot(CENTRE - Vector2(distance, -0.25), CENTRE + Vector2(0.125, 0))
		yellow(doodle)
		for frame in 6:
			await check_lined(str(distance, " away, frame ", frame))
		doodle.free()


func test_a_drawing_that_jumps():
	var doodles := [dot(Vector2(20, 25), Vector2(20, 25)), dot(Vector2(140, 75), Vector2(140, 75))]
	var targets := doodles.map(yellow)
	await frames(40)
	for step in [Vector2(110, 0), Vector2.ZERO, Vector2(60, 3), Vector2(115, 5)]:
		doodles[0].centre = step
		doodles[1].centre = -step
		for frame in 3:
			await check_lined(str(step, frame))
	targets[0].outline_color = INK
	targets[1].outline_color = INK
	await check_exact(targets, "no line is drawn twice")


func test_a_drawing_that_jumps_in_untidy_company():
	for case in [
		"folder", "group", "top level", "snapped", "gliding", "zoomed", "turned", "blinking"
	]:
		get_tree().physics_interpolation = case == "gliding"
		viewport.snap_2d_transforms_to_pixel = case == "snapped"
		viewport.canvas_transform = Transform2D().scaled(
			Vector2.ONE * (1.1 if case == "zoomed" else 1)
		)
		world.y_sort_enabled = true
		var kinds := {folder = Node, group = CanvasGroup}
		var hero := add(world, kinds.get(case, Node2D).new())
		var doodle := dot(Vector2(20, 50), Vector2(20, 50))
		doodle.reparent(hero)
		doodle.top_level = case == "top level"
		add(hero, SpriteArt.polygon(Vector2(24, 70)))
		if case == "turned":
			hero.transform = Transform2D(0.1, Vector2(9, -4))
		yellow(hero)
		await frames(40)
		doodle.centre.x = 105
		for frame in 3:
			await check_lined(str(case, frame))
			if case == "blinking":
				hero.hide()
				await frames(1)
				hero.show()
		hero.free()


func test_a_styled_line_looks_the_same_in_the_frame_of_a_jump():
	var doodle := dot(Vector2(25, 50), Vector2(25, 50))
	var target := outline(doodle, 3)
	target.outline_smooth = true
	target.fill_color = Color(0, 1, 0, 0.3)
	var hover := outline(doodle, 6)
	hover.priority = 1
	hover.outline_opacity = 0.5
	doodle.color.a = 0.6
	await frames(40)
	doodle.centre.x = 105
	var first := await capture(viewport)
	await frames(40)
	check(first.get_pixel(143, 50).r > 0.3, "no line")
	check_image(first, await capture(viewport), "", 4)


func test_a_drawing_that_jumps_behind_a_wall():
	var doodle := dot(Vector2(20, 50), Vector2(20, 50))
	var target := yellow(doodle)
	target.visibility = OutlineTarget2D.ALL_PARTS
	target.hidden_color = INK
	var wall := add(world, SpriteArt.block(Rect2(100, 0, 70, 110)))
	await frames(40)
	doodle.centre.x = 115
	var actual := await capture(viewport)
	var line := line_of(target, await mask_of(doodle))
	check_image(actual, BruteForce.paint(await picture_of(world), line, INK), "", 2)
	wall.free()
	await check_lined("in the open")


func test_a_drawing_that_jumps_in_a_large_view_takes_memory_only_for_that():
	viewport.size = Vector2i(1300, 900)
	var doodle := dot(CENTRE, CENTRE)
	yellow(doodle)
	await frames(40)
	var calm := memory()
	for frame in 4:
		doodle.queue_redraw()
		await frames(1)
	check(memory() < calm + 1e6, str("standing by took ", memory() - calm))
	doodle.centre = Vector2(1100, 700)
	check_eq((await capture(viewport)).get_pixel(1180 + 12, 750), Color.YELLOW)


func test_a_style_box_that_reaches_beyond_its_control():
	var panel := SpriteArt.panel(Rect2(110, 40, 20, 20))
	var box := panel.get_theme_stylebox("panel")
	box.expand_margin_left = 90
	var target := outline(panel)
	await check_exact([target], "at first")
	await frames(40)
	box.expand_margin_top = 30
	await check_exact([target], "grown")


func test_drawing_on_the_server():
	for kind in 3:
		for is_child in [false, true]:
			var node: Node2D = each_kind(Vector2(40, 50))[kind]
			var host: Node2D = node.get_child(1) if kind == 1 and is_child else node
			yellow(node)
			await frames(3)
			var item := host.get_canvas_item()
			if is_child:
				_items.append(RenderingServer.canvas_item_create())
				RenderingServer.canvas_item_set_parent(_items[-1], item)
				item = _items[-1]
			var area := Rect2(70, -20, 20, 10)
			RenderingServer.canvas_item_add_rect(item, area, Color.RED)
			await frames(72)
			var twin := func(copy):
				add(copy, SpriteArt.block(area), {position = _place(node, host, area)})
			var line := BruteForce.outline(await mask_of(node, 0.5, twin), 2)
			var image := await capture(viewport)
			var actual := mask_where(image, func(it): return it == Color.YELLOW)
			check(actual.get_data() == line.get_data(), str(kind, is_child))
			node.free()


func _place(root: Node2D, host: Node2D, area: Rect2) -> Vector2:
	return root.to_local(host.to_global(area.position))


func test_one_sprite_of_a_crowd_that_is_drawn_on_within_its_own_frame():
	var list := add(world, Control.new(), {size = Vector2(160, 100), clip_contents = true})
	var group := add(list, CanvasGroup.new())
	var texture := SpriteArt.disc(6, 0.01)
	for index in 15:
		var at := Vector2(index % 5, index / 5) * 30 + Vector2(20, 20)
		yellow(add(group, Sprite2D.new(), {texture = texture, position = at}))
	await frames(1)
	var corner := Rect2(3, 3, 5, 5)
	RenderingServer.canvas_item_add_rect(group.get_child(7).get_canvas_item(), corner, Color.RED)
	await frames(90)
	await check_lined("a crowd")


func test_a_vertex_shader_that_moves_art_far():
	for code in [
		"uniform float far; void vertex() { VERTEX.x += far; }",
		"instance uniform float far; void vertex() { VERTEX.x += far; }",
		"render_mode world_vertex_coords; uniform float far; void vertex() { VERTEX.x += far; }",
		"""uniform float far; float gust(float t) { return floor(1.5 + 0.25 * sin(t)) * far; }
		void vertex() { if (UV.y < 2.0) { VERTEX.x += gust(TIME); } }""",
	]:
		for node in [SpriteArt.oval(Vector2i(14, 14)), SpriteArt.polygon()]:
			add(world, node, {material = SpriteArt.shaded(code), position = Vector2(20, 50)})
			yellow(node)
			for far in [2.0, 115.0]:
				if code.begins_with("instance"):
					node.set_instance_shader_parameter("far", far)
				else:
					node.material.set_shader_parameter("far", far)
				await check_lined(str(node.get_class(), far, code.left(24)))
			node.free()


## One particle, which stays where it is born.
func dust(is_on_gpu: bool) -> Node2D:
	var node: Node2D = GPUParticles2D.new() if is_on_gpu else CPUParticles2D.new()
	if is_on_gpu:
		node.process_material = ParticleProcessMaterial.new()
		node.process_material.gravity = Vector3.ZERO
		node.visibility_rect = Rect2(-900, -900, 1800, 1800)
	else:
		node.gravity = Vector2.ZERO
	var values := {lifetime = 50, amount = 1, explosiveness = 1.0, position = Vector2(30, 50)}
	values.texture = SpriteArt.disc(6, 0.01)
	return add(world, node, values)


func test_particles_that_were_left_behind():
	for interpolates in [false, true]:
		get_tree().physics_interpolation = interpolates
		for is_on_gpu in [false, true]:
			for history in ["moved", "stopped", "hidden"]:
				var node := dust(is_on_gpu)
				if history == "hidden":
					yellow(node)
				await get_tree().create_timer(0.15).timeout
				await frames(4)
				node.position.x += 115 if history == "stopped" else 500
				node.reset_physics_interpolation()
				node.emitting = history != "stopped"
				node.visible = history != "hidden"
				await frames(3)
				node.show()
				if history != "hidden":
					yellow(node)
				for frame in 4:
					await check_lined(str([interpolates, is_on_gpu, history, frame]))
				node.free()


func test_particles_that_a_script_emits():
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		return skip("Compatibility has no emit_particle()")
	for is_one_shot in [false, true]:
		var hero := SpriteArt.oval(Vector2i(14, 14))
		hero.position = Vector2(30, 50)
		var node := dust(true)
		node.emitting = false
		node.one_shot = is_one_shot
		node.amount = 4
		node.fixed_fps = 0
		world.remove_child(node)
		hero.add_child(node)
		yellow(hero)
		await frames(40)
		var flags := GPUParticles2D.EMIT_FLAG_POSITION | GPUParticles2D.EMIT_FLAG_ROTATION_SCALE
		node.emit_particle(
			Transform2D(0, Vector2(130, 30)), Vector2.ZERO, Color.WHITE, Color(), flags
		)
		if is_one_shot:
			await frames(6)
		for frame in 4:
			await check_lined(str(is_one_shot, frame))
		check_eq((await capture(viewport)).get_pixel(136, 30), Color.YELLOW)
		hero.free()


func test_many_far_drawings_on_a_large_screen_take_little_memory_and_soon_have_their_lines():
	viewport.size = Vector2i(1920, 1080)
	var doodles := []
	for row in 12:
		doodles.append(dot(Vector2(20, 40 + 80 * row), Vector2(220, 40 + 80 * row)))
	await frames(2)
	var before := memory()
	var most := before
	doodles.map(yellow)
	for frame in 3:
		await capture(viewport)
		most = maxf(most, memory())
	check_growth(before, most, 200_000_000, "video memory")
	var image := await capture(viewport)
	var first := image.get_region(Rect2i(200, 0, 40, 80))
	check(BruteForce.count(mask_where(first, func(it): return it == Color.YELLOW)) > 60)
	for row in 12:
		check_image(image.get_region(Rect2i(200, 80 * row, 40, 80)), first, str(row))
