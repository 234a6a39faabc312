extends WireRenderCase
## A style's weight thins the line on one side, on tiles, sprites and models alike.

const MIDDLE := Vector2(161, 91)
const SIDES := [Vector2.LEFT, Vector2.UP, Vector2.RIGHT, Vector2.DOWN]

var style := OutlineStyle.new()


func test_on_tiles_whichever_way_they_are_turned():
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = TileArt.shapes()
	TileArt.fill(layer, Rect2i(-2, -2, 4, 4))
	layer.outline_style = style
	layer.position = MIDDLE
	viewport.add_child(layer)
	await check_sides("tiles")
	layer.rotation = PI / 2
	await check_sides("turned tiles")


func test_on_a_sprite_whichever_way_it_is_turned():
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(
		Image.create_empty(64, 64, false, Image.FORMAT_RGB8)
	)
	sprite.position = MIDDLE
	sprite.add_child(WireMeshes.configured(OutlineTarget2D.new(), {outline_style = style}))
	viewport.add_child(sprite)
	await check_sides("a sprite")
	sprite.rotation = PI / 2
	await check_sides("a turned sprite")


func test_on_a_model():
	camera.set_orthogonal(182.0 / 64.0, 0.1, 10)
	viewport.add_child(OutlineCompositor.new())
	var node := stage(BoxMesh.new(), plain(Color.BLACK))
	node.add_child(WireMeshes.configured(OutlineTarget3D.new(), {outline_style = style}))
	await check_sides("a model")


## The shape is 64 pixels square.
func check_sides(what: String):
	style.width = 8
	for smooth in [false, true]:
		for case in [[Vector2(-3, 0), [4, 6, 8, 6]], [Vector2.DOWN, [6, 8, 6, 4]]]:
			WireMeshes.configured(
				style, {smooth = smooth, weight = 0.5, weight_direction = case[0]}
			)
			await frames(3)
			var image := await capture(viewport)
			for side in 4:
				var width := 0.0
				for step in range(32, 44):
					var pixel: Vector2 = MIDDLE + SIDES[side] * (step + 0.5)
					width += image.get_pixelv(pixel.floor()).g
				var facts := [what, smooth, case[0], SIDES[side]]
				check_near(width, case[1][side], 0.4, "%s, smooth %s, thin to %s, at %s" % facts)


func test_a_sprite_s_heavy_side_fills_a_narrow_slot():
	var is_solid := func(pixel): return pixel.x < 30 or pixel.x >= 37
	var sprite := Sprite2D.new()
	sprite.texture = ImageTexture.create_from_image(TileArt.image(Vector2i(64, 64), is_solid))
	sprite.position = MIDDLE
	sprite.add_child(WireMeshes.configured(OutlineTarget2D.new(), {outline_style = style}))
	viewport.add_child(sprite)
	WireMeshes.configured(style, {width = 8, weight = 0.9, weight_direction = Vector2.LEFT})
	for smooth in [false, true]:
		style.smooth = smooth
		var image := await capture(viewport)
		for x in range(159, 166):
			check_eq(image.get_pixel(x, 91), Color.WHITE, str(smooth, x))
