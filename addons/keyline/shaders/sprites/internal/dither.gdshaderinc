// A dither is a fade and no shape. So the copy of a user's shader is also tried at a block of pixels or of
// texels, and if those alternate, the mean of their alphas is its own. Its `fragment` stands between each pair of macros.

// Stands for the art where texels are tried, so that the art's own details are taken for no pattern.
uniform sampler2D keyline_opaque : hint_default_white;

#define KEYLINE_TRIAL_ALPHA (keyline_gone ? 0.0 : clamp(COLOR.a, 0.0, 1.0))

// Ten by eight pixels by the item's origin, so that each of the middle eight by eight has both neighbours in its
// row. Each bit of `keyline_row` is a pixel of the row, and each of `keyline_column` a row's last pixel.
//
// A dither may have cells of several pixels. For that, twelve by twelve of every fifth pixel are tried first. From a multiple
// of 48, those meet each cell of a 4 x 4 matrix equally often, if cells are up to 5 pixels wide. Slats alternate along one axis
// alone, and stay.
#define KEYLINE_PIXELS_BEGIN(may_be_coarse) \
	int keyline_row = 0; \
	int keyline_last_row = 0; \
	int keyline_column = 0; \
	int keyline_changes = 0; \
	for (int keyline_trial = may_be_coarse ? 0 : 144; keyline_trial < 224; keyline_trial++) { \
		bool keyline_is_coarse = keyline_trial < 144; \
		int keyline_width = keyline_is_coarse ? 12 : 10; \
		ivec2 keyline_at = ivec2(keyline_trial % 144 % keyline_width, keyline_trial % 144 / keyline_width); \
		vec2 keyline_far = max(floor(keyline_origins.zw / 48.0), 0.0) * 48.0 + vec2(keyline_at) * 5.0; \
		KEYLINE_START_AT(keyline_is_coarse ? keyline_far : keyline_origins.zw + vec2(keyline_at))

#define KEYLINE_PIXELS_END \
		keyline_mean += KEYLINE_TRIAL_ALPHA * (keyline_is_coarse ? 1.0 / 144.0 : float(keyline_at.x < 8) / 64.0); \
		keyline_row = keyline_row * 2 + int(KEYLINE_TRIAL_ALPHA > 0.0); \
		if (keyline_at.x == keyline_width - 1) { \
			keyline_is_dither = keyline_is_dither || keyline_alternates(keyline_row, keyline_width, keyline_is_coarse); \
			keyline_changes += int(keyline_at.y > 0 && keyline_row != keyline_last_row); \
			keyline_column = keyline_column % 128 * 2 + keyline_row % 2; \
			keyline_last_row = keyline_row; \
			keyline_row = 0; \
		} \
		if (keyline_trial == 143) { \
			if (keyline_is_dither && keyline_changes > 1) { break; } \
			keyline_is_dither = false; \
			keyline_mean = 0.0; \
		} \
	} \
	keyline_is_dither = keyline_is_dither || keyline_alternates(keyline_column, 8, false); \
	KEYLINE_START_AT(KEYLINE_OWN_PIXEL)

