// The taps of one step of a search.

// To each side, as MOST_TAPS in rust/core/src/outline/search.rs. A loop to a constant is unrolled,
// which halves its time on Mesa's software drivers.
const int MOST_TAPS = 4;
const int TAPS = 9;

// The result of the last step. A step that is a canvas group's child finds it in the view itself, and one
// that is a group in the back buffer. Compatibility gives a child no screen texture.
uniform sampler2D previous : hint_screen_texture, filter_nearest, repeat_disable;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
uniform sampler2D own_view : filter_nearest, repeat_disable;
uniform bool is_child;
#endif
uniform vec2 per_found;
uniform ivec2 slot_size;
// The first row of its slot that the search works in, and the one after its last.
uniform vec2 band;
uniform bool rows;
// The stride, and the taps to each side.
uniform ivec2 taps;

// In the coordinates of `previous`.
struct Walk {
	vec2 start;
	vec2 stride;
	// The first and the last pixel of this search's part of the view.
	vec2 low;
	vec2 high;
};

vec2 slot_corner(vec2 place) {
	return floor(place / vec2(slot_size)) * vec2(slot_size);
}

Walk walk_from(vec2 place, vec2 corner) {
	vec2 stride = vec2(float(rows), float(!rows)) * float(taps.x);
	return Walk(
			place * per_found, stride * per_found,
			(corner + vec2(0.0, band.x) + 0.5) * per_found, (corner + vec2(float(slot_size.x), band.y) - 0.5) * per_found);
}

ivec2 pair_at(Walk walk, int tap) {
	vec2 at = walk.start + walk.stride * float(tap);
	at = tap < 0 ? max(at, walk.low) : min(at, walk.high);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	if (is_child) {
		return unpack_pair(textureLod(own_view, at, 0.0));
	}
	// This renderer filters the back buffer whatever the hint says.
	return unpack_pair(texelFetch(previous, ROUNDED(floor(at / per_found)), 0));
#else
	return unpack_pair(textureLod(previous, at, 0.0));
#endif
}
