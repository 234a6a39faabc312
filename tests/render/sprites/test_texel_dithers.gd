extends SpriteCase
## Shaders that fade or cut pixel art by its own texels.

const MATRIX := """uniform float shown;
const int ORDER[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
bool is_cut(ivec2 at) { return float(ORDER[at.x % 4 + at.y % 4 * 4]) >= shown * 16.0; }
"""
const DITHERS := [
	MATRIX + "void fragment() { if (is_cut(ivec2(UV / TEXTURE_PIXEL_SIZE))) discard; }",
	(
		MATRIX
		+ """void fragment() {
		vec2 uv = UV;
		COLOR = texture(TEXTURE, uv);
		COLOR.a *= float(!is_cut(ivec2(uv * vec2(textureSize(TEXTURE, 0))) / 2));
	}"""
	),
	(
		MATRIX
		+ """varying vec2 at;
	void vertex() { at = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy; }
	void fragment() { if (is_cut(ivec2(at))) discard; }"""
	),
	"""uniform float shown;
	void fragment() { COLOR.a *= float(mod(floor(UV.y * 30.0), 4.0) < shown * 4.0); }""",
]
const SHAPES := [
	"void fragment() { if (mod(dot(floor(UV * vec2(10, 7.5)), vec2(1.0)), 2.0) < 1.0) discard; }",
	"void fragment() { if (floor(UV.x / TEXTURE_PIXEL_SIZE.x) == 17.0) discard; }",
	"""void fragment() {
		vec2 at = floor(UV / TEXTURE_PIXEL_SIZE);
		COLOR.a *= step(0.3, sin(at.x * 0.5) + cos(at.y * 0.6) + at.x * 0.02);
	}""",
]


func test_a_dither_by_texels_is_a_fade():
	var art := add(world, SpriteArt.oval(Vector2i(40, 30)), {position = CENTRE})
	var mask := await mask_of(art)
	outline(art)
	for at in DITHERS.size():
		art.material = SpriteArt.shaded(DITHERS[at])
		for shown in [1.0, 0.75, 0.5, 0.25]:
			art.material.set_shader_parameter("shown", shown)
			var color := Color(INK, INK.a * shown)
			await check_line_round(mask, await picture_of(world), str([at, shown]), 2, color)


func test_a_dithered_character_that_is_enlarged_and_flipped():
	var hero := add(world, SpriteArt.character(CENTRE), {scale = Vector2(-2, 2)})
	var mask := await mask_of(hero)
	var material := SpriteArt.shaded(DITHERS[0])
	material.set_shader_parameter("shown", 0.5)
	for sprite in hero.find_children("*", "Sprite2D", true, false):
		sprite.material = material
	outline(hero).outline_corners = OutlineTarget2D.CORNERS_SQUARE
	var inked := mask_where(await capture(viewport), func(it): return it.g > 0.2 and it.b < 0.1)
	check_image(inked, BruteForce.outline(mask, 4, BruteForce.OUTSIDE, BruteForce.SQUARE))


func test_holes_that_go_by_texels_keep_their_line():
	var art := add(world, SpriteArt.oval(Vector2i(40, 30)), {position = CENTRE})
	var target := outline(art)
	for at in SHAPES.size():
		art.material = SpriteArt.shaded(SHAPES[at])
		await check_exact([target], str(at))
