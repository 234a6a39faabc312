// The first pass of the search. Red is how far down the nearest edge in this column is, and green
// the texel's alpha. Both passes hand on the art's level as alpha.
// A hard edge is at the centre of the texel across it.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

#define FINDS_LEVEL
#include "search.gdshaderinc"

void fragment() {
	float threshold = cut * level;
	vec2 here = floor(FRAGCOORD.xy);
	vec2 texel_size = 1.0 / vec2(textureSize(art, 0));
	vec2 uv = (slot.xy + (here - slot.xy + 0.5) * task.w) * texel_size;
	float own = textureLod(art, uv, 0.0).a;
	bool is_solid = own >= threshold;
	float reach = is_solid ? task.x : task.y;
	vec2 room = vec2(here.y - slot.y, slot.w - here.y);
	vec2 last = vec2(own);
	float found = NO_EDGE;
	for (float rows = 1.0; rows <= reach && found == NO_EDGE; rows += 1.0) {
		vec2 steps = min(vec2(rows), room) * task.w * texel_size.y;
		vec2 next = vec2(textureLod(art, uv - vec2(0.0, steps.x), 0.0).a, textureLod(art, uv + vec2(0.0, steps.y), 0.0).a);
		float up = (next.x >= threshold) != is_solid ? rows - 1.0 + crossing(last.x, next.x, threshold, task.w > 1.0) : NO_EDGE;
		float down = (next.y >= threshold) != is_solid ? rows - 1.0 + crossing(last.y, next.y, threshold, task.w > 1.0) : NO_EDGE;
		found = up < down ? -up : down;
		last = next;
	}
	COLOR = vec4(found, own, float(is_solid), level);
}
