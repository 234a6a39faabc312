extends WireRenderCase
## What only a real renderer can show: it validates buffers, and it has video memory.


func video_memory() -> int:
	await frames(5)
	return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_VIDEO_MEM_USED)


func test_everything_survives_a_trip_through_the_gpu():
	for weights in [0, 8]:
		var mesh := WireMeshes.loaded(weights)
		for layout in [0, 2]:
			var mode := {layout = layout, edges = 1, overwrite_uvs = true}
			var copy := WireMeshes.unwrapper(mode).unwrap(mesh)
			check_eq(WireData.loss(mesh, copy, layout), "")
			check_eq(WireData.fault(copy, layout), "")


func test_unwrapping_on_a_worker_thread():
	var mesh := WireMeshes.loaded(4)
	var results := []
	var unwrapper := WireMeshes.unwrapper({edges = 2})
	var task := WorkerThreadPool.add_task(func(): results.append(unwrapper.unwrap(mesh)))
	while not WorkerThreadPool.is_task_completed(task):
		await frames()
	WorkerThreadPool.wait_for_task_completion(task)
	check_eq(WireData.loss(mesh, results[0]), "")


func test_an_overlay_needs_no_free_custom_channel():
	var surface := WireMeshes.sheet(1.5, 2).get_mesh_arrays()
	for channel in 4:
		surface[Mesh.ARRAY_CUSTOM0 + channel] = PackedByteArray(range(36))
	WireMeshes.overlay(stage(WireMeshes.from_arrays(surface)), {style = 2, wire_width = 3.0})
	check_near(width_of(await capture(viewport), Vector3.ZERO, Vector3.UP * 0.75), 3.0, 0.25)


func test_a_mesh_with_no_creases_keeps_its_fill():
	WireMeshes.overlay(stage(WireMeshes.sphere(32)), {style = 1, edges = 2, fill_color = Color.RED})
	var image := await capture(viewport)
	check(pixel_at(image, Vector3.ZERO).r > 0.9, "the fill")
	check_eq(ink(image), 0.0, "no wire")


func test_extreme_numbers_draw_without_harm():
	var wires := WireMeshes.overlay(stage(BoxMesh.new(), plain(Color.RED)))
	var numbers := [
		"wire_width", "dash_length", "dash_gap", "density_fade", "fade_begin", "fade_end"
	]
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		for value in [1e30, 1e-30, NAN, -1.0]:
			for property in numbers:
				wires.set(property, value)
			check_eq(pixel_at(await capture(viewport), Vector3(0.2, 0.1, 0.5)).r8, 255, str(value))


func test_video_memory_returns():
	viewport.size = Vector2i(34, 22)
	# These keep every shader loaded, so that the test does not spend its time compiling them.
	var keepers := [0, 1, 2].map(
		func(style): return WireMeshes.overlay(stage(BoxMesh.new()), {style = style, edges = style})
	)
	keepers.append(WireMeshes.overlay(stage(BoxMesh.new()), {style = 2}))
	WireChurn.new(viewport, 3).run(200)
	var before := await video_memory()
	WireChurn.new(viewport, 3).run(200)
	if before == 0:
		skip("video memory cannot be measured here")
	check_eq(await video_memory(), before)


## Godot logs an error, and Forward+ then crashes, if the lamp is still tied to an instance.
func test_a_lamp_may_be_freed_beside_a_model_whose_look_is_replaced():
	var node := stage(BoxMesh.new())
	var unlit := await capture(viewport)
	for properties in [{style = 1}, {style = 2}, {reveal = 0.3}]:
		for layers in [1, 2]:
			node.layers = 1
			var lamp := OmniLight3D.new()
			lamp.position.z = 2
			lamp.light_cull_mask = 1
			viewport.add_child(lamp)
			var lit := await capture(viewport)
			var wires := WireMeshes.overlay(node, properties)
			await frames(2)
			wires.enabled = false
			# Mobile's pictures of one lit scene can be 1 in 255 apart.
			check_image(await capture(viewport), lit, "lit again", 1)
			check(BruteForce.differences(lit, unlit, 20).size() > 1000, "the lamp shows")
			wires.enabled = true
			await frames(2)
			node.layers = layers
			await frames(2)
			lamp.free()
			await frames(2)
			wires.free()
			node.position = node.position
			check_image(await capture(viewport), unlit, str(properties, layers))


func test_a_lamp_may_come_as_a_replaced_model_is_given_its_layers_again():
	var node := stage(BoxMesh.new())
	add_crowd(node)
	WireMeshes.overlay(node, BARE_WIRES)
	var expected := await capture(viewport)
	for camera_x in [0, 50]:
		camera.position.x = camera_x
		await frames(2)
		var lamp := OmniLight3D.new()
		lamp.position.z = 2
		viewport.add_child(lamp)
		node.layers = 1
		await frames(2)
		camera.position.x = 0
		await frames(2)
		lamp.free()
		node.position = node.position
		check_image(await capture(viewport), expected, str(camera_x))
