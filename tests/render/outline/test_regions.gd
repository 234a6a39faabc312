extends OutlineCase
## Lines within a model: splits, merge groups, masks, creases and painting shaders.

const RED_BEHIND_GREEN := [[1, INK, 1], [2, INK, 1]]
const TOON := "res://addons/keyline/shaders/outline/%s.gdshader"


func test_a_model_splits_into_meshes_and_surfaces():
	var model := put(Node3D.new())
	var parts := {Vector3(-0.6, 0, -0.5): flat(Color.RED), Vector3(0, 0.3, 0): flat(Color.GREEN)}
	add_mesh(joined(quad(), parts), null).reparent(model)
	add_mesh(quad(), flat(Color.BLUE), Vector3(0.5, -0.2, 0.5)).reparent(model)
	var target := outline(model)
	await check_outline("one silhouette")
	target.split = OutlineTarget3D.SPLIT_MESHES
	await check_layers([[3, INK, 1], [4, INK, 1]], "meshes")
	target.split = OutlineTarget3D.SPLIT_SURFACES
	await check_layers(RED_BEHIND_GREEN + [[4, INK, 1]], "surfaces")


func test_the_nearest_enabled_target_wins():
	var outer := add_box(Vector3(-0.5, 0, -2), Color.RED)
	var inner := add_box(Vector3(0.3, 0.2, 0), Color.GREEN)
	inner.reparent(outer)
	inner.set_layer_mask_value(5, true)
	var outer_target := outline(outer)
	var inner_target := outline(inner, Color.CYAN, 2)
	await check_layers([[1, INK, 1], [2, Color.CYAN, 2]], "both")
	inner_target.enabled = false
	await check_outline("the outer one")
	inner_target.enabled = true
	inner_target.reparent(viewport)
	await check_outline("the outer one is nearer")
	outer_target.free()
	await shoot()
	check_image(lined, BruteForce.paint(bare, line_of(mask_of(bare), 2), Color.CYAN), "the root's")
	inner_target.free()
	await check_outline("the layer", 1, 2)


func test_a_merge_group_is_one_silhouette_in_each_targets_colour():
	var back := outline(add_box(Vector3(-0.5, 0, -2), Color.RED))
	var front := outline(add_box(Vector3(0.3, 0.2, 0), Color.GREEN))
	back.merge_group = &"squad"
	front.merge_group = &"squad"
	for width in [1, 8]:
		back.outline_width = width
		front.outline_width = width
		await check_outline("merged", width)
	back.outline_width = 2
	front.outline_width = 2
	front.outline_color = Color.CYAN
	await shoot()
	var expected := BruteForce.paint(bare, line_of(mask_of(bare), 2), INK)
	var near_front := without(line_of(mask_of(bare, 2), 2), mask_of(bare))
	check_image(lined, BruteForce.paint(expected, near_front, Color.CYAN), "two colours")
	front.merge_group = &"other"
	await check_layers([[1, INK, 2], [2, Color.CYAN, 2]], "apart")


## Red and green have the same sum of channels, which a simpler edge test misses.
func test_a_mask_gets_a_line_wherever_its_colour_changes():
	var material := flat(Color.WHITE)
	material.albedo_texture = _two_regions()
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	var card := add_mesh(quad(Vector2(3, 3)), material)
	card.rotation = Vector3(0.3, 0.4, 0.2)
	var target := outline(card)
	await check_outline("no mask")
	target.id_mask = material.albedo_texture
	await check_layers(RED_BEHIND_GREEN, "thin")
	target.outline_width = 5
	await check_layers([[1, INK, 5], [2, INK, 5]], "wide")


func test_creases_are_one_pixel_wide():
	var sides := ArrayMesh.new()
	for side in [[Color.RED, 0.6], [Color.GREEN, -0.4]]:
		var arrays := quad(Vector2(1.5, 2)).get_mesh_arrays()
		var hinge := Transform3D(Basis(Vector3.UP, -side[1]), Vector3.ZERO)
		var place := hinge.translated_local(Vector3(-0.75 * signf(side[1]), 0, 0))
		arrays[Mesh.ARRAY_VERTEX] = place * arrays[Mesh.ARRAY_VERTEX]
		sides.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
		sides.surface_set_material(sides.get_surface_count() - 1, flat(side[0]))
	var roof := add_mesh(sides, null)
	roof.rotation.z = 0.3
	var target := outline(roof, INK, 4)
	target.crease_angle = 60
	await check_outline("a fold of 57 degrees is below the angle", 4)
	target.crease_angle = 54
	await shoot()
	var fold := without(line_of(mask_of(bare, 2)), line_of(mask_of(bare)))
	check(BruteForce.count(fold) > 40, "the fold shows")
	var expected := BruteForce.paint(bare, line_of(mask_of(bare), 4), INK)
	check_image(lined, BruteForce.paint(expected, fold, INK), "above it")


