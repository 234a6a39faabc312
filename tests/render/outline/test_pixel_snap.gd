extends OutlineCase
## `pixel_snap`: a pan shifts the picture by screen pixels, and changes nothing else in it.

const SCALE := 3
const SKY := Color.BLUE
## Not a whole number of pixels, along the ground, so that it changes depths too.
const STEP := Vector3(0.031, 0, -0.017)

var host: Viewport
var box: MeshInstance3D


func before_each():
	super()
	host = viewport
	viewport.size = Vector2i(322, 182)
	plain.render_target_update_mode = SubViewport.UPDATE_DISABLED
	environment.background_color = SKY
	camera.set_orthogonal(4, 0.1, 40)
	camera.look_at_from_position(Vector3(5, 4, 7), Vector3.ZERO)
	compositor.view_mode = OutlineCompositor.VIEW_TWO_VIEWPORTS
	compositor.pixel_scale = SCALE
	compositor.pixel_snap = true
	box = add_box()
	outline(box).crease_angle = 40


func test_a_pan_keeps_the_art_and_its_lines_and_without_it_they_crawl():
	var textured := flat(Color.WHITE)
	textured.albedo_texture = holed_texture()
	textured.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	textured.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR
	outline(add_mesh(quad(), textured, Vector3(-1.5, 0, 0.5)), Color.RED)
	outline(add_mesh(SphereMesh.new(), flat(Color.GRAY), Vector3(0.7, 0, -0.4)), Color.YELLOW, 2)
	for stage in 2:
		compositor.draw_stage = stage
		await _check_pan("stage %d" % stage)
	compositor.pixel_snap = false
	check(await _changed_in_pan() > 30, "the same pan crawls with it off")
	compositor.pixel_snap = true
	await _check_pan("on again")


func test_shapes_that_touch_keep_their_lines_as_their_depth_changes():
	var level := put(Node3D.new())
	for index in 24:
		var ball := add_mesh(SphereMesh.new(), flat(Color.DARK_GREEN))
		ball.position = Vector3(
			0.6 * (index % 6) - 1.5, 0.1 * sin(index), 0.6 * int(index / 6.0) - 1
		)
		ball.reparent(level)
	outline(level, Color.RED).split = OutlineTarget3D.SPLIT_MESHES
	camera.position *= 3
	await _check_pan("")


func test_lines_in_the_scene_lie_at_their_shapes_depth():
	compositor.draw_stage = OutlineCompositor.STAGE_SCENE
	environment.fog_enabled = true
	environment.fog_mode = Environment.FOG_MODE_DEPTH
	environment.fog_density = 1.0
	environment.fog_light_color = Color.BLACK
	environment.fog_sky_affect = 0.0
	environment.fog_depth_begin = 7
	environment.fog_depth_end = 12
	camera.far = 11
	box.get_child(0).outline_color = Color.RED
	var reds := []
	for on in [false, true]:
		compositor.pixel_snap = on
		var image := await capture(viewport)
		var line := mask_of(image, 1)
		var sum := 0.0
		for index in line.get_data_size():
			sum += image.get_pixel(index % 322, int(index / 322.0)).r
		reds.append(sum / BruteForce.count(line))
	check(reds[0] > 0.2 and reds[0] < 0.9, "the line is in the fog: %s" % reds[0])
	check_near(reds[1], reds[0], 0.02)


func test_strokes_wires_and_dashes_keep_their_pixels():
	var style := OutlineStyle.new()
	style.width = 2
	style.smooth = true
	style.dash_length = 4
	style.dash_gap = 3
	box.get_child(0).outline_style = style
	var pen := OutlineInk3D.new()
	pen.outline_width = 0.08
	add_box(Vector3(-1.6, 0, 0.8), Color.WHITE).add_child(pen)
	WireMeshes.overlay(add_box(Vector3(1.6, 0, -0.8)), {wire_color = Color.RED, wire_width = 1.5})
	await frames(5)
	await _check_pan("", 4)


