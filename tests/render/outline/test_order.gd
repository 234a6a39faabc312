extends OutlineCase
## Surfaces that are drawn out of depth order, and cameras of unusual scale.

const UNSHADED := "render_mode unshaded;"
const RED_THEN_GREEN := [[1, Color.CYAN, 1], [2, INK, 1]]


func test_layered_sprites_go_by_their_priority():
	var sprites := []
	for i in 2:
		var sprite := Sprite3D.new()
		sprite.texture = holed_texture()
		sprite.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
		sprite.pixel_size = [0.15, 0.06][i]
		sprite.modulate = [Color.BLACK, Color.GREEN][i]
		sprite.render_priority = i
		sprites.append(put(sprite, Vector3(0.4 * i, 0, -0.01 * i)))
	outline(sprites[1])
	await check_outline("on top, though behind")
	sprites[1].render_priority = -1
	sprites[1].position.z = 0.01
	await check_outline("beneath, though in front")
	sprites[1].render_priority = 0
	sprites[0].sorting_offset = 1
	await check_outline("by sorting offset")


func test_an_occluder_with_no_depth_test_hides_from_behind():
	outline(add_box())
	var marker := add_mesh(quad(), flat(Color.BLACK), Vector3(0.7, 0, -2))
	marker.material_override.no_depth_test = true
	for frame in 2:
		await check_outline()


func test_a_weapon_that_is_squeezed_to_the_near_plane_owns_its_edge():
	var weapon := add_box()
	weapon.material_override.set("use_z_clip_scale", true)
	weapon.material_override.set("z_clip_scale", 0.1)
	outline(weapon)
	outline(add_wall(flat(Color.RED)), Color.CYAN)
	await check_layers(RED_THEN_GREEN)


func test_a_shader_that_writes_depth():
	var code := UNSHADED + "void fragment() { ALBEDO = vec3(0, 1, 0); ALPHA = 1.0; DEPTH = 0.9; }"
	outline(add_mesh(quad(), shaded_by(code)))
	outline(add_wall(flat(Color.RED)), Color.CYAN)
	await check_layers(RED_THEN_GREEN)


func test_the_nearer_owns_the_edge_at_any_scale():
	var red := add_mesh(quad(), flat(Color.RED))
	var green := add_mesh(quad())
	outline(red, Color.CYAN)
	outline(green)
	for size in [0.004, 1e4, 1.0]:
		camera.set_perspective(50, 0.5 * size, 20 * size)
		camera.position = Vector3(0.03, 0.02, 5) * size
		if size == 1.0:
			camera.set_orthogonal(4, -10, 100)
			camera.position.z = -3
		red.scale = Vector3.ONE * size
		green.scale = red.scale
		green.position = Vector3(0.4, 0.3, 0.05) * size
		await check_layers(RED_THEN_GREEN, "%s in front" % size)
		green.position.z *= -1
		await check_layers([RED_THEN_GREEN[1], RED_THEN_GREEN[0]], "%s behind" % size)


func test_the_first_of_sibling_targets_wins_after_a_move():
	var box := add_box()
	outline(box, Color.CYAN)
	var second := outline(box)
	await shoot()
	box.move_child(second, 0)
	await check_outline()
