// Premultiplied ink and its depth in four words: 11 bits for each colour, 8 for alpha and 3 for the
// colours' scale. The top 4 bits of each word are the depth's code, whose last bit marks a line.

vec4 pack_ink(vec4 ink, int depth, bool is_line) {
	int scale = int(clamp(ceil(log2(max(max(ink.r, ink.g), max(ink.b, 1.0)))), 0.0, 7.0));
	ivec3 color = ivec3(clamp(ink.rgb / float(1 << scale), 0.0, 1.0) * 2040.0 + 0.5);
	int code = (depth & ~1) | int(is_line);
	ivec4 nibbles = ivec4(code, code >> 4, code >> 8, code >> 12) & ivec4(15);
	return pack_words(ivec4(color, int(clamp(ink.a, 0.0, 1.0) * 255.0 + 0.5) | (scale << 8)) | (nibbles << 11));
}

vec4 unpack_ink(ivec4 words) {
	return vec4(vec3(words.rgb & ivec3(2047)) / 2040.0 * float(1 << ((words.a >> 8) & 7)), float(words.a & 255) / 255.0);
}

int unpack_depth(ivec4 words) {
	ivec4 nibbles = words >> 11;
	return nibbles.x | (nibbles.y << 4) | (nibbles.z << 8) | (nibbles.w << 12);
}
