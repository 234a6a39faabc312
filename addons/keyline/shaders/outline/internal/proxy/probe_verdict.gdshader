// White where a column of probe.gdshader's pattern reads back as the level that was written.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "../../codec.gdshaderinc"

uniform sampler2D pattern : filter_nearest;

void fragment() {
	ivec2 pixel = ivec2(FRAGCOORD.xy);
	bool kept = keyline_load(texelFetch(pattern, pixel, 0).rgb) == ivec3(pixel.x);
	COLOR = vec4(vec3(float(kept)), 1.0);
}
