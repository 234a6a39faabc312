extends SpriteCase
## Shaders that cut their art by its place on screen.

const HOLES := [
	"uniform vec2 at; void fragment() { if (distance(FRAGCOORD.xy, at) < 9.2) discard; }",
	"""uniform vec2 at; void vertex() { VERTEX.x += 1.0; } void light() { LIGHT = vec4(1.0); }
	void fragment() { COLOR.a *= step(9.2, distance(SCREEN_UV / SCREEN_PIXEL_SIZE, at)); }""",
	"""uniform vec2 at; instance uniform float radius = 9.2;
	void cut(vec2 pixel, float least) {
		while (least > 10.0) { least -= 1.0; }
		if (distance(pixel, at) < least) discard;
	}
	void fragment() { cut(FRAGCOORD.xy, radius); }""",
	"uniform vec2 at; void fragment() { if (distance(VERTEX, at) < 9.2) discard; }",
	"""uniform vec2 at; varying vec2 seen;
	void vertex() { seen = (CANVAS_MATRIX * MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy; }
	void fragment() { COLOR.a *= step(9.2, distance(seen, at)); }""",
	"""varying float seen;
	void vertex() { seen = (SCREEN_MATRIX * CANVAS_MATRIX * MODEL_MATRIX * vec4(VERTEX, 0, 1)).x; }
	void fragment() { COLOR.a *= step(seen, 0.11); }""",
	"void fragment() { if (mod(FRAGCOORD.x, 20.0) < 8.0) discard; }",
]
const BAYER := """uniform float shown;
const int ORDER[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
void cut(ivec2 at) { if (float(ORDER[at.x % 4 + at.y % 4 * 4]) >= shown * 16.0) discard; }
void fragment() { cut(ivec2(FRAGCOORD.xy)); }"""
const ROWS := """uniform float shown;
void fragment() { COLOR.a *= float(mod(floor(FRAGCOORD.y), 4.0) < shown * 4.0); }"""
const CASES := """uniform float shown; void fragment() {
	switch (int(FRAGCOORD.x) % 4) { case 0: break; default: COLOR.a *= step(1.0, shown); break; }
}"""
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
	for code in [BAYER, ROWS] + [2, 3, 4, 5].map(_with_cells_of):
		art.material = SpriteArt.shaded(code)
		for shown in [1.0, 0.75, 0.5, 0.25]:
			art.material.set_shader_parameter("shown", shown)
			var color := Color(INK, INK.a * shown)
			await check_line_round(
				mask, await picture_of(world), str(shown, code.right(30)), 2, color
			)


func test_noise_gets_no_line_inside():
	var art := add(world, SpriteArt.oval(Vector2i(40, 30)), {position = CENTRE})
	var line := BruteForce.outline(await mask_of(art), 2)
	art.material = SpriteArt.shaded(NOISE)
	outline(art)
	for shown in [0.9, 0.5, 0.2]:
		art.material.set_shader_parameter("shown", shown)
		var inked := mask_where(await capture(viewport), func(it): return it.g > 0.115)
		check(inked.get_data() == line.get_data(), str(shown))


func test_patterns_that_dim_get_no_line_inside():
	var art := add(world, SpriteArt.oval(Vector2i(40, 30)), {position = CENTRE})
	var line := BruteForce.outline(await mask_of(art), 2)
	outline(art)
	for code in [
		CASES,
		"void fragment() { COLOR.a *= mod(floor(FRAGCOORD.y / 2.0), 2.0) < 1.0 ? 0.3 : 0.9; }",
		"void fragment() { COLOR.a *= 0.6 + 0.4 * sin(SCREEN_UV.y * 30.0 + TIME); }",
		"void fragment() { COLOR = texture(TEXTURE, UV); COLOR.a *= 0.6 + 0.4 * sin(UV.y * 40.0); }",
		"uniform float depth = 0.8; void fragment() { COLOR.a *= 1.0 - UV.y * depth; }",
	]:
		art.material = SpriteArt.shaded(code)
		var inked := mask_where(await capture(viewport), func(it): return it.g > 0.115)
		check(inked.get_data() == line.get_data(), code)


func _with_cells_of(pixels: int) -> String:
	return BAYER.replace("ivec2(FRAGCOORD.xy)", "ivec2(FRAGCOORD.xy) / %d" % pixels)
