// Writes each of the 1,024 levels into a column of its own, to test that this device keeps them.
// Each row tries one of the codec's curves, counted from the top or the bottom, whichever is nearer.

shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;

#include "../../codec.gdshaderinc"

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}

void fragment() {
	int row = int(min(FRAGCOORD.y, VIEWPORT_SIZE.y - FRAGCOORD.y));
	ALBEDO = keyline_store_through(ivec3(int(FRAGCOORD.x)), row);
}
