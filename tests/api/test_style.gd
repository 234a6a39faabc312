extends TestCase
## OutlineStyle's properties, given anything.

const LENGTH := [0.0, 4096.0]
const RANGES := {
	"width": LENGTH,
	"gap": LENGTH,
	"shadow_size": LENGTH,
	"pattern_size": [0.001, 4096.0],
	"pattern_speed": [-4096.0, 4096.0],
	"min_width": LENGTH,
	"max_width": LENGTH,
	"glow_width": LENGTH,
	"inner_glow_width": LENGTH,
	"dash_length": LENGTH,
	"dash_gap": LENGTH,
	"wobble": LENGTH,
	"dash_speed": [-4096.0, 4096.0],
	"art_tint": [0.0, 1.0],
	"weight": [0.0, 1.0],
	"wobble_size": [0.001, 4096.0],
	"wobble_fps": [0.0, 240.0],
	"fade_begin": [0.0, 1e9],
	"fade_end": [0.0, 1e9],
}
const LAST_CHOICES := {
	"placement": 2, "corners": 2, "width_unit": 2, "blend_mode": 1, "fill_pattern": 3
}

var style := OutlineStyle.new()


func test_every_number_is_brought_into_range():
	for property in PublicApi.properties("OutlineStyle"):
		if property.type != TYPE_FLOAT:
			continue
		var bounds: Array = RANGES[property.name]
		for case in [[-INF, bounds[0]], [INF, bounds[1]], [NAN, maxf(bounds[0], 0)], [0.5, 0.5]]:
			style.set(property.name, case[0])
			check_near(style.get(property.name), case[1], 1e-6, str(property.name, case))


func test_a_choice_that_is_no_constant_is_reported_and_ignored():
	for key in LAST_CHOICES:
		style.set(key, LAST_CHOICES[key])
		for wrong in [-1, LAST_CHOICES[key] + 1]:
			expect_log("0 to %d, not %d" % [LAST_CHOICES[key], wrong])
			style.set(key, wrong)
			check_eq(style.get(key), LAST_CHOICES[key], key)
		await frames(1)


func test_each_real_change_is_signalled_once_and_a_handler_may_edit():
	var count := [0]
	style.changed.connect(func(): count[0] += 1)
	var values := {
		TYPE_FLOAT: 0.75,
		TYPE_BOOL: true,
		TYPE_VECTOR2: Vector2.UP,
		TYPE_COLOR: Color.PLUM,
	}
	for property in PublicApi.properties("OutlineStyle"):
		count[0] = 0
		if property.type == TYPE_OBJECT:
			values[TYPE_OBJECT] = ClassDB.instantiate(property.class_name)
		for again in 2:
			style.set(property.name, values.get(property.type, LAST_CHOICES.get(property.name)))
		check_eq(count[0], 1, property.name)
	var other := OutlineStyle.new()
	var widen := func(): other.width = 7
	other.changed.connect(widen)
	other.color = Color.RED
	check_eq(other.width, 7)
	other.changed.disconnect(widen)


func test_a_shadow_offset_is_brought_into_range():
	style.shadow_offset = Vector2(NAN, -INF)
	check_eq(style.shadow_offset, Vector2(0, -4096))


func test_a_loop_is_refused_with_one_warning():
	var second := OutlineStyle.new()
	style.next_style = second
	for pair in [[style, style], [second, style]]:
		expect_log("a chain cannot be a loop")
		pair[0].next_style = pair[1]
		check_eq([style.next_style, second.next_style], [second, null])
		await frames(1)


func test_a_change_down_the_chain_is_signalled_until_that_style_is_taken_out():
	var count := [0]
	var third := OutlineStyle.new()
	style.next_style = OutlineStyle.new()
	style.next_style.next_style = third
	style.changed.connect(func(): count[0] += 1)
	third.width = 4
	check_eq(count[0], 1)
	style.next_style.next_style = null
	third.width = 5
	check_eq(count[0], 2)


func test_a_duplicate_is_a_style_of_its_own():
	style.width = 3
	var copy := style.duplicate()
	copy.width += 1
	check_eq([style.width, copy.width], [3.0, 4.0])


func test_a_layer_draws_the_most_extreme_style_and_settles():
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = TileArt.shapes()
	TileArt.scatter(layer, TileArt.cells_in(Rect2i(0, 0, 12, 8)))
	layer.outline_style = style
	layer.min_hole_size = 1 << 40
	layer.outline_opacity = NAN
	check_eq([layer.min_hole_size, layer.outline_opacity], [4096, 0.0])
	layer.set_region(0, [Vector2i.ZERO, Vector2i.MAX, Vector2i.MIN], style)
	add_viewport().add_child(layer)
	for extreme in [INF, NAN]:
		for key in RANGES:
			style.set(key, extreme)
		style.next_style = null
		style.next_style = style.duplicate()
		style.shadow_color = Color.BLACK
		style.shadow_offset = Vector2(extreme, 100)
		layer.y_sort_enabled = is_nan(extreme)
		style.fill_color = Color(extreme, extreme, extreme, extreme)
		for case in [[0, 1.0], [1, 1e-6], [2, 1e-4], [1, 1e5], [2, 1.0]]:
			style.width_unit = case[0]
			style.smooth = not style.smooth
			layer.scale = Vector2.ONE * case[1]
			await Cave.idle(get_tree())
			check(not layer.is_outline_busy())