func test_every_orthographic_camera_and_size_of_screen():
	for changes in [
		{"h_offset": 0.43, "v_offset": -0.27},
		{"keep_aspect": Camera3D.KEEP_WIDTH, "size": 7.3},
		{"rotation": camera.rotation + Vector3(0.02, -0.03, 0.6)},
		{"scale": Vector3(2, 2, 2)},
	]:
		for property in changes:
			camera.set(property, changes[property])
		await _check_pan(changes.keys()[0])
	for case in [[Vector2i(201, 177), 4], [Vector2i(163, 230), 1], [Vector2i(320, 180), 5]]:
		viewport.size = case[0]
		compositor.pixel_scale = case[1]
		await _check_pan(str(case))


func test_each_stretch_mode_of_the_window():
	var window := get_window()
	var size := window.size
	host = window
	for child in [camera, compositor, box]:
		child.reparent(self)
	camera.environment = environment
	camera.make_current()
	window.size = Vector2i(333, 187)
	window.content_scale_size = Vector2i(150, 100)
	await frames(5)
	for stretch in [[0, 0, 1.5], [1, 1, 1.0], [1, 4, 1.3], [2, 1, 1.0]]:
		window.content_scale_mode = stretch[0]
		window.content_scale_aspect = stretch[1]
		window.content_scale_factor = stretch[2]
		await _check_pan(str(stretch))
	window.content_scale_mode = Window.CONTENT_SCALE_MODE_DISABLED
	window.content_scale_size = Vector2i.ZERO
	window.size = size


func test_the_line_is_exact_in_the_snapped_art():
	environment.background_color = Color.BLACK
	box.get_child(0).crease_angle = 0
	for step in 3:
		camera.position += STEP
		box.get_child(0).enabled = false
		await capture(viewport)
		bare = compositor.get_color_texture().get_image()
		bare.convert(Image.FORMAT_RGBA8)
		var line := line_of(mask_of(bare))
		box.get_child(0).enabled = true
		await capture(viewport)
		check(BruteForce.count(line) > 50)
		check_image(compositor.get_color_texture().get_image(), BruteForce.paint(bare, line, INK))


func test_the_edges_of_the_screen_stay_filled():
	box.free()
	add_mesh(quad(Vector2(40, 40))).basis = camera.basis
	var filled := Image.create_empty(322, 182, false, Image.FORMAT_RGBA8)
	filled.fill(Color.GREEN)
	for scale in [2, 7, 64]:
		compositor.pixel_scale = scale
		for step in 5:
			camera.position += STEP * scale
			check_image(await capture(viewport), filled, "%d %d" % [scale, step])


func test_things_show_where_the_unmoved_camera_picks_them():
	box.free()
	compositor.pixel_scale = 8
	camera.h_offset = 0.21
	var card := add_mesh(quad(Vector2.ONE * 4.0 / 182 * 8 * 5))
	card.basis = camera.basis
	var body := put(StaticBody3D.new(), Vector3.ZERO, card)
	put(CollisionShape3D.new(), Vector3.ZERO, body).shape = card.mesh.create_trimesh_shape()
	viewport.physics_object_picking = true
	viewport.notification(NOTIFICATION_VP_MOUSE_ENTER)
	var clicks := []
	body.input_event.connect(func(_camera, event, _at, _normal, _shape): clicks.append(event))
	# Its edges show up to half an art pixel from where they are, and by as much in every frame.
	var first := Vector2.INF
	for step in 6:
		camera.position += STEP
		var place := camera.transform
		var shown := _bounds_of(await capture(viewport))
		check_eq(camera.transform, place)
		check_eq(shown.size, Vector2(40, 40), "five art pixels")
		var astray := shown.get_center() - camera.unproject_position(card.position)
		first = astray if step == 0 else first
		check(astray.abs().x <= 4.5 and astray.abs().y <= 4.5, str(astray))
		check((astray - first).length() <= sqrt(2), "%s, and at first %s" % [astray, first])
		for reach in [15, 25]:
			var click := InputEventMouseButton.new()
			click.button_index = MOUSE_BUTTON_LEFT
			click.position = shown.get_center() + Vector2(reach, reach)
			clicks.clear()
			viewport.push_input(click)
			for frame in 3:
				await get_tree().physics_frame
			check_eq(clicks.size(), int(reach < 20), "a click %d pixels out" % reach)


