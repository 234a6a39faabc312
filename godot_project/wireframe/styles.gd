extends Node3D
## One skinned model under an overlay of each style and each edge mode.

const Shark := preload("parts/shark.gd")
const STYLES: Array[String] = ["Overlay", "Solid", "See-through"]
const EDGES: Array[String] = ["all edges", "quads", "creases"]
const COLORS: Array[Color] = [Color(1, 1, 1), Color(1, 0.72, 0.25), Color(0.3, 1, 0.85)]
const CELL := Vector2(4.1, 2.7)


func _enter_tree() -> void:
	# Wires are anti-aliased in any case. This smooths the silhouettes that cut them off.
	get_viewport().msaa_3d = Viewport.MSAA_4X


func _exit_tree() -> void:
	get_viewport().msaa_3d = Viewport.MSAA_DISABLED


func _ready() -> void:
	var thin: Array[WireframeOverlay3D] = []
	var bold: Array[WireframeOverlay3D] = []
	for style: int in STYLES.size():
		for edges: int in EDGES.size():
			var shark := Shark.new()
			shark.position = Vector3((edges - 1) * CELL.x, (1 - style) * CELL.y, 0)
			add_child(shark)
			_add_label("%s, %s" % [STYLES[style], EDGES[edges]], shark.position)

			var wires := WireframeOverlay3D.new()
			wires.style = style
			wires.edges = edges
			wires.wire_color = COLORS[style]
			wires.fill_color = Color(0.36, 0.17, 0.3)
			wires.back_color = Color(0.2, 0.5, 1.0, 0.35)
			shark.add_child(wires)
			if edges == WireframeOverlay3D.EDGES_CREASES:
				wires.wire_width = 2.0
				bold.append(wires)
			else:
				thin.append(wires)

	var panel: DemoPanel = $DemoPanel
	var ranges := {"wire_width": Vector2(0, 8), "dash_length": Vector2(0, 0.3)}
	panel.add_controls(
		thin, ["wire_width", "method", "density_fade"], "All edges and quads", ranges
	)
	panel.add_controls(bold, ["wire_width", "method", "crease_angle"], "Creases", ranges)
	panel.add_controls(
		thin + bold, ["enabled", "dash_length", "fill_color", "back_color"], "All", ranges
	)


func _add_label(text: String, under: Vector3) -> void:
	var label := Label3D.new()
	label.text = text
	label.font_size = 28
	label.outline_size = 0
	label.pixel_size = 0.007
	label.modulate = Color(0.65, 0.72, 0.82)
	label.position = under + Vector3(0, -1.15, 0)
	add_child(label)
