extends BenchCase
## Memory and time on maps in which no patch serves twice.

const SILHOUETTE := OutlineTileMapLayer.SHAPE_SILHOUETTE
## The milliseconds a frame that the manual gives all layers for work ahead of the view.
const BUDGET := 3.0


## The longest frame after the first: until the layers are idle, and then while the view pans at
## `speed` pixels a frame for five seconds.
func longest_frame(tile_set: TileSet, cells: Array, speed: Vector2) -> float:
	var viewport := add_viewport(FRAME_SIZE)
	viewport.canvas_transform = Transform2D(0, -Vector2.ONE * 700)
	for each in cells:
		viewport.add_child(Cave.layer(tile_set, each, SILHOUETTE))
	await frames(2)
	var layers := viewport.get_children()
	var is_busy := func(layer): return layer.is_outline_busy()
	check(layers.any(is_busy), "there is work ahead of the view")
	var longest := 0.0
	var panned := 0
	while panned < 300:
		if panned > 0 or not layers.any(is_busy):
			viewport.canvas_transform = viewport.canvas_transform.translated(-speed)
			panned += 1
		var start := thread_time()
		await frames(1)
		longest = maxf(longest, thread_time() - start)
	viewport.free()
	return longest


func bench_budget():
	if OS.get_name() != "Linux":
		return skip("a thread's time is measured only on Linux")
	var thirty := func(size): return range(30).map(func(each): return Varied.data(size, each))
	var one := [Varied.data(Vector2i(96, 96))]
	var scenes := {
		"30 layers of varied 64 px tiles":
		[Varied.tile_set(64), thirty.call(Vector2i(48, 48)), Vector2(1, 0)],
		"30 layers of 256x256 caves":
		[TileArt.shapes(), range(30).map(func(_each): return Cave.data(256)), Vector2(4, 2)],
		"varied 16 px tiles":
		[Varied.tile_set(16), [Varied.data(Vector2i(400, 400))], Vector2(8, 4)],
		"varied 256 px tiles": [Varied.tile_set(256), one, Vector2(16, 8)],
		"varied 1024 px tiles": [Varied.tile_set(1024), one, Vector2(16, 8)],
	}
	for scene in scenes:
		var times := await medians({scene: longest_frame.bindv(scenes[scene])}, 3)
		report("Longest frame after the first, " + scene, "the budget", times[scene], BUDGET)


func bench_panning_memory():
	if OS.get_name() != "Linux":
		return skip("memory is measured only on Linux")
	var memory := func(shape): return measure_alone("res://support/tiles/pan_alone.gd", [shape])
	var ours: float = memory.call(SILHOUETTE) - memory.call(-1)
	var work := "Our memory, panning 1920x1080 across 1000x1000 varied 64 px tiles"
	report(work, "64 MiB", ours, (64 << 20) / 1e6, "MB")
