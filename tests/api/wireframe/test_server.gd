extends TestCase
## Overlays in a game that draws no frames.


func test_unwrapped_comes_once_with_no_frame_drawn():
	var model := WireMeshes.instance(WireMeshes.sphere(256))
	add_child(model)
	for is_late in [false, true]:
		var wires := WireMeshes.overlay(model, {edges = int(is_late)})
		var heard := []
		await frames(5 * int(is_late))
		wires.unwrapped.connect(heard.append.bind(true))
		var until := Time.get_ticks_msec() + 30000
		while heard.is_empty() and Time.get_ticks_msec() < until:
			await frames(1)
		await frames(5)
		check_eq(heard.size(), 1)
		# Its listener would have the next one unwrapped too, which may end before anyone listens.
		wires.free()
