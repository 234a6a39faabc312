extends SceneTree
## Draws one of each kind of node that takes a question to the RenderingServer, for many frames.

const CUT := """render_mode unshaded; instance uniform float cut = 0.25;
void fragment() { if (UV.x < cut) { discard; } }"""


func _initialize():
	var level := Level3D.new().characters(2).props(70).grid(100).show_rest()
	level.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	level.hero.material_override = OutlineCase.shaded_by(CUT)
	var many := MultiMeshInstance3D.new()
	many.multimesh = MultiMesh.new()
	many.multimesh.transform_format = MultiMesh.TRANSFORM_3D
	many.multimesh.mesh = level.mesh
	many.multimesh.instance_count = 1
	many.multimesh.set_instance_transform(0, Transform3D(Basis(), Vector3.LEFT * 2))
	var label := Label3D.new()
	label.text = "Text"
	for node in [many, label, OutlineCompositor.new()]:
		level.add_child(node)
	Level3D.mark(level).split = OutlineTarget3D.SPLIT_MESHES
	WireMeshes.overlay(level, {wire_color = Color.CYAN, wire_width = 6.0, density_fade = 0.0})
	var look := {outline_color = Color.YELLOW, outline_width = 3.0, render_priority = 9}
	level.add_child(WireMeshes.configured(OutlineInk3D.new(), look))
	root.add_child(level)
	for frame in 20:
		await process_frame
	var image := level.get_texture().get_image()
	image.convert(Image.FORMAT_RGBA8)
	var colors := image.get_data().to_int32_array()
	var facts := [not RenderingServer.is_on_render_thread(), level.inked() > 0]
	facts.append_array([Color.CYAN.to_abgr32() in colors, Color.YELLOW.to_abgr32() in colors])
	print("separate: %s, outlined: %s, wired: %s, inked: %s" % facts)
	# With this thread on Vulkan, even an empty project logs an error and a leak as it ends.
	print("@@last")
	quit()
