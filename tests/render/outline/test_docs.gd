extends OutlineCase
## The recipes in docs/outline.md.


func test_hover_selection():
	var body := StaticBody3D.new()
	body.set_script(DocExample.script("hover_outline.gd"))
	put(CollisionShape3D.new(), Vector3.ZERO, put(body)).shape = BoxShape3D.new()
	add_box().reparent(body)
	viewport.physics_object_picking = true
	viewport.notification(NOTIFICATION_VP_MOUSE_ENTER)
	await _move_mouse(SIZE / 2.0)
	await check_layers([[7, Color.GOLD, 3]], "over it")
	await _move_mouse(Vector2(5, 5))
	await check_no_outline("off it")


func test_pixel_art():
	compositor.enabled = false
	var level := Node3D.new()
	level.set_script(DocExample.script("pixel_art.gd"))
	add_box().reparent(put(level))
	viewport.size = SIZE * 4
	await shoot()
	var art: Image = lined.duplicate()
	art.resize(SIZE.x, SIZE.y, Image.INTERPOLATE_NEAREST)
	var line := mask_of(art, 4)
	var creases := without(line, line_of(mask_of(bare)))
	check_image(without(line, creases), line_of(mask_of(bare)), "the silhouette")
	check(BruteForce.count(creases) in range(45, 90), "three creases, each a pixel wide")
	art.resize(SIZE.x * 4, SIZE.y * 4, Image.INTERPOLATE_NEAREST)
	check_image(lined, art, "whole art pixels")


func test_a_shader_that_paints_regions():
	var material := ShaderMaterial.new()
	material.shader = DocExample.shader("striped.gdshader")
	outline(add_mesh(quad(Vector2(3, 3)), material))
	for stripes in [4, 7]:
		material.set_shader_parameter("stripes", stripes)
		await shoot()
		var row := lined.get_region(Rect2i(0, 61, SIZE.x, 1)).get_data().to_int32_array()
		check_eq(row.count(INK.to_abgr32()), stripes + 1, "lines across")
		check_eq(bare.get_pixel(81, 61), Color.GREEN, "the colour camera sees the colour")


func test_the_same_shader_serves_an_id_camera_of_ones_own():
	var code := DocExample.source("striped.gdshader").get_slice("shader_type spatial;", 1)
	add_mesh(quad(Vector2(3, 3)), shaded_by("#define KEYLINE_OWN_ID_LAYERS 2\n" + code)).layers = 3
	await shoot()
	check_eq(bare.get_pixel(45, 61), Color.GREEN)
	camera.cull_mask = 2
	await shoot()
	check_eq(bare.get_pixel(45, 61), Color.BLACK, "region 0")


func test_twins_from_a_hand_built_rig():
	add_box().layers = 1 << 4
	await shoot()
	var line := line_of(mask_of(bare))
	add_mesh(SphereMesh.new(), flat(Color.RED), Vector3(0.3, 0, 1))
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.color_cull_mask = 1
	compositor.occluder_cull_mask = 0
	await shoot()
	var expected := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	expected.fill(Color.BLACK)
	expected = BruteForce.paint(expected, mask_of(bare, 1), Color.RED)
	check_image(lined, BruteForce.paint(expected, line, INK))


func _move_mouse(to: Vector2):
	var motion := InputEventMouseMotion.new()
	motion.position = to
	viewport.push_input(motion)
	await frames(3)
