@tool
extends EditorTestCase
## Scenes that a second editor saves, in a project that has no Keyline, lose no reference.

const RELEASED := "res://support/released/every_property.tscn"
const SAVER := "res://support/editor/save_each_scene.gd"
const LOOKS := """[gd_scene format=3]
[ext_resource type="OutlineStyle" path="res://scratch/gold.tres" id="gold"]
[sub_resource type="OutlineStyle" id="own"]
resource_local_to_scene = true
width = 7.0
[node name="Looks" type="Node2D"]
[node name="Shared" type="OutlineTarget2D" parent="."]
outline_style = ExtResource("gold")
[node name="Local" type="OutlineTarget2D" parent="."]
outline_style = SubResource("own")
[node name="Cleared" type="OutlineTarget2D" parent="."]
outline_style = ExtResource("gold")
[node name="Bare" type="OutlineTileMapLayer" parent="."]
"""
const LEVEL := """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://scratch/looks.tscn" id="looks"]
[sub_resource type="OutlineStyle" id="wide"]
width = 9.0
[node name="Level" type="Node2D"]
[node name="Walls" type="TileMapLayer" parent="."]
[node name="Looks" parent="." instance=ExtResource("looks")]
[node name="Cleared" parent="Looks" index="2"]
outline_style = null
[node name="Bare" parent="Looks" index="3" node_paths=PackedStringArray("linked_layers")]
outline_style = SubResource("wide")
linked_layers = [null, NodePath("../../Walls")]
[editable path="Looks"]
"""


func test_styles_links_and_overrides_survive():
	var gold := OutlineStyle.new()
	gold.color = Color.GOLD
	ResourceSaver.save(gold, SCRATCH.path_join("gold.tres"))
	var texts := {every = FileAccess.get_file_as_string(RELEASED), looks = LOOKS, level = LEVEL}
	var paths := texts.keys().map(func(it): return SCRATCH.path_join(it + ".tscn"))
	var before := []
	for path in paths:
		FileAccess.open(path, FileAccess.WRITE).store_string(texts.values()[before.size()])
		before.append(_contents(path))
		await open_scene(path)
		await save_scene()
		EditorInterface.close_scene()
		check_eq(_contents(path), before[-1], path + " saved with the library")
	check_eq(before[2]["Looks/Bare:linked_layers"], [null, ^"Walls"])

	_save_without_library(paths)
	for index in paths.size():
		var text := FileAccess.get_file_as_string(paths[index])
		check(text.match('*"saved with ?*"*') and not "with 0" in text, "it had placeholders")
		check(not "outline_style =" in text and not "linked_layers =" in text, "Godot drops these")
		var after := _contents(paths[index])
		for key in before[index]:
			check_eq(after.get(key), before[index][key], key)
	var every: Node = _fresh(paths[0])
	check_eq(every.get_node("StyledTiles").outline_style, every.get_node("Model/Ink").outline_style)
	every.free()


func _save_without_library(scenes: Array):
	var folder := DirAccess.create_temp("keyline")
	var project := folder.get_current_dir()
	var files := {
		"project.godot": '[editor_plugins]\nenabled=PackedStringArray("res://addons/a/plugin.cfg")',
		"addons/a/plugin.cfg": FileAccess.get_file_as_string("res://runner/plugin.cfg"),
		"addons/a/plugin.gd": FileAccess.get_file_as_string(SAVER),
	}
	for path in TestRunner.find_files(SCRATCH, "*"):
		files[path.trim_prefix("res://")] = FileAccess.get_file_as_string(path)
	for file in files:
		folder.make_dir_recursive(file.get_base_dir())
		FileAccess.open(project.path_join(file), FileAccess.WRITE).store_string(files[file])
	var options := ["--headless", "--editor", "--quit-after", "3000", "--path", project, "--"]
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), options + scenes, output, true), 0, output[0])
	for path in scenes:
		DirAccess.copy_absolute(project.path_join(path.trim_prefix("res://")), path)


func _fresh(path: String) -> Node:
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()


## Every public property of each Keyline node in a scene's file.
func _contents(path: String) -> Dictionary:
	var root := _fresh(path)
	var contents := {}
	for node in root.find_children("*"):
		if node.get_class() in PublicApi.CLASSES:
			for property in PublicApi.properties(node.get_class()):
				var key := "%s:%s" % [root.get_path_to(node), property.name]
				contents[key] = _plain(node.get(property.name), root)
	root.free()
	return contents


func _plain(value, root: Node):
	if value is Array:
		return Array(value).map(_plain.bind(root))
	if value is Node:
		return root.get_path_to(value)
	if value is OutlineStyle:
		var members := PublicApi.properties("OutlineStyle").map(func(it): return value.get(it.name))
		return _plain(members + [value.resource_local_to_scene], root)
	return value.get_class() if value is Resource else (null if value == null else value)
