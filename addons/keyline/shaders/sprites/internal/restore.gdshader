// Puts back what a capture held just after its figure was drawn, in sRGB.
shader_type canvas_item;
render_mode blend_disabled, unshaded, skip_vertex_transform;

#include "whole_view.gdshaderinc"

uniform sampler2D screen : hint_screen_texture, filter_nearest;
// Godot makes this darker where the viewport's colours are linear.
uniform vec4 grey : source_color = vec4(0.5);

void fragment() {
	vec4 kept = texelFetch(screen, ivec2(FRAGCOORD.xy), 0);
	// What is left of the red of erase.gdshader.
	float clear = kept.r > 2.0 ? kept.r / 256.0 : 0.0;
	float alpha = clamp(min(kept.a, 1.0 - clear), 0.0, 1.0);
	vec3 color = kept.rgb / max(alpha, 0.004);
	if (clear > 0.0) {
		// Its own red is lost, so it takes that of an opaque neighbour.
		color.r = color.g;
		for (int i = 0; i < 9 && alpha > 0.0; i++) {
			float red = texelFetch(screen, ivec2(FRAGCOORD.xy) + ivec2(i % 3, i / 3) - 1, 0).r;
			color.r = red > 2.0 ? color.r : red;
		}
	}
	if (grey.r < 0.4) {
		color = mix(1.055 * pow(max(color, 0.0), vec3(1.0 / 2.4)) - 0.055, color * 12.92, step(color, vec3(0.0031308)));
	}
	COLOR = vec4(color, 1.0) * alpha;
}
