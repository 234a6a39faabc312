@tool
extends EditorPlugin
## Follows the tutorial's first steps in the editor, and saves the window as its argument.

const SIZE := Vector2i(1200, 720)
const INSPECTOR_WIDTH: float = 380.0


func _enter_tree() -> void:
	var root := get_tree().root
	await EditorInterface.get_resource_filesystem().sources_changed
	root.mode = Window.MODE_WINDOWED
	root.size = SIZE
	EditorInterface.get_inspector().custom_minimum_size.x = INSPECTOR_WIDTH
	await _frames(10)
	while EditorInterface.get_edited_scene_root():
		EditorInterface.close_scene()
	EditorInterface.open_scene_from_path("res://manual/tutorial.tscn")
	await _frames(10)
	EditorInterface.set_main_screen_editor("2D")
	var player := EditorInterface.get_edited_scene_root().get_child(0)
	EditorInterface.get_selection().add_node(player)
	var menu: PopupMenu = root.find_children("Keyline", "PopupMenu", true, false)[0]
	var titles := range(menu.item_count).map(menu.get_item_text)
	menu.index_pressed.emit(titles.find("Add 2D Outline"))
	var target: OutlineTarget2D = player.get_child(0)
	target.outline_color = Color.AQUAMARINE
	await _frames(30)
	RenderingServer.force_draw(false)
	root.get_texture().get_image().save_png(OS.get_cmdline_user_args()[0])
	get_tree().quit()


func _frames(count: int) -> void:
	for frame: int in count:
		await get_tree().process_frame
