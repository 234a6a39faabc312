extends OutlineCase
## Copies of users' shaders, which every feature takes from one cache.

const HOLED := """render_mode unshaded;
uniform sampler2D holes[2] : filter_nearest;
void fragment() { if (texture(holes[1], UV).a < 0.5) { discard; } ALBEDO = vec3(0.0, 1.0, 0.0); }"""


func test_lines_of_equal_code_keep_their_own_default_textures():
	var stage := add_viewport(Vector2i(122, 42))
	var colors := [Color.BLUE, Color.GREEN]
	var materials := []
	for index in 2:
		var sprite := Sprite2D.new()
		sprite.texture = swatch(Color.RED)
		sprite.position = Vector2(30 + 60 * index, 20)
		var material := SpriteArt.shaded(
			"uniform sampler2D paint; void fragment() { COLOR.rgb = texture(paint, vec2(0.5)).rgb; }"
		)
		material.shader.set_default_texture_parameter("paint", swatch(colors[index]))
		materials.append(material)
		var target := OutlineTarget2D.new()
		target.outline_style = OutlineStyle.new()
		target.outline_style.width = 4
		target.outline_style.material = material
		sprite.add_child(target)
		stage.add_child(sprite)
	var lines := func(image): return [image.get_pixel(39, 20), image.get_pixel(99, 20)]
	check_eq(lines.call(await capture(stage)), colors)
	materials[0].shader.set_default_texture_parameter("paint", swatch(Color.CYAN))
	check_eq(lines.call(await capture(stage)), [Color.CYAN, Color.GREEN], "after an edit")


func test_models_of_equal_code_keep_their_own_default_textures():
	var cards := []
	for shift in [0, 3]:
		var material := shaded_by(HOLED)
		material.shader.set_default_texture_parameter("holes", swatch(Color.WHITE), 0)
		material.shader.set_default_texture_parameter("holes", holed_texture(shift), 1)
		cards.append(add_mesh(quad(Vector2(1.5, 1.5)), material, Vector3(shift * 0.8 - 1.2, 0, 0)))
		outline(cards[-1])
		await check_outline("%d cards" % cards.size())


func swatch(color: Color) -> ImageTexture:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)
