extends TestCase
## The hidden second copies of `outline_style` and `linked_layers` change nothing that a user sees.
## editor/test_without_library shows what they are for.

const HEAD := """[gd_scene format=3]
[sub_resource type="OutlineStyle" id="a"]
width = 2.0
[sub_resource type="OutlineStyle" id="b"]
resource_local_to_scene = true
width = 3.0
[node name="Layer" type="OutlineTileMapLayer"%s]
%s
[node name="Other" type="TileMapLayer" parent="."]
"""
const DEFERRED := ' node_paths=PackedStringArray("linked_layers")'
const PLAIN := 'outline_style = SubResource("a")\nlinked_layers = [NodePath("Other")]\n'
const SPARE := '_spare_style = [[SubResource("a")]]\n_spare_links = [NodePath("Other")]\n'

var _folder := DirAccess.create_temp("keyline")
var _scenes := 0


func scene(plain: String, spare: String) -> PackedScene:
	_scenes += 1
	var path := _folder.get_current_dir().path_join("%d.tscn" % _scenes)
	var text := HEAD % [DEFERRED if "linked" in plain else "", plain + spare]
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return load(path)


## The names of the properties that a scene saves for its instance of `base`.
func overrides(base: PackedScene, edit: Callable) -> Array:
	var level := Node2D.new()
	var layer := base.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	level.add_child(layer)
	layer.owner = level
	edit.call(layer)
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	var state := packed.get_state()
	var name_of := func(index): return str(state.get_node_property_name(1, index))
	return range(state.get_node_property_count(1)).map(name_of)


func test_either_form_loads_before_the_node_enters_the_tree():
	for forms in [[PLAIN, ""], ["", SPARE], [PLAIN, SPARE]]:
		var layer: OutlineTileMapLayer = scene(forms[0], forms[1]).instantiate()
		var copy := layer.duplicate()
		for each in [layer, copy]:
			check_eq(each.outline_style.width, 2.0, str(forms))
			check_eq(Array(each.linked_layers), [each.get_node("Other")], str(forms))
			each.free()


func test_the_plain_form_counts_where_a_hand_has_changed_it():
	var edited := 'outline_style = SubResource("b")\nlinked_layers = []\n'
	var layer: OutlineTileMapLayer = scene(edited, SPARE).instantiate()
	add_child(layer)
	check_eq([layer.outline_style.width, layer.linked_layers.size()], [3.0, 0])


func test_a_style_that_is_local_to_its_scene_stays_so():
	var local := scene("", '_spare_style = [[SubResource("b")]]')
	var layers := [local.instantiate(), local.instantiate()]
	layers.map(add_child)
	check(layers[0].outline_style != layers[1].outline_style)
	check_eq(layers[0].outline_style.width, 3.0)


func test_an_instance_saves_only_what_was_changed_whatever_form_its_base_has():
	if not OS.has_feature("editor"):
		skip("an export template keeps no state of instances")
		return
	var restyle := func(layer): layer.outline_style = OutlineStyle.new()
	for case in [
		[PLAIN, "", ["outline_style"]],
		["", SPARE, ["outline_style", "_spare_style"]],
		[PLAIN, SPARE, ["outline_style", "_spare_style"]],
	]:
		var base := scene(case[0], case[1])
		check_eq(overrides(base, add_and_remove), [], str(case))
		check_eq(overrides(base, restyle), case[2], str(case))


func add_and_remove(layer: Node):
	add_child(layer.get_parent())
	remove_child(layer.get_parent())


func test_a_copy_keeps_its_link_to_a_layer_outside_it():
	var layer := OutlineTileMapLayer.new()
	var other := TileMapLayer.new()
	[layer, other].map(add_child)
	layer.linked_layers = [other]
	var copy := layer.duplicate()
	other.add_child(copy)
	check_eq(Array(copy.linked_layers), [other])
