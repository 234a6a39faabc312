extends TestCase
## What games were written against, and what they saved, still works.

const LISTING := "res://support/released/api.txt"
const SCENE := "res://support/released/every_property.tscn"


func test_the_api_still_contains_the_listing():
	var current := PublicApi.lines()
	for line in _listing():
		check(line in current, "gone or changed: " + line)


func test_the_listing_has_all_that_is_public():
	var listing := _listing()
	for line in PublicApi.lines():
		check(line in listing, "add to api.txt: " + line)


func test_the_saved_scene_loads_with_the_same_values():
	var scene: PackedScene = load(SCENE)
	var root := scene.instantiate()
	add_viewport().add_child(root)
	await frames(2)
	var state := scene.get_state()
	for index in state.get_node_count():
		var node := root.get_node(state.get_node_path(index))
		check_eq(node.get_class(), state.get_node_type(index))
		if node.get_class() not in PublicApi.CLASSES:
			continue
		for property in state.get_node_property_count(index):
			var key := state.get_node_property_name(index, property)
			var saved = state.get_node_property_value(index, property)
			var what := "%s.%s" % [node.name, key]
			if saved is Array and key != "exclude":
				check_eq(Array(node.get(key)), saved.map(node.get_node), what)
			elif saved is float:
				check_near(node.get(key), saved, 1e-6, what)
			else:
				check_eq(node.get(key), saved, what)


func test_the_saved_scene_sets_every_property():
	var state: SceneState = load(SCENE).get_state()
	var saved := []
	for index in state.get_node_count():
		for property in state.get_node_property_count(index):
			var key := state.get_node_property_name(index, property)
			saved.append("%s.%s" % [state.get_node_type(index), key])
	for type in PublicApi.CLASSES.filter(ClassDB.is_parent_class.bind("Node")):
		for property in PublicApi.properties(type):
			var key := "%s.%s" % [type, property.name]
			if property.usage & PROPERTY_USAGE_STORAGE:
				check(key in saved, "add a node to the scene that sets " + key)


func test_the_saved_style_has_every_property_and_loads_with_them():
	var root: Node = load(SCENE).instantiate()
	var style: OutlineStyle = root.get_node("StyledTiles").outline_style
	var text := FileAccess.get_file_as_string(SCENE).get_slice('id="OutlineStyle_every"]', 1)
	var saved := {}
	for line in text.get_slice("\n\n", 0).split("\n", false):
		saved[line.get_slice(" = ", 0)] = line.get_slice(" = ", 1)
	for property in PublicApi.properties("OutlineStyle"):
		if not check(property.name in saved, "add to the scene's style: " + property.name):
			continue
		if property.type == TYPE_OBJECT:
			check(style.get(property.name) != null, property.name)
		else:
			check_eq(style.get(property.name), str_to_var(saved[property.name]), property.name)
	root.free()


func _listing() -> PackedStringArray:
	var lines := FileAccess.get_file_as_string(LISTING).split("\n", false)
	check(lines.size() > 0, "the listing is empty")
	return lines
