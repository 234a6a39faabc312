// Where exactly the edge beside a pixel lies, as edges.gdshader found it.
//
// An edgel is a word: 7 bits of how far the edge is from the pixel's centre, which are 0 for a pixel
// that has none, and 8 of the direction toward it. A texel has one for the visible layer, one for
// the x-ray layer and one for creases. Its last word holds the first two's directions again, in 7
// bits each, averaged along the edge.

uniform sampler2D edgels : filter_nearest, repeat_disable, hint_default_transparent;
uniform vec2 per_edgel;

ivec4 edgels_at(ivec2 at) {
	return unpack_words(TEXEL(edgels, at - area_corner, per_edgel));
}

int edgel_at(ivec2 at, int layer) {
	ivec4 words = edgels_at(at);
	return layer == 0 ? words.x : (layer == 1 ? words.y : words.z);
}

float edgel_depth(int edgel) {
	return edgel == 0 ? 0.5 : float((edgel & 127) - 1) / 126.0;
}

vec2 edgel_normal(int edgel) {
	float angle = float(edgel >> 7) * TAU / 256.0;
	return vec2(cos(angle), sin(angle));
}

// To a pixel from the nearest point of the piece of edge that belongs to another, `offset` away: the
// way along its normal, and the way across that.
vec2 from_edgel(int edgel, vec2 normal, vec2 offset) {
	float aside = dot(offset, vec2(-normal.y, normal.x));
	float half_length = 0.5 / max(abs(normal.x), abs(normal.y));
	return vec2(dot(offset, normal) - edgel_depth(edgel), aside - clamp(aside, -half_length, half_length));
}
