extends OutlineCase
## What hides outlines, and what shows through.

const HIDDEN := Color.CYAN


class OwnGeometry:
	extends GeometryInstance3D
	var mesh: Mesh


func test_occluders_are_followed_as_they_come_and_go():
	outline(add_box())
	await check_outline("alone")
	var whole := BruteForce.count(mask_of(bare))
	var wall := add_wall()
	await check_outline("added")
	check(BruteForce.count(mask_of(bare)) < whole * 0.7, "the wall hides a part")
	for x in [30.0, -0.7, 2.5, 0.7]:
		wall.position.x = x
		await check_outline("moved to %s" % x)
	wall.hide()
	await check_outline("hidden")
	wall.show()
	await check_outline("shown")
	wall.position.x = 2.2
	await check_outline("aside")
	wall.mesh = quad(Vector2(4.4, 1))
	await check_outline("grown")
	wall.free()
	await check_outline("freed")


func test_occluders_go_by_their_layers():
	outline(add_box())
	await shoot()
	var line := line_of(mask_of(bare))
	var wall := add_wall()
	compositor.occluder_cull_mask = 1
	wall.layers = 2
	await shoot()
	check_image(lined, BruteForce.paint(bare, line, INK), "not an occluder")
	wall.layers = 3
	await check_outline("an occluder")
	wall.layers = 2
	compositor.occluder_cull_mask = 3
	camera.cull_mask = 1
	await check_outline("not drawn by the camera")
	camera.cull_mask = 3
	wall.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
	await check_outline("only a shadow")


func test_an_unknown_class_hides_lines_only_if_its_material_is_known():
	outline(add_box())
	await shoot()
	var line := line_of(mask_of(bare))
	var strip := quad(Vector2(4, 0.6))
	strip.material = flat(Color.BLACK)
	strip.material.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	var node := put(OwnGeometry.new(), Vector3(0, 0, 2))
	node.set_base(strip.get_rid())
	await shoot()
	check_image(lined, BruteForce.paint(bare, line, INK), "a glow on a private mesh")
	node.mesh = strip
	await shoot()
	check_image(lined, BruteForce.paint(bare, line, INK), "a glow on its script's mesh")
	strip.material.blend_mode = BaseMaterial3D.BLEND_MODE_MIX
	await check_outline("a wall on its script's mesh")
	check(line_of(mask_of(bare)).get_data() != line.get_data(), "the wall hides a part")
	node.mesh = null
	node.material_override = flat(Color.BLACK)
	await check_outline("a wall by its override")
	node.free()


func test_cut_outs_occlude_by_their_shape():
	outline(add_mesh(quad(Vector2(3, 3))))
	var fence := add_wall(cutout(Color.BLACK))
	await check_outline("scissor")
	fence.material_override.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	fence.material_override.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	await check_outline("blended, but opaque where it shows")
	fence.material_override = shaded_by(
		"void fragment() { if (fract(UV.y * 4.0) < 0.4) discard; ALBEDO = vec3(0.0); SPECULAR = 0.0; }"
	)
	await check_outline("discard")


func test_glass_does_not_occlude():
	outline(add_box())
	var glass := flat(Color(0, 0, 0, 0.5))
	glass.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	var pane := add_wall(glass)
	await check_outline("material")
	pane.material_override = shaded_by(
		"render_mode unshaded; void fragment() { ALBEDO = vec3(0.0); ALPHA = 0.5; }"
	)
	await check_outline("shader")
	pane.material_override = flat(Color.BLACK)
	pane.material_override.blend_mode = BaseMaterial3D.BLEND_MODE_ADD
	await check_outline("additive")
	pane.free()
	var parts := {Vector3(-0.5, 0, 0): glass, Vector3(0.5, 0, 0): flat(Color.BLACK)}
	add_mesh(joined(quad(), parts), null, Vector3(0, 0, 1.5))
	await check_outline("a window in a wall")
	outline(viewport).enabled = false
	await check_outline("under a target that is off")


func test_x_ray_and_hidden_parts():
	var target := outline(add_box())
	target.hidden_color = HIDDEN
	await shoot()
	var whole := mask_of(bare)
	add_wall()
	for placement in 2:
		compositor.outline_placement = placement
		for width in [1, 3, 7]:
			target.outline_width = width
			target.visibility = OutlineTarget3D.ALL_PARTS
			await shoot()
			var seen := mask_of(bare)
			var behind := without(whole, seen)
			var line := line_of(whole, width)
			var in_view := (
				without(line_of(seen, width), whole) if placement else without(line, behind)
			)
			var expected := BruteForce.paint(BruteForce.paint(bare, line, HIDDEN), in_view, INK)
			check_image(lined, expected, "all parts %d %d" % [placement, width])
			target.visibility = OutlineTarget3D.HIDDEN_PARTS
			await shoot()
			expected = BruteForce.paint(bare, line_of(behind, width), HIDDEN)
			check_image(lined, expected, "hidden parts %d %d" % [placement, width])


func test_hidden_parts_show_behind_an_outlined_wall_and_take_the_fill():
	var target := outline(add_box())
	target.visibility = OutlineTarget3D.HIDDEN_PARTS
	target.hidden_color = HIDDEN
	target.fill_color = Color.BLUE
	await check_no_outline("in plain view")
	var whole := mask_of(bare)
	outline(add_mesh(quad(Vector2(2, 2)), flat(Color.RED), Vector3(0, 0, 1.5)))
	await shoot()
	var expected := BruteForce.paint(layered([[1, INK, 1]]), whole, Color.BLUE)
	check_image(lined, BruteForce.paint(expected, line_of(whole), HIDDEN))


func test_geometry_without_a_node():
	var box := add_box()
	var target := outline(box)
	var mesh := quad(Vector2(1.5, 2))
	var material := cutout(Color.BLACK)
	var place := Transform3D(Basis(), Vector3(0.8, 0, 1.5))
	var instance := RenderingServer.instance_create2(mesh, viewport.find_world_3d().scenario)
	RenderingServer.instance_geometry_set_material_override(instance, material)
	RenderingServer.instance_set_transform(instance, place)
	var handle := compositor.add_geometry(mesh, place)
	compositor.set_geometry_material(handle, material)
	await check_outline("occluding")
	place.origin.x = -0.6
	RenderingServer.instance_set_transform(instance, place)
	compositor.set_geometry_transform(handle, place)
	await check_outline("moved")
	material.albedo_color = Color.GREEN
	compositor.set_geometry_target(handle, target)
	await check_outline("outlined")
	compositor.remove_geometry(handle)
	RenderingServer.free_rid(instance)
	await check_outline("removed")
