// One step of the search for the nearest edges of styled lines. The steps along an axis go from long
// to short, as in Rong and Tan's jump flooding.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "search.gdshaderinc"

uniform sampler2D previous : filter_nearest;
uniform ivec2 size;
uniform bool rows;
// The stride, and the taps to each side.
uniform ivec2 taps;

Pair offer_from(Pair kept, int candidate, ivec2 move) {
	int score = candidate == 0 ? -1 : flood_score(candidate, offset_of(candidate) + move);
	return offer(kept, candidate + move.x * X_STEP + move.y * Y_STEP, score, false);
}

void fragment() {
	ivec2 pixel = ivec2(FRAGCOORD.xy);
	ivec2 corner = ivec2(FRAGCOORD.xy / vec2(size)) * size;
	ivec2 stride = rows ? ivec2(taps.x, 0) : ivec2(0, taps.x);
	Pair kept = Pair(0, -1, 0, -1);
	for (int tap = -taps.y; tap <= taps.y; tap++) {
		ivec2 at = clamp(pixel + stride * tap, corner, corner + size - 1);
		ivec2 pair = unpack_pair(texelFetch(previous, at, 0));
		if (pair.x != 0) {
			kept = offer_from(kept, pair.x, at - pixel);
			if (pair.y != 0) {
				kept = offer_from(kept, pair.y, at - pixel);
			}
		}
	}
	COLOR = pack_pair(kept.first, kept.second);
}
