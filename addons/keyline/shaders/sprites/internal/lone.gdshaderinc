// Draws a lone sprite and its thin, hard line in one quad, so that a crowd of them stays one batch.
// It grows the quad, and searches only inside the frame, so an atlas needs no padding.
//
// WITHIN_2, WITHIN_4 or WITHIN_9 is the squared distance within which texels are looked at.

#include "../../internal/metric.gdshaderinc"
#include "../../internal/style.gdshaderinc"
#include "../../internal/texel.gdshaderinc"

uniform float threshold;
// Any point inside the sprite's rectangle. A flip shows only in which side of it a vertex is on.
uniform vec2 centre;

varying vec2 texel;
varying flat vec4 tint;
// The reach in strides, the texels in a screen pixel if that is a stride, and whether it is upright.
varying flat vec4 search;

void vertex() {
	vec2 reach = keyline_reach(uniform_style(), 1.0, 1.0);
	mat4 whole = CANVAS_MATRIX * MODEL_MATRIX;
	float footprint = 1.0 / max(min(length(whole[0].xy), length(whole[1].xy)), 0.001);
	// Zoomed out or turned, the line is one screen pixel wide, so that no step of a pixel jumps it.
	bool is_turned = abs(whole[0].x * whole[0].y) + abs(whole[1].x * whole[1].y) > 0.001 / (footprint * footprint);
	float least = is_turned ? 2.0 * footprint - 0.004 : footprint;
	bool is_thin = reach.x + reach.y >= 1.0 && least > floor(reach.x) + floor(reach.y) + 0.002;
	vec2 one = reach.x > 0.0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
	search = is_thin ? vec4(one, footprint, is_turned ? 0.0 : 1.0) : vec4(reach, 0.0, 1.0);
	float growth = ceil(floor(search.y) * max(search.z, 1.0));
	int corner = VERTEX_ID % 6;
	bool is_right = corner == 2 || corner == 3 || corner == 5;
	bool is_bottom = corner == 1 || corner == 2 || corner == 5;
	VERTEX += sign(VERTEX - centre) * growth;
	UV += (vec2(float(is_right), float(is_bottom)) * 2.0 - 1.0) * growth * TEXTURE_PIXEL_SIZE;
	// On half a pixel, the art and each look around it could round to different texels.
	UV += 0.002 * TEXTURE_PIXEL_SIZE;
	texel = UV / TEXTURE_PIXEL_SIZE;
	tint = COLOR;
	COLOR = vec4(1.0);
}

// Macros, since passing TEXTURE to a function is an error in a headless run.
#define IN_FRAME(at) float(all(lessThan(abs((at) - middle), half_size)))
#define ALPHA_AT(at) (textureLod(TEXTURE, (floor(at) + 0.5) * TEXTURE_PIXEL_SIZE, 0.0).a * IN_FRAME(floor(at) + 0.5))
#define LOOK(x, y) float((ALPHA_AT(texel + strides * vec2(x, y)) >= threshold) != is_solid)
#define LOOK_AROUND(x, y) (LOOK(x, y) + LOOK(-(y), x) + LOOK(-(x), -(y)) + LOOK(y, -(x)))
#define IN_REACH(x, y) step(span(vec2(x, y), ROUNDED(style.corners)), own_reach)
#define RING(x, y) LOOK_AROUND(x, y) * IN_REACH(x, y)

void fragment() {
	KeylineStyle style = uniform_style();
	style.glow_width = 0.0;
	style.inner_glow_width = 0.0;
	mat2 strides = mat2(dFdx(texel), dFdy(texel));
	if (search.w > 0.0) {
		vec2 lengths = search.z > 0.0 ? max(abs(strides[0]) + abs(strides[1]), 1.0) : vec2(1.0);
		strides = mat2(vec2(lengths.x, 0.0), vec2(0.0, lengths.y));
	}
	vec2 half_size = 0.5 * abs(REGION_RECT.zw) / TEXTURE_PIXEL_SIZE;
	vec2 middle = REGION_RECT.xy / TEXTURE_PIXEL_SIZE + half_size;
	vec4 art = vec4(COLOR.rgb, COLOR.a * IN_FRAME(floor(texel) + 0.5));
	float own_alpha = ALPHA_AT(texel);
	bool is_solid = own_alpha >= threshold;
	float own_reach = (is_solid ? search.x : search.y) + 0.0001;
	float beside = LOOK_AROUND(1.0, 0.0);
	float found = beside * step(1.0, own_reach);
#if defined(WITHIN_2) || defined(WITHIN_4) || defined(WITHIN_9)
	float aslant = LOOK_AROUND(1.0, 1.0);
	found += aslant * IN_REACH(1.0, 1.0);
	beside += aslant;
#endif
#if defined(WITHIN_4) || defined(WITHIN_9)
	found += RING(2.0, 0.0);
#endif
#ifdef WITHIN_9
	found += RING(2.0, 1.0) + RING(1.0, 2.0) + RING(2.0, 2.0) + RING(3.0, 0.0);
#endif

	vec4 line = keyline_layer(style, style.color, style.opacity);
	vec4 sum = vec4(art.rgb, 1.0) * art.a;
	// Filtering thins the art along its edge, where the line must show rather than the background.
	if (is_solid && beside > 0.0 && search.y >= 1.0 && search.x < 1.0 && art.a < own_alpha - 0.01) {
		sum += line * (1.0 - art.a / own_alpha);
	}
	sum = keyline_over(faded_ink(style, keyline_edge(is_solid ? -1.0 : 1.0, 1.0, 1.0), min(found, 1.0), vec2(0.0)), sum);
	COLOR = straight(sum) * tint;
}
