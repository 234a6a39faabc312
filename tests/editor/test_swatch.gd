@tool
extends EditorTestCase
## The picture of an OutlineStyle in the inspector.


func picture() -> Image:
	await frames(4)
	var swatch: Control = EditorInterface.get_inspector().find_child("*Swatch", true, false)
	RenderingServer.force_draw(false)
	return swatch.get_viewport().get_texture().get_image().get_region(swatch.get_global_rect())


func count_of(image: Image, color: Color) -> int:
	var pixels := TileArt.cells_in(Rect2i(Vector2i.ZERO, image.get_size()))
	return pixels.filter(func(pixel): return image.get_pixelv(pixel) == color).size()


func test_the_swatch_follows_edits():
	var style := OutlineStyle.new()
	style.color = Color.RED
	EditorInterface.edit_resource(style)
	var thin := count_of(await picture(), Color.RED)
	check(thin > 300, "the line has %d pixels" % thin)
	style.color = Color.BLUE
	var image := await picture()
	check_eq(count_of(image, Color.RED), 0)
	check_near(count_of(image, Color.BLUE), thin, 0)
	style.width = 3
	image = await picture()
	check_near(count_of(image, Color.BLUE), 3 * thin, 0.4 * thin, "the line widens")

	style.material = ShaderMaterial.new()
	style.material.shader = Shader.new()
	style.material.shader.code = "shader_type canvas_item; void fragment() { COLOR.g = 1.0; }"
	check_eq(count_of(await picture(), Color.CYAN), count_of(image, Color.BLUE))
	style.smooth = true
	style.glow_width = 12
	style.dash_length = 8
	save_image(await picture())
	EditorInterface.inspect_object(null)


func test_every_layer_of_a_style_shows():
	var style := OutlineStyle.new()
	EditorInterface.edit_resource(style)
	var last := await picture()
	for edit in [
		["gap", 2],
		["next_style", LayerCase.styled({color = Color.RED})],
		["hidden_fill_color", Color.BLUE],
		["fill_pattern", OutlineStyle.PATTERN_DOTS],
		["pattern_size", 5],
		["shadow_offset", Vector2(3, 3)],
		["shadow_color", Color.GREEN],
		["shadow_offset", Vector2(6, 4)],
		["shadow_size", 3],
		["weight", 0.9],
	]:
		style.set(edit[0], edit[1])
		var image := await picture()
		var shows: bool = edit[0] != "shadow_offset" or style.shadow_color.a > 0
		check_eq(BruteForce.differences(image, last).size() > 50, shows, edit[0])
		last = image
	style.next_style.color = Color.MAGENTA
	check(count_of(await picture(), Color.MAGENTA) > 300, "an edit of the next style shows")
	save_image(await picture())
	EditorInterface.inspect_object(null)
