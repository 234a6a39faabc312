extends TestCase
## Whatever a script may do from the layer's signals, or from another thread.

## Two values for every property that the class adds, but for its style.
const VALUES := {
	"outline_enabled": [false, true],
	"outline_shape": [0, 1],
	"outline_opacity": [0.5, 1.0],
	"outline_modulate": [Color.RED, Color.WHITE],
	"min_hole_size": [3, 0],
	"outline_color": [Color.RED, Color.BLUE],
	"outline_width": [2.0, 3.0],
	"outline_placement": [1, 2],
	"outline_corners": [1, 2],
	"outline_smooth": [true, false],
	"outline_unshaded": [true, false],
	"alpha_threshold": [0.25, 0.75],
	"outline_grouping": [1, 2],
	"group_data_layer": ["kind", ""],
	"color_data_layer": ["tint", ""],
	"exclude_data_layer": ["decor", ""],
	"linked_layers": [[null], []],
	"map_bounds": [Rect2i(0, 0, 99, 99), Rect2i()],
	"chunk_size": [4, 8],
}
## Godot says this of any node, a Timer too.
const FREED := "freed or unreferenced while a signal is being emitted"

var tile_set := TileArt.shapes()
var values := VALUES.merged({"outline_style": [OutlineStyle.new(), null]})


class Worker:
	extends Node
	var work: Callable

	func _process(_delta):
		work.call()


func before_each():
	values.outline_style[0].art_tint = 0.5
	values.outline_style[0].glow_width = 4
	TileArt.add_data_layer(tile_set, "kind", TYPE_INT)
	TileArt.add_data_layer(tile_set, "tint", TYPE_COLOR)
	TileArt.add_data_layer(tile_set, "decor", TYPE_BOOL)


## A layer under a parent of its own, with cells in two chunks that are yet to be signalled.
func add_layer() -> OutlineTileMapLayer:
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = tile_set
	TileArt.fill(layer, Rect2i(15, 0, 2, 1))
	add_child(Node2D.new())
	get_child(-1).add_child(layer)
	return layer


func toggle(layer: TileMapLayer, cell := Vector2i.ZERO):
	layer.set_cell(cell, -1 - layer.get_cell_source_id(cell), Vector2i.ZERO)


func use_every_member(layer: OutlineTileMapLayer, turn: int):
	# Setting what a style replaces would warn.
	layer.outline_style = null
	for property in values:
		layer.set(property, values[property][turn % 2])
		layer.get(property)
	layer.get_sides(Vector2i(15, 0))
	layer.get_chunk_sides(Vector2i.ZERO)
	layer.is_outline_busy()
	layer.set_region(turn % 3, [Vector2i(turn % 5, 0)], values.outline_style[turn % 2])
	layer.clear_region(1)


func test_the_values_here_cover_every_property():
	var names := PublicApi.properties("OutlineTileMapLayer").map(func(each): return each.name)
	check_eq(names.filter(func(each): return each not in values), [])


func test_a_handler_may_free_the_level():
	var layer := add_layer()
	var level := layer.get_parent()
	var other := add_layer()
	other.linked_layers = [layer]
	var calls := []
	layer.chunk_changed.connect(calls.append)
	layer.chunk_changed.connect(func(_chunk): level.free())
	expect_log(FREED)
	await frames(3)
	check_eq([is_instance_valid(layer), calls.size()], [false, 1])
	check_eq(other.get_sides(Vector2i(15, 0)), 11)


func test_a_handler_may_free_a_linked_layer_and_the_tile_set():
	var layers := [add_layer(), add_layer()]
	for each in layers:
		each.linked_layers = layers
	var destroy := func(_chunk):
		layers[1].free()
		layers[0].tile_set = null
	layers[0].chunk_changed.connect(destroy, CONNECT_ONE_SHOT)
	await frames(3)
	check(not is_instance_valid(layers[1]) and not layers[0].is_outline_busy())


