// One step of the search for plain lines' edges.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "search.gdshaderinc"
#include "step.gdshaderinc"

uniform int corners;
uniform bool last_along_rows;

// Restates a candidate's reach as what is left for the column.
int turn(int candidate) {
	int x = abs(offset_of(candidate).x);
	int spare = (candidate >> 23) - 1;
	if (corners == 0) {
		spare = ROUNDED(floor(sqrt(float(spare * (spare + 2 * x) + ((candidate >> 8) & 255)) + 0.5)));
	} else if (corners == 1) {
		spare += x;
	}
	return candidate == 0 ? 0 : (candidate & (RANK | 255)) | ((spare + 1) * SPARE_STEP) | (128 * Y_STEP);
}

void fragment() {
	Walk walk = walk_from(FRAGCOORD.xy);
	ivec2 pairs[TAPS];
	int first = 0;
	for (int i = 0; i < TAPS; i++) {
		int tap = i - MOST_TAPS;
		pairs[i] = ivec2(0);
		if (abs(tap) <= taps.y) {
			pairs[i] = pair_at(walk, tap) + (tap * walk.move - abs(tap) * taps.x * SPARE_STEP);
			first = max(first, pairs[i].x);
		}
	}
	int second = 0;
	int best = 0;
	for (int i = 0; i < TAPS; i++) {
		for (int place = 0; place < 2; place++) {
			int candidate = pairs[i][place];
			int standing = candidate >= SPARE_STEP && rank_of(candidate) != rank_of(first) ? standing_of(candidate) : 0;
			second = standing > best ? candidate : second;
			best = max(best, standing);
		}
	}
	first = first >= SPARE_STEP ? first : 0;
	if (last_along_rows) {
		ivec2 turned = ivec2(turn(first), turn(second));
		first = max(turned.x, turned.y);
		second = min(turned.x, turned.y);
	}
	COLOR = pack_pair(first, second);
}
