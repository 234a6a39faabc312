// Lays ink into the 3D scene, at the depth of the shape that it belongs to.
//
// A depth test would let floors eat the line, and without one Godot writes no depth. So the colour
// goes first, untested, and then a clear pass with WRITES_DEPTH leaves the lines' depth behind.
// Ink that adds takes a pass with ADDS, since PREMUL_ALPHA_FACTOR does not compile on Compatibility.
//
// UNFOGGED   It draws the share of the ink that takes no fog, after the pass that draws the rest.
// READS_ART  Some ink is tinted by the opaque scene.

#if defined(WRITES_DEPTH)
render_mode unshaded, cull_disabled, depth_draw_always;
#elif defined(ADDS)
render_mode unshaded, cull_disabled, blend_add, depth_test_disabled;
#else
render_mode unshaded, cull_disabled, depth_test_disabled;
#endif
#if defined(WRITES_DEPTH) || defined(UNFOGGED)
render_mode fog_disabled;
#endif

#include "words.gdshaderinc"
#include "packed_ink.gdshaderinc"

uniform sampler2D ink : filter_nearest;
#ifdef READS_ART
#include "art_fog.gdshaderinc"

uniform sampler2D tints : filter_nearest;
uniform sampler2D screen : hint_screen_texture, filter_nearest, repeat_disable;
#endif
// Whether this pass comes after the blended surfaces.
uniform bool is_late;
// The camera that the ink is for.
uniform mat4 eye;
uniform uint camera_mask;
// The corners of the inked part of the view, from 0 to 1.
uniform vec4 bounds;
// How many texels a pixel spans on each axis, under 3D scaling.
uniform int taps = 1;
// Whether the ink is linear already, as it is for an HDR canvas.
uniform bool is_linear;
// The metres and the stretch of `Setback` in rust/core/src/outline/snap.rs.
uniform vec2 setback = vec2(0.0, 1.0);

