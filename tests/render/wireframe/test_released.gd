extends WireRenderCase
## Meshes that a release unwrapped and saved still draw their wires. Each is a unit cube.

const STORED := "res://support/released/unwrapped_%s.tres"


func test_stored_meshes_draw_their_edges():
	var node := stage(null)
	node.rotation = Vector3(0.5, 0.6, 0.1)
	for kind in [
		"compact_all", "compact_quads", "compact_creases", "stacked_uv_all", "stacked_uv2_quads"
	]:
		node.mesh = load(STORED % kind)
		node.material_override = _wires("wire_see_through")
		var lines := _edges(node, kind.ends_with("all"))
		# The outer half of the silhouette has no triangle to be drawn on.
		check_lines(await capture(viewport), lines, 4.0, kind, 0.3)
	node.mesh = load(STORED % "ribbons")
	node.material_override = _wires("wire_ribbon")
	check_lines(await capture(viewport), _edges(node, false), 4.0, "ribbons")


func _wires(shader: String) -> ShaderMaterial:
	return wire_material(shader, {wire_width = 4.0, back_color = Color.WHITE, density_fade = 0.0})


func _edges(node: Node3D, diagonals: bool) -> Array:
	var corners := BoxMesh.new().get_faces()
	var lines := []
	for i in corners.size():
		var ends := [corners[i], corners[i - i % 3 + (i + 1) % 3]]
		if diagonals or ends[0].distance_to(ends[1]) < 1.1:
			lines.append([node.transform * ends[0], node.transform * ends[1]])
	return lines
