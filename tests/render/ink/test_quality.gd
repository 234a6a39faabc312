extends InkCase
## How clean the strokes are under a slow pan, with each kind of anti-aliasing.

const RUNS_LAST := true
const FRAMES := 6
## The RMS distance of a straight stroke's middle from a smooth fit, and the same of its width, in
## pixels.
const WOBBLE := 0.06
const LUMPS := 0.15
## The RMS change of a shape's ink from frame to frame, as a share of it.
const FLICKER := 0.005
## The pixels a frame whose ink leaves its course by over a quarter, for each 640 x 360.
const POPS := 150.0

## The ends of each edge, and how many pixels to each side belong to it.
var edges := {}
var shapes := {}


func before_each():
	super()
	viewport.size = Vector2i(400, 226)
	camera.fov = 31.0
	camera.transform = Transform3D(Basis.from_euler(Vector3(-0.3, 0, 0.05)), Vector3(0, 2.6, 7.5))
	pen.free()
	pen = WireMeshes.configured(OutlineInk3D.new(), {outline_color = Color.WHITE})
	level.add_child(pen)
	put(lawn_of(80), Vector3.ZERO, viewport)
	var crate := put(box(Vector3.ONE * 1.3), Vector3(-1.5, 0.5, -0.4))
	crate.rotation.y = 0.6
	var kerb := put(box(Vector3(4, 0.03, 0.08)), Vector3(0, 0.015, 1.7))
	var ball := put(WireMeshes.sphere(12), Vector3(1.4, 0.8, 0))
	ball.scale *= 1.4
	edges = {
		crease =
		[
			crate.transform * Vector3(-0.5, 0.65, 0.65),
			crate.transform * Vector3(0.3, 0.65, 0.65),
			2
		],
		contour =
		[
			crate.transform * Vector3(0.65, -0.3, 0.65),
			crate.transform * Vector3(0.65, 0.5, 0.65),
			3
		],
		foot =
		[
			crate.transform * Vector3(-0.5, -0.5, 0.65),
			crate.transform * Vector3(0.5, -0.5, 0.65),
			4
		],
		kerb = [kerb.position + Vector3.LEFT * 1.8, kerb.position + Vector3.RIGHT * 1.8, 7],
	}
	shapes = {crate = [crate.position, 58], ball = [ball.position, 44]}


func test_without_anti_aliasing():
	await check_clean()


func test_with_msaa():
	viewport.msaa_3d = Viewport.MSAA_4X
	await check_clean()


func test_strokes_keep_their_width_under_taa_and_3d_scaling():
	var expected := width_of(await settled(), edges.foot[0], edges.foot[1])
	var settings := [{scaling_3d_scale = 2.0}, {scaling_3d_scale = 0.75}]
	if RenderingServer.get_current_rendering_method() == "forward_plus":
		settings.append({scaling_3d_scale = 1.0, use_taa = true})
	for setting in settings:
		WireMeshes.configured(viewport, setting)
		await frames(36 if "use_taa" in setting else 0)
		# TAA settles slowly, and its jitter goes by the frame's number, so this takes a whole cycle.
		var phases := 16 if "use_taa" in setting else 1
		var widths := Vector2.ZERO
		for phase in phases:
			var image := await capture(viewport)
			widths.x += width_of(image, edges.foot[0], edges.foot[1]) / phases
			widths.y += width_of(image, edges.crease[0], edges.crease[1]) / phases
		check_near(widths.x, expected, 0.3, str(setting))
		check_near(widths.y, 1.0, 0.25, "a crease with %s" % setting)


func test_a_hidden_line_on_a_steep_face_stays_behind_a_thin_wall():
	camera.transform = Transform3D(Basis(), Vector3(0, 0, 5))
	level.get_children().slice(1).map(func(node): node.free())
	viewport.get_child(-1).free()
	# The fin is seen almost edge-on, and meets a wall 5 pixels' depth behind the one in front.
	put(box(Vector3(0.2, 9, 0.05)), Vector3(0.4, 0, 0.02))
	put(box(Vector3(9, 9, 0.1)), Vector3(0, 0, -0.05), viewport)
	put(box(Vector3(9, 9, 0.01)), Vector3(0, 0, 0.075), viewport)
	for msaa in [Viewport.MSAA_DISABLED, Viewport.MSAA_4X]:
		viewport.msaa_3d = msaa
		camera.rotation.z = 0.05
		check_strokes(await settled(), [], PackedVector3Array(), "MSAA %d" % msaa)


