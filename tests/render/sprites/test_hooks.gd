extends SpriteCase
## Borrowing in the middle of a frame: on a render thread, and beside a game's own XR interface.


func test_a_game_with_a_render_thread():
	if TestRunner.option("renderer") == "gles":
		return skip("Godot cannot start OpenGL ES on a render thread")
	var printed := run_game(
		"res://support/sprites/threaded_game.gd", [], ["--render-thread", "separate"]
	)
	check("separate: true, wrong frames: 0" in printed, printed)


func test_the_game_never_sees_an_interface():
	var target := outline(each_kind()[2])
	for frame in 3:
		target.get_parent().get_child(0).position.x += 1
		await frames(1)
		check_eq(Engine.get_singleton("XRServer").primary_interface, null)


func test_a_games_own_interface_stays_and_sprites_and_tiles_keep_their_lines():
	var server := Engine.get_singleton("XRServer")
	var theirs = ClassDB.instantiate("XRInterfaceExtension")
	server.primary_interface = theirs
	var hero := SpriteArt.character(Vector2(30, 50))
	var tiles := add(
		hero, TileMapLayer.new(), {tile_set = TileArt.shapes(), position = Vector2(40, -16)}
	)
	TileArt.scatter(tiles, TileArt.cells_in(Rect2i(0, 0, 2, 2)))
	await check_exact([outline(hero)])
	if RenderingServer.get_current_rendering_method() == "gl_compatibility":
		expect_log("only sprites and tile layers get lines here")
	hero.add_child(SpriteArt.polygon())
	await frames(3)
	check_eq(server.primary_interface, theirs)
	server.primary_interface = null
	await check_exact(hero.find_children("*", "OutlineTarget2D", false, false), "afterwards")
