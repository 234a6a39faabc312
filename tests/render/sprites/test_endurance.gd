extends SpriteCase
## Long seeded runs and the manual's examples, after which all is right and nothing is left behind.

var random := RandomNumberGenerator.new()


func change_at_random(styles: Array):
	var items := world.find_children("*", "Node2D", true, false)
	var targets := world.find_children("*", "OutlineTarget2D", true, false)
	if targets.size() < 5:
		var place := Vector2(random.randi() % 160, random.randi() % 100)
		outline(each_kind(place)[random.randi() % 3])
		return
	var item: Node2D = items[random.randi() % items.size()]
	var other: Node2D = items[random.randi() % items.size()]
	var target: OutlineTarget2D = targets[random.randi() % targets.size()]
	var changes := [
		func(): item.free(),
		func(): target.free(),
		func(): outline(item, random.randi() % 9),
		func(): item.visible = not item.visible,
		func(): item.position.x += [-900, 900, 7.3][random.randi() % 3],
		func(): item.scale = [Vector2.ZERO, Vector2(-2, 3), Vector2.ONE][random.randi() % 3],
		func(): item.y_sort_enabled = not item.y_sort_enabled,
		func(): item.z_index = random.randi_range(-2, 2),
		func():
			item.reparent(world if item == other or item.is_ancestor_of(other) else other, false),
		func(): target.reparent(item),
		func(): target.enabled = not target.enabled,
		func(): target.visibility = random.randi() % 3,
		func(): target.split = 3 - target.split,
		func(): target.exclude = [target.get_path_to(item)],
		func(): target.outline_style = styles[random.randi() % styles.size()],
		func(): viewport.canvas_transform.origin.x = random.randi_range(-1, 1) * 900,
	]
	changes[random.randi() % changes.size()].call()


func test_any_order_of_changes_draws_what_a_fresh_scene_does():
	random.seed = 15
	viewport.size = Vector2i(122, 82)
	var glow := OutlineStyle.new()
	glow.glow_width = 5
	glow.smooth = true
	var objects := 0
	for turn in 8:
		for step in 25:
			change_at_random([null, glow])
			change_at_random([null, glow])
			await frames(1)
		viewport.canvas_transform.origin.x = 0
		var actual := await capture(viewport)
		viewport.remove_child(world)
		await frames(1)
		viewport.add_child(world)
		check_image(actual, await capture(viewport), "turn %d" % turn, 1)
		world.get_children().map(func(child): child.free())
		after_each()
		await frames(2)
		objects = objects if turn > 3 else Performance.get_monitor(Performance.OBJECT_COUNT)
	# A few shaders may have been compiled since.
	check(Performance.get_monitor(Performance.OBJECT_COUNT) <= objects + 6, "objects")


func test_the_manuals_examples():
	var hero := SpriteArt.sprite(CENTRE)
	hero.set_script(DocExample.script("seen_through_walls.gd"))
	world.add_child(hero)
	world.add_child(SpriteArt.block(Rect2(0, 0, 200, 200)))
	var image := await capture(viewport)
	check(image.get_pixelv(CENTRE + Vector2(-4, -3)).b > 0.6, "the hidden fill")

	var button := TextureButton.new()
	button.texture_normal = SpriteArt.disc(10)
	button.set_script(DocExample.script("glowing_button.gd"))
	world.add_child(button)
	button.mouse_entered.emit()
	await frames(20)
	check_eq((await capture(viewport)).get_pixel(22, 12), Color.GOLD)
