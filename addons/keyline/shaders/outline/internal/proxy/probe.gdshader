// Writes each of the 1,024 levels into a column of its own, to test that this device keeps them.

shader_type spatial;
render_mode unshaded, cull_disabled, fog_disabled;

#include "../../codec.gdshaderinc"

void vertex() {
	POSITION = vec4(VERTEX.xy * 2.0, 0.5, 1.0);
}

void fragment() {
	ALBEDO = keyline_store(ivec3(int(FRAGCOORD.x)));
}
