extends SpriteCase
## A silhouette is its subtree's own art, at its true size, however that is faded.


func mixed(parent: Node = world) -> Node2D:
	return add(parent, each_kind(CENTRE)[2])


## Calls `work` with each way to be drawn, in the world.
func for_each_kind(work: Callable):
	for node in each_kind():
		world.add_child(node)
		await work.call(node)
		node.free()


func test_ancestors_and_their_server_items_stay_out():
	var ground := add(world, SpriteArt.polygon(), {scale = Vector2.ONE, position = Vector2(-5, 4)})
	ground.offset = CENTRE + Vector2(24, 0)
	var bullet := RenderingServer.canvas_item_create()
	RenderingServer.canvas_item_set_parent(bullet, ground.get_canvas_item())
	RenderingServer.canvas_item_add_rect(bullet, Rect2(42, 20, 3, 3), Color.RED)
	var hero := mixed(ground)
	hero.get_child(2).z_index = -1
	hero.get_child(1).z_index = 1
	var plain := await capture(viewport)
	outline(hero).fill_color = Color(1, 0, 0, 0.002)
	await check_line_round(await mask_of(hero), plain)
	RenderingServer.free_rid(bullet)


func test_the_games_order_is_kept_among_many_equal_server_items():
	var hero := mixed()
	var items := []
	for index in 40:
		items.append(RenderingServer.canvas_item_create())
		RenderingServer.canvas_item_set_parent(items[-1], world.get_canvas_item())
		var color := Color.from_hsv(index / 40.0, 1, 1)
		RenderingServer.canvas_item_add_rect(items[-1], Rect2(index * 2, 2, 30, 6), color)
	hero.reparent(add(world, Node2D.new()))
	var plain := await capture(viewport)
	outline(hero)
	for turn in 4:
		hero.get_child(-2).position.x += 1
		var band := Rect2i(0, 0, 162, 10)
		check_image((await capture(viewport)).get_region(band), plain.get_region(band), str(turn))
	items.map(RenderingServer.free_rid)


func test_top_level_parts_and_parts_under_a_plain_node_join():
	var hero := mixed()
	var target := outline(hero)
	var part := add(hero, SpriteArt.polygon(Vector2(112, 52)), {top_level = true})
	await check_exact([target], "top level")
	part.top_level = false
	part.position = Vector2(30, 2)
	await check_exact([target], "no longer")
	add(add(hero, Node.new()), SpriteArt.sprite(Vector2(30, 50)))
	await check_exact([target], "under a node")


func test_additive_art_is_light_unless_there_is_no_other():
	for halo in [SpriteArt.sprite(Vector2(-24, -26)), SpriteArt.polygon(Vector2(-24, -26))]:
		var hero := add(world, SpriteArt.character(CENTRE))
		var mask := await mask_of(hero)
		add(hero, halo, {material = SpriteArt.additive()})
		var target := outline(hero)
		await check_line_round(mask, await picture_of(world), "skipped")
		target.skip_additive = false
		await check_exact([target], "kept")
		target.free()
		await check_exact([outline(halo)], "alone")
		hero.free()


func test_additive_art_is_no_wall_and_hidden_parts_are_unshaded():
	var hero := mixed()
	var target := outline(hero)
	target.visibility = OutlineTarget2D.HIDDEN_PARTS
	target.hidden_color = INK
	var over := add(
		world, SpriteArt.block(Rect2(0, 0, 200, 200)), {material = SpriteArt.additive()}
	)
	check_image(await capture(viewport), await picture_of(world), "light", 2)
	over.material = null
	add(world, CanvasModulate.new(), {color = Color(0.2, 0.2, 0.3)})
	await check_line_round(await mask_of(hero), await picture_of(world), "a wall at night")


func test_idle_particles_take_no_memory():
	var memory := []
	for has_particles in [false, true]:
		for index in 10:
			var hero := mixed()
			outline(hero)
			if has_particles:
				add(hero, CPUParticles2D.new(), {emitting = false})
				add(hero, GPUParticles2D.new(), {emitting = false})
		await frames(8)
		memory.append(Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED))
		world.get_children().map(func(it): it.free())
		await frames(2)
	check(memory[1] <= memory[0] + 1e6, str(memory))


