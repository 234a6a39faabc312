extends BenchCase
## Whole frames of a field of props.

const COUNT := 1000


func frame_few_outlined():
	var ms := await _race(
		{
			plain = [OutlineCrowd.new(COUNT), 0],
			none = [OutlineCrowd.new(COUNT).outline(0), 0],
			one = [OutlineCrowd.new(COUNT).outline(1), 10],
		},
		60
	)
	report("3D frame, 1,000 objects, none outlined", "no compositor", ms.none, ms.plain)
	report("3D frame, 1,000 objects, one outlined", "no compositor", ms.one, ms.plain)


func frame_all_outlined():
	var ms := await _race(
		{
			plain = [OutlineCrowd.new(COUNT), 0],
			all = [OutlineCrowd.new(COUNT).outline(COUNT), 10000],
			plain_lods = [OutlineCrowd.new(COUNT, true), 0],
			lods = [OutlineCrowd.new(COUNT, true).outline(COUNT), 10000],
			stencil = [OutlineCrowd.new(COUNT).outline_by_stencil(), 10000],
			two = [OutlineCrowd.new(COUNT).outline(COUNT, 2), 10000],
			sixteen = [OutlineCrowd.new(COUNT).outline(COUNT, 16), 10000],
			stencil_16 = [OutlineCrowd.new(COUNT).outline_by_stencil(16), 10000],
			stencil_2 = [OutlineCrowd.new(COUNT).outline_by_stencil(2), 10000],
			hand = [OutlineCrowd.new(COUNT).outline_by_hand(), 10000],
		},
		10
	)
	var work := "3D frame, 1,000 objects, all outlined"
	report(work, "no compositor", ms.all, ms.plain)
	report(work, "stencil outline", ms.all, ms.stencil)
	report(work + ", width 2", "stencil outline", ms.two, ms.stencil_2)
	report(work + ", width 16", "stencil outline", ms.sixteen, ms.stencil_16)
	report(work, "hand-built two-viewport rig", ms.all, ms.hand)
	report(work + ", meshes with LODs", "no compositor", ms.lods, ms.plain_lods)


func frame_the_editor_actions_line():
	var crowds := {plain = [OutlineCrowd.new(COUNT), 0]}
	for count in [1, COUNT]:
		crowds[count] = [OutlineCrowd.new(COUNT).outline(count, 2), count * 5]
		for target in crowds[count][0].find_children("*", "OutlineTarget3D", true, false):
			WireMeshes.configured(target, {outline_smooth = true, cut_edges = false})
	var ms := await _race(crowds, 12)
	report("Add 3D Outline's line, one outlined", "no compositor", ms[1], ms.plain)
	report("Add 3D Outline's line, all outlined", "no compositor", ms[COUNT], ms.plain)


func frame_wide_lines():
	var ms := await _race(
		{
			one_thin = [OutlineCrowd.new(COUNT).outline(1), 10],
			one_wide = [OutlineCrowd.new(COUNT).outline(1, 32), 2000],
			all_thin = [OutlineCrowd.new(COUNT).outline(COUNT), 10000],
			all_wide = [OutlineCrowd.new(COUNT).outline(COUNT, 32), 100000],
		}
	)
	report("3D width 32, one outlined", "width 1", ms.one_wide, ms.one_thin)
	report("3D width 32, all outlined", "width 1", ms.all_wide, ms.all_thin)


func frame_ten_times_the_targets():
	var ms := await _race(
		{
			usual = [OutlineCrowd.new(COUNT).outline(COUNT), 10000],
			large = [OutlineCrowd.new(COUNT * 10).outline(COUNT * 10), 10000],
		},
		7
	)
	report("3D frame, 10,000 targets", "1,000 targets", ms.large, ms.usual)


func frame_two_viewports():
	var crowds := {plain = [OutlineCrowd.new(COUNT), 0]}
	for count in [1, COUNT]:
		crowds[count] = [OutlineCrowd.new(COUNT).outline(count), count * 10]
		crowds[count][0].compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	var ms := await _race(crowds)
	report("3D frame, two viewports, one outlined", "no compositor", ms[1], ms.plain)
	report("3D frame, two viewports, all outlined", "no compositor", ms[COUNT], ms.plain)


func frame_x_ray_and_glass():
	var crowds := {}
	for kind in ["opaque", "xray", "glass"]:
		crowds[kind] = [OutlineCrowd.new(COUNT).outline(COUNT), 10000]
	for prop in crowds.xray[0].props:
		prop.get_child(0).visibility = OutlineTarget3D.ALL_PARTS
	crowds.glass[0].materials[0].transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	crowds.glass[0].materials[0].albedo_color.a = 0.5
	var ms := await _race(crowds, 7)
	report("3D frame, all outlined with x-ray", "without", ms.xray, ms.opaque)
	report("3D frame, all outlined, an eighth glass", "all opaque", ms.glass, ms.opaque)


