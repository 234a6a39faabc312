extends BenchCase
## The main thread's CPU time in levels of a real size. On a GPU this is what limits the frame rate.
##
## It runs on Forward+ in a tiny viewport, where Mesa rasterises on threads of its own.

const FRAMES := 15


func frame_levels_off_screen():
	if not _can_measure():
		return
	var levels := {
		"20,000 static meshes": func(level): level.props(20000),
		"200,000 static meshes": func(level): level.props(200000),
		"20,000 meshes with idle targets": func(level): level.props_with_targets(20000, false),
		"20,000 meshes with targets that are on":
		func(level): level.props_with_targets(20000, true),
		"20,000 wind-shaded meshes": func(level): level.windy_props(20000),
		"2,000 sprites": func(level): level.sprites(2000),
		"500 skinned characters": func(level): level.characters(500),
		"a GridMap of 100,000 cells": func(level): level.grid(100000),
		"a GridMap of 1,000,000 cells": func(level): level.grid(1000000),
		"an outlined GridMap of 100,000 cells": func(level): Level3D.mark(level.grid(100000).rest),
	}
	var empty := _added_level(Level3D.new().outline_hero())
	for what in levels:
		var level := Level3D.new().outline_hero()
		levels[what].call(level)
		_added_level(level)
		var ms := await medians({level = _added.bind(level), empty = _added.bind(empty)}, 9)
		check(level.inked() > 20, what)
		report("CPU added, off screen: " + what, "an empty level", ms.level, ms.empty)
		level.free()


func frame_an_overlay_off_screen():
	if not _can_measure():
		return
	var empty := _added_level(Level3D.new().outline_hero())
	for count in ["20,000", "200,000"]:
		var level := _added_level(Level3D.new().props(count.to_int()), false)
		WireMeshes.overlay(level, {wire_color = Level3D.INK, wire_width = 4.0})
		var ms := await medians({level = _before_draw.bind(level), box = _added.bind(empty)}, 9)
		check(level.inked() > 20, count)
		var work := "CPU added, off screen: an overlay on %s meshes" % count
		report(work, "one outlined box in an empty level", ms.level, ms.box)
		level.free()


func frame_ink_off_screen():
	if not _can_measure():
		return
	for kind in ["meshes", "cells"]:
		var contenders := {}
		for count in [20000, 200000]:
			var level := Level3D.new()
			level.call("props" if kind == "meshes" else "grid", count)
			_ink(_added_level(level, false))
			# One level's ink must not be timed with the other's.
			contenders[count] = func():
				var inks := find_children("*", "OutlineInk3D", true, false)
				inks.map(func(ink): ink.enabled = ink.get_parent() == level)
				return await _before_draw(level, FRAMES, 12)
		var ms := await medians(contenders, 9)
		check(get_children().all(func(level): return level.inked() > 20), kind)
		report("CPU of ink, 200,000 %s off screen" % kind, "20,000", ms[200000], ms[20000])
		get_children().map(func(level): level.free())


func frame_ink_in_view():
	if not _can_measure():
		return
	var inked := func(level): _ink(level.show_rest())
	await _race("1,000 meshes in ink", func(level): level.props(1000), inked)
	await _race("1,000 lit, varied meshes in ink", func(level): level.street(1000), inked)
	await _race("100 skinned characters in ink", func(level): level.characters(100), inked)
	var hero := func(level): _ink(level.show_rest().hero)
	await _race("2,000 meshes, one in ink", func(level): level.props(2000), hero)


func frame_levels_in_view():
	if not _can_measure():
		return
	var one := func(level): level.show_rest().outline_hero()
	var each := func(level): level.show_rest().rest.get_children().map(Level3D.mark)
	await _race("2,000 meshes, one outlined", func(level): level.props(2000), one)
	await _race("1,000 meshes, all outlined", func(level): level.props(1000), each)
	await _race("1,000 wind-shaded, one outlined", func(level): level.windy_props(1000), one)
	await _race("1,000 wind-shaded, all outlined", func(level): level.windy_props(1000), each)
	await _race("1,000 sprites, one outlined", func(level): level.sprites(1000), one)
	await _race("100 skinned characters, all outlined", func(level): level.characters(100), each)
	var wired := func(level):
		WireMeshes.overlay(level.show_rest(), {wire_color = Level3D.INK, wire_width = 4.0})
	await _race("1,000 meshes with wires", func(level): level.props(1000), wired)


## The plain frames above take one draw call. These take about a hundred and cast shadows, and their
## camera moves.
func frame_lit_levels_in_view():
	if not _can_measure():
		return
	var one := func(level): level.show_rest().outline_hero()
	var each := func(level): level.show_rest().rest.get_children().map(Level3D.mark)
	await _race("2,000 lit, varied meshes, one outlined", func(level): level.street(2000), one)
	await _race("1,000 lit, varied meshes, all outlined", func(level): level.street(1000), each)


## The part of that cost which is the engine's, with no Keyline: listing the nodes in view, and
## drawing the outlined ones in a second viewport.
func frame_the_engines_part_in_view():
	if not _can_measure():
		return
	await _race_the_engine("2,000 meshes, one drawn again", 2000, 0)
	await _race_the_engine("1,000 meshes, all drawn again", 1000, 1000)


