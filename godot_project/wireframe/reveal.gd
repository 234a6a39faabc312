extends Node3D
## Unwraps a mesh once, and draws it with a shader of its own that includes wire.gdshaderinc.

## Whether the front moves by itself.
@export var playing: bool = true
## How much of the model is solid.
@export_range(0.0, 1.0) var progress: float = 0.5
@export var material: ShaderMaterial

var _time: float = 0.0


func _enter_tree() -> void:
	# Wires are anti-aliased in any case. This smooths the silhouettes that cut them off.
	get_viewport().msaa_3d = Viewport.MSAA_4X


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func _ready() -> void:
	var unwrapper := WireframeUnwrapper.new()
	unwrapper.edges = WireframeUnwrapper.EDGES_QUADS
	var mesh: ArrayMesh = unwrapper.unwrap($Sharks/Big.body.mesh)
	for shark: Node in $Sharks.get_children():
		shark.body.mesh = mesh
		shark.body.material_override = material

	$DemoPanel.add_controls(self, ["playing", "progress"])
	$DemoPanel.add_controls(
		material, ["shader_parameter/wire_color", "shader_parameter/wire_width"]
	)


func _process(delta: float) -> void:
	if playing:
		_time += delta
		progress = 0.5 + 0.5 * sin(_time * 0.5 - 0.85)
	material.set_shader_parameter("progress", progress)