// Eight by eight texels around the pixel's own, with a bit each. If those alternate, each is tried again
// eight texels away: a dither repeats there, and the rim of a dissolve does not. None has a negative number,
// whose remainder would lie outside a matrix.
//
// `keyline_shift` leads to the texel, in the capture's pixels. Untextured art is tried pixel by pixel.
#define KEYLINE_TEXELS_BEGIN \
	vec2 keyline_texel = UV / TEXTURE_PIXEL_SIZE; \
	mat2 keyline_slope = mat2(dFdx(keyline_texel), dFdy(keyline_texel)); \
	bool keyline_has_texels = min(TEXTURE_PIXEL_SIZE.x, TEXTURE_PIXEL_SIZE.y) < 0.25 && determinant(keyline_slope) != 0.0; \
	mat2 keyline_steps = mat2(1.0); \
	vec2 keyline_first = vec2(-3.0); \
	if (keyline_has_texels) { \
		keyline_steps = inverse(keyline_slope); \
		keyline_first = max(floor(keyline_texel) - 3.0, 8.0) + 0.37 - keyline_texel; \
	} \
	uvec2 keyline_block = uvec2(0u); \
	for (int keyline_trial = 0; keyline_trial < 128; keyline_trial++) { \
		vec2 keyline_shift = keyline_steps * (keyline_first + keyline_texel_of(keyline_trial)); \
		KEYLINE_START_AT(KEYLINE_OWN_PIXEL) \
		COLOR.a = 1.0;

#define KEYLINE_TEXELS_END \
		uvec2 keyline_bit = (keyline_trial % 64 < 32 ? uvec2(1u, 0u) : uvec2(0u, 1u)) << uint(keyline_trial % 32); \
		if (keyline_trial < 64) { \
			keyline_mean += KEYLINE_TRIAL_ALPHA * keyline_color.a / 64.0; \
			keyline_block |= keyline_bit * uint(KEYLINE_TRIAL_ALPHA > 0.0); \
			keyline_is_dither = keyline_trial < 63 || keyline_has_short_runs(keyline_block); \
		} else { \
			keyline_is_dither = ((keyline_block & keyline_bit) != uvec2(0u)) == (KEYLINE_TRIAL_ALPHA > 0.0); \
		} \
		if (!keyline_is_dither) { break; } \
	} \
	KEYLINE_START_AT(KEYLINE_OWN_PIXEL)

// Whether there are more edges than one hole has, or a pixel differs from both its neighbours.
bool keyline_alternates(int keyline_bits, int keyline_count, bool keyline_are_apart) {
	int keyline_edges = (keyline_bits ^ (keyline_bits >> 1)) & ((1 << (keyline_count - 1)) - 1);
	int keyline_later = keyline_edges & (keyline_edges - 1);
	return (keyline_later & (keyline_later - 1)) != 0 || (!keyline_are_apart && (keyline_edges & (keyline_edges >> 1)) != 0);
}

// The repeats lie in all four directions, so that no straight edge runs along them all.
vec2 keyline_texel_of(int keyline_number) {
	ivec2 keyline_cell = ivec2(keyline_number % 8, keyline_number % 64 / 8);
	int keyline_way = (keyline_cell.x + keyline_cell.y * 2) % 4;
	vec2 keyline_away = (keyline_way < 2 ? vec2(8.0, 0.0) : vec2(0.0, 8.0)) * float(1 - keyline_way % 2 * 2);
	return vec2(keyline_cell) + keyline_away * float(keyline_number / 64);
}

// A block that is moved round by a texel, along its rows or its columns.
uvec2 keyline_rolled(uvec2 keyline_bits, bool keyline_is_across) {
	uvec2 keyline_firsts = uvec2(0x01010101u);
	uvec2 keyline_across = ((keyline_bits << 1u) & ~keyline_firsts) | ((keyline_bits >> 7u) & keyline_firsts);
	return keyline_is_across ? keyline_across : (keyline_bits << 8u) | (keyline_bits.yx >> 24u);
}

// Whether a row or a column of a repeating block has a run of one or two texels.
bool keyline_has_short_runs(uvec2 keyline_bits) {
	uvec2 keyline_runs = uvec2(0u);
	for (int keyline_axis = 0; keyline_axis < 2; keyline_axis++) {
		uvec2 keyline_edges = keyline_bits ^ keyline_rolled(keyline_bits, keyline_axis == 0);
		uvec2 keyline_next = keyline_rolled(keyline_edges, keyline_axis == 0);
		keyline_runs |= keyline_edges & (keyline_next | keyline_rolled(keyline_next, keyline_axis == 0));
	}
	return keyline_runs != uvec2(0u);
}
