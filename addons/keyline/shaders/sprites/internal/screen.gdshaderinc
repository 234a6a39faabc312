// Stands before the copy of a user's shader that draws its art in a capture.
//
// The copy reads its place on screen from the variables below, and sets `keyline_gone` where it would discard.

#include "dither.gdshaderinc"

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

#define KEYLINE_FRAGMENT_END \
	COLOR.a = keyline_is_dither ? keyline_mean : (keyline_gone ? 0.0 : COLOR.a);
