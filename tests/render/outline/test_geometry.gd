extends OutlineCase
## Each kind of node that draws.


func test_meshes_swapped_edited_and_mirrored():
	var node := add_box()
	outline(node)
	await check_outline("box")
	node.mesh = TorusMesh.new()
	await check_outline("swapped")
	node.mesh.outer_radius = 1.8
	await check_outline("edited")
	node.mesh = quad()
	node.scale.x = -2
	await check_outline("mirrored")
	node.rotation.y += PI
	await check_no_outline("its culled side")
	node.mesh = null
	await check_no_outline("no mesh")
	node.mesh = ImmediateMesh.new()
	node.basis = Basis()
	for tip in [1, -1.5]:
		node.mesh.clear_surfaces()
		node.mesh.surface_begin(Mesh.PRIMITIVE_LINES)
		node.mesh.surface_add_vertex(Vector3.ZERO)
		node.mesh.surface_add_vertex(Vector3(0.5, tip, 0))
		node.mesh.surface_end()
		await check_outline("lines")


func test_batched_copies_mirrored_or_not():
	var mesh := quad(Vector2(0.4, 0.3))
	var crowd := put(Node3D.new())
	for i in 40:
		var card := add_mesh(mesh, flat(), Vector3(i % 8 * 0.7 - 2.5, (i >> 3) * 0.7 - 1.5, 0))
		card.rotation = Vector3(0.3, i * 0.5, i)
		card.scale.x = -1 if i % 3 == 0 else 1
		card.reparent(crowd)
	outline(crowd).split = OutlineTarget3D.SPLIT_MESHES
	await check_outline("forty")
	crowd.rotation.z = 0.2
	await check_outline("moved")
	for card in crowd.get_children().slice(0, 30):
		card.free()
	await check_outline("too few to batch")


func test_a_multimesh_and_single_instances_of_it():
	var places := [Vector3(-1.5, 0, 0), Vector3(0, 0, 0), Vector3(0.5, 0.5, 1)]
	var node := add_multimesh(quad(), [])
	node.multimesh.use_colors = true
	node.multimesh.instance_count = 3
	for i in 3:
		node.multimesh.set_instance_transform(i, Transform3D(Basis(), places[i]))
		node.multimesh.set_instance_color(i, [Color.RED, Color.GREEN, Color.BLUE][i])
	node.material_override = flat(Color.WHITE)
	node.material_override.vertex_color_use_as_albedo = true
	var target := outline(node)
	await check_outline("all")
	target.split = OutlineTarget3D.SPLIT_MESHES
	await check_layers([[1, INK, 1], [2, INK, 1], [4, INK, 1]], "each")
	target.set_instance_outlined(1, true)
	await check_outline("one, behind another", 1, 2)
	node.multimesh.set_instance_transform(1, Transform3D(Basis(), Vector3(1, 1, 0)))
	await check_outline("moved", 1, 2)
	target.set_instance_outlined(1, false)
	await check_no_outline("none")


func test_a_multimesh_of_trunks_and_leaves():
	var tree := joined(quad(), {Vector3(0, -0.5, 0): flat(), Vector3(0, 0.5, 0): cutout()})
	var forest := add_multimesh(tree, [Vector3(-1, 0, 0), Vector3(1, 0, 1)])
	outline(forest)
	await check_outline("two materials")
	forest.multimesh.set_instance_transform(0, Transform3D(Basis(), Vector3(-2, 0.5, 0)))
	await check_outline("moved")


func test_a_grid_map_as_a_target_and_an_occluder():
	var grid := GridMap.new()
	grid.cell_size = Vector3(0.5, 0.6, 0.5)
	grid.cell_scale = 0.45
	grid.cell_octant_size = 2
	grid.mesh_library = MeshLibrary.new()
	var materials := [flat(), cutout()]
	var meshes := [
		PrismMesh.new(), joined(quad(), {Vector3.ZERO: materials[0], Vector3.UP: materials[1]})
	]
	meshes[0].material = materials[0]
	for item in 2:
		grid.mesh_library.create_item(item * 3)
		grid.mesh_library.set_item_mesh(item * 3, meshes[item])
	grid.mesh_library.set_item_mesh_transform(0, Transform3D(Basis(), Vector3(0, 0.2, 0)))
	for x in range(-4, 4):
		grid.set_cell_item(Vector3i(x, x % 2, -1), 0, x + 10)
	put(grid).rotation.y = 0.2
	var target := outline(grid)
	await check_outline("cells")
	grid.set_cell_item(Vector3i(0, -2, 1), 3)
	grid.set_cell_item(Vector3i(2, 0, -1), GridMap.INVALID_CELL_ITEM)
	await check_outline("edited")
	var library := grid.mesh_library
	library.set_item_mesh_cast_shadow(0, RenderingServer.SHADOW_CASTING_SETTING_SHADOWS_ONLY)
	await check_outline("an item that only casts shadows")
	library.set_item_mesh_cast_shadow(0, RenderingServer.SHADOW_CASTING_SETTING_ON)
	target.free()
	for material in materials:
		material.albedo_color = Color.BLACK
	outline(add_mesh(quad(Vector2(4, 4)), flat(), Vector3(0, 0, -2)))
	await check_outline("occluding")


