@tool
extends EditorTestCase
## OutlineTileMapLayer in the editor.

const AREA := Rect2i(1, 1, 4, 3)


## Saves a scene with two linked layers, Ground and Walls, and returns its path.
func save_level() -> String:
	var root := Node2D.new()
	root.name = "Level"
	var tile_set := TileArt.shapes()
	for title in ["Ground", "Walls"]:
		var layer := OutlineTileMapLayer.new()
		layer.name = title
		layer.tile_set = tile_set
		layer.outline_color = Color.RED
		layer.group_data_layer = "hidden but saved"
		root.add_child(layer)
	TileArt.fill(root.get_child(0), AREA)
	root.get_child(0).linked_layers = [root.get_child(1)]
	return save_as_scene(root)


## How many line pixels the editor's 2D view shows from `corner`, at a zoom of 1.
func inked(corner := Vector2i.ZERO) -> int:
	EditorInterface.set_main_screen_editor("2D")
	await frames(3)
	var view := EditorInterface.get_editor_viewport_2d()
	view.global_canvas_transform = Transform2D(0, -corner)
	RenderingServer.force_draw(false)
	var image := view.get_texture().get_image()
	var is_red := func(pixel): return image.get_pixelv(pixel) == Color.RED
	return TileArt.cells_in(Rect2i(0, 0, 160, 100)).filter(is_red).size()


func perimeter(cells: Vector2i) -> int:
	return 32 * (cells.x + cells.y) - 4


func is_shown(layer: Node, property: String) -> bool:
	var matches := layer.get_property_list().filter(func(info): return info.name == property)
	check(matches[0].usage & PROPERTY_USAGE_STORAGE, property + " is saved")
	return matches[0].usage & PROPERTY_USAGE_EDITOR


## The tooltips of the buttons in the scene dock, configuration warnings among them.
func dock_tooltips() -> String:
	await get_tree().create_timer(1.0).timeout
	var text := ""
	var editor := EditorInterface.get_base_control()
	for dock in editor.find_children("*", "SceneTreeEditor", true, false):
		var item: TreeItem = dock.find_children("*", "Tree", false, false)[0].get_root()
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return text


func test_a_style_takes_the_place_of_the_own_look_and_shows_its_edits():
	var layer: OutlineTileMapLayer = (await open_scene(save_level())).get_child(0)
	var own := ["color", "width", "placement", "corners", "smooth"]
	layer.outline_style = OutlineStyle.new()
	layer.outline_style.placement = OutlineStyle.PLACEMENT_INSIDE
	check(not own.any(func(each): return is_shown(layer, "outline_" + each)))
	check(is_shown(layer, "outline_opacity") and is_shown(layer, "outline_unshaded"))
	check_eq(await inked(), 0)
	layer.outline_style.color = Color.RED
	check_eq(await inked(), perimeter(AREA.size))
	layer.outline_style = null
	check(own.all(func(each): return is_shown(layer, "outline_" + each)))


func test_data_layers_are_offered_by_type_as_soon_as_they_are_added():
	var layer: OutlineTileMapLayer = (await open_scene(save_level())).get_child(0)
	var relists := [0]
	layer.property_list_changed.connect(func(): relists[0] += 1)
	for each in [["ink", TYPE_COLOR], ["skip", TYPE_BOOL], ["kind", TYPE_INT]]:
		TileArt.add_data_layer(layer.tile_set, each[0], each[1])
	await frames(3)
	check(relists[0] > 0, "the inspector is told")
	var choices := {}
	for info in layer.get_property_list():
		if info.name.ends_with("_data_layer") and info.hint == PROPERTY_HINT_ENUM_SUGGESTION:
			choices[info.name] = info.hint_string
	check_eq(
		choices,
		{
			"group_data_layer": "ink,skip,kind",
			"color_data_layer": "ink",
			"exclude_data_layer": "skip"
		}
	)


