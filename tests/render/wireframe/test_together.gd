extends WireRenderCase
## Overlays beside each other, beside lamps, and in larger windows.


func count(image: Image, color: Color) -> int:
	return Array(image.get_data().to_int32_array()).count(color.to_abgr32() - (1 << 32))


func test_a_second_solid_overlay_adds_its_wires_to_the_first():
	var node := stage(BoxMesh.new())
	node.rotation = Vector3(0.5, 0.6, 0.1)
	for methods in [[BARYCENTRIC, BARYCENTRIC], [BARYCENTRIC, RIBBON], [RIBBON, BARYCENTRIC]]:
		var thick := {
			style = 1, edges = 2, wire_color = Color.RED, wire_width = 9, method = methods[0]
		}
		var first := WireMeshes.overlay(node, thick)
		var thin := {wire_color = Color.BLUE, wire_width = 5, method = methods[1]}
		var second := WireMeshes.overlay(node, thin)
		var expected := await capture(viewport)
		check(mini(count(expected, Color.RED), count(expected, Color.BLUE)) > 300, str(methods))
		second.style = WireframeOverlay3D.STYLE_SOLID
		second.fill_color = Color.GREEN
		var both := await capture(viewport)
		for color in [Color.RED, Color.BLUE]:
			check_near(count(both, color), count(expected, color), 30, str(methods, color))
		first.free()
		var alone := await capture(viewport)
		check(pixel_at(alone, Vector3.ZERO).g > 0.4, "the second takes over the fill")
		second.free()


## Freeing a mesh has Godot tie instances to lights at once, before Keyline's part of the frame.
func test_layers_may_change_as_a_lamp_comes_to_a_replaced_model():
	var node := stage(BoxMesh.new())
	for properties in [{style = 1}, {style = 2}, {reveal = 0.3}]:
		node.layers = 1
		var wires := WireMeshes.overlay(node, properties)
		var expected := await capture(viewport)
		var soft := WireMeshes.configured(OmniLight3D.new(), {light_size = 0.2}) as Light3D
		viewport.add_child(soft)
		await frames(2)
		var flash := OmniLight3D.new()
		viewport.add_child(flash)
		node.set_layer_mask_value(5, true)
		node.position = node.position
		stage(BoxMesh.new()).free()
		await frames(2)
		flash.free()
		soft.free()
		node.position = node.position
		check_image(await capture(viewport), expected, str(properties), 1)
		wires.free()


func test_a_see_through_model_casts_no_shadow_until_it_is_itself_again():
	var wall := stage(WireMeshes.sheet(6, 1))
	wall.position.z = -1
	var node := stage(BoxMesh.new())
	node.scale *= 0.5
	viewport.positional_shadow_atlas_size = 256
	for lamp in [OmniLight3D.new(), DirectionalLight3D.new()]:
		lamp.shadow_enabled = true
		viewport.add_child(lamp)
		lamp.look_at_from_position(Vector3(1, 0, 1), Vector3.ZERO)
		node.hide()
		var empty := await capture(viewport)
		node.show()
		var shaded := await capture(viewport)
		var shadow := Vector3(-1, 0, -1)
		check(pixel_at(shaded, shadow).g < pixel_at(empty, shadow).g - 0.2, "it has a shadow")
		var wires := WireMeshes.overlay(node, {style = 2, wire_width = 0})
		check_image(await capture(viewport), empty, "see-through", 2)
		node.cast_shadow = node.cast_shadow
		node.visibility_range_end = 100
		check_image(await capture(viewport), empty, "set again", 2)
		wires.free()
		check_image(await capture(viewport), shaded, "itself again", 2)
		lamp.free()


func test_a_replaced_model_still_hands_over_to_its_visibility_children():
	var far := stage(BoxMesh.new(), plain(Color.RED))
	far.visibility_range_begin = 5
	var near := stage(BoxMesh.new(), plain(Color.GREEN))
	near.visibility_parent = far.get_path()
	WireMeshes.overlay(far, {style = 2, wire_width = 0})
	for distance in [3, 7, 4.9, 5.1]:
		camera.position.z = distance
		var expected := Color.GREEN if distance < 5 else Color.BLACK
		check_eq(pixel_at(await capture(viewport), Vector3.ZERO), expected, str(distance))


func test_screen_units_grow_with_the_picture():
	var wires := WireMeshes.overlay(stage(WireMeshes.sheet(1.2, 1)), BARE_WIRES.merged({edges = 2}))
	wires.width_unit = WireframeOverlay3D.UNIT_SCREEN
	wires.wire_width = 3
	viewport.size_2d_override = Vector2i(161, 91)
	viewport.size_2d_override_stretch = true
	var compositor := OutlineCompositor.new()
	viewport.add_child(compositor)
	for case in [[1, 1], [3, 1], [2, 1], [3, 3]]:
		viewport.size = Vector2i(161, 91) * case[0]
		compositor.view_mode = int(case[1] > 1)
		compositor.pixel_scale = case[1]
		await frames(1)
		var image := await capture(viewport)
		var half := Rect2i(0, image.get_height() >> 1, image.get_width() >> 1, 1)
		check_near(ink(image, half) * half.size.x, 3 * case[0], 0.3 * case[0], str(case))