func test_csg_follows_its_edits():
	var box := CSGBox3D.new()
	box.size = Vector3(2, 2, 0.2)
	box.material = flat()
	var hole := CSGSphere3D.new()
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	hole.material = box.material
	put(hole, Vector3.ZERO, put(box))
	outline(box)
	await check_outline("drilled")
	hole.position.x = 0.9
	await check_outline("edited")


func test_sprites_follow_their_texture():
	var sprite := Sprite3D.new()
	sprite.texture = holed_texture()
	sprite.pixel_size = 0.12
	sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	outline(put(sprite))
	await check_outline("blended")
	sprite.flip_h = true
	sprite.hframes = 2
	sprite.frame = 1
	await check_outline("a flipped frame")
	sprite.texture = AtlasTexture.new()
	sprite.texture.atlas = holed_texture()
	sprite.texture.region = Rect2(0, 2, 14, 12)
	await check_outline("an atlas")
	sprite.alpha_cut = SpriteBase3D.ALPHA_CUT_DISCARD
	sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR
	sprite.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	camera.look_at_from_position(Vector3(3, 2, 3), Vector3.ZERO)
	await check_outline("a cut billboard")


func test_an_animated_sprite_follows_its_frames():
	var sprite := AnimatedSprite3D.new()
	sprite.sprite_frames = SpriteFrames.new()
	for shift in [0, 3]:
		sprite.sprite_frames.add_frame(&"default", holed_texture(shift))
	sprite.pixel_size = 0.12
	sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	outline(put(sprite))
	for frame in 2:
		sprite.frame = frame
		await check_outline(str(frame))


func test_a_label_follows_its_text():
	var label := Label3D.new()
	label.pixel_size = 0.05
	label.outline_size = 0
	label.alpha_cut = Label3D.ALPHA_CUT_DISCARD
	outline(put(label))
	for text in ["Key", "line"]:
		label.text = text
		await check_outline(text)


func test_particles_are_followed_as_they_fly():
	var mesh := quad(Vector2(0.4, 0.4))
	mesh.material = cutout()
	mesh.material.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	var gpu := GPUParticles3D.new()
	gpu.draw_pass_1 = mesh
	gpu.process_material = ParticleProcessMaterial.new()
	var cpu := CPUParticles3D.new()
	cpu.mesh = mesh
	for motion in [gpu.process_material, cpu]:
		motion.initial_velocity_min = 2
		motion.initial_velocity_max = 3
		motion.angle_max = 90
		motion.gravity = Vector3.ZERO
	for emitter in [gpu, cpu]:
		emitter.preprocess = 0.5
		outline(put(emitter, Vector3(-1, 0, 0)))
		await frames(3)
		for step in 3:
			emitter.position.y += 0.1
			await check_outline(emitter.get_class())
		emitter.free()


func test_levels_of_detail_are_followed():
	var arrays := quad(Vector2(2, 2)).get_mesh_arrays()
	var mesh := ArrayMesh.new()
	var half: PackedInt32Array = arrays[Mesh.ARRAY_INDEX].slice(0, 3)
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], {0.1: half})
	var crowd := put(Node3D.new())
	for i in 9:
		(
			add_mesh(mesh, flat(), Vector3((i % 3 - 1) * (2.5 + i * 0.6), i * 0.8 - 2, -3.0 * i))
			. reparent(crowd)
		)
	outline(crowd)
	var areas := {}
	for setting in [[0.0, 1.0], [1.0, 1.0], [4.0, 1.0], [4.0, 8.0]]:
		viewport.mesh_lod_threshold = setting[0]
		plain.mesh_lod_threshold = setting[0]
		for card in crowd.get_children().slice(0, 9):
			card.lod_bias = setting[1]
		await check_outline(str(setting))
		areas[BruteForce.count(mask_of(bare))] = true
	check(areas.size() >= 3, "the levels changed")


func test_a_crowd_is_batched_by_level_of_detail():
	var mesh := ArrayMesh.new()
	for surface in 2:
		var arrays := PrismMesh.new().get_mesh_arrays()
		var shift := Transform3D(Basis(), Vector3.RIGHT * surface)
		arrays[Mesh.ARRAY_VERTEX] = shift * arrays[Mesh.ARRAY_VERTEX]
		var indices: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
		var lods := {0.2 + 0.1 * surface: indices.slice(0, 12), 0.5: indices.slice(6, 12)}
		mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [], lods)
	var crowd := put(Node3D.new())
	var material := flat()
	for i in 300:
		var at := Vector3(i % 20 - 9.5, floori(i / 20.0) - 7, -20) * (0.3 + i % 7 * 0.2)
		var prop := add_mesh(mesh, material, at)
		prop.rotation = Vector3(i, i * 0.3, 0)
		prop.scale = Vector3(0.2, 0.3 + i % 3 * 0.15, 0.3)
		prop.lod_bias = 1 + i % 2
		prop.reparent(crowd)
	outline(crowd)
	camera.size = 20
	var areas := {}
	for projection in [Camera3D.PROJECTION_PERSPECTIVE, Camera3D.PROJECTION_ORTHOGONAL]:
		camera.projection = projection
		for threshold in [0.0, 1.0, 2.0]:
			viewport.mesh_lod_threshold = threshold
			plain.mesh_lod_threshold = threshold
			await check_outline("%d %s" % [projection, threshold])
			areas[BruteForce.count(mask_of(bare))] = true
			var drawn: int = compositor.get_node("IdView").get_render_info(
				Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_OBJECTS_IN_FRAME
			)
			check(drawn > 0 and drawn < 40, "the ID view draws %d objects" % drawn)
	check_eq(areas.size(), 6, "the levels changed")


