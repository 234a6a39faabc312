class_name BenchCase
extends TestCase
## The base of benchmarks. `bench_*` methods run headless, `frame_*` methods on each renderer.
## No time fails a run: only a failed check does, such as for missing lines.

const FRAME_SIZE := Vector2i(640, 360)


static func median(samples: Array) -> float:
	var sorted := samples.duplicate()
	sorted.sort()
	return (sorted[(sorted.size() - 1) >> 1] + sorted[sorted.size() >> 1]) / 2.0


## The milliseconds that this thread has run for. Only Linux tells.
static func thread_time() -> float:
	# The count is brought up to date when the thread stops running.
	OS.delay_usec(1)
	var line := FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line()
	return line.get_slice(" ", 0).to_int() / 1e6


## An alternative's shader, compiled for one width, as its user would write it.
static func rival(path: String, width: int) -> ShaderMaterial:
	var material := ShaderMaterial.new()
	material.shader = Shader.new()
	material.shader.code = load(path).code.replace("#define WIDTH 1", "#define WIDTH %d" % width)
	return material


## Calls each of `contenders`, a dictionary of callables, in turn, `rounds` times over after one
## round to warm up. Returns their median milliseconds under the same keys. A callable may await.
## One that returns a float has timed itself, and that is its sample.
func medians(contenders: Dictionary, rounds := 7) -> Dictionary:
	var samples := {}
	for turn in rounds + 1:
		for key in contenders:
			var start := Time.get_ticks_usec()
			var own = await contenders[key].call()
			var sample: float = own if own is float else (Time.get_ticks_usec() - start) / 1000.0
			if turn > 0:
				samples.get_or_add(key, []).append(sample)
	for key in samples:
		samples[key] = median(samples[key])
	return samples


## Milliseconds a frame over `count` whole frames of `viewport`, which draws only during this call.
## Reading the picture back makes the renderer finish its queue.
func frame_time(viewport: SubViewport, count := 10) -> float:
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	await capture(viewport)
	var start := Time.get_ticks_usec()
	for frame in count:
		await RenderingServer.frame_post_draw
	viewport.get_texture().get_image()
	var elapsed := (Time.get_ticks_usec() - start) / 1000.0
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	return elapsed / count


## The last number that a script prints in an engine of its own.
func measure_alone(script: String, arguments: Array) -> float:
	var printed := run_game(script, arguments.map(func(each): return str(each)))
	return printed.strip_edges().split("\n")[-1].to_float()


## Adds a row to the table.
func report(work: String, beside: String, ours: float, theirs: float, unit := "ms"):
	check(ours > 0.0 and theirs > 0.0, work + ": nothing was measured")
	var cells := [work, beside, TestRunner.option("renderer")]
	cells += [_figure(ours, " " + unit), _figure(theirs, " " + unit), _figure(ours / theirs, "x")]
	print("@@row | %s |" % " | ".join(cells))


## To three significant digits.
func _figure(value: float, suffix: String) -> String:
	var decimals := maxi(0, 2 - floori(log(value) / log(10.0)))
	return "%.*f%s" % [decimals, value, suffix]
