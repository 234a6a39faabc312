// Stands before the copy of a user's shader that shapes its art by its place on screen, in a capture.
//
// The copy reads its place from the variables below, and sets `keyline_gone` where it would discard.
// A dither is a fade and no shape. So the copy is also tried at a block of pixels by the item's origin,
// and if those alternate, the mean of their alphas is its own.

// From the canvas to the game's view, and the size of that view's pixels in UV.
uniform vec4 keyline_view_axes;
uniform vec2 keyline_view_origin;
uniform vec2 keyline_pixel_size;

// From the capture's pixels to the view's: the axes, and then the origin and the item's own.
varying flat vec4 keyline_axes;
varying flat vec4 keyline_origins;

#define KEYLINE_VERTEX_BEGIN \
	mat2 keyline_view = mat2(keyline_view_axes.xy, keyline_view_axes.zw); \
	mat2 keyline_onward = keyline_view * inverse(mat2(CANVAS_MATRIX[0].xy, CANVAS_MATRIX[1].xy)); \
	keyline_axes = vec4(keyline_onward[0], keyline_onward[1]); \
	keyline_origins = keyline_view_origin.xyxy + vec4(-(keyline_onward * CANVAS_MATRIX[3].xy), keyline_view * MODEL_MATRIX[3].xy); \
	mat4 keyline_canvas = mat4(keyline_view); \
	keyline_canvas[3].xy = keyline_view_origin; \
	mat4 keyline_screen = SCREEN_MATRIX; \
	keyline_screen[0].x = sign(SCREEN_MATRIX[0].x) * 2.0 * keyline_pixel_size.x; \
	keyline_screen[1].y = sign(SCREEN_MATRIX[1].y) * 2.0 * keyline_pixel_size.y;

#define KEYLINE_START_AT(pixel) \
	keyline_coord.xy = floor(pixel) + 0.5; \
	keyline_screen_uv = keyline_coord.xy * keyline_pixel_size; \
	keyline_vertex = keyline_coord.xy; \
	keyline_gone = false; \
	COLOR = keyline_color;

#define KEYLINE_OWN_PIXEL mat2(keyline_axes.xy, keyline_axes.zw) * FRAGCOORD.xy + keyline_origins.xy

#define KEYLINE_FRAGMENT_BEGIN \
	vec4 keyline_color = COLOR; \
	vec4 keyline_coord = FRAGCOORD; \
	vec2 keyline_screen_uv; \
	vec2 keyline_vertex; \
	bool keyline_gone; \
	bool keyline_is_dither = false; \
	float keyline_mean = 0.0; \
	KEYLINE_START_AT(KEYLINE_OWN_PIXEL)

// Ten by eight pixels, so that each of the middle eight by eight has both neighbours in its row.
// Each bit of `keyline_row` is a pixel of the row, and each of `keyline_column` a row's last pixel.
#define KEYLINE_TRIALS_BEGIN \
	int keyline_row = 0; \
	int keyline_column = 0; \
	for (int keyline_trial = 0; keyline_trial < 80; keyline_trial++) { \
		int keyline_x = keyline_trial % 10; \
		int keyline_y = keyline_trial / 10; \
		KEYLINE_START_AT(keyline_origins.zw + vec2(float(keyline_x), float(keyline_y)))

#define KEYLINE_TRIALS_END \
		float keyline_alpha = keyline_gone ? 0.0 : clamp(COLOR.a, 0.0, 1.0); \
		keyline_mean += keyline_x < 8 ? keyline_alpha / 64.0 : 0.0; \
		keyline_row = keyline_row * 2 + int(keyline_alpha > 0.0); \
		if (keyline_x == 9) { \
			keyline_is_dither = keyline_is_dither || keyline_alternates(keyline_row, 10); \
			keyline_column = keyline_column * 2 + keyline_row % 2; \
			keyline_row = 0; \
		} \
	} \
	keyline_is_dither = keyline_is_dither || keyline_alternates(keyline_column, 8); \
	KEYLINE_START_AT(KEYLINE_OWN_PIXEL)

#define KEYLINE_FRAGMENT_END \
	COLOR.a = keyline_is_dither ? keyline_mean : (keyline_gone ? 0.0 : COLOR.a);

// Whether a pixel differs from both its neighbours, or there are more edges than one hole has.
bool keyline_alternates(int keyline_bits, int keyline_count) {
	int keyline_edges = (keyline_bits ^ (keyline_bits >> 1)) & ((1 << (keyline_count - 1)) - 1);
	int keyline_later = keyline_edges & (keyline_edges - 1);
	return (keyline_edges & (keyline_edges >> 1)) != 0 || (keyline_later & (keyline_later - 1)) != 0;
}
