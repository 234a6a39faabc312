@tool
extends EditorTestCase
## OutlineTarget2D in the editor.


func inked(color: Color) -> int:
	EditorInterface.set_main_screen_editor("2D")
	await frames(3)
	var view := EditorInterface.get_editor_viewport_2d()
	view.global_canvas_transform = Transform2D()
	RenderingServer.force_draw(false)
	var image := view.get_texture().get_image()
	var is_inked := func(pixel): return image.get_pixelv(pixel) == color
	return TileArt.cells_in(Rect2i(0, 0, 160, 100)).filter(is_inked).size()


## A square of 20 pixels that draws its own line, and another that is captured.
func open_squares() -> Node:
	var root := Node2D.new()
	var sprite := Sprite2D.new()
	sprite.texture = GradientTexture2D.new()
	sprite.texture.gradient = Gradient.new()
	sprite.texture.width = 20
	sprite.texture.height = 20
	sprite.position = Vector2(30, 40)
	for node in [sprite, SpriteArt.block(Rect2(80, 30, 20, 20))]:
		var target := OutlineTarget2D.new()
		target.outline_color = Color.RED
		node.add_child(target, true)
		root.add_child(node, true)
	return await open_scene(save_as_scene(root))


func test_it_previews_and_saves_nothing_of_its_own():
	var root := await open_squares()
	var targets := root.find_children("*", "OutlineTarget2D")
	check_eq(await inked(Color.RED), 160)
	var saved := await save_scene()
	for word in ["material", "visibility_layer", "Viewport"]:
		check(word not in saved, word)
	for target in targets:
		target.outline_color = Color.GREEN
		target.outline_corners = OutlineTarget2D.CORNERS_SQUARE
	check_eq(await inked(Color.GREEN), 168)


func test_it_draws_again_after_a_hot_reload():
	await open_squares()
	await inked(Color.RED)
	await hot_reload()
	check_eq(await inked(Color.RED), 160)


func test_a_parent_that_is_3d_gets_a_warning():
	var root := Node3D.new()
	root.name = "Root"
	root.add_child(OutlineTarget2D.new(), true)
	root.add_child(Node2D.new(), true)
	root.get_child(1).add_child(OutlineTarget2D.new(), true)
	await open_scene(save_as_scene(root))
	await frames(10)
	var warned := []
	for tree in EditorInterface.get_base_control().find_children("*", "Tree", true, false):
		var item: TreeItem = tree.get_root()
		while item:
			for button in item.get_button_count(0):
				if "is a 3D node" in item.get_button_tooltip_text(0, button).replace("\n", " "):
					warned.append(item.get_parent().get_text(0))
			item = item.get_next_in_tree()
	check(not warned.is_empty() and warned.all(func(it): return it == "Root"), str(warned))
