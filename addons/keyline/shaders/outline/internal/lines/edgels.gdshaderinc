// Where exactly the edge beside a pixel lies, as edges.gdshader found it.
//
// An edgel is a word: 7 bits of how far the edge is from the pixel's centre, which are 0 for a pixel
// that has none, and 8 of the direction toward it. A texel has one for the visible layer, one for
// the x-ray layer and one for creases. Its last word holds the first two's directions again, in 7
// bits each, averaged along the edge.

uniform sampler2D edgels : filter_nearest, repeat_disable, hint_default_transparent;
uniform vec2 per_edgel;
// While only one word besides the first is needed, this is its place, and the view has eight bits. Else 0.
uniform int second_word;

vec4 pack_edgels(ivec4 words) {
	ivec2 two = ivec2(words.x, words.y | words.z | words.w);
	return second_word == 0 ? pack_words(words) : vec4((two.xxyy >> ivec4(0, 8, 0, 8)) & ivec4(255)) / 255.0;
}

ivec4 edgels_at(ivec2 at) {
	vec4 texel = TEXEL(edgels, at - area_corner, per_edgel);
	ivec4 bytes = ROUNDED(texel * 255.0);
	ivec2 two = bytes.xz | (bytes.yw << 8);
	return second_word == 0 ? unpack_words(texel) : two.xyyy * ivec4(equal(ivec4(0, ivec3(second_word)), ivec4(0, 1, 2, 3)));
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
