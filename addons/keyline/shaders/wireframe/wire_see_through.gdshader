// Wires alone, on both sides of a mesh from WireframeUnwrapper.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never;

// The colour of wires on faces that are turned away.
uniform vec4 back_color : source_color = vec4(1.0, 1.0, 1.0, 0.25);
// A translucent fill on the faces that are turned to the camera.
uniform vec4 fill_color : source_color = vec4(0.0);

#include "wire_sides.gdshaderinc"
#include "wire_surface.gdshaderinc"

// Negative for a mirrored node, for which Godot leaves FRONT_FACING reversed.
varying float handedness;

void vertex() {
	WIRE_VERTEX;
	handedness = determinant(mat3(MODELVIEW_MATRIX));
}

void fragment() {
	bool front = FRONT_FACING != (handedness < 0.0);
	vec4 wire = wire_paint(front ? wire_color : back_color, FRAGCOORD, VERTEX, UV, UV2);
	float fill = front ? fill_color.a * (1.0 - wire.a) : 0.0;
	float alpha = wire.a + fill;
	ALBEDO = mix(fill_color.rgb * wire_flat_shade(VERTEX), wire.rgb, wire.a / max(alpha, 1e-4));
	// ALPHA starts as what the node's own fades leave.
	ALPHA *= wire_draws_side(front) ? alpha : 0.0;
}
