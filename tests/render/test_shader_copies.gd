extends OutlineCase
## Copies of users' shaders, which every feature takes from one cache.

const HOLED := """render_mode unshaded;
uniform sampler2D holes[2] : filter_nearest;
void fragment() { if (texture(holes[1], UV).a < 0.5) { discard; } ALBEDO = vec3(0.0, 1.0, 0.0); }"""


func test_lines_of_equal_code_keep_their_own_default_textures():
	var stage := add_viewport(Vector2i(122, 42))
	var colors := [Color.BLUE, Color.GREEN]
	var code := "uniform sampler2D paint; void fragment() { COLOR = texture(paint, vec2(0.5)); }"
	var materials := [add_painted(stage, 30, code), add_painted(stage, 90, code)]
	for index in 2:
		materials[index].shader.set_default_texture_parameter("paint", swatch(colors[index]))
	var lines := func(image): return [image.get_pixel(39, 20), image.get_pixel(99, 20)]
	check_eq(lines.call(await capture(stage)), colors)
	materials[0].shader.set_default_texture_parameter("paint", swatch(Color.CYAN))
	check_eq(lines.call(await capture(stage)), [Color.CYAN, Color.GREEN], "after an edit")


func test_names_and_labels_that_look_like_something_else():
	var stage := add_viewport(Vector2i(62, 42))
	var material := add_painted(
		stage,
		30,
		"""const int COUNT = 2;
		uniform int kind : hint_enum("a @@ b", "}; discard") = 1;
		struct Pair { float values[COUNT]; };
		float edge(float at) { return step(0.5, at); }
		void fragment() {
			float step = 1.0;
			Pair pair = Pair({0.0, step});
			COLOR.rgb = vec3(pair.values[0], edge(pair.values[1]), float(kind));
		}"""
	)
	check_eq((await capture(stage)).get_pixel(39, 20), Color.CYAN)
	material.set_shader_parameter("kind", 0)
	check_eq((await capture(stage)).get_pixel(39, 20), Color.GREEN)


func test_models_of_equal_code_keep_their_own_default_textures():
	var cards := []
	for shift in [0, 3]:
		var material := shaded_by(HOLED)
		material.shader.set_default_texture_parameter("holes", swatch(Color.WHITE), 0)
		material.shader.set_default_texture_parameter("holes", holed_texture(shift), 1)
		cards.append(add_mesh(quad(Vector2(1.5, 1.5)), material, Vector3(shift * 0.8 - 1.2, 0, 0)))
		outline(cards[-1])
		await check_outline("%d cards" % cards.size())


## Adds a sprite of 16 pixels whose line has this code, and returns the line's material.
func add_painted(stage: Viewport, x: int, code: String) -> ShaderMaterial:
	var sprite := Sprite2D.new()
	sprite.texture = swatch(Color.RED)
	sprite.position = Vector2(x, 20)
	var target := OutlineTarget2D.new()
	target.outline_style = OutlineStyle.new()
	target.outline_style.width = 4
	target.outline_style.material = SpriteArt.shaded(code)
	sprite.add_child(target)
	stage.add_child(sprite)
	return target.outline_style.material


func swatch(color: Color) -> ImageTexture:
	var image := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	image.fill(color)
	return ImageTexture.create_from_image(image)
