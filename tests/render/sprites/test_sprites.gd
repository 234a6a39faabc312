extends SpriteCase
## One Sprite2D or AnimatedSprite2D.

const FEW := [[1, 1, 0], [3, 2, 1], [5, 1, 0]]


func test_every_style_on_a_frame_with_no_padding():
	await check_styles(outline(SpriteArt.sprite(CENTRE, 3)))


func test_frames_flips_offsets_and_regions_show_in_the_next_frame():
	for width in [2, 5]:
		var sprite := SpriteArt.sprite(CENTRE)
		var target := outline(sprite, width)
		await frames(20)
		for change in [
			["frame", 2],
			["flip_h", true],
			["flip_v", true],
			["offset", Vector2(31, -17)],
			["centered", false],
			["region_rect", Rect2(3, 2, 30, 22)],
			["region_enabled", true],
			["region_filter_clip_enabled", true],
			["texture", SpriteArt.disc(16, 0.01)],
		]:
			sprite.set(change[0], change[1])
			await check_exact([target], "%s %s" % [width, change[0]])
		sprite.free()


func test_a_region_that_repeats_its_texture():
	var sprite := SpriteArt.sprite(CENTRE)
	sprite.region_enabled = true
	sprite.region_rect = Rect2(-10, -6, 180, 100)
	sprite.texture_repeat = CanvasItem.TEXTURE_REPEAT_ENABLED
	await check_styles(outline(sprite), "repeated", FEW)


func test_an_animated_sprite_with_whole_and_trimmed_frames():
	for margin in [Rect2(), Rect2(20, 2, 24, 6)]:
		var sprite := AnimatedSprite2D.new()
		sprite.sprite_frames = SpriteArt.frames(margin)
		sprite.position = CENTRE
		var target := outline(sprite)
		for frame in 4:
			sprite.frame = frame
			sprite.flip_h = frame >= 2
			await check_exact([target], "%s frame %d" % [margin, frame])
		sprite.free()


func test_soft_art_at_several_thresholds_and_filters():
	var sprite := Sprite2D.new()
	sprite.texture = SpriteArt.disc(30, 3.7)
	sprite.position = CENTRE
	var target := outline(sprite)
	for threshold in [0.1, 0.5, 1.0]:
		target.alpha_threshold = threshold
		sprite.texture_filter = 1 + int(threshold == 0.5)
		await check_styles(target, "threshold %s" % threshold, FEW)


## The reference is a sprite of the art with its line painted in.
func test_the_line_is_made_of_the_sprites_pixels_under_any_transform():
	var sprite := SpriteArt.sprite(CENTRE)
	var target := outline(sprite)
	target.outline_color = Color.YELLOW
	for width in [1, 5]:
		target.outline_width = width
		sprite.transform = Transform2D(0, Vector2(81, 51))
		var image := await picture_of(sprite, false)
		image = BruteForce.paint(image, line_of(target, BruteForce.alpha_mask(image)), Color.YELLOW)
		var painted := Sprite2D.new()
		painted.texture = ImageTexture.create_from_image(image)
		world.add_child(painted)
		for pose in [[0.0, Vector2(3, 3)], [0.0, Vector2(-2, 4)], [0.6, Vector2(2.5, 2.5)]]:
			sprite.transform = await Rasteriser.fitted(
				self, Transform2D(pose[0], pose[1], 0, CENTRE)
			)
			painted.transform = sprite.transform
			painted.hide()
			var actual := await capture(viewport)
			var expected := await picture_of(painted, true, func(copy): copy.show())
			# A turned texel's border passes through the centres of a few pixels.
			if pose[0] == 0.0 or BruteForce.differences(actual, expected).size() > 6:
				check_image(actual, expected, "%s %s" % [width, pose])
		painted.free()


func test_zoomed_out_the_line_stays_closed():
	var sprite := Sprite2D.new()
	sprite.texture = SpriteArt.disc(100, 0.01)
	sprite.transform = Transform2D(0, Vector2.ONE * 0.2, 0, CENTRE + Vector2(0.03, 0.03))
	var target := outline(sprite)
	for width in [1, 4]:
		target.outline_width = width
		var actual := await capture(viewport)
		var line := BruteForce.outline(await mask_of(sprite), 1)
		check_image(actual, BruteForce.paint(await picture_of(world), line, INK), str(width), 2)


func test_a_line_shows_while_its_sprite_is_just_off_screen():
	for width in [2, 6]:
		var sprite := SpriteArt.sprite(Vector2(-10, 50))
		outline(sprite, width)
		var image := await capture(viewport)
		check(image.get_pixel(0, 47).r > 0.5, "width %d" % width)
		sprite.free()


func test_the_users_material_comes_and_goes_untouched():
	var sprite := SpriteArt.sprite(CENTRE)
	var target := outline(sprite)
	var cut := SpriteArt.shaded(
		"uniform float cut = 0.3; void fragment() { if (UV.x > cut) discard; COLOR.g = 1.0; }"
	)
	var additive := CanvasItemMaterial.new()
	additive.blend_mode = CanvasItemMaterial.BLEND_MODE_ADD
	for material in [null, cut, null, null, additive, cut]:
		await frames(3)
		sprite.material = material
		await check_exact([target], str(material))
		check_eq(sprite.material, material)
	cut.set_shader_parameter("cut", 0.2)
	await check_exact([target], "a uniform")
	target.enabled = false
	await check_exact([], "off")


func test_lights_and_modulation_reach_the_line_as_they_reach_art():
	var dusk := CanvasModulate.new()
	dusk.color = Color(0.4, 0.4, 0.6)
	world.add_child(dusk)
	var light := PointLight2D.new()
	light.texture = SpriteArt.disc(40, 40.0, Color.WHITE)
	light.position = CENTRE + Vector2(10, 0)
	world.add_child(light)
	for node in each_kind():
		var target := outline(node)
		node.modulate = Color(1.0, 0.6, 0.9, 0.3)
		var actual := await capture(viewport)
		var blank := Image.create_empty(162, 102, false, Image.FORMAT_RGBA8)
		var painted := Sprite2D.new()
		var line := line_of(target, await mask_of(node))
		painted.texture = ImageTexture.create_from_image(BruteForce.paint(blank, line, INK))
		painted.centered = false
		painted.modulate = node.modulate
		world.add_child(painted)
		check_image(actual, await picture_of(world), node.get_class(), 2)
		painted.free()
		node.free()