func test_visibility_ranges_and_parents_are_followed():
	var model := put(Node3D.new())
	var far := add_mesh(quad(Vector2(2, 2)))
	var near := add_box(Vector3(1, 1, 0))
	far.reparent(model)
	near.reparent(model)
	far.visibility_range_begin = 6
	far.visibility_range_end = 9
	near.visibility_parent = near.get_path_to(far)
	outline(model)
	for distance in [5, 7, 5.5]:
		camera.position.z = distance
		await check_outline(str(distance))
	camera.position.z = 10
	await check_no_outline("beyond both")


func test_physics_interpolation_is_followed():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 13
	var box := add_box()
	outline(box)
	var move := func():
		box.position.x += 0.4
		camera.position.y += 0.2
	get_tree().physics_frame.connect(move)
	var pictures := {}
	for frame in 12:
		await check_outline(str(frame))
		pictures[hash(bare.get_data())] = true
	check(pictures.size() > 6, "it moved between ticks")
	get_tree().physics_frame.disconnect(move)
	Engine.physics_ticks_per_second = 60
	get_tree().physics_interpolation = false


func test_two_foxes_are_followed_in_two_poses():
	var path := corpus("meshes/fox/Fox.glb")
	if not path:
		return
	for i in 2:
		var fox := _add_animated(path, Vector3(0, i * 2 - 2, 0), i + 1)
		fox.scale *= 0.022
		fox.rotation.y = 1.3
	await _check_animation()


func test_a_skinned_cylinder_is_followed():
	var path := corpus("meshes/skinned_cylinder/03_skinned_cylinder.gltf")
	if path:
		_add_animated(path, Vector3(0, -1, -6), 0)
		await _check_animation()


func test_two_morphing_models_are_followed_in_two_poses():
	var path := corpus("meshes/morph_stress/MorphStressTest.gltf")
	if path:
		for i in 2:
			_add_animated(path, Vector3(0, i * 2 - 2, 0), i + 1)
		await _check_animation()


func test_blend_shapes_reach_past_the_meshes_bounds():
	var mesh := ArrayMesh.new()
	mesh.add_blend_shape(&"wide")
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.RIGHT])
	var shape := arrays.duplicate()
	shape[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3.ZERO, Vector3.RIGHT / 2])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays, [shape])
	for i in 2:
		var node := add_mesh(mesh, flat(), Vector3(-1, -1.5 * i, 0))
		node.set_blend_shape_value(0, 4 * i)
		outline(node)
	await check_outline()


func _add_animated(path: String, at: Vector3, clip: int) -> Node3D:
	var model := put(load(path).instantiate(), at)
	outline(model)
	for player: AnimationPlayer in model.find_children("*", "AnimationPlayer"):
		var clips := player.get_animation_list()
		player.play(clips[clip % clips.size()], -1, 5)
	for skeleton: Skeleton3D in model.find_children("*", "Skeleton3D"):
		if not model.find_children("*", "AnimationPlayer"):
			var bend := func(angle):
				skeleton.set_bone_pose_rotation(1, Quaternion(Vector3.BACK, angle))
			skeleton.create_tween().tween_method(bend, 0.0, 1.5, 0.1)
	for mesh: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
		mesh.material_override = flat()
	return model


func _check_animation():
	var pictures := {}
	for frame in 5:
		await check_outline(str(frame))
		pictures[hash(bare.get_data())] = true
	check(pictures.size() >= 3, "it is animating")


func test_a_tiled_sprite():
	var sprite := Sprite3D.new()
	sprite.texture = holed_texture()
	sprite.pixel_size = 0.05
	sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	sprite.region_enabled = true
	sprite.region_rect = Rect2(0, 0, 48, 32)
	outline(put(sprite))
	await check_outline()


func test_a_visibility_parent_with_a_margin_or_hidden():
	var far := add_box(Vector3.ZERO, Color.BLACK)
	far.scale *= 0.01
	far.visibility_range_begin = 4.5
	far.visibility_range_begin_margin = 1
	var near := add_box()
	near.visibility_parent = near.get_path_to(far)
	outline(near)
	for step in [[3, true], [5, true], [6, false], [4, false], [3, true], [6, false]]:
		camera.position.z = step[0]
		await (check_outline if step[1] else check_no_outline).call(str(step))
	far.hide()
	await check_outline("hidden")
