// Wires over a model's own look, for a mesh from WireframeUnwrapper. Use it as a material overlay
// or a next pass.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

#include "wire_sides.gdshaderinc"
#include "wire_surface.gdshaderinc"

// Negative for a mirrored node, for which Godot leaves FRONT_FACING reversed.
varying float handedness;

void vertex() {
	WIRE_VERTEX;
	handedness = determinant(mat3(MODELVIEW_MATRIX));
	POSITION = wire_over_surface(MODELVIEW_MATRIX * vec4(VERTEX, 1.0), PROJECTION_MATRIX, VIEWPORT_SIZE);
}

void fragment() {
	bool front = FRONT_FACING != (handedness < 0.0);
	vec4 wire = wire_paint(wire_color, FRAGCOORD, VERTEX, UV, UV2);
	ALBEDO = wire.rgb;
	// ALPHA starts as what the node's own fades leave.
	ALPHA *= wire_draws_side(front) ? wire.a * wire_model_fade(VERTEX, NODE_POSITION_VIEW) : 0.0;
}
