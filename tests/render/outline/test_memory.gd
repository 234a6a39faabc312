extends TestCase
## The video memory of lines at 1080p.

var view := VideoMemory.new()


func before_each():
	add_child(view)


## The megabytes that Godot gives any half-float 3D view beyond Mobile's 40: on Forward+, and once
## any material in the process has read the screen.
func surplus_of_a_view() -> float:
	var before := await view.megabytes()
	var other := VideoMemory.new()
	other.use_hdr_2d = true
	add_child(other)
	var surplus := await view.megabytes() - before - 40.0
	other.compositor.free()
	other.free()
	return maxf(surplus, 0.0)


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
