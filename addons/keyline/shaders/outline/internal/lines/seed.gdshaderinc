// Marks the pixels that wide lines are measured from: a shape's own edge pixels for outside lines,
// and the pixels just off it for inside lines.

render_mode blend_disabled, unshaded;

#include "shapes.gdshaderinc"
#include "search.gdshaderinc"

// The search that each slot of the view holds, row by row.
uniform int searches[6];
uniform int columns;
uniform ivec2 slot_size;
// How much lower the rows lie in their slot than in the patch.
uniform int shift;

#ifdef STYLED

#include "edgels.gdshaderinc"

int seed(Spot own, float limit, int edgel) {
	int reach = ROUNDED(ceil(sqrt(2.0 * max(limit - 3.0, 0.0))));
	ivec3 measure = measure_of(own.id);
	// A hard line is measured from the centres of pixels.
	float depth = edgel_depth(edgel * measure.y);
	int key = group_of(own.id);
	// Regions search as shapes of their own.
	if (has_regions && is_painted(own.id)) {
		key += int((uint(region_at(own.at)) * 2654435761u) >> 27u);
	}
	int word = ((key & 31) << 16) | (measure.x << 21) | (ROUNDED(depth * 7.0) << 23) | (reach << 26);
	return limit < 1.01 ? 0 : word | (128 * X_STEP) | (128 * Y_STEP);
}

#define SEED(own) seed(own, limit_of(own.id, for_inside), edgel)
#define SCORE(candidate) flood_score(candidate, ivec2(0))
#define HAS_EDGE owns(here, beside, in_xray)

#else

uniform int corners;

int seed(Spot own, bool in_xray, bool for_inside) {
	float limit = limit_of(own.id, for_inside);
	int reach = ROUNDED(floor(limit));
	int surplus = corners == ROUND ? ROUNDED(floor(limit * limit)) - reach * reach : 0;
	int rank = ROUNDED(rank_or_radius_of(own.id));
	if (has_regions && !in_xray && is_painted(own.id)) {
		rank = (rank + int((uint(region_at(own.at)) * 2654435761u) >> 25u)) & 127;
	}
	return reach == 0 ? 0 : 128 | (surplus << 8) | ((127 - rank) << 16) | ((reach + 1) * SPARE_STEP);
}

#define SEED(own) seed(own, in_xray, for_inside)
#define SCORE(candidate) candidate
#define HAS_EDGE (differ(here, beside, in_xray) || (has_regions && differ(beside, here, in_xray)))

#endif

void fragment() {
	ivec2 part = ROUNDED(floor(FRAGCOORD.xy / vec2(slot_size)));
	ivec2 pixel = PIXEL - part * slot_size - ivec2(0, shift) + area_corner;
	int search = searches[part.x + columns * part.y];
	bool in_xray = (search & 2) != 0;
	bool for_inside = (search & 1) != 0;
	int sides = for_inside ? 8 : 4;
	Spot here = spot_at(pixel, in_xray);
	Pair kept = Pair(0, -1, 0, -1);
	bool on_edge = false;
#ifdef STYLED
	int edgel = edgel_at(pixel, search >> 1);
	if (search == CREASES && edgel != 0) {
		kept.first = seed(here, 0.5 * pen_at(pen_of(here.id)).crease_width + 2.0, edgel);
	}
	sides = search == CREASES || (edgel == 0 && !for_inside) ? 0 : sides;
#else
	// Where every edge has a line, a shape's other pixels can be seeds too: they are never the nearest.
	on_edge = !(for_inside || has_contacts || has_xray || has_regions || has_groups);
	sides = on_edge ? 0 : sides;
#endif
	if (sides > 0) {
		ivec2 side = ivec2(1, 0);
		for (int i = 0; i < sides; i++) {
			Spot beside = spot_at(pixel + side, in_xray);
			if (!for_inside) {
				on_edge = on_edge || HAS_EDGE;
			} else if (owns(beside, here, in_xray)) {
				int candidate = SEED(beside);
				kept = offer(kept, candidate, candidate == 0 ? -1 : SCORE(candidate));
			}
			side = i == 3 ? ivec2(1, 1) : ivec2(-side.y, side.x);
		}
	}
	if (on_edge && here.id != 0) {
		kept.first = SEED(here);
	}
	COLOR = pack_pair(kept.first, kept.second);
}
