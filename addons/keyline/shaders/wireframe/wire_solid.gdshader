// Wires on an opaque, flat-shaded fill, for a mesh from WireframeUnwrapper.
shader_type spatial;
render_mode unshaded, cull_disabled;

uniform vec4 fill_color : source_color = vec4(0.2, 0.23, 0.3, 1.0);

#include "wire_surface.gdshaderinc"

void vertex() {
	WIRE_VERTEX;
}

void fragment() {
	vec4 wire = wire_paint(wire_color, FRAGCOORD, VERTEX, UV, UV2);
	ALBEDO = mix(fill_color.rgb * wire_flat_shade(VERTEX), wire.rgb, wire.a);
}
