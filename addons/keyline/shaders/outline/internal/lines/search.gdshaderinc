// The search for the edges that wide lines come from, along rows and then along columns.
//
// Each pixel keeps two edge pixels within reach: the one whose line has most width to spare, which
// makes a lone shape exact, and the best of the nearest other shape, which makes two shapes exact.
//
// A candidate is a 30-bit word, or 0 for none:
//   bits 0-6    how far its line reaches along the axis being searched
//   bits 7-14   its x offset, plus 128
//   bits 15-21  its shape's rank, 0 for the nearest
//   bits 22-29  its y offset, plus 128. Along rows, what its squared width has over reach squared.

const int X_STEP = 128;
const int Y_STEP = 4194304;

struct Pair {
	int first;
	int first_score;
	int second;
	int second_score;
};

// Fifteen bits fit in a half float: its sign, its mantissa, and sixteen of its exponents.
vec4 pack_pair(int first, int second) {
	uvec4 parts = uvec4(ivec4(first, first >> 15, second, second >> 15) & ivec4(32767));
	uvec4 magnitude = ((parts - 1024u) & uvec4(16383u)) + 115712u;
	return uintBitsToFloat((magnitude << 13u) | ((parts >> 14u) << 31u));
}

// A cleared texel gives no candidates.
ivec2 unpack_pair(vec4 texel) {
	uvec4 bits = floatBitsToUint(texel);
	ivec4 parts = ivec4(((bits >> 13u) & uvec4(16383u)) | ((bits >> 17u) & uvec4(16384u)));
	return parts.xz | (parts.yw << 15);
}

ivec2 offset_of(int candidate) {
	return (ivec2(candidate >> 7, candidate >> 22) & ivec2(255)) - 128;
}

int rank_of(int candidate) {
	return (candidate >> 15) & 127;
}

// Scores are negative out of reach.
int row_score(int candidate) {
	int reach = candidate & 127;
	int x = offset_of(candidate).x;
	return reach * reach + (candidate >> 22) - x * x;
}

Pair offer(Pair kept, int candidate, int score) {
	bool leads = score > kept.first_score;
	int first = leads ? candidate : kept.first;
	int loser = leads ? kept.first : candidate;
	int loser_score = min(score, kept.first_score);
	int rival = loser_score < 0 || rank_of(loser) == rank_of(first) ? -1 : ((127 - rank_of(loser)) << 23) | loser_score;
	int held = rank_of(kept.second) == rank_of(first) ? -1 : kept.second_score;
	int second_score = max(rival, held);
	int second = second_score < 0 ? 0 : (rival > held ? loser : kept.second);
	return Pair(first, max(score, kept.first_score), second, second_score);
}
