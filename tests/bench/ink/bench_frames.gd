extends BenchCase
## Whole frames in pen strokes, beside the ways of finding edges in a picture.

const LOOK := {outline_color = OutlineCrowd.INK, min_width = 2.0, max_width = 2.0}


func frame_the_town():
	await _race("the demo's town", _town)


func frame_props():
	await _race("1,000 props", OutlineCrowd.new.bind(1000))


func frame_characters():
	await _race("50 skinned characters", _characters)


## Every copy shares its mesh's strokes, so a hundred take no more than one.
func frame_memory():
	var ball := WireMeshes.sphere(128)
	var edges := ball.get_faces().size() / 2.0
	for count in [1, 100]:
		var crowd := OutlineCrowd.new(count)
		crowd.size = Vector2i(64, 36)
		for prop in crowd.props:
			prop.mesh = ball
		add_child(crowd)
		# Godot copies the depth buffer for the first shader that reads it.
		await _memory_with(crowd, {}, crowd.props[0], BoxMesh.new())
		var before := await _memory_with(crowd, {enabled = false}, crowd.props[0], ball)
		var after := await _memory_with(crowd, {}, crowd.props[0], ball)
		var work := "Video memory of strokes for each edge, %d of one mesh" % count
		report(work, "100 bytes", (after - before) / edges, 100.0, "bytes")
		check_eq(crowd.find_children("*", "Viewport", true, false), [], "viewports")
		crowd.free()


func _memory_with(crowd: OutlineCrowd, look: Dictionary, first: MeshInstance3D, mesh: Mesh) -> int:
	var shown := crowd.props.filter(func(prop): return prop.mesh == mesh and prop != first)
	for prop in crowd.props:
		prop.visible = prop == first or prop in shown
	first.mesh = mesh
	var ink: OutlineInk3D = WireMeshes.configured(OutlineInk3D.new(), LOOK.merged(look))
	ink.contact_lines = false
	crowd.add_child(ink)
	crowd.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	if ink.enabled:
		await ink.built
	await frames(4)
	var used := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
	used += RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_BUFFER_MEM_USED)
	ink.free()
	await frames(4)
	return used


## `make` returns a scene with no lines.
func _race(work: String, make: Callable):
	var scenes := {plain = make.call(), strokes = make.call(), target = make.call().ink_all()}
	# No other renderer gives a shader the scene's normals.
	if TestRunner.option("renderer") == "forward_plus":
		scenes.shader = make.call().outline_by_screen_shader()
	var ink: OutlineInk3D = WireMeshes.configured(OutlineInk3D.new(), LOOK)
	scenes.strokes.add_child(ink)
	scenes.values().map(add_child)
	scenes.strokes.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	await ink.built
	var contenders := {}
	for key in scenes:
		contenders[key] = func():
			scenes[key].process_mode = Node.PROCESS_MODE_INHERIT
			var spent := await frame_time(scenes[key], 3)
			scenes[key].process_mode = Node.PROCESS_MODE_DISABLED
			return spent
	contenders.strokes = _once_built.bind(ink, contenders.strokes)
	var ms := await medians(contenders, 9)
	for key in scenes:
		var inked: int = scenes[key].inked()
		check(inked == 0 if key == "plain" else inked > 200, "%s has %d line pixels" % [key, inked])
		save_image(scenes[key].get_texture().get_image(), key)
	report("Pen strokes on " + work, "the plain frame", ms.strokes, ms.plain)
	report("A target's toon ink on " + work, "the plain frame", ms.target, ms.plain)
	if "shader" in ms:
		report("A depth-and-normal shader on " + work, "the plain frame", ms.shader, ms.plain)


## Its viewport was off meanwhile, so some of its lines may have to be found again.
func _once_built(ink: OutlineInk3D, timed: Callable) -> float:
	ink.get_viewport().render_target_update_mode = SubViewport.UPDATE_ALWAYS
	await frames(8)
	return await timed.call()


## The demo's scene, less its scripts, its ink, and the fog that would pale the lines to count.
func _town() -> OutlineCrowd:
	var demo := ProjectSettings.globalize_path("res://").path_join("../godot_project/outline")
	DirAccess.make_dir_recursive_absolute("user://outline/parts")
	var scripts := RegEx.create_from_string('(?m)^(.ext_resource type="Script"|script =|hint =).*')
	for file in ["parts/cottage", "parts/tower", "parts/maple", "parts/pine", "town"]:
		var text := scripts.sub(
			FileAccess.get_file_as_string("%s/%s.tscn" % [demo, file]), "", true
		)
		var copy := FileAccess.open("user://outline/%s.tscn" % file, FileAccess.WRITE)
		copy.store_string(text.replace("res://", "user://"))
		copy.close()
	var town: Node = load("user://outline/town.tscn").instantiate()
	town.get_node("Town/OutlineInk3D").free()
	town.get_node("WorldEnvironment").environment.fog_enabled = false
	var crowd := OutlineCrowd.new(1)
	crowd.get_children().map(func(child): child.free())
	crowd.add_child(town)
	crowd.camera = town.get_node("Pivot/Camera3D")
	return crowd


## Each is a limb of about 600 triangles that bends in every frame.
func _characters() -> OutlineCrowd:
	var arrays: Array = (
		WireMeshes
		. configured(CapsuleMesh.new(), {radial_segments = 16, rings = 5})
		. get_mesh_arrays()
	)
	arrays[Mesh.ARRAY_BONES] = PackedInt32Array()
	arrays[Mesh.ARRAY_WEIGHTS] = PackedFloat32Array()
	for point in arrays[Mesh.ARRAY_VERTEX]:
		var upper := smoothstep(-0.5, 0.5, point.y)
		arrays[Mesh.ARRAY_BONES].append_array([0, 1, 0, 0])
		arrays[Mesh.ARRAY_WEIGHTS].append_array([1.0 - upper, upper, 0, 0])
	var mesh: ArrayMesh = WireMeshes.from_arrays(arrays)
	var crowd := OutlineCrowd.new(50)
	for prop in crowd.props:
		var skeleton := Skeleton3D.new()
		skeleton.add_bone("lower")
		skeleton.add_bone("upper")
		prop.add_child(skeleton, true)
		prop.mesh = mesh
		prop.skeleton = ^"Skeleton3D"
		prop.position.y = 1.0
		var bend := func(angle):
			skeleton.set_bone_pose_rotation(1, Quaternion(Vector3.BACK, sin(angle)))
		skeleton.ready.connect(
			func(): skeleton.create_tween().set_loops().tween_method(bend, 0.0, TAU, 2)
		)
	return crowd
