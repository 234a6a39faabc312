extends BenchCase
## OutlineTarget2D beside the usual shader, a CanvasGroup for each character, and the tile layer.

const USUAL := "res://support/sprites/usual_outline.gdshader"
const GROUP := "res://support/tiles/group_outline.gdshader"

var sheet := SpriteArt.sheet()


func add_stage(size := FRAME_SIZE) -> SubViewport:
	var stage := add_viewport(size)
	stage.render_target_update_mode = SubViewport.UPDATE_DISABLED
	stage.process_mode = Node.PROCESS_MODE_DISABLED
	return stage


## Only the stage that is being timed animates.
func animated_time(stage: SubViewport) -> float:
	stage.process_mode = Node.PROCESS_MODE_INHERIT
	var ms := await frame_time(stage)
	stage.process_mode = Node.PROCESS_MODE_DISABLED
	return ms


func race(work: String, beside: String, ours: SubViewport, theirs: SubViewport):
	var ms := await medians({ours = animated_time.bind(ours), theirs = animated_time.bind(theirs)})
	ours.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	var lined := await capture(ours)
	for target in ours.find_children("*", "OutlineTarget2D", true, false):
		target.enabled = false
	check(BruteForce.differences(lined, await capture(ours)).size() > 1000, work + ": no lines")
	report(work, beside, ms.ours, ms.theirs)
	ours.free()
	theirs.free()


func outline(node: Node, properties := {}) -> Node:
	var target := OutlineTarget2D.new()
	for key in properties:
		target.set(key, properties[key])
	node.add_child(target)
	return node


func shaded(node: CanvasItem, material: ShaderMaterial) -> CanvasItem:
	node.material = material
	return node


func place(index: int, count: int) -> Vector2:
	var columns := ceili(sqrt(count * 1.8))
	return (Vector2(index % columns + 0.5, index / columns + 0.5) * 620.0 / columns).round()


func crowd(dress: Callable, padding := 0) -> SubViewport:
	var stage := add_stage()
	var animation := SpriteArt.frames(Rect2(), padding)
	animation.set_animation_speed("default", 12)
	for index in 500:
		var sprite := AnimatedSprite2D.new()
		sprite.sprite_frames = animation
		sprite.position = place(index, 500)
		sprite.flip_h = index % 3 == 0
		stage.add_child(dress.call(sprite))
		sprite.play()
		sprite.frame_progress = index % 5 / 5.0
	return stage


## Each moves a limb in every frame.
func troop(make: Callable, limb: String, dress: Callable) -> SubViewport:
	var stage := add_stage()
	for index in 50:
		var character: Node2D = make.call(place(index, 50))
		stage.add_child(dress.call(character))
		var tween := character.create_tween().set_loops()
		tween.tween_property(character.get_node(limb), "rotation", TAU, 2.0).from(0.0)
	return stage


func frame_animated_sprites():
	var smooth := OutlineStyle.new()
	smooth.smooth = true
	var flash := SpriteArt.shaded("uniform float flash; void fragment() { COLOR.rgb += flash; }")
	for case in [
		["width 1", outline],
		["width 2", outline.bind({outline_width = 2})],
		["smooth", outline.bind({outline_style = smooth})],
		["with a shader of their own", func(node): return outline(shaded(node, flash))],
	]:
		var work: String = "500 animated sprites, " + case[0]
		var width := 2 if case[0] == "width 2" else 1
		var theirs := crowd(shaded.bind(rival(USUAL, width)), width)
		await race(work, "the usual shader, on padded art", crowd(case[1]), theirs)


func frame_characters():
	var material := rival(GROUP, 1)
	var grouped := func(node):
		var group := CanvasGroup.new()
		group.add_child(node)
		return shaded(group, material)
	for case in [
		["five sprites", SpriteArt.character.bind(sheet), "Sprite2D/Sprite2D"],
		["a skinned polygon", SpriteArt.skinned, "Skeleton/Upper/Lower"],
	]:
		var ours := troop(case[1], case[2], outline)
		var theirs := troop(case[1], case[2], grouped)
		await race("50 moving characters of " + case[0], "a CanvasGroup each", ours, theirs)


