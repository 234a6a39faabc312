// One step of the search for plain lines' edges.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "search.gdshaderinc"

uniform sampler2D previous : filter_nearest;
uniform ivec2 size;
uniform int corners;
uniform bool rows;
uniform bool last_along_rows;
// The stride, and the taps to each side.
uniform ivec2 taps;

// The edge that reaches farthest along the column wins, and then the closest.
int column_score(int candidate) {
	ivec2 offset = offset_of(candidate);
	int spare = (candidate & 127) - abs(offset.y);
	return spare * 65536 + 65535 - offset.x * offset.x - offset.y * offset.y;
}

// The best two of the candidates that the taps hold.
Pair gather(ivec2 pixel, bool along_rows) {
	Pair kept = Pair(0, -1, 0, -1);
	ivec2 corner = ivec2((vec2(pixel) + 0.5) / vec2(size)) * size;
	ivec2 axis = along_rows ? ivec2(1, 0) : ivec2(0, 1);
	for (int tap = -taps.y; tap <= taps.y; tap++) {
		ivec2 at = clamp(pixel + axis * (tap * taps.x), corner, corner + size - 1);
		ivec2 pair = unpack_pair(texelFetch(previous, at, 0));
		ivec2 moved = pair + ((at.x - pixel.x) * X_STEP + (at.y - pixel.y) * Y_STEP);
		ivec2 scores = along_rows ? ivec2(row_score(moved.x), row_score(moved.y))
				: ivec2(column_score(moved.x), column_score(moved.y));
		kept = offer(kept, moved.x, pair.x == 0 ? -1 : scores.x, true);
		kept = offer(kept, moved.y, pair.y == 0 ? -1 : scores.y, true);
	}
	return kept;
}

// Restates a candidate's reach as what is left for the column.
int turn(int candidate) {
	int reach = candidate & 127;
	if (corners == 0) {
		reach = int(sqrt(max(float(row_score(candidate)), 0.0) + 0.5));
	} else if (corners == 2) {
		reach -= abs(offset_of(candidate).x);
	}
	return candidate == 0 ? 0 : (candidate & 0x3FFF80) | reach | (128 * Y_STEP);
}

void fragment() {
	Pair kept;
	// Two calls, so that each loop is compiled for its axis.
	if (rows) {
		kept = gather(ivec2(FRAGCOORD.xy), true);
	} else {
		kept = gather(ivec2(FRAGCOORD.xy), false);
	}
	if (last_along_rows) {
		kept = Pair(turn(kept.first), 0, turn(kept.second), 0);
	}
	COLOR = pack_pair(kept.first, kept.second);
}
