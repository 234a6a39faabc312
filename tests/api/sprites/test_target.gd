extends TestCase
## OutlineTarget2D's properties, with bad input too.

var target := OutlineTarget2D.new()


func before_each():
	add_child(Sprite2D.new())
	get_child(0).add_child(target)


func is_listed(property: String) -> bool:
	var info: Dictionary = target.get_property_list().filter(func(it): return it.name == property)[0]
	check(info.usage & PROPERTY_USAGE_STORAGE, property + " is saved")
	return info.usage & PROPERTY_USAGE_EDITOR


func test_numbers_are_brought_into_range():
	for case in [["outline_width", 64], ["outline_opacity", 1], ["alpha_threshold", 1]]:
		for pair in [[-1, 0], [NAN, 0], [INF, case[1]]]:
			target.set(case[0], pair[0])
			check_eq(target.get(case[0]), pair[1], case[0])
	target.bounds = Rect2(0, 0, INF, NAN)
	check_eq(target.bounds, Rect2())


func test_a_wrong_constant_is_reported_and_ignored():
	for property in ["outline_placement", "outline_corners", "visibility", "split"]:
		var before: int = target.get(property)
		expect_log("OutlineTarget2D." + property)
		target.set(property, 1 if property == "split" else 7)
		check_eq(target.get(property), before, property)


func test_a_style_takes_the_own_look_out_of_the_inspector():
	target.outline_width = 5
	check(is_listed("outline_width") and not is_listed("hidden_color"))
	target.outline_style = OutlineStyle.new()
	check(not is_listed("outline_width") and is_listed("outline_opacity"))
	check_eq(target.outline_width, 5)


func test_a_3d_parent_is_reported():
	expect_log("its parent is a 3D node")
	add_child(Node3D.new())
	target.reparent(get_child(-1))


func test_a_thread_may_make_and_set_one():
	if not OS.has_feature("threads"):
		return skip("this engine has no threads")
	var make := func():
		var made := OutlineTarget2D.new()
		made.outline_style = OutlineStyle.new()
		made.exclude = [^"Nowhere"]
		return made
	var thread := Thread.new()
	thread.start(make)
	get_child(0).add_child(thread.wait_to_finish())
	check_eq(get_child(0).get_child(1).exclude.size(), 1)