void vertex() {
	mat4 off = INV_VIEW_MATRIX - eye;
	bool is_ours = length(off[0]) + length(off[2]) < 0.01 && length(off[3]) < 0.001 + 0.00001 * length(eye[3].xyz);
	is_ours = is_ours && CAMERA_VISIBLE_LAYERS == camera_mask;
	vec2 corner = 2.0 * mix(bounds.xy, bounds.zw, UV) - 1.0;
	POSITION = is_ours ? vec4(corner, 0.5, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}

// The inverse of keyline_distance_ratio.
float view_depth(int code, mat4 projection) {
	float ratio = exp2(float(code) * (24.0 / 65535.0));
	if (projection[3][3] == 0.0) {
		return ratio * projection[3][2] / (1.0 + projection[2][2]);
	}
	return (ratio * setback.y / 8388608.0 + projection[3][2] - 1.0) / projection[2][2] - setback.x;
}

// From the ink's colours to those of the scene, and back.
vec3 for_scene(vec3 color) {
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	if (!is_linear) {
		color = mix(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, lessThan(color, vec3(0.04045)));
	}
#endif
	return color;
}

vec3 for_ink(vec3 color) {
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	if (!is_linear) {
		color = mix(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, color * 12.92, lessThan(color, vec3(0.0031308)));
	}
#endif
	return color;
}

// The ink under one pixel of the scene.
struct Gathered {
	vec4 color;
	// The code of its nearest depth.
	int code;
	bool is_unfogged;
	// What white art would add to its colour, and the texel of its art.
	vec3 tint;
	ivec2 art;
};

Gathered gather(vec2 screen_uv, vec2 viewport_size) {
	Gathered all_ink = Gathered(vec4(0.0), 65535, false, vec3(0.0), ivec2(0));
	vec2 texels = vec2(textureSize(ink, 0));
	for (int i = 0; i < taps * taps; i++) {
		vec2 within = (vec2(ivec2(i % taps, i / taps)) + 0.5) / float(taps) - 0.5;
		ivec2 texel = ivec2((screen_uv + within / viewport_size) * texels);
		ivec4 words = unpack_words(texelFetch(ink, texel, 0));
#ifdef WRITES_DEPTH
		bool is_ours = is_late || !is_late_ink(words);
#else
		bool is_ours = is_late == is_late_ink(words);
#endif
		if (is_ours && words != ivec4(0)) {
			vec4 color = unpack_ink(words) / float(taps * taps);
			all_ink.color += color;
			all_ink.code = min(all_ink.code, unpack_code(words));
			all_ink.is_unfogged = is_unfogged_ink(words);
#ifdef READS_ART
			ivec4 on_white = unpack_words(texelFetch(tints, texel, 0));
			all_ink.tint += max(unpack_ink(on_white).rgb / float(taps * taps) - color.rgb, 0.0);
			int way = unpack_code(on_white);
			all_ink.art = texel + (ivec2(way, way >> 8) & ivec2(255)) - 128;
#endif
		}
	}
	return all_ink;
}

void fragment() {
	Gathered found = gather(SCREEN_UV, VIEWPORT_SIZE);
	vec4 color = found.color;
#ifdef READS_ART
	vec3 art = max(textureLod(screen, (vec2(found.art) + 0.5) / vec2(textureSize(ink, 0)), 0.0).rgb, 0.0);
	color.rgb += found.tint * for_ink(art);
#endif
#if defined(WRITES_DEPTH)
	// Before the blended surfaces, depth would cut a hole in those that show through the ink.
	bool is_drawn = color.a >= (is_late ? 0.5 : 0.99) && (found.code & 1) != 0;
#elif defined(ADDS)
	bool is_drawn = color.a == 0.0 && color != vec4(0.0);
#else
	bool is_drawn = color.a > 0.0;
#endif
	if (!is_drawn) {
		discard;
	}
	vec4 clip = PROJECTION_MATRIX * vec4(0.0, 0.0, -view_depth(max(found.code - 2, 1), PROJECTION_MATRIX), 1.0);
	float depth = clip.z / clip.w;
#ifdef WRITES_DEPTH
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	depth = depth * 0.5 + 0.5;
#endif
	DEPTH = depth;
	ALPHA = 0.0;
#else
	// Godot fogs LIGHT_VERTEX, even when unshaded.
	vec4 place = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, depth, 1.0);
	LIGHT_VERTEX = place.xyz / place.w;
	float strength = color.a > 0.0 ? color.a : min(max(color.r, max(color.g, color.b)), 1.0);
	vec3 fogged = for_scene(color.rgb / strength);
	vec3 unfogged = fogged;
	float unfogged_share = float(found.is_unfogged);
#ifdef READS_ART
	// The art has its fog already. So as much of the ink as is just that art takes no more, which is right
	// in fog of any kind. The rest gets the colour that, once fogged, makes up the whole.
	if (!found.is_unfogged) {
		vec3 spot = place.xyz / place.w;
		vec4 fog = fog_at(length(spot), (INV_VIEW_MATRIX * vec4(spot, 1.0)).y);
		vec3 bare_art = without_fog(art, fog);
		vec3 bare_ink = for_scene((found.color.rgb + found.tint * for_ink(bare_art)) / strength);
		vec3 whole = with_fog(bare_ink, fog);
		vec3 darkest = with_fog(vec3(0.0), fog);
		vec3 shares = min(for_scene(found.tint / strength), max(whole - darkest, 0.0) / max(art - darkest, 0.0001));
		unfogged_share = min(min(shares.r, shares.g), min(shares.b, 0.99));
		unfogged = art;
		fogged = without_fog((whole - unfogged_share * art) / (1.0 - unfogged_share), fog);
	}
#endif
#if defined(UNFOGGED)
	ALBEDO = unfogged;
	ALPHA = strength * unfogged_share;
#else
	ALBEDO = fogged;
	// The other pass will be laid over this one, which must then fill what that leaves.
	ALPHA = strength * (1.0 - unfogged_share) / max(1.0 - color.a * unfogged_share, 0.0001);
#endif
#endif
}
