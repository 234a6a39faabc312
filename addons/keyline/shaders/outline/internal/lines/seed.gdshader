// Marks the pixels that wide lines are measured from: a shape's own edge pixels for outside lines,
// and the pixels just off it for inside lines.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "shapes.gdshaderinc"
#include "search.gdshaderinc"

uniform bool in_xray;
uniform bool for_inside;

int seed(Spot own) {
	float limit = limit_of(own.id, for_inside);
	int reach = int(limit);
	int surplus = corners == ROUND ? int(limit * limit) - reach * reach : 0;
	int rank = int(style(own.id, 1).y);
	// Regions search as shapes of their own.
	if (has_regions && !in_xray && is_painted(own.id)) {
		rank = (rank + int((uint(region_at(own.at)) * 2654435761u) >> 25u)) & 127;
	}
	return reach == 0 ? 0 : reach | (128 * X_STEP) | (rank << 15) | (surplus << 22);
}

void fragment() {
	ivec2 pixel = ivec2(FRAGCOORD.xy);
	Spot here = spot_at(pixel, in_xray);
	Pair kept = Pair(0, -1, 0, -1);
	bool on_edge = false;
	ivec2 side = ivec2(1, 0);
	for (int i = 0; i < (for_inside ? 8 : 4); i++) {
		Spot beside = spot_at(pixel + side, in_xray);
		if (!for_inside) {
			on_edge = on_edge || differ(here, beside, in_xray) || (has_regions && differ(beside, here, in_xray));
		} else if (owns(beside, here, in_xray)) {
			int candidate = seed(beside);
			kept = offer(kept, candidate, candidate == 0 ? -1 : row_score(candidate));
		}
		side = i == 3 ? ivec2(1, 1) : ivec2(-side.y, side.x);
	}
	if (on_edge && here.id != 0) {
		kept.first = seed(here);
	}
	COLOR = pack_pair(kept.first, kept.second);
}