func test_the_ready_materials_paint_their_mask():
	var card := add_mesh(quad(Vector2(3, 3)), ShaderMaterial.new())
	card.rotation.z = 0.2
	outline(card)
	var material: ShaderMaterial = card.material_override
	for variant in ["toon", "toon_alpha", "toon_on_top"]:
		material.shader = load(TOON % variant)
		material.set_shader_parameter("unshaded", true)
		material.set_shader_parameter("albedo_texture", _two_regions())
		material.set_shader_parameter("id_mask", _two_regions())
		await check_layers(RED_BEHIND_GREEN, variant)
	add_wall()
	await check_layers(RED_BEHIND_GREEN, "through a wall")


func test_the_toon_material_has_bands_of_light():
	var ball := add_mesh(SphereMesh.new(), ShaderMaterial.new(), Vector3(0, 0, 3))
	ball.material_override.shader = load(TOON % "toon")
	ball.material_override.set_shader_parameter("light_bands", 3)
	environment.ambient_light_energy = 0
	put(DirectionalLight3D.new()).rotation.y = 1.0
	await shoot()
	var levels := {}
	for x in SIZE.x:
		levels[roundi(bare.get_pixel(x, 61).g * 20)] = true
	check_eq(levels.size(), 4, "black and three bands")


func test_the_debug_view_gives_each_id_a_colour():
	outline(add_box(Vector3(-0.5, 0, -2), Color.RED))
	outline(add_box(Vector3(0.3, 0.2, 0), Color.GREEN))
	compositor.debug_view = true
	await shoot()
	var red := lined.get_pixel(64, 61)
	var green := lined.get_pixel(90, 56)
	check(red != green and red != Color.BLACK and green != Color.BLACK)
	var expected := BruteForce.paint(bare, mask_of(bare, 1), red)
	check_image(lined, BruteForce.paint(expected, mask_of(bare, 2), green))
	check_eq(compositor.get_id_texture().get_image().get_size(), SIZE)


## A checkerboard of touching tiles, three pixels each, in which every tile has an id of its own.
func test_ten_thousand_touching_objects_show_every_boundary():
	var tiles := _tile_the_view(100)
	var mesh := quad()
	var materials := [flat(Color.RED), flat(Color.GREEN)]
	for at: Vector3 in tiles:
		add_mesh(mesh, materials[int(at.x + at.y) & 1], at).layers = 1 << 4
	await shoot()
	check_eq(_unmarked_boundaries(100), 0, "boundaries with no line")
	for y in range(1, 300, 3):
		for x in range(1, 300, 3):
			if lined.get_pixel(x, y) == INK:
				check(false, "the middle of a tile is inked")


func test_too_many_ids_warn_once_and_the_rest_still_draw():
	expect_log("more than 16,382 silhouettes")
	var crowd := add_multimesh(quad(), _tile_the_view(129))
	crowd.material_override = flat()
	outline(crowd).split = OutlineTarget3D.SPLIT_MESHES
	await frames(2)
	await shoot()
	check_eq(_unmarked_boundaries(126), 0, "boundaries among the first 16,382")
	check_eq(lined.get_pixel(380, 385), Color.GREEN, "the last tiles are drawn")
	crowd.multimesh.visible_instance_count = 16382
	await shoot()


func _tile_the_view(side: int) -> Array:
	viewport.size = Vector2i.ONE * side * 3
	plain.size = viewport.size
	camera.projection = Camera3D.PROJECTION_ORTHOGONAL
	camera.size = side
	camera.position = Vector3(side / 2.0 - 0.5, 0.5 - side / 2.0, 5)
	@warning_ignore("integer_division")
	return range(side * side).map(func(i): return Vector3(i % side, -(i / side), 0))


func _unmarked_boundaries(side: int) -> int:
	var unmarked := 0
	for along in range(1, side * 3, 3):
		for across in range(3, side * 3, 3):
			var beside := [lined.get_pixel(across - 1, along), lined.get_pixel(across, along)]
			var above := [lined.get_pixel(along, across - 1), lined.get_pixel(along, across)]
			unmarked += int(beside.count(INK) != 1) + int(above.count(INK) != 1)
	return unmarked


static func _two_regions() -> ImageTexture:
	var image := Image.create_empty(8, 8, false, Image.FORMAT_RGB8)
	image.fill(Color.RED)
	image.fill_rect(Rect2i(2, 1, 4, 3), Color.GREEN)
	image.fill_rect(Rect2i(5, 3, 3, 3), Color.GREEN)
	return ImageTexture.create_from_image(image)
