extends SpriteCase
## Changes of a silhouette for which no node of it redraws.


func bitten() -> ImageTexture:
	var image := SpriteArt.disc(14).get_image()
	image.fill_rect(Rect2i(14, 0, 18, 18), Color.TRANSPARENT)
	return ImageTexture.create_from_image(image)


## One of each kind of node that shows `texture`, and of each texture that wraps another.
func showing(texture: Texture2D) -> Array:
	var all := [Sprite2D.new(), Sprite2D.new(), Sprite2D.new(), TextureRect.new(), Polygon2D.new()]
	for node in all:
		node.texture = texture
	all[1].texture = AtlasTexture.new()
	all[1].texture.atlas = texture
	all[1].texture.region = Rect2(0, 0, 32, 32)
	all[2].texture = CanvasTexture.new()
	all[2].texture.diffuse_texture = texture
	all[4].polygon = [Vector2(0, 0), Vector2(32, 0), Vector2(32, 32), Vector2(0, 32)]
	all += [AnimatedSprite2D.new(), TextureButton.new()]
	all[5].sprite_frames = SpriteFrames.new()
	all[5].sprite_frames.add_frame("default", texture)
	all[6].texture_normal = texture
	return all


## `show` takes the texture that `texture` is to look like.
func check_follows(texture: Texture2D, show: Callable):
	var nodes := showing(texture)
	for index in nodes.size():
		nodes[index].position = CENTRE
		var target := outline(nodes[index], 4)
		for art in [SpriteArt.disc(14), bitten(), SpriteArt.disc(14)]:
			await frames(2)
			await show.call(art)
			await check_exact([target], "node %d" % index)
		nodes[index].free()


func test_an_image_that_is_updated():
	var texture := ImageTexture.create_from_image(SpriteArt.disc(14).get_image())
	await check_follows(texture, func(art): texture.update(art.get_image()))


func test_the_picture_of_a_viewport():
	var studio := add_viewport(Vector2i(32, 32), true)
	var model := TextureRect.new()
	studio.add_child(model)
	var show := func(art):
		model.texture = art
		await frames(1)
	await check_follows(studio.get_texture(), show)


func test_a_canvas_group_that_dissolves_or_fades():
	var root := SpriteArt.sprite(CENTRE - Vector2(35, 0))
	var group := CanvasGroup.new()
	group.add_child(SpriteArt.character(Vector2(35, 0)))
	root.add_child(group)
	var target := outline(root)
	await check_exact([target], "whole")
	group.self_modulate.a = 0.0
	await check_exact([target], "faded")
	group.self_modulate.a = 1.0
	group.material = (
		SpriteArt
		. shaded(
			"""render_mode unshaded; uniform sampler2D art : hint_screen_texture, filter_nearest;
		uniform float cut = 100.0; varying float y; void vertex() { y = VERTEX.y; }
		void fragment() { COLOR = textureLod(art, SCREEN_UV, 0.0); if (y > cut) COLOR.a = 0.0; }"""
		)
	)
	await check_exact([target], "shaded")
	group.material.set_shader_parameter("cut", 0.0)
	await check_exact([target], "dissolved")


func test_children_that_begin_to_be_clipped():
	var body := SpriteArt.polygon(CENTRE)
	body.add_child(SpriteArt.sprite(Vector2(12, 4)))
	var target := outline(body)
	await check_exact([target], "at first")
	await frames(3)
	body.clip_children = CanvasItem.CLIP_CHILDREN_AND_DRAW
	var actual := await capture(viewport)
	target.enabled = false
	await frames(2)
	target.enabled = true
	check_image(actual, await capture(viewport), "beside a new line", 2)


func test_a_sword_that_is_picked_up_does_not_outline_its_hero():
	# With no other target, everything would be made anew.
	outline(SpriteArt.sprite(Vector2(-5000, 0)))
	var hero := SpriteArt.sprite(CENTRE - Vector2(18, 0))
	world.add_child(hero)
	var sword := SpriteArt.polygon(CENTRE)
	var target := outline(sword)
	await check_exact([target], "on the floor")
	sword.reparent(hero)
	await check_exact([target], "in hand")
	sword.reparent(world)
	await check_exact([target], "dropped")
