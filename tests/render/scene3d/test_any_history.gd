extends TestCase
## Whatever a game has done, its picture is that of a new copy of its scene. With Keyline's nodes
## off, it is that of the scene without them.
##
## KEYLINE_SEEDS names other seeds than the few that always run, as in "1-300".

## All but the first three have silhouettes whose parts were made out of the tree's order.
const SEEDS := [1, 2, 3, 26, 27, 63, 112, 154, 174, 189, 255, 267]
const MOVES := 16
const ROUNDS := 3
## Stand-ins that are batched round their vertices differently from those that are not.
const SLACK := 12


func after_each():
	GameMoves.forget_materials()


func test_a_scene_draws_as_a_new_copy_of_it_does():
	var seeds := SEEDS
	if OS.has_environment("KEYLINE_SEEDS"):
		var ends := OS.get_environment("KEYLINE_SEEDS").split("-")
		seeds = range(ends[0].to_int(), ends[-1].to_int() + 1)
	var lined := 0
	for number in seeds:
		var game := GameMoves.new(
			number, add_viewport(GameMoves.SIZE), add_viewport(GameMoves.SIZE)
		)
		await play(game, number)
		var last := await capture(game.views[0])
		for node in game.nodes("Node").filter(func(each): return "enabled" in each):
			node.enabled = false
		await check_against_copy(game, false, "seed %d, off" % number)
		lined += int(last.get_data() != (await capture(game.views[0])).get_data())
		game.end()
	check(lined > 0, "some scene had lines")


func play(game: GameMoves, number: int):
	for turn in ROUNDS:
		for move in MOVES:
			game.move()
			if move % 3 == number % 3:
				await frames(1)
		if not await check_against_copy(game, true, "seed %d, round %d" % [number, turn]):
			print("\n".join(game.history))
			return


func check_against_copy(game: GameMoves, with_keyline: bool, what: String) -> bool:
	var is_alike := true
	await capture(game.views[0])
	var pictures := game.views.map(func(view): return view.get_texture().get_image())
	for index in pictures.size():
		var copy := add_viewport(game.views[index].size)
		GameMoves.rebuild(game.views[index], copy, with_keyline)
		var expected := await capture(copy)
		copy.free()
		pictures[index].convert(Image.FORMAT_RGBA8)
		var wrong := BruteForce.differences(pictures[index], expected, 24).size()
		if wrong > (SLACK if with_keyline else 0):
			is_alike = check_image(pictures[index], expected, "%s, view %d" % [what, index], 24)
	return is_alike