func frame_a_grid_map_under_foot():
	if not _can_measure():
		return
	var edited := func(level: Level3D):
		var map: GridMap = level.grid(100000).stand_on_rest().rest.get_child(0)
		var edit := func():
			if level.render_target_update_mode == SubViewport.UPDATE_ALWAYS:
				map.set_cell_item(Vector3i(1, 1, 1), Engine.get_process_frames() % 2 - 1)
		get_tree().process_frame.connect(edit)
		level.tree_exited.connect(get_tree().process_frame.disconnect.bind(edit))
	var work := "on a GridMap of 100,000 cells, one edit a frame"
	await _race(work, edited, func(level): level.outline_hero())
	var cells := func(level):
		level.camera.far = 50
		Level3D.mark(level.rest).split = OutlineTarget3D.SPLIT_MESHES
	await _race(work + ", each cell within 50 m outlined", edited, cells)


func frame_enabling_the_compositor():
	if not _can_measure():
		return
	var contenders := {}
	for count in [20000, 0]:
		var level := _added_level(Level3D.new().props(count).outline_hero())
		contenders[count] = func():
			_compositor(level).enabled = false
			await _frame_cpu(level, 2)
			_compositor(level).enabled = true
			return await _before_draw(level, 1, 0)
	var ms := await medians(contenders)
	report("CPU to enable the compositor among 20,000 meshes", "an empty level", ms[20000], ms[0])


## Times whole frames of a level that `fill` makes, plain and after `mark`.
func _race(work: String, fill: Callable, mark: Callable):
	var level := Level3D.new()
	fill.call(level)
	mark.call(level)
	_added_level(level)
	var switches := level.find_children("*", "WireframeOverlay3D", false, false)
	switches += level.find_children("*", "OutlineInk3D", true, false)
	var timed := func(on: bool):
		(switches[0] if switches else _compositor(level)).enabled = on
		return await _frame_cpu(level)
	var ms := await medians({plain = timed.bind(false), lined = timed.bind(true)}, 7)
	check(level.inked() > 20, work)
	report("CPU of a frame, " + work, "the plain frame", ms.lined, ms.plain)
	level.free()


func _race_the_engine(work: String, count: int, again: int):
	var level := _added_level(Level3D.new().props(count).show_rest(), false)
	var second := _added_level(Level3D.new().props(again).show_rest(), false)
	var list := func():
		var scenario := level.find_world_3d().scenario
		var found := RenderingServer.instances_cull_convex(level.camera.get_frustum(), scenario)
		level.set_meta("found", found.size())
	var both := func():
		RenderingServer.frame_pre_draw.connect(list)
		second.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		var spent := await _frame_cpu(level)
		second.render_target_update_mode = SubViewport.UPDATE_DISABLED
		RenderingServer.frame_pre_draw.disconnect(list)
		return spent
	var ms := await medians({plain = _frame_cpu.bind(level), both = both}, 15)
	check(level.get_meta("found") > count, "every mesh is in view")
	report("CPU of a frame with no Keyline, " + work, "the plain frame", ms.both, ms.plain)
	level.free()
	second.free()


func _ink(parent: Node):
	var look := {outline_color = Level3D.INK, min_width = 3.0}
	parent.add_child(WireMeshes.configured(OutlineInk3D.new(), look))


func _added_level(level: Level3D, with_compositor := true) -> Level3D:
	if with_compositor:
		level.add_child(OutlineCompositor.new())
	add_child(level)
	return level


func _compositor(level: Level3D) -> OutlineCompositor:
	return level.find_children("*", "OutlineCompositor", false, false)[0]


## What a compositor adds to a frame: its work before the frame, and its views of the box. Those
## are timed in an empty level, since a large one's own frame varies by more than they take.
func _added(level: Level3D) -> float:
	if not has_meta("views"):
		var empty := _added_level(Level3D.new().outline_hero())
		var timed := func(on: bool):
			_compositor(empty).enabled = on
			return await _frame_cpu(empty) - await _before_draw(empty)
		var ms := await medians({plain = timed.bind(false), lined = timed.bind(true)}, 15)
		set_meta("views", ms.lined - ms.plain)
		print("views of the box: %.3f ms" % get_meta("views"))
		empty.free()
	return get_meta("views") + await _before_draw(level)


func _frame_cpu(level: Level3D, count := FRAMES) -> float:
	var samples := []
	level.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	await frames(4)
	var last := thread_time()
	for frame in count:
		await frames(1)
		samples.append(thread_time() - last)
		last += samples[-1]
	level.render_target_update_mode = SubViewport.UPDATE_DISABLED
	return median(samples)


## The time of all that is connected to `frame_pre_draw`.
func _before_draw(level: Level3D, count := FRAMES, skipped := 4) -> float:
	var drawn := RenderingServer.frame_pre_draw
	var others := drawn.get_connections().map(func(it): return it.callable)
	var samples := []
	var timed := func():
		var start := thread_time()
		for other in others:
			other.call()
		samples.append(thread_time() - start)
	others.map(drawn.disconnect)
	drawn.connect(timed)
	level.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	while samples.size() < count + skipped:
		await frames(1)
	level.render_target_update_mode = SubViewport.UPDATE_DISABLED
	drawn.disconnect(timed)
	others.map(drawn.connect)
	return median(samples.slice(skipped))


func _can_measure() -> bool:
	var can := OS.get_name() == "Linux" and TestRunner.option("renderer") == "forward_plus"
	if not can:
		skip("the main thread is measured only on Linux, on Forward+")
	return can
