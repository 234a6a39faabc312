extends SpriteCase
## Shaders that cut their art by its place on screen.

const HOLES := [
	"uniform vec2 at; void fragment() { if (distance(FRAGCOORD.xy, at) < 9.2) discard; }",
	"""uniform vec2 at; void vertex() { VERTEX.x += 1.0; } void light() { LIGHT = vec4(1.0); }
	void fragment() { COLOR.a *= step(9.2, distance(SCREEN_UV / SCREEN_PIXEL_SIZE, at)); }""",
	"""uniform vec2 at; instance uniform float radius = 9.2;
	void cut(vec2 pixel, float least) { while (distance(pixel, at) < least) discard; }
	void fragment() { cut(FRAGCOORD.xy, radius); }""",
]
const BAYER := """uniform float shown;
const int ORDER[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
void cut(ivec2 at) { if (float(ORDER[at.x % 4 + at.y % 4 * 4]) >= shown * 16.0) discard; }
void fragment() { cut(ivec2(FRAGCOORD.xy)); }"""
const ROWS := """uniform float shown;
void fragment() { COLOR.a *= float(mod(floor(FRAGCOORD.y), 4.0) < shown * 4.0); }"""
const NOISE := """uniform float shown; void fragment() {
	if (fract(sin(dot(FRAGCOORD.xy, vec2(12.9898, 78.233))) * 4375.85) > shown) discard;
}"""


func test_a_hole_that_stays_on_screen_has_its_line():
	for code in HOLES:
		var material := SpriteArt.shaded(code)
		for node in [SpriteArt.oval(Vector2i(60, 44)), SpriteArt.block(Rect2(0, 0, 50, 40))]:
			add(world, node, {material = material, position = Vector2(70, 40)})
			var target := outline(node)
			for step in 3:
				material.set_shader_parameter("at", Vector2(90 - 4 * step, 52))
				viewport.canvas_transform.origin = Vector2(3, -2) * step
				await check_exact([target], str(node.get_class(), step, code.right(30)))
			node.free()


func test_one_material_serves_two_canvases():
	var material := SpriteArt.shaded("void fragment() { COLOR.a *= step(SCREEN_UV.x, 0.5); }")
	var layer := add(viewport, CanvasLayer.new(), {offset = Vector2(30, 50)})
	for parent in [world, layer]:
		var at := Vector2(60 if parent == world else 30, 10)
		outline(add(parent, SpriteArt.block(Rect2(at, Vector2(50, 20))), {material = material}))
	var image := await capture(viewport)
	check(image.get_pixel(82, 20).r > 0.5 and image.get_pixel(84, 20).r < 0.2)
	check_image(image.get_region(Rect2i(0, 50, 162, 50)), image.get_region(Rect2i(0, 0, 162, 50)))


func test_a_dither_is_a_fade():
	var art := add(world, SpriteArt.oval(Vector2i(40, 30)), {position = CENTRE})
	var mask := await mask_of(art)
	outline(art)
	for code in [BAYER, ROWS]:
		art.material = SpriteArt.shaded(code)
		for shown in [1.0, 0.75, 0.5, 0.25]:
			art.material.set_shader_parameter("shown", shown)
			var color := Color(INK, INK.a * shown)
			await check_line_round(mask, await picture_of(world), str(shown), 2, color)


func test_noise_gets_no_line_inside():
	var art := add(world, SpriteArt.oval(Vector2i(40, 30)), {position = CENTRE})
	var line := BruteForce.outline(await mask_of(art), 2)
	art.material = SpriteArt.shaded(NOISE)
	outline(art)
	for shown in [0.9, 0.5, 0.2]:
		art.material.set_shader_parameter("shown", shown)
		var inked := mask_where(await capture(viewport), func(it): return it.g > 0.115)
		check(inked.get_data() == line.get_data(), str(shown))
