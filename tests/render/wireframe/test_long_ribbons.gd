extends WireRenderCase
## Ribbons on edges whose ends are behind the camera or far off screen, against brute force.

const WIDTH := 8.0
const BOLD := {edges = 2, wire_width = WIDTH}
## Places and turns of a camera over a deck that runs along Z.
const POSES := [
	[Vector3(0.3, 1.5, 0), Vector3(-0.6, 0.2, 0)],
	[Vector3(-0.2, 0.8, 3), Vector3(-0.7, 2.7, 0.4)],
	[Vector3(2.0, 2.0, -7), Vector3(-0.8, PI / 2, 0)],
]


func before_each():
	super()
	viewport.size = Vector2i(162, 102)
	camera.fov = 60.0


## A strip 1.5 wide. Its edges are turned by `turn` inside the mesh, and back again by the node.
func deck(length: float, turn := Basis.from_euler(Vector3(0.4, 0.9, 0.2))) -> MeshInstance3D:
	var corners := [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(-1, 0, 1), Vector3(1, 0, 1)]
	var points := corners.map(func(at): return turn * (at * Vector3(0.75, 0, length / 2.0)))
	var node := stage(WireMeshes.triangles(points, [0, 1, 2, 2, 1, 3]), plain(Color.BLACK))
	node.basis = turn.inverse()
	node.position.z = length * 0.1
	return node


func move_camera(pose: Array):
	camera.position = pose[0]
	camera.rotation = pose[1]


## The deck's long edges, cut down to what is in front of the camera and near the picture.
func kerbs() -> Array:
	var lines := []
	for x in [-0.75, 0.75]:
		var ends := PackedVector3Array([Vector3(x, 0, -60), Vector3(x, 0, 60)])
		var planes := camera.get_frustum()
		for side in planes.size():
			var plane := Plane(planes[side].normal, planes[side].d + (0.5 if side > 1 else 0.0))
			var crossing = plane.intersects_segment(ends[0], ends[1])
			if crossing != null:
				ends[int(plane.is_point_over(ends[1]))] = crossing
		if not camera.is_position_behind(ends[0].lerp(ends[1], 0.5)):
			lines.append(ends)
	return lines


func check_poses(what: String):
	for pose in POSES:
		move_camera(pose)
		check_lines(await capture(viewport), kerbs(), WIDTH, "%s %s" % [what, pose[0]])


func test_any_length_in_every_style():
	for length in [150.0, 3000.0]:
		var node := deck(length)
		var wires := WireMeshes.overlay(node, BOLD.merged({fill_color = Color.BLACK}))
		for style in 3:
			wires.style = style
			await check_poses("%d long, style %d" % [length, style])
		node.free()


func test_a_hundred_kilometres():
	WireMeshes.overlay(deck(1e5, Basis()), BARE_WIRES.merged(BOLD))
	move_camera([Vector3(0.3, 6, 0), Vector3(-0.9, 0.2, 0)])
	check_lines(await capture(viewport), kerbs(), WIDTH, "100 km", 0.01)


func test_orthographic_and_frustum_cameras():
	var wires := WireMeshes.overlay(deck(2000.0), BOLD)
	camera.set_orthogonal(3.0, 0.05, 100.0)
	for pose in POSES:
		move_camera(pose)
		camera.translate(Vector3.BACK * 5.0)
		check_lines(await capture(viewport), kerbs(), WIDTH, "orthographic %s" % pose[0])
	camera.set_frustum(0.1, Vector2(0.03, -0.02), 0.1, 4000.0)
	# Both ends of the deck are then narrower than the rounding, which spoils its own depth.
	if await Rasteriser.is_coarse(self):
		WireMeshes.configured(wires, BARE_WIRES)
	await check_poses("frustum")


## Neither a skinned ribbon nor one from the first release knows its other end.
func test_ribbons_that_know_one_end():
	var node := deck(600.0)
	var surface := node.mesh.surface_get_arrays(0)
	surface[Mesh.ARRAY_BONES] = PackedInt32Array(range(16).map(func(_i): return 0))
	surface[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array(range(16).map(func(i): return int(i % 4 == 0)))
	node.mesh = WireMeshes.from_arrays(surface)
	var skeleton := Skeleton3D.new()
	skeleton.add_bone("Root")
	viewport.add_child(skeleton)
	node.skeleton = node.get_path_to(skeleton)
	WireMeshes.overlay(node, BOLD)
	await check_poses("skinned")
	node.free()

	var cube := load("res://support/released/unwrapped_ribbons.tres")
	var stored := stage(cube, wire_material("wire_ribbon", {wire_width = WIDTH, sides = 1}))
	stored.scale = Vector3(1.5, 0.0001, 600.0)
	await check_poses("stored")


func test_width_in_world_units():
	WireMeshes.overlay(deck(2000.0), {edges = 2, width_unit = 1, wire_width = 0.15})
	move_camera([Vector3(0.75, 1.2, 0), Vector3(-0.4, 0, 0)])
	var image := await capture(viewport)
	for z in [-1.6, -3.0, -6.0]:
		var at := Vector3(0.75, 0, z)
		var expected := (
			camera.unproject_position(at + Vector3.RIGHT * 0.15).x - viewport.size.x / 2.0
		)
		check_near(width_of(image, at, at + Vector3.FORWARD, 0.0), expected, 0.3, str(z))


func test_dashes_and_fading_are_those_of_a_short_edge():
	var look := BOLD.merged({dash_length = 0.5, dash_gap = 0.5, fade_begin = 1.0, fade_end = 6.0})
	move_camera(POSES[0])
	var pictures := []
	for length in [30.0, 2000.0]:
		var node := deck(length, Basis())
		WireMeshes.overlay(node, look)
		pictures.append(await capture(viewport))
		node.free()
	check(ink(pictures[0]) > 0.01)
	check_image(pictures[1], pictures[0], "dashes", 24)


func test_what_stands_on_the_deck_hides_the_ribbon():
	WireMeshes.overlay(deck(3000.0), BOLD)
	var wall := stage(WireMeshes.sheet(1.0, 1), plain(Color.RED))
	camera.position = Vector3(0.75, 1.5, 0)
	camera.rotation.x = -0.2
	for distance in [4.0, 30.0]:
		wall.position = Vector3(0.75, 0, -distance)
		wall.scale = Vector3.ONE * distance
		var image := await capture(viewport)
		check_eq(pixel_at(image, Vector3(0.75, 0, -distance * 0.8)), Color.WHITE, "before it")
		check_eq(pixel_at(image, Vector3(0.75, 0, -distance * 6.0)), Color.RED, "behind it")
