extends TestCase
## The video memory of lines at 1080p.

## The megabytes of a half-float 3D view on Mobile: 8 bytes a pixel twice, and 4 of depth.
const MOBILE_VIEW := 1920 * 1080 * 20 / 1048576.0

var view := VideoMemory.new()


func before_each():
	add_child(view)


## The megabytes that Godot gives any half-float 3D view beyond Mobile's: on Forward+, and once
## any material in the process has read the screen.
func surplus_of_a_view() -> float:
	var before := await view.megabytes()
	var other := VideoMemory.new()
	other.use_hdr_2d = true
	add_child(other)
	var surplus := await view.megabytes() - before - MOBILE_VIEW
	other.compositor.free()
	other.free()
	return maxf(surplus, 0.0)


## The megabytes that lines with these properties add when they span the screen. Passes are sized by
## the box around the lines, so a cross takes as much as a crowd, and is drawn far sooner.
func whole_screen(properties: Dictionary, size := VideoMemory.SIZE) -> float:
	var other := VideoMemory.new(true)
	other.size = size
	for box in other.boxes.get_children():
		box.visible = box.get_index() < 2
		box.position = Vector3(0.5, 0.5, 0)
		box.scale = Vector3(12, 0.1, 1) if box.get_index() == 0 else Vector3(0.1, 12, 1)
	add_child(other)
	var plain := await after_two_frames(other)
	other.outline(properties)
	var added := await after_two_frames(other) - plain
	other.free()
	return added


func after_two_frames(other: VideoMemory) -> float:
	other.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	for frame in 2:
		await RenderingServer.frame_post_draw
	other.render_target_update_mode = SubViewport.UPDATE_DISABLED
	return await other.megabytes()


func test_a_small_target_takes_little_and_gives_it_back():
	var each_view := await surplus_of_a_view()
	var plain := await view.megabytes()
	var glow := VideoMemory.preset("soft_glow")
	var target := view.outline(glow)
	for stage in [OutlineCompositor.STAGE_SCENE, OutlineCompositor.STAGE_SCREEN]:
		view.compositor.draw_stage = stage
		var added := await view.megabytes() - plain
		check(added > 10 and added < 80 + each_view, "stage %d: %.0f MB" % [stage, added])
	for properties in [{cut_edges = false}, {visibility = OutlineTarget3D.ALL_PARTS}]:
		WireMeshes.configured(target, properties)
		var added := await view.megabytes() - plain
		check(added < 135 + 2 * each_view, "%s: %.0f MB" % [properties, added])
	var before := await capture(view)
	target.enabled = false
	# By the clock: the runner's frames have a fixed length.
	for tenth in 55:
		await frames(1)
		OS.delay_msec(100)
	var held := await view.megabytes() - plain
	check(held < 10, "%.0f MB are still held" % held)
	target.enabled = true
	check_eq((await capture(view)).get_data(), before.get_data(), "and it draws as it did")


func test_nothing_in_front_makes_a_small_target_take_more():
	var each_view := await surplus_of_a_view()
	var glass := OutlineCase.flat(Color(1, 1, 1, 0.5))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var halo: StandardMaterial3D = WireMeshes.configured(
		OutlineCase.flat(), {blend_mode = BaseMaterial3D.BLEND_MODE_ADD}
	)
	for node in [
		WireMeshes.configured(Label3D.new(), {text = "A label as wide as the screen ".repeat(5)}),
		WireMeshes.instance(WireMeshes.configured(TextMesh.new(), {text = "Text"}), glass),
		WireMeshes.configured(Sprite3D.new(), {texture = OutlineCase.holed_texture()}),
		WireMeshes.configured(CPUParticles3D.new(), {mesh = QuadMesh.new()}),
		WireMeshes.instance(QuadMesh.new(), glass),
		WireMeshes.instance(QuadMesh.new(), halo),
		WireMeshes.instance(QuadMesh.new(), OutlineCase.cutout()),
	]:
		node.position.z = 1
		view.add_child(node)
	var plain := await view.megabytes()
	var target := view.outline({})
	for style in ["selection", "toon_ink", "soft_glow"]:
		WireMeshes.configured(target, VideoMemory.preset(style))
		var added := await view.megabytes() - plain
		print("%s: %.1f MB" % [style, added])
		check(added > 10 and added < 80 + 1.25 * each_view, "%s: %.1f MB" % [style, added])
	target.visibility = OutlineTarget3D.ALL_PARTS
	var with_x_ray := await view.megabytes() - plain
	check(with_x_ray < 135 + 2.25 * each_view, "with x-ray: %.1f MB" % with_x_ray)


## Each look has the megabytes that version 0.2 took on Mobile, and its number of ID views.
func test_lines_over_the_whole_screen_take_at_most_three_fifths_of_what_they_did():
	var selection := VideoMemory.preset("selection")
	var x_ray := VideoMemory.preset("x_ray").merged({visibility = OutlineTarget3D.ALL_PARTS})
	var looks := {
		"hard, 8 px": [{outline_width = 8}, 118.7, 1],
		"hard, 32 px": [{outline_width = 32}, 150.3, 1],
		"selection": [selection, 129.2, 1],
		"toon_ink": [VideoMemory.preset("toon_ink"), 176.7, 1],
		"soft_glow": [VideoMemory.preset("soft_glow"), 240.0, 1],
		"uncut": [selection.merged({cut_edges = false}), 168.8, 2],
		"x_ray": [x_ray, 170.4, 2],
	}
	var each_view := await surplus_of_a_view()
	view.compositor.free()
	view.free()
	# The engine's own buffers grow once, for the first lines of each kind.
	for look in ["hard, 32 px", "x_ray"]:
		await whole_screen(looks[look][0], Vector2i(1280, 720))
	for look in looks:
		var added: float = await whole_screen(looks[look][0]) - looks[look][2] * each_view
		print("%s: %.1f MB" % [look, added])
		check(added > 10 and added <= 0.6 * looks[look][1], "%s: %.1f MB" % [look, added])


func test_a_thin_hard_line_takes_only_its_view_of_ids():
	var each_view := await surplus_of_a_view()
	view.compositor.free()
	view.free()
	await whole_screen({outline_width = 3}, Vector2i(1280, 720))
	var added := await whole_screen({outline_width = 3}) - each_view
	print("hard, 3 px: %.1f MB" % added)
	check(added > 10 and added < MOBILE_VIEW + 3, "%.1f MB" % added)


func test_an_uncut_line_takes_no_second_view_with_nothing_in_front():
	view.get_child(-1).position.z = -2
	var target := view.outline(VideoMemory.preset("selection"))
	var before := await view.megabytes()
	target.cut_edges = false
	check_near(await view.megabytes(), before, 1.0)


func test_a_moving_target_keeps_its_views():
	view.outline(VideoMemory.preset("soft_glow"))
	view.size = Vector2i(640, 360)
	await view.megabytes()
	var amounts := {}
	for frame in 40:
		view.boxes.position.x = frame * 0.05
		view.boxes.scale = Vector3.ONE * (1.0 + frame * 0.02)
		await RenderingServer.frame_post_draw
		amounts[snappedf(Performance.get_monitor(Performance.RENDER_TEXTURE_MEM_USED), 2e4)] = true
	check(amounts.size() < 8, "%d different amounts" % amounts.size())
