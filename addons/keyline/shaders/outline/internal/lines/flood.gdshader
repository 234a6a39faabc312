// One step of the search for the nearest edges of styled lines. The steps along an axis go from long
// to short, as in Rong and Tan's jump flooding.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "search.gdshaderinc"
#include "step.gdshaderinc"

Pair offer_from(Pair kept, int candidate, ivec2 move) {
	int score = candidate == 0 ? -1 : flood_score(candidate, offset_of(candidate) + move);
	return offer(kept, moved(candidate, move), score);
}

void fragment() {
	Walk walk = walk_from(FRAGCOORD.xy, slot_corner(FRAGCOORD.xy));
	ivec2 stride = rows ? ivec2(taps.x, 0) : ivec2(0, taps.x);
	Pair kept = Pair(0, -1, 0, -1);
	for (int tap = -MOST_TAPS; tap <= MOST_TAPS; tap++) {
		if (abs(tap) <= taps.y) {
			ivec2 pair = pair_at(walk, tap);
			vec2 at = walk.start + walk.stride * float(tap);
			if (pair.x != 0 && at == clamp(at, walk.low - 0.5 * per_found, walk.high + 0.5 * per_found)) {
				kept = offer_from(kept, pair.x, stride * tap);
				kept = offer_from(kept, pair.y, stride * tap);
			}
		}
	}
	COLOR = pack_pair(kept.first, kept.second);
}
