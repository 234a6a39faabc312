// The lines within a silhouette, and the text that lines keep off. Both come from the normal view.

uniform bool has_text;

// The depth of the text at a pixel, or more than any depth.
int text_depth(ivec2 at) {
	int depth = 65536;
	if (has_text) {
		ivec2 found = keyline_unpack_id(TEXEL(normals, at, per_pixel).rgb);
		depth = found.x == 1023 ? found.y : depth;
	}
	return depth;
}

// Which of two pixels of one silhouette takes the line of a fold between them: 1, 2, or 0 for no
// fold. It is the one whose face leans more to the upper left.
int fold_between(Spot first, Spot second) {
	ivec3 one = normal_at(first.at);
	ivec3 other = normal_at(second.at);
	ivec3 lean = (one - other) * ivec3(2053, -4099, 1);
	int taker = 0;
	if (one != other && max(one.x, other.x) < 512) {
		vec2 flattest = vec2(crease_cosine_of(first.id), crease_cosine_of(second.id));
		bool is_first = lean.x + lean.y + lean.z > 0;
		float cosine = dot(normalize(vec3(one)), normalize(vec3(other)));
		if (min(flattest.x, flattest.y) > -1.0 && cosine < (is_first ? flattest.x : flattest.y)) {
			taker = is_first ? 1 : 2;
		}
	}
	return taker;
}

// Whether the depth jumps from `near` to its neighbour `far` by more than the shape's threshold. A
// jump is a gap that the slopes on neither side explain, so a floor has none at any angle.
bool is_jump(Spot near, Spot far) {
	float threshold = depth_threshold_of(near.id);
	ivec2 side = far.at - near.at;
	float gap = rise(far.at, near.depth);
	float expected = max(max(-rise(near.at - side, near.depth), rise(far.at + side, near.depth) - gap), 0.0);
	float stretch = lens.y > 0.0 ? 1.0 : max((1.0 - gap) * (1.0 - expected), 0.000001);
	float surplus = gap - expected - 3.0 * QUANTUM * (lens.y > 0.0 ? 1.0 + gap : 1.0);
	// At the view's border there may be no slope to go by.
	bool has_slopes = in_view(far.at + side) == far.at + side && in_view(near.at - side) == near.at - side;
	return threshold > 0.0 && has_slopes && surplus * span_of(near.depth) > threshold * stretch;
}
