// The second pass of the search. Red is the distance to the nearest edge, negative inside, and green
// and blue are the way to it. With the first pass, this is Saito and Toriwaki's distance transform.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "../../internal/texel.gdshaderinc"
#include "../../internal/metric.gdshaderinc"
#include "search.gdshaderinc"

uniform sampler2D columns : filter_nearest, repeat_disable;

void fragment() {
	vec2 here = floor(FRAGCOORD.xy);
	vec2 per_texel = 1.0 / vec2(textureSize(columns, 0));
	vec4 own = TEXEL(columns, here, per_texel);
	float threshold = cut * own.a;
	bool is_smooth = task.w > 1.0;
	float reach = own.b > 0.5 ? task.x : task.y;
	float best = min(abs(own.r), reach + 1.0);
	vec2 way = vec2(0.0, sign(own.r) * best);
	vec2 last = vec2(own.g);
	for (float across = 1.0; across <= reach && across - float(is_smooth) < best; across += 1.0) {
		for (int side = 0; side < 2; side++) {
			float toward = float(2 * side - 1);
			vec3 other = TEXEL(columns, vec2(clamp(here.x + toward * across, slot.x, slot.z), here.y), per_texel).rgb;
			vec2 offset = vec2(across, other.r);
			if (other.b != own.b) {
				offset = vec2(across - 1.0 + crossing(last[side], other.g, threshold, is_smooth), 0.0);
			} else if (is_smooth && task.z == 1.0) {
				// Edges are found in the middle of columns, and a square corner needs their sides.
				offset.x -= 0.5;
			}
			last[side] = other.b == own.b ? other.g : last[side];
			float apart = span(offset, ROUNDED(task.z));
			if (apart < best) {
				best = apart;
				way = vec2(toward * offset.x, offset.y);
			}
		}
	}
	float gap = is_smooth ? best : best - 0.5;
	COLOR = vec4(own.b > 0.5 ? -gap : gap, way, may_be_faint > 0.0 ? min(own.a / cut, 1.0) : own.a);
}
