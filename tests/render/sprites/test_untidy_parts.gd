extends SpriteCase
## Parts that Godot treats in ways of their own.


func is_yellow(color: Color) -> bool:
	return color.r > 0.5 and color.g > 0.45 and color.b < 0.2


func test_a_sprite_on_half_a_pixel_may_be_freed():
	var hero := SpriteArt.character(CENTRE + Vector2(0.5, 0.5))
	var target := outline(hero)
	for index in 3:
		await frames(2)
		hero.get_child(0).free()
	await frames(1)
	hero.position = CENTRE
	await check_exact([target])


func test_measuring_adds_nothing_to_the_games_controls():
	if not OS.is_debug_build():
		return skip("only a debug build counts its memory")
	var doodle := Doodle.new()
	for index in 40:
		add(doodle, SpriteArt.block(Rect2(index, 0, 3, 3)))
	outline(doodle)
	var used := []
	for turn in 2:
		for frame in 100:
			doodle.queue_redraw()
			await frames(1)
		used.append(OS.get_static_memory_usage())
	check(used[1] - used[0] < 30000, str(used))


func test_a_parallax_layer_keeps_its_mirroring():
	var layer := add(add(viewport, ParallaxBackground.new(), {layer = 1}), ParallaxLayer.new())
	add(layer, SpriteArt.polygon(Vector2(30, 50)))
	outline(layer)
	await frames(3)
	layer.motion_mirroring = Vector2(70, 0)
	await frames(1)
	check_eq((await capture(viewport)).get_pixel(100, 47), Color.ROYAL_BLUE)
	await frames(40)
	layer.motion_mirroring.x = 90
	var image := await capture(viewport)
	check_image(image.get_region(Rect2i(90, 0, 70, 102)), image.get_region(Rect2i(0, 0, 70, 102)))


func test_a_parallax_that_is_the_parent_has_one_line_on_each_repeat():
	for art in [SpriteArt.polygon(Vector2(25, 50)), Doodle.new()]:
		var parallax := add(
			world, Parallax2D.new(), {repeat_size = Vector2(60, 0), repeat_times = 5}
		)
		add(parallax, art, {position = Vector2(18, 50)})
		var target := outline(parallax)
		await frames(40)
		await check_exact([target], art.get_class())
		parallax.free()


func test_every_repeat_of_a_parallax_within_has_its_line():
	var parallax := add(world, Parallax2D.new(), {repeat_size = Vector2(60, 0), repeat_times = 5})
	add(parallax, SpriteArt.polygon(Vector2(25, 50)))
	await check_exact([outline(world)])


func test_its_own_top_level_part_is_no_wall():
	var hero := SpriteArt.character(CENTRE)
	add(hero, SpriteArt.polygon(CENTRE), {top_level = true})
	outline(hero).visibility = OutlineTarget2D.HIDDEN_PARTS
	check_image(await capture(viewport), await picture_of(world))


func test_a_group_whose_shader_fills_its_margin():
	var filling := SpriteArt.shaded("void fragment() { COLOR = vec4(0.0, 0.0, 1.0, 1.0); }")
	var group := add(world, CanvasGroup.new(), {material = filling, position = CENTRE})
	add(group, SpriteArt.block(Rect2(-10, -10, 20, 20)))
	await check_exact([outline(group)])


func test_any_textured_node_with_its_texels_on_pixel_centres_has_a_closed_line():
	outline(world, 1).outline_color = Color.YELLOW
	var square := [Vector2(0, 0), Vector2(20, 0), Vector2(20, 20), Vector2(0, 20)]
	var disc := SpriteArt.disc(8, 0.01)
	for type in ["TextureRect", "TextureButton", "NinePatchRect", "Polygon2D"]:
		for case in [
			[Vector2(40, 30), 1.5], [Vector2(40.5, 30.5), 1.0], [Vector2(105.5, 50.5), 1.0]
		]:
			world.position = case[0]
			var node := add(
				world,
				ClassDB.instantiate(type),
				{texture = disc, texture_normal = disc, stretch_mode = 0, polygon = square}
			)
			if node is Control:
				node.size = Vector2(20, 20) * case[1]
			else:
				node.scale *= case[1]
			var image := await capture(viewport)
			var art := mask_where(image, func(it): return it.r > 0.7 and it.g < 0.3)
			check(BruteForce.count(art) > 100, "no art")
			var bare := restrict(BruteForce.outline(art, 1), mask_where(image, is_yellow), false)
			check_eq(BruteForce.count(bare), 0, str(type, case))
			node.free()


func test_a_faded_part_that_clips_fades_the_line():
	var body := add(world, Node2D.new())
	var window := add(
		body,
		SpriteArt.block(Rect2(40, 30, 50, 30)),
		{clip_children = CanvasItem.CLIP_CHILDREN_ONLY}
	)
	add(window, SpriteArt.block(Rect2(20, -9, 50, 30)))
	var mask := await mask_of(body)
	outline(body)
	window.self_modulate.a = 0.4
	await check_line_round(mask, await picture_of(world), "", 2, Color(INK, INK.a * 0.4))


func test_the_particles_of_a_sub_emitter_have_their_line():
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		return skip("Compatibility has no sub-emitters")
	var systems := []
	for speed in [0, 120]:
		var flight := ParticleProcessMaterial.new()
		flight.gravity = Vector3.ZERO
		flight.spread = 0
		flight.initial_velocity = Vector2(speed, speed)
		var values := {
			process_material = flight, texture = SpriteArt.disc(4, 0.01), local_coords = true
		}
		systems.append(add(systems[0] if systems else world, GPUParticles2D.new(), values))
	systems[0].position = Vector2(20, 50)
	systems[0].process_material.sub_emitter_mode = ParticleProcessMaterial.SUB_EMITTER_CONSTANT
	systems[0].sub_emitter = systems[0].get_path_to(systems[1])
	outline(systems[0], 1).outline_color = Color.YELLOW
	await get_tree().create_timer(1.2).timeout
	var image := (await capture(viewport)).get_region(Rect2i(40, 30, 120, 40))
	var art := mask_where(image, func(it): return it.r > 0.7 and it.g < 0.3)
	check(BruteForce.count(art) > 20, "no particles")
	check_eq(
		BruteForce.count(restrict(BruteForce.outline(art, 1), mask_where(image, is_yellow), false)),
		0
	)
