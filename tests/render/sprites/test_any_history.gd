extends SpriteCase
## Whatever a game has done, its picture is that of a new copy of its scene. With the targets off,
## it is that of the scene without them.
##
## KEYLINE_SEEDS names other seeds than the few that always run, as in "1-300".

const MOVES := 60
## These always run too.
const ONCE_WRONG := [40, 47, 71, 227, 267, 279, 916]
## A smooth line may be searched for on other texels.
const SLACK := 12


func copy_into(parent: Node, node: Node, with_targets: bool):
	if node is OutlineTarget2D and not with_targets:
		return
	var copy: Node = ClassDB.instantiate(node.get_class())
	copy.name = node.name
	copy.set_script(node.get_script())
	for property in node.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name != "script":
			copy.set(property.name, node.get(property.name))
	parent.add_child(copy)
	if node is Control:
		copy.position = node.position
		copy.size = node.size
	for child in node.get_children():
		copy_into(copy, child, with_targets)


## The next frame, and the first of a copy.
func with_a_copy(with_targets: bool) -> Array:
	var stage := add_stage(viewport.size)
	var pictures := [await capture(viewport)]
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	copy_into(stage, world, with_targets)
	pictures.append(await capture(stage))
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	stage.free()
	return pictures


func switch_off():
	for target in world.find_children("*", "OutlineTarget2D", true, false):
		target.enabled = false


## Returns pairs of pictures that should be alike: with the targets, and with them off.
func play(game: GameMoves2D, number: int, with_targets: bool) -> Array:
	game.random.seed = number
	world.y_sort_enabled = false
	for move in MOVES:
		game.play(world)
		if not with_targets:
			switch_off()
		if game.random.randf() < 0.25:
			await frames(1)
	var pairs := [await with_a_copy(true)]
	switch_off()
	pairs.append(await with_a_copy(false))
	world.get_children().map(func(it): it.free())
	return pairs


func differs(pair: Array) -> bool:
	var is_same: bool = pair[0].get_data() == pair[1].get_data()
	return not (is_same or BruteForce.differences(pair[0], pair[1], SLACK).is_empty())


func test_any_history():
	var seeds := (
		OS.get_environment("KEYLINE_SEEDS") if OS.has_environment("KEYLINE_SEEDS") else "1-8"
	)
	var game := GameMoves2D.new()
	viewport.size = Vector2i(122, 92)
	world.position = Vector2(60, 46)
	var compared := 0
	var numbers := range(seeds.get_slice("-", 0).to_int(), seeds.get_slice("-", 1).to_int() + 1)
	for number in numbers + ONCE_WRONG:
		var pairs := await play(game, number, true)
		# Godot's own picture depends on some histories, such as that of a hidden top-level node.
		if not pairs.any(differs):
			compared += 1
		elif not (await play(game, number, false)).any(differs):
			check_image(pairs[0][0], pairs[0][1], "seed %d" % number, SLACK)
			check_image(pairs[1][0], pairs[1][1], "seed %d, off" % number, SLACK)
	print("%d of %d seeds were alike." % [compared, numbers.size() + ONCE_WRONG.size()])
	check(compared > 0, "Godot differed by itself in every seed")
