@tool
extends EditorPlugin
## Starts the runner once the editor has finished loading.


func _enter_tree():
	if TestRunner.option("suite") != "editor":
		return
	var files := EditorInterface.get_resource_filesystem()
	await files.sources_changed
	for frame in 10:
		await get_tree().process_frame
	add_child(TestRunner.new())
