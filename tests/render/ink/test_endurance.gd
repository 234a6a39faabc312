extends InkCase
## After many random changes, the picture is that of a new pen.

var random := RandomNumberGenerator.new()
var meshes: Array
var materials: Array
var nodes := []
var grid := GridMap.new()


func test_random_changes_leave_no_stale_stroke():
	random.seed = 24
	viewport.size = Vector2i(122, 92)
	camera.cull_mask = 1
	meshes = [box(Vector3.ONE * 0.5), box(Vector3(1, 0.5, 0.5)), WireMeshes.sphere(8), lawn_of(1)]
	materials = range(3).map(func(_index): return plain(Color.BLACK))
	materials[2].transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	materials[2].albedo_color.a = 0.3
	pen.exclude_group = &"bare"
	grid.cell_size = Vector3.ONE * 0.5
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, meshes[0])
	level.add_child(grid)
	var home := camera.transform
	for round in 12:
		for step in 25:
			change()
			await frames(random.randi() % 2)
		camera.transform = home
		var followed := await settled()
		var fresh := pen.duplicate()
		pen.free()
		await frames(2)
		pen = fresh
		level.add_child(pen)
		await pen.built
		var expected := await capture(viewport)
		check(round == 0 or ink(expected) > 0.0, "there is ink")
		check_image(followed, expected, "round %d" % round, 8)


func change():
	var cell := Vector3i(
		random.randi_range(-2, 1), random.randi_range(-1, 0), random.randi_range(-2, 1)
	)
	var choice := random.randi() % 14
	if choice < 2 or nodes.is_empty():
		nodes.append(put(pick(meshes), grid.map_to_local(cell)))
		return
	var node: MeshInstance3D = pick(nodes)
	var changes := [
		func(): grid.set_cell_item(cell, 0),
		func(): grid.set_cell_item(cell, -1),
		func(): node.position = grid.map_to_local(cell),
		func(): node.position.y += 0.1,
		func(): node.visible = not node.visible,
		func(): node.layers = pick([1, 1, 2, 3]),
		func(): node.mesh = pick(meshes),
		func(): node.material_override = pick(materials),
		func():
			node.call("remove_from_group" if node.is_in_group(&"bare") else "add_to_group", &"bare"),
		func(): nodes.pop_at(nodes.find(node)).free(),
		func(): camera.rotation.y += pick([0.4, PI]),
		func(): meshes[1].size.x = pick([0.5, 1.0, 1.5]),
	]
	changes[choice - 2].call()


func pick(options: Array):
	return options[random.randi() % options.size()]