func test_opening_and_saving_changes_nothing():
	var path := save_level()
	var before := FileAccess.get_file_as_string(path)
	var root := await open_scene(path)
	check_eq(await inked(), perimeter(AREA.size))
	var nodes := func(text): return text.substr(text.find("[node"))
	check_eq(nodes.call(await save_scene()), nodes.call(before))
	check_eq(root.get_child(0).linked_layers, [root.get_child(1)])
	check_eq(root.get_child(0).get_child_count(true), 0)


func test_painting_and_undo():
	var layer := (await open_scene(save_level())).get_child(0)
	var manager := EditorInterface.get_editor_undo_redo()
	manager.create_action("Paint tiles")
	for y in range(AREA.position.y, AREA.end.y):
		manager.add_do_method(layer, "set_cell", Vector2i(5, y), 0, Vector2i.ZERO, 0)
		manager.add_undo_method(layer, "set_cell", Vector2i(5, y), -1, Vector2i(-1, -1), -1)
	manager.commit_action()
	check_eq(await inked(), perimeter(AREA.size + Vector2i.RIGHT))
	history().undo()
	check_eq(await inked(), perimeter(AREA.size))


func test_scene_tabs_instances_and_duplicates():
	var path := save_level()
	await open_scene(path)
	var outer := Node2D.new()
	outer.name = "World"
	outer.add_child(load(path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
	outer.get_child(0).position.x = 64
	var level := (await open_scene(save_as_scene(outer))).get_child(0)
	check_eq(await inked(), perimeter(AREA.size), "instanced")
	check(not "linked_layers" in await save_scene(), "the instance overrides nothing")
	var copy := level.duplicate()
	copy.position.x = 0
	level.add_sibling(copy)
	check_eq(await inked(), 2 * perimeter(AREA.size), "duplicated")
	await open_scene(path)
	check_eq(await inked(), perimeter(AREA.size), "back in the first tab")


func test_a_large_map_follows_the_editors_view_even_after_a_hot_reload():
	var layer: OutlineTileMapLayer = (await open_scene(save_level())).get_child(0)
	for index in 300:
		layer.set_cell(Vector2i(index * 16, -40), 0, Vector2i.ZERO)
	for far in [Vector2i(900, 700), Vector2i(-500, 2000)]:
		TileArt.fill(layer, Rect2i(far + Vector2i.ONE, Vector2i(2, 2)))
		check_eq(await inked(far * 16), perimeter(Vector2i(2, 2)), str(far))
		await hot_reload()


func test_irrelevant_properties_are_hidden():
	var layer: OutlineTileMapLayer = (await open_scene(save_level())).get_child(0)
	EditorInterface.inspect_object(layer)
	await frames(3)
	check(is_shown(layer, "alpha_threshold") and not is_shown(layer, "group_data_layer"))
	layer.outline_shape = OutlineTileMapLayer.SHAPE_CELL
	layer.outline_grouping = OutlineTileMapLayer.GROUP_CUSTOM_DATA
	check(is_shown(layer, "group_data_layer") and not is_shown(layer, "alpha_threshold"))


func test_a_mistake_is_shown_on_the_node_until_it_is_fixed():
	var layer := (await open_scene(save_level())).get_child(0)
	layer.color_data_layer = "tint"
	check("color_data_layer" in await dock_tooltips(), "shown")
	TileArt.add_data_layer(layer.tile_set, "tint", TYPE_COLOR)
	check(not "color_data_layer" in await dock_tooltips(), "gone")


func test_hot_reload():
	var root := await open_scene(save_level())
	await hot_reload()
	check_eq(await inked(), perimeter(AREA.size))
	check_eq(root.get_child(0).linked_layers, [root.get_child(1)])
	TileArt.fill(root.get_child(1), Rect2i(5, 1, 1, 3))
	root.get_child(1).outline_enabled = false
	check_eq(await inked(), perimeter(AREA.size) - 46, "the link still reports")
	TileArt.data(root.get_child(0).tile_set, TileArt.BLOCK).modulate.a = 0
	check_eq(await inked(), 0, "the TileSet is still watched")
