@tool
class_name EditorTestCase
extends TestCase
## The base of tests that run inside the editor. Their scripts need `@tool`.

## Where a test may write. It is ignored by git, and emptied after each test.
const SCRATCH := "res://scratch"

static var _scenes_made := 0


func before_each():
	DirAccess.make_dir_recursive_absolute(SCRATCH)


func after_each():
	while EditorInterface.get_edited_scene_root():
		EditorInterface.call("close_scene")
		await frames(1)
	for file in TestRunner.find_files(SCRATCH, "*"):
		DirAccess.remove_absolute(file)
		EditorInterface.get_resource_filesystem().update_file(file)


## Saves `root` and the nodes under it as a scene, frees it, and returns the path.
func save_as_scene(root: Node) -> String:
	if root.name.is_empty():
		root.name = "Root"
	for node in root.find_children("*", "", true, false):
		if not node.owner:
			node.owner = root
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	_scenes_made += 1
	var path := SCRATCH.path_join("scene_%d.tscn" % _scenes_made)
	check_eq(ResourceSaver.save(scene, path), OK, "saving " + path)
	return path


## Opens a scene in a tab of its own, and returns the root that the editor made.
func open_scene(path: String) -> Node:
	EditorInterface.open_scene_from_path(path)
	await frames(3)
	return EditorInterface.get_edited_scene_root()


## Saves the open scene, and returns the text of its file.
func save_scene() -> String:
	var path := EditorInterface.get_edited_scene_root().scene_file_path
	EditorInterface.save_scene_as(path, false)
	await frames(1)
	return FileAccess.get_file_as_string(path)


## The inspector's rows for a property, where their group is open.
func inspector_rows(property: String) -> Array:
	var rows := EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	var is_it := func(row):
		return row.get_edited_property() == property and row.is_visible_in_tree()
	return rows.filter(is_it)


## The open scene's undo history.
func history() -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	var root := EditorInterface.get_edited_scene_root()
	return manager.get_history_undo_redo(manager.get_object_history_id(root))


## Reloads the library as the editor does after a build.
func hot_reload():
	# Tests run inside `process_frame`, which holds the library's closures until it has been emitted.
	_reload.call_deferred()
	await frames(4)


func _reload():
	var status := GDExtensionManager.reload_extension("res://addons/keyline/keyline.gdextension")
	check_eq(status, GDExtensionManager.LOAD_STATUS_OK, "reloading the library")
