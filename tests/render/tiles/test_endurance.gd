extends TileCase


func video_memory() -> int:
	await capture(viewport)
	await frames(4)
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)


func test_the_picture_is_exact_after_many_edits_and_video_memory_returns():
	var tile_set := TileArt.shapes()
	add_scattered_layer(tile_set).queue_free()
	var baseline := await video_memory()
	var layer := add_layer(tile_set)
	set_style(layer, [6, CENTERED, ROUND])
	# Some 12,000 patches are baked, so that unused ones are dropped and their room reused.
	for edit in 100:
		TileArt.scatter(layer, TileArt.cells_in(FIELD), edit)
		await frames(1)
	check_growth(baseline, await video_memory(), 4 << 20, "video memory")
	await check_exact([layer])
	layer.free()
	check_eq(await video_memory(), baseline)
