// The lines within a silhouette, and the text that lines keep off. Both come from the normal view.

// The first column of the screen that the view holds text for, and how many it holds.
uniform ivec2 text_columns;
// The pixel that the camera faces.
uniform vec2 lens_middle;

// The depth of the text at a pixel, or more than any depth.
int text_depth(ivec2 at) {
	int depth = 65536;
	at.x -= text_columns.x;
	if (at.x >= 0 && at.x < text_columns.y) {
		vec3 texel = TEXEL(normals, at, vec2(1.0 / float(text_columns.y), per_pixel.y)).rgb;
		ivec2 marked = keyline_unpack_id(texel);
		// With no creases, the view holds only text.
		int found = has_creases ? (marked.x == 1023 ? marked.y : -1) : keyline_unpack_narrow_depth(texel);
		depth = found < 0 ? depth : found;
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

// How much farther a pixel's face gets with a step to `side`, in lengths of a pixel. Normals and `ray`
// point away from the eye.
float slope_of(ivec2 at, ivec2 side, vec3 ray) {
	vec3 normal = vec3(normal_at(at));
	return dot(normal.xy, vec2(ivec2(-side.x, side.y))) / max(dot(normal, ray), 2.0);
}

// Whether the folds whose line a pixel takes are convex. Faces that do not meet there make no ridge.
bool is_ridge(Spot here) {
	vec2 aside = lens.y > 0.0 ? vec2(0.0) : (vec2(here.at) + 0.5 - lens_middle) / lens.z;
	vec3 ray = vec3(aside.x, -aside.y, -1.0);
	float pixels = span_of(here.depth) * pixels_per_metre(view_depth(here.depth));
	float bend = 0.0;
	ivec2 side = ivec2(1, 0);
	for (int i = 0; i < 4; i++) {
		Spot beside = spot_at(here.at + side, false);
		if (group_of(beside.id) == group_of(here.id) && fold_between(here, beside) == 1) {
			vec2 slopes = vec2(slope_of(here.at, side, ray), slope_of(beside.at, side, ray));
			float unexplained = abs(rise(beside.at, here.depth) * pixels - 0.5 * (slopes.x + slopes.y));
			bool do_meet = unexplained < 0.75 * abs(slopes.y - slopes.x) + 1.0 + 3.0 * QUANTUM * pixels;
			bend += do_meet ? clamp(slopes.y - slopes.x, -1.0, 1.0) : -0.1;
		}
		side = ivec2(-side.y, side.x);
	}
	return bend > 0.0;
}

// Which colour of the pen at `place` a crease has, given the pixel that takes its line.
int crease_color_at(ivec2 taker, int place) {
	int color = PEN_CREASE_COLOR;
	if (has_creases && entry(place + PEN_RIDGE_COLOR) != entry(place + PEN_CREASE_COLOR)) {
		color = is_ridge(spot_at(taker, false)) ? PEN_RIDGE_COLOR : color;
	}
	return color;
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
