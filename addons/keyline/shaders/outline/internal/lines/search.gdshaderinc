// The search for the edges that wide lines come from, along rows and then along columns.
//
// Each pixel keeps two edge pixels within reach, of different shapes. A candidate is a 30-bit word,
// or 0 for none. The searches of a patch lie side by side in one view, each in a slot.
//
// For plain lines (spread.gdshader), the first is the one whose line has most width to spare, which
// makes a lone shape exact, and the second the best of the nearest other shape, which makes two
// shapes exact. Of two candidates the greater word is the better:
//   bits 0-7    its offset along the axis being searched, plus 128
//   bits 8-15   along rows, what its squared width has over its reach squared. Along columns, 255
//               less twice the size of its x offset, and 1 less again if that is negative
//   bits 16-22  its shape's rank, 127 for the nearest
//   bits 23-29  for how many pixels its line goes on along that axis, this one too
// The last step keeps only their offsets, in a word each. So a texel of the result holds two rows, and a
// large search can run in bands: see rust/core/src/outline/bands.rs.
//
// For styled lines (flood.gdshader), each is the nearest edge of its shape:
//   bits 0-15   its x and y offsets, each plus 128
//   bits 16-20  the low bits of its shape's number
//   bits 21-22  its corners
//   bits 23-25  how far beyond the pixel's centre its edge lies, in sevenths
//   bits 26-29  the class of its reach

#include "../../../internal/metric.gdshaderinc"
#include "../../../internal/texel.gdshaderinc"
#include "words.gdshaderinc"

const int X_STEP = 1;
const int Y_STEP = 256;
const int RANK = 0x7F0000;
const int SPARE_STEP = 0x800000;
// The searches: outside and inside in the visible layer, the same in the x-ray layer, and this.
const int CREASES = 4;

vec4 pack_pair(int first, int second) {
	return pack_words(ivec4(first, first >> 15, second, second >> 15));
}

ivec2 unpack_pair(vec4 texel) {
	ivec4 parts = unpack_words(texel);
	return parts.xz | (parts.yw << 15);
}

// The word that is kept of a plain line's candidate. It is signed, and no offset exceeds 64.
int plain_word_of(int candidate) {
	int x = 255 - ((candidate >> 8) & 255);
	return candidate == 0 ? 0 : ((x & 1) == 0 ? x >> 1 : -(x >> 1)) + 160 * ((candidate & 255) - 128);
}

ivec2 plain_offset_of(int word) {
	int sum = word - ((word & 16384) << 1);
	int y = ROUNDED(float(sum) / 160.0);
	return ivec2(sum - 160 * y, y);
}

ivec2 offset_of(int candidate) {
	return (ivec2(candidate, candidate >> 8) & ivec2(255)) - 128;
}

// A styled candidate of the pixel at `offset`, as this one has it.
int moved(int candidate, ivec2 offset) {
	return candidate + offset.x * X_STEP + offset.y * Y_STEP;
}

int rank_of(int candidate) {
	return candidate & RANK;
}

// From a pixel to a styled candidate's edge, which is at this offset.
float gap_to(int candidate, ivec2 offset) {
	return span(vec2(offset), (candidate >> 21) & 3) - float((candidate >> 23) & 7) / 7.0;
}

// No less than a styled candidate's limit.
float reach_of(int candidate) {
	float root = float(candidate >> 26);
	return 0.5 * root * root + 3.0;
}

// Negative out of reach.
int flood_score(int candidate, ivec2 offset) {
	return ROUNDED(floor((reach_of(candidate) - gap_to(candidate, offset)) * 1024.0));
}

struct Pair {
	int first;
	int first_score;
	int second;
	int second_score;
};

// Keeps the two of different ranks that score highest.
Pair offer(Pair kept, int candidate, int score) {
	bool leads = score > kept.first_score;
	int first = leads ? candidate : kept.first;
	int loser = leads ? kept.first : candidate;
	int rival = rank_of(loser) == rank_of(first) ? -1 : min(score, kept.first_score);
	bool follows = rival > kept.second_score || (leads && rival >= 0);
	return Pair(first, max(score, kept.first_score), follows ? loser : kept.second, max(rival, kept.second_score));
}
