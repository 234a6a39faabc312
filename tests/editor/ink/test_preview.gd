@tool
extends Editor3DCase
## OutlineInk3D in the editor.

const LOOK := {outline_color = Color.MAGENTA, min_width = 6, max_width = 6}


func scene() -> String:
	var root := WireMeshes.instance(WireMeshes.configured(BoxMesh.new(), {size = Vector3.ONE * 2}))
	root.name = "Box"
	root.add_child(
		WireMeshes.instance(WireMeshes.configured(PlaneMesh.new(), {size = Vector2(3, 3)})), true
	)
	root.add_child(WireMeshes.configured(OutlineInk3D.new(), LOOK), true)
	return save_as_scene(root)


func has_ink_at_the_foot() -> bool:
	var view := EditorInterface.get_editor_viewport_3d()
	var image := await capture(view)
	var camera := view.get_camera_3d()
	var foot := Vector3(0.5, 0, signf(camera.global_position.z))
	var pixel := image.get_pixelv(camera.unproject_position(foot))
	return pixel.r > 0.9 and pixel.g < 0.2


func test_it_previews_with_contact_lines_and_saves_nothing_generated():
	var ink: OutlineInk3D = (await open_scene(scene())).get_node("OutlineInk3D")
	WireMeshes.configured(ink, {enabled = false, contact_lines = false})
	check_eq(await preview(), 0, "disabled")
	var without := await save_scene()
	ink.enabled = true
	check(await preview() > 200, "the preview")
	check_eq(await save_scene(), without.replace("enabled = false\n", ""))
	check_eq(ink.get_child_count(true), 0)
	await get_tree().create_timer(0.5).timeout
	check(not await has_ink_at_the_foot(), "no contact lines")
	ink.contact_lines = true
	# Nothing else asks the editor for the frames that finish the work.
	await ink.built
	check(await has_ink_at_the_foot(), "the contact lines")


func test_it_warns_of_what_it_cannot_draw():
	var root := await open_scene(scene())
	var ink: OutlineInk3D = root.get_node("OutlineInk3D")
	ink.outline_style = OutlineStyle.new()
	check(not "outline_style" in await warnings(), "a plain style")
	check(not "outline_color" in shown(ink) and "taper" in shown(ink), "the inspector")
	WireMeshes.configured(ink.outline_style, {glow_width = 2, dash_length = 2})
	var text := await warnings()
	check("outline_style: glow_width" in text and "only on a Path3D" in text, text)
	var empty := Node3D.new()
	empty.name = "Empty"
	empty.add_child(OutlineInk3D.new(), true)
	await open_scene(save_as_scene(empty))
	check("nothing to ink" in await warnings())
