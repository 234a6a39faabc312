// Premultiplied ink for the scene in four words: 10 bits for each colour, 8 for alpha and 3 for the
// colours' scale. Red and green have one more bit each, for the two flags of scene_flags_of(). The top 4
// bits of each word hold a code: the ink's depth, or in the view of tints the way to its art.

// Its last bit marks a line.
int depth_code(int depth, bool is_line) {
	return (depth & ~1) | int(is_line);
}

int offset_code(ivec2 offset) {
	return (offset.x + 128) | ((offset.y + 128) << 8);
}

vec4 pack_ink(vec4 ink, int code, ivec2 flags) {
	int scale = int(clamp(ceil(log2(max(max(ink.r, ink.g), max(ink.b, 1.0)))), 0.0, 7.0));
	ivec3 color = ivec3(clamp(ink.rgb / float(1 << scale), 0.0, 1.0) * 1020.0 + 0.5) | ivec3(flags << 10, 0);
	ivec4 nibbles = ivec4(code, code >> 4, code >> 8, code >> 12) & ivec4(15);
	return pack_words(ivec4(color, int(clamp(ink.a, 0.0, 1.0) * 255.0 + 0.5) | (scale << 8)) | (nibbles << 11));
}

vec4 unpack_ink(ivec4 words) {
	return vec4(vec3(words.rgb & ivec3(1023)) / 1020.0 * float(1 << ((words.a >> 8) & 7)), float(words.a & 255) / 255.0);
}

bool is_late_ink(ivec4 words) {
	return (words.r & 1024) != 0;
}

bool is_unfogged_ink(ivec4 words) {
	return (words.g & 1024) != 0;
}

int unpack_code(ivec4 words) {
	ivec4 nibbles = words >> 11;
	return nibbles.x | (nibbles.y << 4) | (nibbles.z << 8) | (nibbles.w << 12);
}
