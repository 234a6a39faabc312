// The taps of one step of a search.

// To each side, as MOST_TAPS in rust/core/src/outline/search.rs. A loop to a constant is unrolled,
// which halves its time on Mesa's software drivers.
const int MOST_TAPS = 4;
const int TAPS = 9;

uniform sampler2D previous : filter_nearest, repeat_disable;
uniform vec2 per_found;
uniform ivec2 size;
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

Walk walk_from(vec2 place) {
	vec2 corner = floor(place / vec2(size)) * vec2(size);
	vec2 stride = vec2(float(rows), float(!rows)) * float(taps.x);
	return Walk(
			place * per_found, stride * per_found,
			(corner + 0.5) * per_found, (corner + vec2(size) - 0.5) * per_found);
}

ivec2 pair_at(Walk walk, int tap) {
	vec2 at = walk.start + walk.stride * float(tap);
	return unpack_pair(textureLod(previous, tap < 0 ? max(at, walk.low) : min(at, walk.high), 0.0));
}
