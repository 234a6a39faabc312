// Keeps four words of fifteen bits in a texel of a half-float view.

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
