// What both ink shaders start from: where they draw, and what the searches found.
//
// With IN_SCENE the ink goes to a view of its own, packed with its depth, for scene.gdshaderinc.

#ifdef IN_SCENE
render_mode blend_disabled, unshaded;
#else
render_mode blend_premul_alpha, unshaded;
#endif

#include "screen.gdshaderinc"
#include "shapes.gdshaderinc"
#include "search.gdshaderinc"
#include "creases.gdshaderinc"
#include "packed_ink.gdshaderinc"

// Whether another pass draws what belongs in the scene.
uniform bool leaves_scene;
// The offsets that are tested one by one, nearest first. Each four are quarter turns of one.
uniform ivec2 neighbors[48];
uniform int neighbor_count;
// What the searches found for wider lines, and where each search lies in that. -1 if it did not run.
// For a scan it holds the sides of each layer, in the place of its first search.
uniform sampler2D found : filter_nearest, repeat_disable, hint_default_transparent;
uniform vec2 per_found;
uniform ivec2 found_corners[5];
uniform bool has_searches;
uniform bool has_flashes;
// The material whose lines this pass draws, or 0.
uniform int painter;
// In the scene, whether this pass draws the ink on white art. Otherwise a tint is drawn on black.
uniform bool is_tint_view;

KeylineStyle style_at(int pen) {
	vec4 rows[KEYLINE_STYLE_ROWS];
	for (int row = 0; row < KEYLINE_STYLE_ROWS; row++) {
		rows[row] = entry(pen + PEN_STYLE + row);
	}
	return keyline_unpack_style(rows);
}

ivec2 found_at(ivec2 at, int search) {
	ivec2 corner = found_corners[search];
	ivec2 within = clamp(at - area_corner, ivec2(0), area_size - 1);
#ifdef STYLED
	ivec2 pair = unpack_pair(TEXEL(found, corner + within, per_found));
#else
	ivec4 words = unpack_words(TEXEL(found, corner + ivec2(within.x, within.y >> 1), per_found));
	ivec2 pair = (within.y & 1) == 0 ? words.xy : words.zw;
#endif
	return corner.x < 0 ? ivec2(0) : pair;
}

// Whether this pass draws ink that does or does not belong in the scene.
bool is_of_this_stage(bool in_scene) {
#ifdef IN_SCENE
	return in_scene;
#else
	return !(in_scene && leaves_scene);
#endif
}

// The flash on the shape `id`, premultiplied, if this pass draws that.
vec4 flash_of(int id) {
	vec4 ink = vec4(0.0);
	if (has_flashes && id != 0) {
		Pen pen = pen_at(pen_of(id));
		vec4 color = entry(pen_of(id) + PEN_FLASH);
		bool is_ours = pen.painter == painter && is_of_this_stage(!pen.stays_on_screen);
		ink = vec4(color.rgb, 1.0) * color.a * max(opacity_of(id), 0.0) * float(is_ours);
	}
	return ink;
}

#ifdef IN_SCENE
#define FINISH(ink, code, id) if (ink == vec4(0.0)) { discard; } COLOR = pack_ink(ink, code, scene_flags_of(id));
#else
#define FINISH(ink, code, id) COLOR = ink;
#endif
