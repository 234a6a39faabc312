extends SpriteCase
## The examples in the README, the tutorial and the recipes.


func test_the_readmes_three_lines():
	var script := GDScript.new()
	var lines := DocExample.source("three_lines.gd").indent("\t")
	script.source_code = "extends Node2D\nfunc _ready():\n" + lines
	script.reload()
	var level: Node2D = script.new()
	var player := add(level, SpriteArt.sprite(CENTRE), {name = "Player"})
	world.add_child(level)
	level.set_script(null)
	check_eq(player.get_child(0).outline_color, Color.GOLD)
	await check_exact([player.get_child(0)])


func test_the_tutorials_hover():
	var sprite := SpriteArt.sprite(CENTRE)
	var target := add(sprite, OutlineTarget2D.new(), {name = "OutlineTarget2D"})
	sprite.set_script(DocExample.script("hover_fade.gd"))
	world.add_child(sprite)
	for case in [[Vector2.ONE, 0.0], [CENTRE, 1.0]]:
		var motion := InputEventMouseMotion.new()
		motion.position = case[0]
		viewport.push_input(motion)
		await frames(12)
		check_eq(target.outline_opacity, case[1])
	sprite.set_script(null)
	await check_exact([target])


func test_a_hit_flash_with_no_line():
	var sprite := add(world, SpriteArt.sprite(CENTRE))
	var plain := await capture(viewport)
	var white := BruteForce.paint(plain, await mask_of(sprite), Color.WHITE)
	var target := add(sprite, DocExample.script("hit_flash.gd").new(), {outline_width = 0})
	target.flash()
	await frames(6)
	target.flash()
	var fades := get_tree().get_processed_tweens()
	fades.map(func(it): it.pause())
	check_image(await capture(viewport), white, "hit again")
	fades.filter(func(it): return it.is_valid()).map(func(it): it.play())
	await frames(14)
	check_image(await capture(viewport), plain, "afterwards")


func test_a_character():
	var hero: Node2D = DocExample.script("character.gd").new()
	var body := add(hero, SpriteArt.sprite(CENTRE))
	var bar := add(hero, SpriteArt.block(Rect2(4, 4, 20, 4)))
	bar.add_to_group("no_outline")
	world.add_child(hero)
	var targets := hero.get_children().slice(2)
	var mask: Image = await mask_of(body)
	var line := line_of(targets[0], mask)
	targets.map(func(it): it.enabled = false)
	var plain := await capture(viewport)
	targets.map(func(it): it.enabled = true)
	check_image(await capture(viewport), BruteForce.paint(plain, line, Color.BLACK), "idle")
	hero.set_selected(true)
	await frames(12)
	check_image(await capture(viewport), BruteForce.paint(plain, line, Color.GOLD), "selected")
