// Builds a model from its nose to its tail: first glowing wires, and then the lit surface.
shader_type spatial;
render_mode cull_disabled;

#include "res://addons/keyline/shaders/wireframe/wire.gdshaderinc"

uniform float progress : hint_range(0.0, 1.0) = 0.5;
uniform vec3 wire_color : source_color = vec3(0.3, 1.0, 0.85);
uniform float wire_width : hint_range(0.5, 6.0) = 2.0;

// How far this point is behind the moving front.
varying float behind;

void vertex() {
	WIRE_VERTEX;
	behind = VERTEX.z - mix(1.9, -2.6, progress) + 0.25 * VERTEX.y;
}

void fragment() {
	// Wires swell at the front, and die away behind it.
	float swell = smoothstep(-0.3, 0.0, behind) * (1.0 - smoothstep(0.0, 0.15, behind));
	float wire = max(wire_mask(FRAGCOORD, wire_width), wire_mask_world(FRAGCOORD, 0.1 * pow(swell, 3.0)));
	if (behind < 0.0 && wire < 0.3) {
		discard;
	}
	float glow = behind < 0.0 ? wire : wire * (1.0 - smoothstep(0.0, 0.9, behind));
	ALBEDO = behind < 0.0 ? vec3(0.0) : COLOR.rgb * (1.0 - glow);
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	ALBEDO = pow(ALBEDO, vec3(2.2));
#endif
	EMISSION = wire_color * glow * (FRONT_FACING ? 1.0 : 0.3);
}
