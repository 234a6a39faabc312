// Finds the edges that a search for styled lines had no room for.
//
// A pixel keeps only the two nearest shapes, and those may be its own, or lie behind it. A third shape is
// among the nearest two somewhere closer to it, so the pixels on a ring around this one are asked too.

// Whether some line has no glow. A glow would show where the ring misses its shape, so it keeps to two.
uniform bool has_bare;

const int RING_TAPS = 12;

// Four candidates of different shapes. The low bits of each score are its place, so no two are equal.
struct Crowd {
	ivec4 candidates;
	ivec4 scores;
};

// The whole pixels of `way`, as far as the search has results.
ivec2 offset_in_area(ivec2 at, vec2 way) {
	return clamp(at + ROUNDED(way), area_corner, area_corner + area_size - 1) - at;
}

// Keeps the best of each shape, for the four shapes that score highest.
void join(inout Crowd crowd, int candidate, int score) {
	ivec4 is_its = ivec4(equal(crowd.candidates & ivec4(RANK), ivec4(rank_of(candidate)))) * sign(crowd.candidates);
	ivec2 lower = min(crowd.scores.xy, crowd.scores.zw);
	ivec4 place = is_its != ivec4(0) ? is_its : ivec4(equal(crowd.scores, ivec4(min(lower.x, lower.y))));
	ivec4 scores = 4 * score + ivec4(0, 1, 2, 3);
	ivec4 wins = -(place & ivec4(greaterThan(scores, crowd.scores)));
	crowd.candidates ^= (crowd.candidates ^ ivec4(candidate)) & wins;
	crowd.scores ^= (crowd.scores ^ scores) & wins;
}

// The candidates of up to four shapes besides those of `pair`, or 0.
ivec4 crowd_around(ivec2 at, ivec2 pair, int layer) {
	Crowd crowd = Crowd(ivec4(0), ivec4(-4, -3, -2, -1));
	vec2 arm = vec2(0.68 * reach_of(pair.y), 0.0);
	for (int tap = 0; tap < RING_TAPS; tap++) {
		ivec2 offset = offset_in_area(at, arm);
		ivec2 others = found_at(at + offset, 2 * layer);
		for (int i = 0; i < 2; i++) {
			int other = i == 0 ? others.x : others.y;
			bool is_new = other != 0 && rank_of(other) != rank_of(pair.x) && rank_of(other) != rank_of(pair.y);
			join(crowd, moved(other, offset), is_new ? flood_score(other, offset_of(other) + offset) : -1);
		}
		arm = mat2(vec2(0.866, 0.5), vec2(-0.5, 0.866)) * arm;
	}
	return crowd.candidates;
}

// The offset of such a candidate, once it has slid along its edge to where that is nearest.
ivec2 slid_offset(ivec2 at, int candidate, int layer) {
	ivec2 best = offset_of(candidate);
	vec2 normal = edgel_normal(edgel_at(at + best, layer));
	ivec2 offset = offset_in_area(at, normal * (dot(vec2(best), normal) + 2.0));
	ivec2 others = found_at(at + offset, 2 * layer);
	int other = rank_of(others.x) == rank_of(candidate) ? others.x : others.y;
	bool is_same = other != 0 && rank_of(other) == rank_of(candidate);
	return is_same && gap_to(other, offset_of(other) + offset) < gap_to(candidate, best) ? offset_of(other) + offset : best;
}
