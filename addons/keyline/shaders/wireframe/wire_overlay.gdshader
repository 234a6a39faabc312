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
	// Two shaders may round one vertex differently, so this pass takes the depth of a point half a
	// pixel nearer, and a few steps of a 24-bit depth buffer more. Nearer is greater.
	vec4 in_view = MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	vec4 clip = PROJECTION_MATRIX * in_view;
	float pull = 0.5 / wire_focal_length(PROJECTION_MATRIX, VIEWPORT_SIZE);
	bool perspective = PROJECTION_MATRIX[3][3] == 0.0;
	clip.z += pull * (perspective ? PROJECTION_MATRIX[3][2] : PROJECTION_MATRIX[2][2]) + 3e-7 * clip.w;
	POSITION = clip;
}

void fragment() {
	bool front = FRONT_FACING != (handedness < 0.0);
	vec4 wire = wire_paint(wire_color, FRAGCOORD, VERTEX, UV, UV2);
	ALBEDO = wire.rgb;
	// ALPHA starts as what the node's own fades leave.
	ALPHA *= wire_draws_side(front) ? wire.a * wire_model_fade(VERTEX, NODE_POSITION_VIEW) : 0.0;
}
