extends TestCase
## Meshes, materials and textures whose scripts free things while Keyline reads them.


## Does a deed at the `turn`th call of a script from now on.
class Countdown:
	var turn := -1
	var deed: Callable

	func tick():
		turn -= 1
		if turn == 0:
			deed.call()


class ScriptedTexture:
	extends Texture2D
	var countdown: Countdown
	var inner := ImageTexture.create_from_image(TileArt.shapes_image(Vector2i(16, 16)))

	func _get_rid():
		countdown.tick()
		return inner.get_rid()

	func _get_width():
		countdown.tick()
		return inner.get_width()

	func _get_height():
		return inner.get_height()


class ScriptedMesh:
	extends Mesh
	var countdown: Countdown
	var inner := BoxMesh.new()
	var material := StandardMaterial3D.new()

	func _get_rid():
		return inner.get_rid()

	func _get_surface_count():
		countdown.tick()
		return 1

	func _get_blend_shape_count():
		return 0

	func _get_aabb():
		return inner.get_aabb()

	func _surface_get_arrays(_index):
		return inner.get_mesh_arrays()

	func _surface_get_blend_shape_arrays(_index):
		return []

	func _surface_get_primitive_type(_index):
		return PRIMITIVE_TRIANGLES

	func _surface_get_material(_index):
		countdown.tick()
		return material


class ScriptedMaterial:
	extends StandardMaterial3D
	var countdown: Countdown

	func _get(_property):
		countdown.tick()


var countdown := Countdown.new()
## Keeps the shaders of the short-lived materials compiled.
var kept := [cutout(), StandardMaterial3D.new()]


func scripted(resource: Resource) -> Resource:
	resource.countdown = countdown
	return resource


func cutout() -> StandardMaterial3D:
	var material: StandardMaterial3D = scripted(ScriptedMaterial.new())
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	material.albedo_texture = scripted(ScriptedTexture.new())
	return material


func model_of(kind: String) -> Node3D:
	var box := BoxMesh.new()
	box.material = cutout()
	match kind:
		"surfaces":
			var parts := {Vector3.ZERO: cutout(), Vector3.UP: cutout(), Vector3.DOWN: cutout()}
			return WireMeshes.instance(OutlineCase.joined(box, parts))
		"mesh":
			return WireMeshes.instance(scripted(ScriptedMesh.new()))
		"sprite":
			return WireMeshes.configured(Sprite3D.new(), {texture = box.material.albedo_texture})
		"multimesh":
			var many := {transform_format = MultiMesh.TRANSFORM_3D, mesh = box, instance_count = 2}
			var multimesh: MultiMesh = WireMeshes.configured(MultiMesh.new(), many)
			for index in 2:
				multimesh.set_instance_transform(index, Transform3D.IDENTITY)
			return WireMeshes.configured(MultiMeshInstance3D.new(), {multimesh = multimesh})
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	for item in 2:
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_mesh(item, [box, scripted(ScriptedMesh.new())][item])
		grid.set_cell_item(Vector3i(item, 0, 0), item)
	return grid


## Does `deed` at each call in turn that `work` makes, in a new scene from `build`. Returns how
## many calls there are.
func at_every_call(build: Callable, work: Callable, deed: Callable) -> int:
	for turn in range(1, 200):
		var viewport := add_viewport(Vector2i(48, 48))
		var subject: Node = build.call(viewport)
		countdown.deed = deed.bind(subject)
		await work.call(subject, func(): countdown.turn = turn)
		var is_done := countdown.turn <= 0
		countdown.turn = -1
		if is_instance_valid(subject):
			subject.free()
		viewport.free()
		if not is_done:
			return turn - 1
	return 200


func test_models_that_are_freed_while_they_are_read():
	var deeds := [func(level): level.free(), func(level): level.get_parent().remove_child(level)]
	# Copies of shaders last while any node uses them, so this spares each scene compiling some.
	var keeper := add_viewport(Vector2i(48, 48))
	for node in [Camera3D.new(), OutlineCompositor.new(), model_of("surfaces")]:
		keeper.add_child(node)
	keeper.get_child(0).position.z = 9
	for node in [OutlineTarget3D.new(), OutlineInk3D.new(), WireframeOverlay3D.new()]:
		keeper.get_child(2).add_child(node)
	await frames(3)
	keeper.process_mode = Node.PROCESS_MODE_DISABLED
	keeper.render_target_update_mode = SubViewport.UPDATE_DISABLED
	for kind in ["surfaces", "mesh", "sprite", "multimesh", "grid"]:
		for feature in ["outline", "wires", "reveal", "ink"]:
			if feature != "outline" and kind == "sprite":
				continue
			var build := func(viewport: Viewport):
				viewport.add_child(
					WireMeshes.configured(Camera3D.new(), {position = Vector3(0, 0, 9)})
				)
				viewport.add_child(OutlineCompositor.new())
				var level := Node3D.new()
				level.add_child(model_of(kind))
				level.add_child(model_of(kind))
				viewport.add_child(level)
				if feature == "outline":
					level.get_child(0).add_child(OutlineTarget3D.new())
				elif feature == "ink":
					level.add_child(OutlineInk3D.new())
				else:
					var is_cut: bool = feature == "reveal" and kind != "grid"
					WireMeshes.overlay(level, {reveal = 0.5 if is_cut else 1.0})
				return level
			# The first frame reads each node whole, and the second only checks it.
			var work := func(_level, start: Callable):
				await frames(1)
				start.call()
				RenderingServer.force_draw(false)
				RenderingServer.force_draw(false)
			for deed in deeds.slice(0, 2 if kind == "mesh" else 1):
				var calls := await at_every_call(build, work, deed)
				check(calls > 1, "%s of a %s: %d calls" % [feature, kind, calls])


func test_tiles_and_layers_that_are_freed_while_their_texture_is_read():
	var deeds := [
		func(level): level.get_child(1).free(),
		func(level): level.get_child(2).free(),
		func(level): level.remove_child(level.get_child(0)),
		func(level): level.get_child(0).tile_set.get_source(0).remove_tile(Vector2i.ZERO),
	]
	var build := func(viewport: Viewport):
		var level := Node2D.new()
		var tiles := TileArt.shapes()
		tiles.get_source(0).use_texture_padding = false
		tiles.get_source(0).texture = scripted(ScriptedTexture.new())
		for layer in [OutlineTileMapLayer.new(), TileMapLayer.new(), TileMapLayer.new()]:
			layer.tile_set = tiles
			level.add_child(layer)
		level.get_child(0).linked_layers = [level.get_child(1)]
		level.get_child(0).outline_shape = OutlineTileMapLayer.SHAPE_SILHOUETTE
		level.get_child(2).add_child(OutlineTarget2D.new())
		viewport.add_child(level)
		return level
	var work := func(level, start: Callable):
		await frames(1)
		RenderingServer.force_draw(false)
		var layers: Array = level.get_children()
		for layer in layers:
			for column in 2:
				TileArt.fill(layer, Rect2i(column, 0, 1, 2), column)
			layer.update_internals()
		start.call()
		layers[0].call("_update_outline")
		RenderingServer.force_draw(false)
		if not layers[0].get_parent():
			layers[0].free()
	for deed in deeds:
		check(await at_every_call(build, work, deed) > 1)
