// One step of the search for the nearest edges of styled lines. The steps along an axis go from long
// to short, as in Rong and Tan's jump flooding.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "search.gdshaderinc"
#include "step.gdshaderinc"

Pair offer_from(Pair kept, int candidate, int move) {
	int moved = candidate + move;
	return offer(kept, moved, candidate == 0 ? -1 : flood_score(candidate, offset_of(candidate) + offset_of(move + 0x8080)));
}

void fragment() {
	Walk walk = walk_from(FRAGCOORD.xy);
	Pair kept = Pair(0, -1, 0, -1);
	for (int tap = -MOST_TAPS; tap <= MOST_TAPS; tap++) {
		if (abs(tap) <= taps.y) {
			vec2 at = walk.start + walk.stride * float(tap);
			ivec2 pair = at == clamp(at, walk.low - 0.5 * per_found, walk.high + 0.5 * per_found) ? pair_at(walk, tap) : ivec2(0);
			if (pair.x != 0) {
				kept = offer_from(kept, pair.x, tap * walk.move);
				kept = offer_from(kept, pair.y, tap * walk.move);
			}
		}
	}
	COLOR = pack_pair(kept.first, kept.second);
}