func frame_styles():
	var looks := {
		own = {},
		plain = {width = 2},
		smooth = {width = 2, smooth = true},
		wide = {width = 16},
		wide_smooth = {width = 16, smooth = true},
		glow = {width = 1, glow_width = 15},
	}
	for count in [10, COUNT]:
		var crowds := {}
		for key in looks:
			crowds[key] = [OutlineCrowd.new(COUNT).outline(count, 2).restyle(looks[key]), count]
		var ms := await _race(crowds, 9)
		var of := ", %s outlined" % ("all" if count == COUNT else "ten")
		report("3D plain style" + of, "the target's own properties", ms.plain, ms.own)
		report("3D smooth, width 2" + of, "hard", ms.smooth, ms.plain)
		report("3D smooth, width 16" + of, "hard", ms.wide_smooth, ms.wide)
		report("3D glow of 16 px" + of, "a line of 16 px", ms.glow, ms.wide)


func frame_editing_a_shared_colour():
	var crowd := OutlineCrowd.new(COUNT).outline(COUNT).restyle({width = 2})
	var style: OutlineStyle = crowd.props[0].get_child(0).outline_style
	var edit := func(): style.color.g = 0.0001 * (Engine.get_process_frames() % 10)
	var edited := func():
		get_tree().process_frame.connect(edit)
		var ms := await frame_time(crowd, 3)
		get_tree().process_frame.disconnect(edit)
		return ms
	add_child(crowd)
	var ms := await medians({edited = edited, still = frame_time.bind(crowd, 3)}, 12)
	check(crowd.inked() > 10000, "lines")
	report("3D frame, a colour of 1,000 targets edited", "not edited", ms.edited, ms.still)


func frame_the_scene_stage():
	for count in [10, COUNT]:
		var crowds := {}
		for stage in 2:
			crowds[stage] = [OutlineCrowd.new(COUNT).outline(count, 2), count]
			crowds[stage][0].compositor.draw_stage = stage
		var ms := await _race(crowds, 12)
		var work := "3D scene stage, %s outlined" % ("all" if count == COUNT else "ten")
		report(work, "the screen stage", ms[1], ms[0])


## Each kind of target is shown once, since only its first frame could compile anything.
func frame_first_after_warming_up():
	var crowd := OutlineCrowd.new(COUNT).outline(5).restyle({width = 2})
	var targets := crowd.find_children("*", "OutlineTarget3D", true, false)
	var looks := [
		{width = 24}, {smooth = true}, {glow_width = 9}, {dash_length = 4, dash_speed = 9}
	]
	for index in looks.size():
		targets[index].outline_style = OutlineCrowd.style_of(looks[index])
	targets[4].visibility = OutlineTarget3D.ALL_PARTS
	targets[4].crease_angle = 30
	targets.map(func(target): target.enabled = false)
	add_child(crowd)
	await frame_time(crowd, 3)
	var worst := [0.0, 1.0]
	for target in targets:
		crowd.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		await capture(crowd)
		var times := []
		target.enabled = true
		for frame in 8:
			var start := Time.get_ticks_usec()
			await capture(crowd)
			times.append((Time.get_ticks_usec() - start) / 1000.0)
		target.enabled = false
		if times[0] / median(times) > worst[0] / worst[1]:
			worst = [times[0], median(times)]
	report("3D first frame after the warm-up, worst of five", "a steady one", worst[0], worst[1])


func bench_memory_of_ten_times_the_targets():
	if OS.get_name() != "Linux":
		return skip("memory is measured only on Linux")
	var memory := [COUNT * 10, COUNT].map(
		func(count): return measure_alone("res://support/outline/crowd_alone.gd", [count])
	)
	report("Our memory for 10,000 targets", "1,000 targets", memory[0], memory[1], "MB")


## Races crowds, each with the least number of line pixels that it must draw.
func _race(crowds: Dictionary, rounds := 20) -> Dictionary:
	var contenders := {}
	for key in crowds:
		var crowd: OutlineCrowd = crowds[key][0]
		add_child(crowd)
		contenders[key] = frame_time.bind(crowd, 3)
	var ms := await medians(contenders, rounds)
	for key in crowds:
		var inked: int = crowds[key][0].inked()
		var least: int = crowds[key][1]
		check(inked >= least if least else inked == 0, "%s has %d line pixels" % [key, inked])
		save_image(crowds[key][0].get_texture().get_image(), str(key))
	return ms
