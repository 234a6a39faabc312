extends WireRenderCase
## Wires go when their model has faded away.


func test_wires_fade_with_their_node():
	var card := stage(QuadMesh.new(), plain(Color.BLACK))
	var wires := WireMeshes.overlay(card, {wire_width = 4.0, fill_color = Color.BLACK})
	# Only Forward+ draws these fades.
	var fades := RenderingServer.get_current_rendering_method() == "forward_plus"
	for style in 3:
		for method in [BARYCENTRIC, RIBBON]:
			WireMeshes.configured(
				wires, {style = style, method = method, back_color = Color.TRANSPARENT}
			)
			for opacity in [1.0, 0.5, 0.0]:
				card.transparency = 1.0 - opacity
				var at := camera.unproject_position(Vector3.ZERO)
				var shown := coverage(await capture(viewport), int(at.x), int(at.y))
				check_near(
					shown, opacity if fades else 1.0, 0.02, "%d %d %s" % [style, method, opacity]
				)


func test_wires_fade_by_distance_with_their_material():
	var material := plain(Color.BLACK)
	var wires := WireMeshes.overlay(stage(QuadMesh.new(), material), {wire_width = 4.0})
	for method in [BARYCENTRIC, RIBBON]:
		wires.method = method
		material.distance_fade_mode = BaseMaterial3D.DISTANCE_FADE_DISABLED
		var whole := ink(await capture(viewport))
		material.distance_fade_mode = method
		for fade in [[0.0, 2.0, 1.0], [4.0, 6.0, 0.0], [2.0, 1.0, 0.0], [0.0, 6.1, 0.5]]:
			material.distance_fade_min_distance = fade[0]
			material.distance_fade_max_distance = fade[1]
			check_near(
				ink(await capture(viewport)) / whole, fade[2], 0.07, "%d %s" % [method, fade]
			)
