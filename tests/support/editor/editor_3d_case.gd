@tool
class_name Editor3DCase
extends EditorTestCase
## The base of tests of nodes that draw in the 3D editor.


## How many pixels of the 3D editor are magenta.
func preview() -> int:
	EditorInterface.set_main_screen_editor("3D")
	var image := await capture(EditorInterface.get_editor_viewport_3d())
	return Array(image.get_data().to_int32_array()).count(0xFFFF00FF - (1 << 32))


func shown(node: Node) -> Array:
	var in_editor := func(property): return property.usage & PROPERTY_USAGE_EDITOR
	return node.get_property_list().filter(in_editor).map(func(property): return property.name)


## The warnings that the Scene dock shows.
func warnings() -> String:
	await capture(EditorInterface.get_editor_viewport_3d())
	await get_tree().create_timer(1.2).timeout
	var text := ""
	var dock := (
		EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)[0]
	)
	for tree: Tree in dock.find_children("*", "Tree", true, false):
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return " ".join(text.replace("\n", " ").split(" ", false))