func test_sprites_that_show_the_same_art_share_their_memory():
	var sheet := SpriteArt.sheet()
	var before := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED)
	for index in 1000:
		var sprite := SpriteArt.sprite(Vector2(index % 160, index % 97), index % 4, sheet)
		outline(sprite).outline_smooth = true
	await frames(3)
	var added := Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED) - before
	check(added < 12e6, "more than one page: %d" % added)


func test_the_line_fades_with_whatever_carries_the_fade():
	var fading := SpriteArt.shaded("uniform float a = 0.3; void fragment() { COLOR.a *= a; }")
	var faint := Color(1, 1, 1, 0.3)
	for art in [SpriteArt.oval(Vector2i(30, 24)), SpriteArt.polygon()]:
		var body := add(world, Node2D.new(), {position = CENTRE})
		body.add_child(art)
		var mask := await mask_of(body)
		outline(body)
		for fade in [
			[body, "modulate", faint],
			[art, "modulate", faint],
			[art, "self_modulate", faint],
			[art, "material", fading]
		]:
			var old = fade[0].get(fade[1])
			fade[0].set(fade[1], fade[2])
			await check_line_round(
				mask, await picture_of(world), str(art.get_class(), fade[1]), 2, INK * faint
			)
			fade[0].set(fade[1], old)
		body.free()


func test_faded_parts_that_overlap_get_no_line_inside():
	var hero := mixed()
	var mask := await mask_of(hero)
	outline(hero)
	for part in hero.get_children().filter(func(it): return it is CanvasItem):
		part.modulate.a = 0.35
	await check_line_round(mask, await picture_of(world), "", 2, Color(INK, INK.a * 0.35))


func test_a_hit_flash_keeps_the_line():
	await for_each_kind(
		func(node):
			var mask := await mask_of(node)
			outline(node)
			node.modulate = Color(1, 0, 0)
			await check_line_round(mask, await picture_of(world), "", 2, INK * node.modulate)
	)


func test_the_line_is_lit_as_its_art_is():
	add(world, CanvasModulate.new(), {color = Color(0.5, 0.5, 0.5)})
	var light := add(
		world, PointLight2D.new(), {texture = SpriteArt.disc(8, 1, Color.WHITE), texture_scale = 20}
	)
	light.position = CENTRE
	light.energy = 0.25
	light.range_item_cull_mask = 2
	for art in [SpriteArt.oval(Vector2i(20, 20)), SpriteArt.block(Rect2(-10, -10, 20, 20))]:
		var body := add(world, Node2D.new(), {position = CENTRE})
		add(body, art, {material = CanvasItemMaterial.new()})
		var target := outline(body)
		target.outline_color = Color.WHITE
		# The light mode and mask, whether the line is unshaded, and how bright it is.
		for case in [
			[0, 1, false, 0.5],
			[0, 2, false, 0.75],
			[1, 1, false, 1],
			[2, 1, false, 0.1],
			[0, 2, true, 1]
		]:
			art.material.light_mode = case[0]
			art.light_mask = case[1]
			target.outline_unshaded = case[2]
			var pixel := (await capture(viewport)).get_pixelv(CENTRE + Vector2(11, 0))
			check_near(pixel.r, case[3], 0.02, str(art.get_class(), case))
		body.free()


func test_a_notifier_off_screen_stays_silent_while_art_under_it_has_its_line():
	for place in ["above", "root", "between"]:
		var body := add(world, Node2D.new(), {position = Vector2(-40, 50)})
		var notifier := add(body, VisibleOnScreenNotifier2D.new(), {rotation = PI / 2})
		var art := SpriteArt.character() if place == "above" else SpriteArt.polygon()
		add(notifier, art, {position = Vector2(0, -80)})
		var heard := []
		notifier.screen_entered.connect(heard.append.bind(place))
		var target := outline({above = art, root = notifier, between = body}[place])
		for step in 3:
			art.position.x += 1
			await check_exact([target], place)
		check_eq(heard, [])
		body.position.x = 20
		await check_exact([target], place + " on screen")
		check_eq(heard, [place])
		body.free()
