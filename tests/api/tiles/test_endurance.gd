extends TestCase
## Long seeded runs, after which all is right and nothing is left behind.

const AREA := Rect2i(-32, -32, 64, 64)

var random := RandomNumberGenerator.new()
var tile_set := TileArt.shapes()


func before_each():
	random.seed = 6


func edit_at_random(layer: TileMapLayer):
	var cell := AREA.position + Vector2i(random.randi() % 64, random.randi() % 64)
	var column := maxi(random.randi_range(-6, TileArt.CLEAR), 0)
	var source := 0 if random.randi() % 3 else -1
	layer.set_cell(cell, source, Vector2i(column, 0), TileArt.turn(random.randi() % 8))


## Runs `work` once to warm up and then `rounds` times, after which no more may be held than before.
func check_leaves_nothing(work: Callable, rounds: int):
	await work.call()
	await frames(2)
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var memory := process_memory()
	for turn in rounds:
		await work.call()
	await frames(2)
	check_eq(Performance.get_monitor(Performance.OBJECT_COUNT), objects, "objects")
	check_growth(memory, process_memory(), 12 << 20, "process memory")


func test_100_000_edits():
	await check_leaves_nothing(_edit_a_layer.bind(100_000), 1)


func _edit_a_layer(count: int):
	var layer: OutlineTileMapLayer = Cave.layer(tile_set, [], OutlineTileMapLayer.SHAPE_SILHOUETTE)
	add_child(layer)
	var fed := {}
	layer.chunk_changed.connect(func(chunk): fed[chunk] = layer.get_chunk_sides(chunk))
	var memory := 0
	for edit in range(1, count + 1):
		edit_at_random(layer)
		if edit % 500 == 0:
			await frames(1)
		if edit == 10_000:
			memory = process_memory()
	check_growth(memory, process_memory(), 12 << 20, "process memory during the edits")
	var is_used := func(cell): return layer.get_cell_source_id(cell) >= 0
	var is_wrong := func(cell):
		var code: int = fed[Vector2i(cell.x >> 4, cell.y >> 4)][(cell.x & 15) + (cell.y & 15) * 16]
		return code != (TileArt.side_code(cell, is_used) if is_used.call(cell) else 0)
	check_eq(TileArt.cells_in(AREA).filter(is_wrong), [])
	layer.free()


func test_layers_added_linked_reparented_and_freed_in_random_order():
	var homes := [self, add_viewport(), add_viewport()]
	var churn := func():
		var layers := []
		for step in 1000:
			var layer = layers[random.randi() % layers.size()] if layers else null
			match random.randi() % 6 if layers.size() > 3 else 0:
				0:
					layers.append(Cave.layer(tile_set, [], random.randi_range(-1, 1)))
					homes[random.randi() % 3].add_child(layers[-1])
				1:
					layers.erase(layer)
					if random.randi() % 2:
						layer.free()
					else:
						layer.queue_free()
				2:
					layer.reparent(homes[random.randi() % 3])
				3:
					layer.set("linked_layers", layers.slice(-4))
				4:
					layer.visible = not layer.visible
					layer.y_sort_enabled = random.randi() % 2
				5:
					edit_at_random(layer)
			if random.randi() % 10 == 0:
				await frames(1)
		for layer in layers:
			layer.free()
	await check_leaves_nothing(churn, 9)


func test_layers_built_on_worker_threads():
	var cells := Cave.data(32)
	var layers := []
	var codes := []
	layers.resize(8)
	codes.resize(8)
	var build := func(index):
		layers[index] = Cave.layer(tile_set, cells, index % 2)
		layers[index].outline_width = index
		codes[index] = layers[index].get_chunk_sides(Vector2i.ONE)
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(build, 8))
	var signalled := {}
	for layer in layers:
		layer.chunk_changed.connect(func(_chunk): signalled[layer] = true)
		add_child(layer)
	await frames(2)
	check_eq(signalled.size(), 8)
	check_eq(codes.count(layers[0].get_chunk_sides(Vector2i.ONE)), 8)


func test_quitting_with_work_in_hand():
	check("quitting" in run_game("res://support/tiles/quit_mid_work.gd"), "the script ran")
