extends BenchCase
## What a chain of lines and a shadow cost, beside one line that reaches as far.

const LOOKS := ["line", "chain", "shadow"]


func look(name: String, smooth: bool) -> OutlineStyle:
	var line := func(width, color, next):
		return LayerCase.styled({width = width, color = color, next_style = next, smooth = smooth})
	if name == "chain":
		return line.call(2, Color.RED, line.call(2, Color.WHITE, line.call(2, Color.BLUE, null)))
	var style: OutlineStyle = line.call(6, Color.RED, null)
	if name == "shadow":
		style.shadow_color = Color(0, 0, 0, 0.5)
		style.shadow_offset = Vector2(3, 4)
		style.shadow_size = 3 * int(smooth)
	return style


func add_tiles(viewport: SubViewport, style: OutlineStyle):
	var layer = Cave.layer(TileArt.shapes(), Cave.data(64), OutlineTileMapLayer.SHAPE_SILHOUETTE)
	layer.outline_style = style
	viewport.add_child(layer)


func add_sprites(viewport: SubViewport, style: OutlineStyle):
	var sheet := SpriteArt.sheet()
	for cell in TileArt.cells_in(Rect2i(0, 0, 14, 7)):
		var sprite := SpriteArt.sprite(cell * 44 + Vector2i(30, 40), cell.x % 4, sheet)
		sprite.add_child(WireMeshes.configured(OutlineTarget2D.new(), {outline_style = style}))
		viewport.add_child(sprite)


func add_models(viewport: SubViewport, style: OutlineStyle):
	viewport.add_child(WireMeshes.configured(Camera3D.new(), {position = Vector3(0, 0, 6)}))
	viewport.add_child(OutlineCompositor.new())
	for cell in TileArt.cells_in(Rect2i(-2, 0, 5, 2)):
		var node := WireMeshes.instance(BoxMesh.new())
		node.position = Vector3(cell.x * 2.5, cell.y * 3 - 1.5, 0)
		node.add_child(WireMeshes.configured(OutlineTarget3D.new(), {outline_style = style}))
		viewport.add_child(node)


func frame_layers():
	var scenes := {"tiles": add_tiles, "98 sprites": add_sprites, "ten models": add_models}
	for scene in scenes:
		for smooth in [false, true]:
			var contenders := {}
			for name in LOOKS.slice(0, 2 if scenes[scene] == add_models else 3):
				var viewport := add_viewport(FRAME_SIZE)
				scenes[scene].call(viewport, look(name, smooth))
				contenders[name] = frame_time.bind(viewport, 10)
			await Cave.idle(get_tree())
			var times := await medians(contenders, 9)
			var pictures := get_children().map(func(each): return each.get_texture().get_image())
			for picture in pictures.slice(1):
				check(BruteForce.differences(picture, pictures[0]).size() > 500, "each look shows")
			var what := "%s, %s" % [scene, "smooth" if smooth else "hard"]
			report("A chain of three on " + what, "one line", times.chain, times.line)
			if "shadow" in times:
				report("A shadow on " + what, "no shadow", times.shadow, times.line)
			get_children().map(func(each): each.free())