func test_it_follows_an_interpolated_camera_between_ticks():
	var ticks := Engine.physics_ticks_per_second
	Engine.physics_ticks_per_second = 4
	get_tree().physics_interpolation = true
	await frames(2)
	var move := func(): camera.position += STEP * 6
	get_tree().physics_frame.connect(move)
	var first := await capture(viewport)
	var from := camera.unproject_position(Vector3.ZERO)
	var between := 0
	while between < 5:
		await get_tree().create_timer(0.05).timeout
		var image := await capture(viewport)
		check(_changed(first, image, camera.unproject_position(Vector3.ZERO) - from, 0) <= 2)
		first = image
		from = camera.unproject_position(Vector3.ZERO)
		between += int(camera.get_camera_transform().origin.distance_to(camera.position) > 0.01)
	get_tree().physics_frame.disconnect(move)
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = ticks


func test_it_changes_nothing_in_perspective_as_an_overlay_or_once_off():
	compositor.pixel_snap = false
	var before := await capture(viewport)
	compositor.pixel_snap = true
	await capture(viewport)
	compositor.pixel_snap = false
	check_image(await capture(viewport), before, "off again")
	for case in [[Camera3D.PROJECTION_PERSPECTIVE, 1], [Camera3D.PROJECTION_ORTHOGONAL, 0]]:
		camera.projection = case[0]
		compositor.view_mode = case[1]
		compositor.pixel_snap = false
		before = await capture(viewport)
		compositor.pixel_snap = true
		check_image(await capture(viewport), before, str(case))


## A vertex that lies on a step of the rasteriser's own grid may round either way, and flip a pixel.
func _check_pan(what: String, tolerance := 0):
	var changed := await _changed_in_pan(tolerance)
	check(changed <= 2, "%s: %d art pixels changed in one step" % [what, changed])


## The most art pixels that any step of a pan changes.
func _changed_in_pan(tolerance := 0) -> int:
	var most := 0
	var before := await capture(host)
	check(_bounds_of(before).get_area() > 400, "the box is in view")
	for step in 5:
		var from := camera.unproject_position(Vector3.ZERO)
		camera.position += STEP
		var after := await capture(host)
		var shift := camera.unproject_position(Vector3.ZERO) - from
		shift *= Vector2(after.get_size()) / host.get_visible_rect().size
		most = maxi(most, _changed(before, after, shift, tolerance))
		before = after
	return most


## How many art pixels differ between two pictures, at the best rounding of `shift`.
func _changed(before: Image, after: Image, shift: Vector2, tolerance: int) -> int:
	var least := 1 << 30
	var frame := Rect2i(Vector2i.ZERO, before.get_size())
	for x in [floori(shift.x), ceili(shift.x)]:
		for y in [floori(shift.y), ceili(shift.y)]:
			var part := frame.intersection(Rect2i(Vector2i(x, y), frame.size))
			var earlier := before.get_region(Rect2i(part.position - Vector2i(x, y), part.size))
			var wrong := BruteForce.differences(after.get_region(part), earlier, tolerance)
			least = mini(least, wrong.size())
	return ceili(least / pow(compositor.pixel_scale, 2))


## Of the pixels that have any green.
func _bounds_of(image: Image) -> Rect2:
	var mask := mask_of(image, 2)
	var clear := Image.create_empty(mask.get_width(), mask.get_height(), false, Image.FORMAT_RGBA8)
	return BruteForce.paint(clear, mask, Color.WHITE).get_used_rect()
