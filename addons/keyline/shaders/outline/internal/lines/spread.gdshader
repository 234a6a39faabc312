// One step of the search for plain lines' edges.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "search.gdshaderinc"
#include "step.gdshaderinc"

uniform int corners;
uniform bool last_along_rows;
uniform bool is_last;
// How much lower the rows lie in their slot than in the patch.
uniform int shift;
// Whether all lines are equally wide.
uniform bool is_even;

// What a candidate of the rows has left of its squared width.
int square_left(int candidate) {
	int spare = (candidate >> 23) - 1;
	return spare * (spare + 2 * abs((candidate & 255) - 128)) + ((candidate >> 8) & 255);
}

// Restates a candidate of the rows for the columns.
int turn(int candidate) {
	int x = (candidate & 255) - 128;
	int spare = (candidate >> 23) - 1;
	if (corners == ROUND) {
		spare = ROUNDED(floor(sqrt(float(square_left(candidate)) + 0.5)));
	} else if (corners == SQUARE) {
		spare += abs(x);
	}
	int aside = 255 - 2 * abs(x) - int(x < 0);
	return candidate == 0 ? 0 : 128 | (aside << 8) | rank_of(candidate) | ((spare + 1) * SPARE_STEP);
}

// Orders the candidates of one shape, in 23 bits.
int merit_of(int candidate, bool by_square) {
	return by_square ? square_left(candidate) + 1 : ((candidate >> 7) & RANK) | (candidate & 65535);
}

// The best two. Along a row, lines of different widths must be compared `by_square`.
ivec2 choose(ivec2 pairs[TAPS], bool by_square) {
	ivec2 chosen = ivec2(0);
	int best = SPARE_STEP - 1;
	for (int i = 0; i < TAPS; i++) {
		// In the order of the words, a pair's second is behind its first wherever they are moved to.
		for (int place = 0; place <= int(by_square); place++) {
			int candidate = pairs[i][place];
			int standing = by_square && candidate >= SPARE_STEP ? SPARE_STEP + square_left(candidate) : candidate;
			chosen.x = standing > best ? candidate : chosen.x;
			best = max(best, standing);
		}
	}
	best = 0;
	for (int i = 0; i < TAPS; i++) {
		for (int place = 0; place < 2; place++) {
			int candidate = pairs[i][place];
			int standing = (rank_of(candidate) << 7) | merit_of(candidate, by_square);
			standing = candidate >= SPARE_STEP && rank_of(candidate) != rank_of(chosen.x) ? standing : 0;
			chosen.y = by_square && standing > best ? candidate : chosen.y;
			best = max(best, standing);
		}
	}
	// Otherwise the standing is the word, with its rank and its spare swapped.
	return by_square ? chosen : ivec2(chosen.x, (rank_of(best) << 7) | merit_of(best, false));
}

ivec2 step_along(Walk walk) {
	ivec2 pairs[TAPS];
	for (int i = 0; i < TAPS; i++) {
		int tap = i - MOST_TAPS;
		pairs[i] = ivec2(0);
		if (abs(tap) <= taps.y) {
			pairs[i] = pair_at(walk, tap) + (tap - abs(tap) * SPARE_STEP) * taps.x;
		}
	}
	ivec2 chosen;
	// Two calls, so that each is compiled for its order.
	if (rows && !is_even) {
		chosen = choose(pairs, true);
	} else {
		chosen = choose(pairs, false);
	}
	if (last_along_rows) {
		chosen = ivec2(turn(chosen.x), turn(chosen.y));
		chosen = chosen.x > chosen.y ? chosen : chosen.yx;
	}
	return chosen;
}

void fragment() {
	vec2 place = FRAGCOORD.xy;
	vec2 corner = slot_corner(place);
	if (is_last) {
		place.y += floor(place.y) - corner.y + float(shift);
	}
	ivec4 pairs = ivec4(0);
	for (int row = 0; row <= int(is_last); row++) {
		pairs = ivec4(pairs.zw, step_along(walk_from(place + vec2(0.0, float(row)), corner)));
	}
	ivec4 words = ivec4(plain_word_of(pairs.x), plain_word_of(pairs.y), plain_word_of(pairs.z), plain_word_of(pairs.w));
	COLOR = is_last ? pack_words(words) : pack_pair(pairs.z, pairs.w);
}
