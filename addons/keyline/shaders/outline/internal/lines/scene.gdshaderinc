// Lays ink into the 3D scene, at the depth of the shape that it belongs to.
//
// A depth test would let floors eat the line, and without one Godot writes no depth. So the colour
// goes first, untested, and then a clear pass with WRITES_DEPTH leaves the lines' depth behind.
// Ink that adds takes a pass with ADDS, since PREMUL_ALPHA_FACTOR does not compile on Compatibility.

#if defined(WRITES_DEPTH)
render_mode unshaded, cull_disabled, fog_disabled, depth_draw_always;
#elif defined(ADDS)
render_mode unshaded, cull_disabled, blend_add, depth_test_disabled;
#else
render_mode unshaded, cull_disabled, depth_test_disabled;
#endif

#include "words.gdshaderinc"
#include "packed_ink.gdshaderinc"

uniform sampler2D ink : filter_nearest;
// The camera that the ink is for. The render layer keeps most others away.
uniform mat4 eye;
// The corners of the inked part of the view, from 0 to 1.
uniform vec4 bounds;
// How many texels a pixel spans on each axis, under 3D scaling.
uniform int taps = 1;
// Whether the ink is linear already, as it is for an HDR canvas.
uniform bool is_linear;

void vertex() {
	mat4 off = INV_VIEW_MATRIX - eye;
	bool is_ours = length(off[0]) + length(off[2]) < 0.01 && length(off[3]) < 0.001 + 0.00001 * length(eye[3].xyz);
	vec2 corner = 2.0 * mix(bounds.xy, bounds.zw, UV) - 1.0;
	POSITION = is_ours ? vec4(corner, 0.5, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}

// The inverse of keyline_distance_ratio.
float view_depth(int code, mat4 projection) {
	float ratio = exp2(float(code) * (24.0 / 65535.0));
	if (projection[3][3] == 0.0) {
		return ratio * projection[3][2] / (1.0 + projection[2][2]);
	}
	return (ratio / 8388608.0 + projection[3][2] - 1.0) / projection[2][2];
}

void fragment() {
	vec4 color = vec4(0.0);
	int code = 65535;
	vec2 texels = vec2(textureSize(ink, 0));
	for (int i = 0; i < taps * taps; i++) {
		vec2 within = (vec2(ivec2(i % taps, i / taps)) + 0.5) / float(taps) - 0.5;
		ivec4 words = unpack_words(texelFetch(ink, ivec2((SCREEN_UV + within / VIEWPORT_SIZE) * texels), 0));
		color += unpack_ink(words) / float(taps * taps);
		code = words == ivec4(0) ? code : min(code, unpack_depth(words));
	}
#if defined(WRITES_DEPTH)
	bool is_drawn = color.a >= 0.5 && (code & 1) != 0;
#elif defined(ADDS)
	bool is_drawn = color.a == 0.0 && color != vec4(0.0);
#else
	bool is_drawn = color.a > 0.0;
#endif
	if (!is_drawn) {
		discard;
	}
	vec4 clip = PROJECTION_MATRIX * vec4(0.0, 0.0, -view_depth(max(code - 2, 1), PROJECTION_MATRIX), 1.0);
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
	vec3 albedo = color.rgb / strength;
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	if (!is_linear) {
		albedo = mix(pow((albedo + 0.055) / 1.055, vec3(2.4)), albedo / 12.92, lessThan(albedo, vec3(0.04045)));
	}
#endif
	ALBEDO = albedo;
	ALPHA = strength;
#endif
}
