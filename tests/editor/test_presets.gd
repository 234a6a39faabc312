@tool
extends EditorTestCase
## Presets are picked as copies, and nothing in the editor rewrites their files.

const FOLDER := "res://addons/keyline/styles"
const GLOW := FOLDER + "/soft_glow.tres"


## A target in an open scene, shown in the inspector.
func inspected(style: OutlineStyle = null) -> OutlineTarget2D:
	var sprite := Sprite2D.new()
	sprite.add_child(OutlineTarget2D.new(), true)
	sprite.get_child(0).outline_style = style
	var root := await open_scene(save_as_scene(sprite))
	EditorInterface.edit_node(root.get_child(0))
	await frames(2)
	await open_first_group()
	return root.get_child(0)


func open_first_group() -> void:
	var inspector := EditorInterface.get_inspector()
	inspector.find_children("*", "EditorInspectorSection", true, false)[0].unfold()
	await frames(2)


func open_picker() -> PopupPanel:
	var picker: Node = inspector_rows("outline_style").filter(func(it): return it.label == "Preset")[0]
	picker.find_children("*", "Button", false, false)[0].pressed.emit()
	await frames(4)
	return picker.find_children("*", "PopupPanel", false, false)[0]


func test_the_picker_shows_each_preset_and_assigns_a_copy():
	var file := FileAccess.get_file_as_string(GLOW)
	var target := await inspected()
	var popup := await open_picker()
	var cards := popup.find_children("*", "Button", true, false)
	var files := Array(DirAccess.get_files_at(FOLDER))
	var titles := files.map(func(it): return it.get_basename().capitalize())
	check_eq(cards.map(func(it): return str(it.name)), titles)
	var picture := await capture(popup)
	save_image(picture)
	var swatches := {}
	for swatch in popup.find_children("*Swatch", "", true, false):
		swatches[picture.get_region(swatch.get_global_rect()).get_data()] = true
	check_eq(swatches.size(), files.size(), "swatches that differ")

	cards[titles.find("Soft Glow")].pressed.emit()
	await frames(2)
	check(not is_instance_valid(popup), "the popup is gone")
	check_eq(target.outline_style.glow_width, load(GLOW).glow_width)
	target.outline_style.set("width", 11.0)
	var scene := await save_scene()
	check("width = 11.0" in scene and not FOLDER in scene, scene)
	check_eq(FileAccess.get_file_as_string(GLOW), file)
	check(load(GLOW).width != 11.0)
	history().undo()
	check_eq(target.outline_style, null, "after undo")


func test_a_preset_that_is_dropped_on_the_property_becomes_a_copy():
	var target := await inspected()
	var row: Node = inspector_rows("outline_style").filter(func(it): return it.label != "Preset")[0]
	row.emit_changed("outline_style", load(GLOW))
	await frames(2)
	check_eq(
		[target.outline_style.resource_path, target.outline_style.resource_name], ["", "Soft Glow"]
	)
	check_eq(target.outline_style.glow_width, load(GLOW).glow_width)


func test_a_preset_that_is_dropped_on_several_nodes_becomes_a_copy():
	var sprite := Sprite2D.new()
	for count in 2:
		sprite.add_child(OutlineTarget2D.new(), true)
	var targets := (await open_scene(save_as_scene(sprite))).get_children()
	EditorInterface.get_selection().clear()
	targets.map(EditorInterface.get_selection().add_node)
	await frames(4)
	await open_first_group()
	var row: Node = inspector_rows("outline_style").filter(func(it): return it.label != "Preset")[0]
	row.emit_changed("outline_style", load(GLOW))
	await frames(2)
	check_eq(
		targets.map(func(it): return it.outline_style.resource_name), ["Soft Glow", "Soft Glow"]
	)
	check(not FOLDER in await save_scene(), "the scene names no preset")
	history().undo()
	check_eq(targets.map(func(it): return it.outline_style), [null, null], "after undo")


func test_an_untouched_chain_is_saved_without_a_warning():
	var path := FOLDER + "/sticker.tres"
	var sticker: OutlineStyle = load(path)
	await inspected(sticker)
	EditorInterface.set_object_edited(sticker.next_style, true)
	check(path in await save_scene(), "the scene still names it")


func test_a_copy_has_a_chain_of_its_own():
	var target := await inspected()
	(await open_picker()).find_child("Sticker", true, false).pressed.emit()
	var rim: OutlineStyle = load(FOLDER + "/sticker.tres").next_style
	check(target.outline_style.next_style != rim)
	check_eq(target.outline_style.next_style.width, rim.width)


func test_a_scene_that_names_a_preset_cannot_rewrite_it():
	var file := FileAccess.get_file_as_string(GLOW)
	var preset: OutlineStyle = load(GLOW)
	await inspected(preset)
	await hot_reload()
	EditorInterface.edit_resource(preset)
	await frames(3)
	check_eq(inspector_rows("width").map(func(it): return it.read_only), [true])
	var width := preset.width
	preset.set("width", 11.0)
	expect_log("did not save the changes to its preset " + GLOW)
	check(GLOW in await save_scene(), "the scene still names it")
	check_eq(FileAccess.get_file_as_string(GLOW), file)
	preset.width = width
	EditorInterface.set_object_edited(preset, false)
	check_eq(ResourceSaver.save(preset, SCRATCH.path_join("mine.tres")), OK)
	check(FileAccess.file_exists(SCRATCH.path_join("mine.tres")), "Save As works")