func test_a_handler_of_property_list_changed_may_do_anything():
	for property in ["outline_shape", "outline_grouping", "outline_style"]:
		var layer := add_layer()
		var level := layer.get_parent()
		var destroy := func():
			use_every_member(layer, 1)
			level.free()
		layer.property_list_changed.connect(destroy, CONNECT_ONE_SHOT)
		expect_log(FREED)
		layer.set(property, values[property][0])
		await frames(2)
		check(not is_instance_valid(layer), property)


func force_an_update(layer, _turn):
	toggle(layer)
	layer.update_internals()
	RenderingServer.force_draw(false)


func leave_the_tree(layer, _turn):
	var parent: Node = layer.get_parent()
	parent.remove_child(layer)
	toggle(layer)
	parent.add_child(layer)


func test_handlers_that_never_stop_changing_the_layer_let_frames_go_on():
	var changes := {
		"an edit": func(layer, _turn): toggle(layer),
		"every setter": use_every_member,
		"a forced update": force_an_update,
		"leaving the tree": leave_the_tree,
	}
	for what in changes:
		var layer := add_layer()
		layer.erase_cell(Vector2i(16, 0))
		var calls := [0]
		var handler := func(_chunk):
			calls[0] += 1
			if calls[0] < 5000:
				changes[what].call(layer, calls[0])
		layer.chunk_changed.connect(handler)
		await frames(2)
		var so_far: int = calls[0]
		await frames(1)
		check(so_far > 2 and calls[0] > so_far and calls[0] < 1000, "%s: %s" % [what, calls])
		layer.free()


func test_two_layers_whose_handlers_edit_each_other():
	var layers := [add_layer(), add_layer()]
	var calls := [0]
	for index in 2:
		var handler := func(_chunk):
			calls[0] += 1
			if calls[0] < 5000:
				toggle(layers[1 - index], Vector2i(calls[0] % 3, 4))
		layers[index].chunk_changed.connect(handler)
	await frames(3)
	check(calls[0] > 10 and calls[0] < 1000, str(calls))


func test_a_long_cascade_of_edits_loses_no_signal():
	var layer := add_layer()
	await frames(2)
	layer.chunk_size = 1
	var heard := {}
	var spread := func(chunk):
		heard[chunk] = true
		if chunk.y == 9 and chunk.x < 99:
			layer.set_cell(chunk + Vector2i.RIGHT, 0, Vector2i.ZERO)
	layer.chunk_changed.connect(spread)
	layer.set_cell(Vector2i(0, 9), 0, Vector2i.ZERO)
	await frames(8)
	check_eq(
		TileArt.cells_in(Rect2i(0, 9, 100, 1)).filter(func(cell): return cell not in heard), []
	)


func test_thread_groups_may_use_their_own_layer_and_ask_others():
	var layers := []
	var turns := [0, 0, 0]
	var on_main_thread := {}
	for index in 3:
		layers.append(add_layer())
		expect_log("outline_width has no effect")
		var note := func(_chunk):
			on_main_thread[OS.get_thread_caller_id() == OS.get_main_thread_id()] = 1
		layers[index].chunk_changed.connect(note)
		var worker := Worker.new()
		worker.work = func():
			turns[index] += 1
			use_every_member(layers[index], turns[index])
			layers[index].linked_layers = layers
			toggle(layers[index])
			for repeat in 50:
				layers[index].outline_width = repeat % 4
				for other in layers:
					other.is_outline_busy()
		layers[index].get_parent().process_thread_group = Node.PROCESS_THREAD_GROUP_SUB_THREAD
		layers[index].add_sibling(worker)
	await frames(30)
	check(turns.min() >= 28, str(turns))
	check_eq(on_main_thread.keys(), [true])


func test_a_thread_may_set_properties_while_the_layer_updates():
	var layer := add_layer()
	expect_log("has no effect while the node has an outline_style")
	var set_all := func():
		for turn in 400:
			for property in values:
				layer.set(property, values[property][turn % 2])
	var task := WorkerThreadPool.add_task(set_all)
	while not WorkerThreadPool.is_task_completed(task):
		toggle(layer)
		await frames(1)
	WorkerThreadPool.wait_for_task_completion(task)
	await Cave.idle(get_tree())
	check_eq(layer.chunk_size, 8)
