extends OutlineCase
## What Godot 4.8 adds, with scripts standing in for its properties.


## The switch that plays the frames with no particle billboard.
class Flipbook:
	extends StandardMaterial3D

	func _get(property):
		return true if property == &"particles_anim_enabled" else null


func test_a_flipbook_is_cut_by_its_frame():
	var node := put(MeshInstance3D.new())
	node.mesh = quad(Vector2(2, 2))
	node.material_override = cutout()
	node.material_override.billboard_mode = BaseMaterial3D.BILLBOARD_PARTICLES
	node.material_override.particles_anim_h_frames = 2
	outline(node)
	await check_outline("a particle billboard")
	var line := mask_of(lined, 1)
	node.material_override.billboard_mode = BaseMaterial3D.BILLBOARD_ENABLED
	await check_outline("another billboard plays no frames")
	var flipbook := Flipbook.new()
	for key in ["shading_mode", "transparency", "albedo_color", "albedo_texture"]:
		flipbook.set(key, node.material_override.get(key))
	flipbook.particles_anim_h_frames = 2
	node.material_override = flipbook
	await shoot()
	check_image(mask_of(lined, 1), line, "no billboard")
