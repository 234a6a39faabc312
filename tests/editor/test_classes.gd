@tool
extends EditorTestCase
## What the editor shows of every class.


func test_each_class_has_an_icon():
	var extension := ConfigFile.new()
	extension.load("res://addons/keyline/keyline.gdextension")
	for type in PublicApi.CLASSES:
		var icon = load("res://addons/keyline".path_join(extension.get_value("icons", type)))
		check(icon is Texture2D and icon.get_image().get_used_rect().has_area(), type)


func test_help_describes_every_member_and_gives_an_example():
	var scripts := EditorInterface.get_script_editor()
	for type in PublicApi.CLASSES:
		scripts.goto_help("class_name:" + type)
		await frames(3)
		var pages := scripts.find_children(type, "EditorHelp", true, false)
		if not check_eq(pages.size(), 1, type + " help pages"):
			continue
		var page: RichTextLabel = pages[0].find_children("*", "RichTextLabel", true, false)[0]
		var text := page.get_parsed_text()
		var description := text.get_slice("Description", 1).get_slice("Properties", 0)
		check(" = " in description or " := " in description, type + " has no example")
		check(not "no description" in text, type + " has an undescribed member:\n" + text)
		check(not "```" in text and not "[code" in text, type + " shows markup")


func test_numbers_have_ranges_or_choices():
	for type in PublicApi.CLASSES:
		for property in PublicApi.properties(type):
			if property.type in [TYPE_INT, TYPE_FLOAT]:
				check(property.hint != PROPERTY_HINT_NONE, "%s.%s" % [type, property.name])


func test_the_create_dialog_offers_only_the_public_classes():
	var ours := Array(ClassDB.get_class_list()).filter(
		func(type):
			return (
				ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
				and ClassDB.is_parent_class(type, "Node")
				and ClassDB.can_instantiate(type)
			)
	)
	for type in ours:
		check(type in PublicApi.CLASSES, type)


## The editor's threads outlive each library that a hot reload replaces.
func test_a_thread_may_end_after_the_library_is_unloaded():
	check("ended" in run_game("res://support/editor/thread_outlives_library.gd"))
