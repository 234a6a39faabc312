// Keeps four words of fifteen bits in a texel of a half-float view, and measures offsets.

// Fifteen bits fit in a half float: its sign, its mantissa, and sixteen of its exponents.
vec4 pack_words(ivec4 words) {
	uvec4 parts = uvec4(words & ivec4(32767));
	uvec4 magnitude = ((parts - 1024u) & uvec4(16383u)) + 115712u;
	return uintBitsToFloat((magnitude << 13u) | ((parts >> 14u) << 31u));
}

// A cleared texel gives zeros.
ivec4 unpack_words(vec4 texel) {
	uvec4 bits = floatBitsToUint(texel);
	return ivec4(((bits >> 13u) & uvec4(16383u)) | ((bits >> 17u) & uvec4(16384u)));
}

// The length of an offset, as round, square or diamond corners measure it.
float span(vec2 offset, int metric) {
	vec2 sides = abs(offset);
	return metric == 0 ? length(sides) : (metric == 1 ? max(sides.x, sides.y) : sides.x + sides.y);
}
