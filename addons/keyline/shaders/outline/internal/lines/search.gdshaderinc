// The search for the edges that wide lines come from, along rows and then along columns.
//
// Each pixel keeps two edge pixels within reach, of different shapes. A candidate is a 30-bit word,
// or 0 for none. The searches of a frame lie side by side in one view, each `size` large.
//
// For plain lines (spread.gdshader), the first is the one whose line has most width to spare, which
// makes a lone shape exact, and the second the best of the nearest other shape, which makes two
// shapes exact:
//   bits 0-6    how far its line reaches along the axis being searched
//   bits 7-14   its x offset, plus 128
//   bits 15-21  its shape's rank, 0 for the nearest
//   bits 22-29  its y offset, plus 128. Along rows, what its squared width has over reach squared.
//
// For styled lines (flood.gdshader), each is the nearest edge of its shape. The offsets are where
// they are above:
//   bits 0-2    how far beyond the pixel's centre its edge lies, in sevenths
//   bits 3-6    the class of its reach
//   bits 15-19  the low bits of its shape's number
//   bits 20-21  its corners

#include "words.gdshaderinc"

const int X_STEP = 128;
const int Y_STEP = 4194304;
// The searches: outside and inside in the visible layer, the same in the x-ray layer, and this.
const int CREASES = 4;

struct Pair {
	int first;
	int first_score;
	int second;
	int second_score;
};

vec4 pack_pair(int first, int second) {
	return pack_words(ivec4(first, first >> 15, second, second >> 15));
}

ivec2 unpack_pair(vec4 texel) {
	ivec4 parts = unpack_words(texel);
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

// From a pixel to a styled candidate's edge, which is at this offset.
float gap_to(int candidate, ivec2 offset) {
	return span(vec2(offset), (candidate >> 20) & 3) - float(candidate & 7) / 7.0;
}

int flood_score(int candidate, ivec2 offset) {
	float reach = float((candidate >> 3) & 15);
	return int(floor((0.5 * reach * reach + 3.0 - gap_to(candidate, offset)) * 64.0));
}

Pair offer(Pair kept, int candidate, int score, bool by_rank) {
	bool leads = score > kept.first_score;
	int first = leads ? candidate : kept.first;
	int loser = leads ? kept.first : candidate;
	int loser_score = min(score, kept.first_score);
	int standing = by_rank ? (127 - rank_of(loser)) << 23 : 0;
	int rival = loser_score < 0 || rank_of(loser) == rank_of(first) ? -1 : standing | loser_score;
	int held = rank_of(kept.second) == rank_of(first) ? -1 : kept.second_score;
	int second_score = max(rival, held);
	int second = second_score < 0 ? 0 : (rival > held ? loser : kept.second);
	return Pair(first, max(score, kept.first_score), second, second_score);
}