func frame_a_plain_layer():
	var cells := Cave.data(1000)
	var stages := [add_stage(), add_stage()]
	var plain := Cave.layer(TileArt.shapes(), cells, -1)
	stages[0].add_child(outline(plain, {outline_placement = OutlineTarget2D.PLACEMENT_INSIDE}))
	stages[1].add_child(Cave.layer(plain.tile_set, cells, OutlineTileMapLayer.SHAPE_SILHOUETTE))
	stages[1].get_child(0).outline_color = Color.WHITE
	await Cave.idle(get_tree())
	await race("A plain 1000x1000 layer", "OutlineTileMapLayer", stages[0], stages[1])


## The CPU time of the work just before a frame, which is all that targets do.
func work_before_draw(stage: SubViewport) -> float:
	add_child(stage)
	await frames(3)
	var start := thread_time()
	for frame in 30:
		RenderingServer.frame_pre_draw.emit()
	var ms := (thread_time() - start) / 30
	remove_child(stage)
	return ms


func frame_idle_targets():
	if not OS.has_feature("linux"):
		return skip("only Linux tells a thread's CPU time")
	for enabled in [false, true]:
		var contenders := {}
		for count in [200, 10000]:
			var stage := add_viewport(Vector2i(64, 64))
			remove_child(stage)
			stage.add_child(outline(SpriteArt.character(Vector2(30, 30), sheet)))
			for index in count:
				var sprite := SpriteArt.sprite(Vector2(2000 + index, 0), 0, sheet)
				stage.add_child(
					outline(sprite, {enabled = enabled, outline_width = 1 + index % 2 * 4})
				)
			contenders[stage] = work_before_draw.bind(stage)
		var ms: Array = (await medians(contenders, 3)).values()
		var work := (
			"CPU a frame: 10,000 2D targets " + ("off screen" if enabled else "that are off")
		)
		report(work, "200 of them", ms[1], ms[0])
		contenders.keys().map(func(stage): stage.free())


## Each has a name and a health bar, overlaps its neighbours, and changes in every frame.
func party(dress: Callable) -> SubViewport:
	var stage := add_stage()
	for index in 60:
		var hero := SpriteArt.character(
			Vector2(200 + index % 10 * 22, 120 + index / 10 * 22), sheet
		)
		var label := Label.new()
		label.text = "Hero %d" % index
		label.position = Vector2(-26, -48)
		hero.add_child(label)
		var bar := SpriteArt.block(Rect2(-16, -26, 32, 4), Color.LIME)
		hero.add_child(bar)
		stage.add_child(dress.call(hero))
		var tween := hero.create_tween().set_loops().set_parallel()
		tween.tween_property(hero.get_node("Sprite2D/Sprite2D"), "rotation", TAU, 2.0).from(0.0)
		tween.tween_property(bar, "size:x", 2.0, 2.0).from(32.0)
	return stage


func frame_a_party():
	var work := "60 overlapping, changing characters with a label and a bar"
	await race(work, "the plain frame", party(outline), party(func(hero): return hero))


func frame_memory_of_a_smooth_crowd():
	var stage := add_viewport(FRAME_SIZE)
	var used := func(): return Performance.get_monitor(Performance.RENDER_VIDEO_MEM_USED)
	var sprites := range(5000).map(
		func(it): return SpriteArt.sprite(place(it, 5000), it % 4, sheet)
	)
	sprites.map(stage.add_child)
	await frames(3)
	var before: float = used.call()
	sprites.map(outline.bind({outline_smooth = true}))
	await frames(3)
	var megabytes: float = (used.call() - before) / 1e6
	print("5,000 smooth sprites add %.1f MB of video memory." % megabytes)
	check(megabytes < 64, str(megabytes))
