extends Node
## A game that has only the zip. It draws each feature in a colour of its own and looks for them.

const COLORS := {
	"tile outline": Color.RED,
	"3D outline": Color.GREEN,
	"wireframe overlay": Color.BLUE,
	"sprite outline": Color.YELLOW,
	"outline of a script's drawing": Color.CYAN,
	"3D style": Color.MAGENTA,
	"pen strokes": Color(1, 0.5, 0),
}


func _ready():
	var camera := Camera3D.new()
	camera.position.z = 2.5
	add_child(camera)
	_add_tiles()
	add_child(OutlineCompositor.new())
	var target := OutlineTarget3D.new()
	target.outline_color = COLORS["3D outline"]
	target.outline_width = 3
	_add_box(-1).add_child(target)
	var styled := OutlineTarget3D.new()
	styled.outline_style = _style(COLORS["3D style"])
	var small := _add_box(0)
	small.scale *= 0.4
	small.add_child(styled)
	_add_sprites()
	var ink := OutlineInk3D.new()
	ink.outline_color = COLORS["pen strokes"]
	ink.min_width = 4
	ink.max_width = 4
	var inked := _add_box(0)
	inked.scale *= 0.4
	inked.position.y = -1
	inked.add_child(ink)
	var overlay := WireframeOverlay3D.new()
	overlay.wire_color = COLORS["wireframe overlay"]
	overlay.wire_width = 4
	_add_box(1).add_child(overlay)

	for frame in 10:
		await RenderingServer.frame_post_draw
	var image := get_viewport().get_texture().get_image()
	var missing := COLORS.keys().filter(func(key): return _count(image, COLORS[key]) < 100)
	if WireframeUnwrapper.new().unwrap(BoxMesh.new()) == null:
		missing.append("unwrapped mesh")
	if not await _unwrap_on_a_worker():
		missing.append("mesh unwrapped on a worker")
	print("Missing: %s" % [missing] if missing else "Every feature drew its lines")
	get_tree().quit()


## The mesh is large enough for Keyline to want threads of its own.
func _unwrap_on_a_worker() -> bool:
	var plane := PlaneMesh.new()
	plane.subdivide_width = 199
	plane.subdivide_depth = 199
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, plane.get_mesh_arrays())
	var result := {}
	var unwrap := func():
		result.thread = OS.get_thread_caller_id()
		result.mesh = WireframeUnwrapper.new().unwrap(mesh)
	var task := WorkerThreadPool.add_task(unwrap)
	while not WorkerThreadPool.is_task_completed(task):
		await get_tree().process_frame
	WorkerThreadPool.wait_for_task_completion(task)
	var on_a_worker: bool = result.thread != OS.get_main_thread_id()
	return on_a_worker == OS.has_feature("threads") and result.mesh.get_faces().size() == 240_000


func _add_tiles():
	var art := Image.create_empty(16, 16, false, Image.FORMAT_RGBA8)
	art.fill(Color.GRAY)
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(art)
	source.create_tile(Vector2i.ZERO)
	var layer := OutlineTileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.add_source(source, 0)
	layer.outline_color = COLORS["tile outline"]
	for x in range(1, 6):
		layer.set_cell(Vector2i(x, 1), 0, Vector2i.ZERO)
	add_child(layer)


func _add_sprites():
	var sprite := Sprite2D.new()
	sprite.texture = GradientTexture2D.new()
	sprite.position = Vector2(160, 45)
	var target := OutlineTarget2D.new()
	target.outline_color = COLORS["sprite outline"]
	sprite.add_child(target)
	add_child(sprite)

	var drawing := Node2D.new()
	drawing.draw.connect(drawing.draw_circle.bind(Vector2(30, 0), 20.0, Color.GRAY))
	drawing.position = Vector2(220, 40)
	var styled := OutlineTarget2D.new()
	styled.outline_style = _style(COLORS["outline of a script's drawing"])
	drawing.add_child(styled)
	add_child(drawing)


func _style(color: Color) -> OutlineStyle:
	var style := OutlineStyle.new()
	style.color = color
	style.width = 4
	style.smooth = true
	style.glow_width = 3
	return style


func _add_box(x: float) -> Node3D:
	var box := MeshInstance3D.new()
	box.mesh = BoxMesh.new()
	box.position.x = x
	add_child(box)
	return box


func _count(image: Image, color: Color) -> int:
	var count := 0
	for y in image.get_height():
		for x in image.get_width():
			var off := image.get_pixel(x, y) - color
			count += int(Vector3(off.r, off.g, off.b).length() < 0.1)
	return count
