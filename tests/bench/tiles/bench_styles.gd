extends BenchCase
## What an OutlineStyle and its effects cost on tiles.

const SILHOUETTE := OutlineTileMapLayer.SHAPE_SILHOUETTE
const LOOKS := {
	"own": {},
	"plain": {width = 2},
	"smooth": {width = 2, smooth = true},
	"wide": {width = 16},
	"glow": {width = 0, glow_width = 16},
	"wide smooth": {width = 16, smooth = true},
	"smooth glow": {width = 0, glow_width = 16, smooth = true},
	"dashes": {width = 2, dash_length = 4},
	"wobble": {width = 2, wobble = 1, smooth = true},
	"fill": {width = 2, fill_color = Color(1, 0, 0, 0.3)},
}

var tile_set := TileArt.shapes()


func layer_with(look: String, cells: PackedByteArray) -> OutlineTileMapLayer:
	var layer: OutlineTileMapLayer = Cave.layer(tile_set, cells, SILHOUETTE)
	layer.outline_color = Color.WHITE
	layer.outline_width = 2
	layer.outline_placement = OutlineTileMapLayer.PLACEMENT_OUTSIDE
	if look != "own":
		layer.outline_style = OutlineStyle.new()
		for key in LOOKS[look]:
			layer.outline_style.set(key, LOOKS[look][key])
	return layer


func frame_styles():
	var cells := Cave.data(64)
	var contenders := {}
	for look in LOOKS:
		var viewport := add_viewport(FRAME_SIZE)
		viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
		viewport.add_child(layer_with(look, cells))
		contenders[look] = frame_time.bind(viewport, 10)
	await Cave.idle(get_tree())
	var times := await medians(contenders, 30)
	var pictures := get_children().map(func(each): return each.get_texture().get_image())
	check_eq(BruteForce.differences(pictures[0], pictures[1]).size(), 0, "the plain style")
	for picture in pictures.slice(2):
		check(BruteForce.differences(picture, pictures[0]).size() > 500, "each look shows")
	for row in [
		["a plain style", "plain", "the node's own properties", "own"],
		["smooth", "smooth", "the hard line", "plain"],
		["a 16 px glow", "glow", "a 16 px line", "wide"],
		["a smooth 16 px glow", "smooth glow", "a smooth 16 px line", "wide smooth"],
		["dashes", "dashes", "the plain line", "plain"],
		["wobble", "wobble", "the smooth line", "smooth"],
		["a fill", "fill", "the plain line", "plain"],
	]:
		report("Tile frame, " + row[0], row[2], times[row[1]], times[row[3]])


func first_frame(look: String, cells: PackedByteArray) -> float:
	var viewport := add_viewport(FRAME_SIZE)
	await frames(1)
	var start := Time.get_ticks_usec()
	viewport.add_child(layer_with(look, cells))
	await frames(1)
	var elapsed := (Time.get_ticks_usec() - start) / 1000.0
	viewport.free()
	return elapsed


func bench_first_frame():
	var contenders := {}
	for look in ["wide", "glow"]:
		contenders[look] = first_frame.bind(look, Cave.data(64))
	var times := await medians(contenders)
	report("First frame of a 16 px glow on tiles", "a 16 px line", times.glow, times.wide)
