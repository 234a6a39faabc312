@tool
extends EditorPlugin
## Opens and saves each scene on the command line, in an editor that has no Keyline, and quits.


func _enter_tree():
	await EditorInterface.get_resource_filesystem().sources_changed
	for path in OS.get_cmdline_user_args():
		await _frames(5)
		EditorInterface.open_scene_from_path(path)
		await _frames(5)
		var root := EditorInterface.get_edited_scene_root()
		root.editor_description = "saved with %d" % root.find_children("*", "MissingNode").size()
		EditorInterface.save_scene_as(path, false)
	await _frames(5)
	get_tree().quit()


func _frames(count: int):
	for frame in count:
		await get_tree().process_frame
