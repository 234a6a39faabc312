extends BenchCase
## Tile outlines beside a plain TileMapLayer, side codes in GDScript and a CanvasGroup.

signal reached

const SHAPES := {
	"cell": OutlineTileMapLayer.SHAPE_CELL, "silhouette": OutlineTileMapLayer.SHAPE_SILHOUETTE
}
const PLAIN := -1
const CODES := [0, 1, 2, 5, 3, 13, 6, 9, 4, 8, 14, 12, 7, 11, 10, 15]

var tile_set := TileArt.shapes()


## Makes a change and has Godot apply it, then returns the milliseconds of our deferred update.
func our_share(layer: TileMapLayer, change: Callable) -> float:
	await frames(1)
	change.call()
	layer.update_internals()
	var start := Time.get_ticks_usec()
	reached.emit.call_deferred()
	await reached
	return (Time.get_ticks_usec() - start) / 1000.0


func load_time(cells: PackedByteArray, shape: int) -> float:
	await frames(1)
	var start := Time.get_ticks_usec()
	var layer := Cave.layer(tile_set, cells, shape)
	add_child(layer)
	await frames(1)
	var elapsed := (Time.get_ticks_usec() - start) / 1000.0
	layer.free()
	return elapsed


## The milliseconds from the end of Godot's update until the layer is idle. A plain layer takes
## some too, which is not ours.
func share_of_load(cells: PackedByteArray, shape: int) -> float:
	var layer := Cave.layer(tile_set, cells, shape)
	var elapsed := await our_share(layer, add_child.bind(layer))
	var start := Time.get_ticks_usec()
	await Cave.idle(get_tree())
	elapsed += (Time.get_ticks_usec() - start) / 1000.0
	layer.free()
	return elapsed


func load_memory(shape: int, side := 1024) -> float:
	return measure_alone("res://support/tiles/load_alone.gd", [side, shape])


func codes_in_gdscript(layer: TileMapLayer) -> Dictionary:
	var solid := {}
	for cell in layer.get_used_cells():
		solid[cell] = true
	var chunks := {}
	for cell: Vector2i in solid:
		var sides := (
			int(cell + Vector2i.UP not in solid) | int(cell + Vector2i.RIGHT not in solid) << 1
		)
		sides |= (
			int(cell + Vector2i.DOWN not in solid) << 2
			| int(cell + Vector2i.LEFT not in solid) << 3
		)
		if sides:
			var chunk := Vector2i(cell.x >> 4, cell.y >> 4)
			if chunk not in chunks:
				chunks[chunk] = PackedInt32Array()
				chunks[chunk].resize(256)
			chunks[chunk][(cell.x & 15) + (cell.y & 15) * 16] = CODES[sides]
	return chunks


func bench_load():
	var cells := Cave.data(1024)
	var contenders := {"plain": load_time.bind(cells, PLAIN)}
	for shape in SHAPES:
		contenders[shape] = load_time.bind(cells, SHAPES[shape])
	var times := await medians(contenders, 15)
	var plain_memory := load_memory(PLAIN)
	for shape in SHAPES:
		var work := "Load a 1024x1024 cave, %s shape" % shape
		report(work, "plain TileMapLayer", times[shape], times.plain)
		if plain_memory > 0.0:
			report(work, "plain TileMapLayer", load_memory(SHAPES[shape]), plain_memory, "MB")
		else:
			skip("memory is measured only on Linux")


func bench_ten_million_cells():
	if OS.get_name() != "Linux":
		return skip("memory is measured only on Linux")
	var ours := func(side): return load_memory(SHAPES.silhouette, side) - load_memory(PLAIN, side)
	report("Our memory for 10M cells", "1M cells", ours.call(3238), ours.call(1024), "MB")


func bench_share_of_load():
	var cells := Cave.data(1024)
	var plain := Cave.layer(tile_set, cells, PLAIN)
	var contenders := {"script": codes_in_gdscript.bind(plain)}
	contenders.plain = share_of_load.bind(cells, PLAIN)
	for shape in SHAPES:
		contenders["%s shape" % shape] = share_of_load.bind(cells, SHAPES[shape])
	var times := await medians(contenders, 9)
	for key in contenders.keys().slice(2):
		var work: String = "Our share of that load, " + key
		report(work, "side codes in GDScript", times[key] - times.plain, times.script)
	var ours := Cave.layer(tile_set, cells, SHAPES.cell)
	check_eq(ours.get_chunk_sides(Vector2i(3, 5)), codes_in_gdscript(plain)[Vector2i(3, 5)])
	ours.free()
	plain.free()


func bench_edit():
	var contenders := {}
	var signals := [0]
	for side in [64, 2048]:
		var layer := Cave.layer(tile_set, Cave.data(side), SHAPES.silhouette)
		layer.chunk_changed.connect(func(_chunk): signals[0] += 1)
		add_child(layer)
		var toggle := func():
			var is_empty := layer.get_cell_source_id(Vector2i(24, 24)) < 0
			layer.set_cell(Vector2i(24, 24), 0 if is_empty else -1, Vector2i.ZERO)
		# Godot's own update sorts all 16,000 quadrants of the large map, which empties the CPU's
		# caches. It is run before both edits, so that they start alike.
		var edit := func():
			toggle.call()
			get_child(-1).update_internals()
		contenders[side] = our_share.bind(layer, edit if side == 64 else toggle)
	await Cave.idle(get_tree())
	signals[0] = 0
	var times := await medians(contenders, 101)
	check_eq(signals[0], 2 * 102, "every edit was applied")
	report("Our share of a one-cell edit at 2048x2048", "the same at 64x64", times[2048], times[64])


func bench_tween():
	var layer := Cave.layer(tile_set, Cave.data(1024), SHAPES.silhouette)
	add_viewport(FRAME_SIZE).add_child(layer)
	var longest := 0.0
	await Cave.idle(get_tree())
	for step in range(1, 61):
		var start := Time.get_ticks_usec()
		layer.outline_width = lerpf(1, 32, step / 60.0)
		await frames(1)
		longest = maxf(longest, (Time.get_ticks_usec() - start) / 1000.0)
	report(
		"Longest update in a 1 s tween to width 32, 1024x1024", "a frame at 60 Hz", longest, 16.7
	)


func frame_tiles():
	var cells := Cave.data(64)
	var viewports := {}
	for key in ["plain", "ours 1", "ours 8", "group 1", "group 8"]:
		var parent: Node = add_viewport(FRAME_SIZE)
		parent.render_target_update_mode = SubViewport.UPDATE_DISABLED
		viewports[key] = parent
		var layer := Cave.layer(tile_set, cells, SHAPES.silhouette if "ours" in key else PLAIN)
		layer.set("outline_color", Color.RED)
		layer.set("outline_width", key.to_int())
		if "group" in key:
			var group := CanvasGroup.new()
			group.material = rival("res://support/tiles/group_outline.gdshader", key.to_int())
			parent.add_child(group)
			parent = group
		parent.add_child(layer)
	var contenders := {}
	for key in viewports:
		contenders[key] = frame_time.bind(viewports[key], 10)
	var times := await medians(contenders, 60)
	for key in viewports:
		var image: Image = viewports[key].get_texture().get_image()
		var inked := BruteForce.differences(image, viewports.plain.get_texture().get_image()).size()
		check(inked >= 1000 * key.to_int(), "%s inks %d pixels" % [key, inked])
	for width in [1, 8]:
		var work := "Tile frame, width %d" % width
		report(work, "plain TileMapLayer", times["ours %d" % width], times.plain)
		report(
			work, "CanvasGroup with a shader", times["ours %d" % width], times["group %d" % width]
		)
