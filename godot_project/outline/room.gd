extends Node3D
## A pickup behind grass and glass. The lines are set up in the scene: this script plants the grass
## and moves things.

const BLADES: int = 260


func _ready() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_4X
	%Grass.multimesh = _grass()
	$OutlineCompositor.warm_up()
	var panel: DemoPanel = $DemoPanel
	var target: OutlineTarget3D = $Pickup/OutlineTarget3D
	panel.add_controls($OutlineCompositor, ["enabled", "draw_stage"], "OutlineCompositor")
	panel.add_controls(
		target, ["cut_edges", "skip_additive", "outline_opacity"], "The pickup's OutlineTarget3D"
	)
	panel.add_controls(
		target.outline_style,
		["width", "glow_width", "glow_color"],
		"Its OutlineStyle",
		{"width": Vector2(0, 8)}
	)


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func _process(delta: float) -> void:
	%Pickup.rotate_y(0.9 * delta)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and motion.button_mask & MOUSE_BUTTON_MASK_LEFT:
		var head: Node3D = $Head
		head.rotation.y -= 0.003 * motion.relative.x
		head.rotation.x = clampf(head.rotation.x - 0.003 * motion.relative.y, -0.8, 0.8)


func _grass() -> MultiMesh:
	var blade := PrismMesh.new()
	blade.size = Vector3(0.035, 1.0, 0.006)
	var grass := MultiMesh.new()
	grass.transform_format = MultiMesh.TRANSFORM_3D
	grass.use_colors = true
	grass.mesh = blade
	grass.instance_count = BLADES
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for index: int in BLADES:
		var lean := Vector3(random.randfn(0, 0.1), random.randfn(0, 0.5), random.randfn(0, 0.14))
		var turn := (
			Basis.from_euler(lean) * Basis.from_scale(Vector3(1, random.randf_range(0.2, 0.62), 1))
		)
		var root := Vector3(random.randf_range(-0.72, 0.72), 0, random.randf_range(-0.5, 0.52))
		grass.set_instance_transform(index, Transform3D(turn, root + turn.y / 2))
		grass.set_instance_color(index, Color("3f8f4a").lerp(Color("a5d65c"), random.randf()))
	return grass
