extends Node
## The menu. Every scene directly inside a feature's folder is a page.
##
## After `--` on the command line, `--page=cave` picks the first page, and `--screenshots=FOLDER`
## saves a picture of each page that matches and quits.

const FEATURES: Dictionary[String, String] = {
	"tiles": "2D",
	"ui": "UI",
	"outline": "3D",
	"styles": "Styles",
	"wireframe": "Wires",
	"device": "Device",
}
const FRAMES_BEFORE_SCREENSHOT: int = 5

var _page: Node
var _group := ButtonGroup.new()


func _ready() -> void:
	for feature: String in FEATURES:
		_add_tabs(feature)
	var pattern := "*%s*" % _option("page")
	var tabs := _group.get_buttons().filter(
		func(tab: Button) -> bool: return tab.name.match(pattern)
	)
	tabs.sort_custom(func(a: Button, b: Button) -> bool: return a.get_index() < b.get_index())
	if _option("screenshots"):
		_save_screenshots(tabs, _option("screenshots"))
	elif tabs:
		tabs[0].button_pressed = true


func _add_tabs(feature: String) -> void:
	var heading := Label.new()
	heading.text = " " + FEATURES[feature]
	heading.modulate.a = 0.6
	%Tabs.add_child(heading)
	for file: String in ResourceLoader.list_directory("res://" + feature):
		if file.ends_with(".tscn"):
			var tab := Button.new()
			tab.name = "%s_%s" % [feature, file.get_basename()]
			tab.text = file.get_basename().capitalize()
			tab.toggle_mode = true
			tab.button_group = _group
			tab.focus_mode = Control.FOCUS_NONE
			tab.mouse_filter = Control.MOUSE_FILTER_PASS
			tab.toggled.connect(_on_tab_toggled.bind("res://%s/%s" % [feature, file]))
			%Tabs.add_child(tab)


func _on_tab_toggled(on: bool, path: String) -> void:
	if not on:
		return
	if _page:
		_page.free()
	_page = (load(path) as PackedScene).instantiate()
	add_child(_page)


func _save_screenshots(tabs: Array, folder: String) -> void:
	DirAccess.make_dir_recursive_absolute(folder)
	for tab: Button in tabs:
		await get_tree().process_frame
		tab.button_pressed = true
		var unbuilt := _page.find_children("*", "OutlineInk3D")
		for ink: OutlineInk3D in unbuilt:
			ink.built.connect(func() -> void: unbuilt.erase(ink))
		var frame: int = 0
		while frame < FRAMES_BEFORE_SCREENSHOT or unbuilt:
			await RenderingServer.frame_post_draw
			frame += 1
		var path := folder.path_join(tab.name + ".png")
		if get_viewport().get_texture().get_image().save_png(path) == OK:
			print("Saved ", path)
	get_tree().quit()


func _option(key: String) -> String:
	for argument: String in OS.get_cmdline_user_args():
		if argument.begins_with("--%s=" % key):
			return argument.split("=", true, 1)[1]
	return ""