func check_clean():
	var film := [await settled()]
	var courses := {}
	var totals := {}
	for frame in FRAMES:
		for key in edges:
			courses[key] = courses.get(key, Vector3.ZERO) + course(film[-1], edges[key]) / FRAMES
		for key in shapes:
			var middle := Vector2i(camera.unproject_position(shapes[key][0]))
			totals.get_or_add(key, []).append(
				ink(film[-1], Rect2i(middle, Vector2i.ZERO).grow(shapes[key][1]))
			)
		camera.position += Vector3(0.0021, 0.0027, 0)
		film.append(await capture(viewport))
	for key in edges:
		var found: Vector3 = courses[key]
		check(found.x <= WOBBLE and found.y <= LUMPS and found.z > 0.9, "%s: %s" % [key, found])
	for key in shapes:
		var changes := range(1, FRAMES).map(
			func(at): return totals[key][at] / totals[key][at - 1] - 1
		)
		check(rms(changes) <= FLICKER, "the %s flickers by %s" % [key, rms(changes)])
	var pops := count_pops(film) * 640.0 * 360.0 / (viewport.size.x * viewport.size.y)
	check(pops <= POPS, "%d pops" % pops)


func count_pops(film: Array) -> float:
	var ramp := Image.create_empty(256, 1, false, Image.FORMAT_RGBA8)
	var ink_of := PackedFloat32Array()
	for value in 256:
		ramp.set_pixel(value, 0, Color8(0, value, 0))
		ink_of.append(coverage(ramp, value, 0))
	var pops := 0
	for frame in range(2, film.size()):
		var before: PackedByteArray = film[frame - 2].get_data()
		var now: PackedByteArray = film[frame - 1].get_data()
		var after: PackedByteArray = film[frame].get_data()
		for at in range(1, now.size(), 4):
			pops += int(absf(ink_of[before[at]] - 2.0 * ink_of[now[at]] + ink_of[after[at]]) > 0.25)
	return pops / (film.size() - 2.0)


## An edge's wobble, its lumps and its mean width.
func course(image: Image, edge: Array) -> Vector3:
	var from := camera.unproject_position(edge[0])
	var way := camera.unproject_position(edge[1]) - from
	var major := way.abs().max_axis_index()
	var cosine := absf(way.normalized()[major])
	var middles := []
	var widths := []
	var first := minf(from[major], from[major] + way[major])
	for along in range(ceili(first), floori(first + absf(way[major]))):
		var centre := from + way * (along + 0.5 - from[major]) / way[major]
		var sums := Vector2(1e-6, 0)
		for step in range(-edge[2], edge[2] + 1):
			var pixel := Vector2i(centre.floor())
			pixel[1 - major] += step
			var aside := (pixel[1 - major] + 0.5 - centre[1 - major]) * cosine
			sums += Vector2(1, aside) * coverage(image, pixel.x, pixel.y)
		middles.append(sums.y / sums.x)
		widths.append(sums.x * cosine)
	return Vector3(roughness(middles), roughness(widths), rms(widths))


## The RMS of what the best parabola leaves of some values.
func roughness(values: Array) -> float:
	var powers := func(at: int):
		var x := 2.0 * at / values.size() - 1.0
		return Vector3(1, x, x * x)
	var normal := Basis(Vector3.ZERO, Vector3.ZERO, Vector3.ZERO)
	var moments := Vector3.ZERO
	for at in values.size():
		var row: Vector3 = powers.call(at)
		normal = Basis(normal.x + row * row.x, normal.y + row * row.y, normal.z + row * row.z)
		moments += row * values[at]
	var fit := normal.inverse() * moments
	return rms(range(values.size()).map(func(at): return values[at] - fit.dot(powers.call(at))))


func rms(values: Array) -> float:
	return sqrt(values.reduce(func(sum, it): return sum + it * it, 0.0) / values.size())
