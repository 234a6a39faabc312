// Draws the distance patches of a tile layer. rust/extension/src/tiles/draw/material.rs chooses the
// defines: SMOOTH for an anti-aliased line, and EFFECTS for more than a band of one colour.
//
// A texel is 16 bits, in red and green. The top bit says whether this quad may ink the pixel, so no
// pixel is blended twice. The low bits are a signed distance, negative inside the shape.
//
// - Hard: 11 bits of the squared distance to the nearest pixel across the edge, which skip 0. Above
//   them are 4 marks, each of which inks a border or a quarter of the texel whatever its distance.
// - Smooth: 14 bits of the distance to the edge itself, in 128ths of a pixel. The bit above them
//   says that the edge is a seam between two groups.
//
// A page is square. The planes that effects need lie below it, and effects.gdshaderinc reads them.

#include "../../internal/metric.gdshaderinc"
#include "../../internal/style.gdshaderinc"
#include "../../internal/texel.gdshaderinc"

// Rendered pixels to a pixel of UNIT_SCREEN.
uniform float screen_unit = 1.0;
// Whether the art is filtered linearly, and whether its vertices are snapped to screen pixels.
uniform bool filtered = false;
uniform bool snapped = false;

// The texel, and the place on the layer.
varying vec4 spot;
varying flat vec4 ink;
// The least and greatest value to ink. Then for a smooth line the least width in screen pixels. For
// a hard one, the marks that count, and whether it is THIN or FINE.
varying flat vec4 band;
// Texels to a pixel, and the lengths of the unit and of a screen pixel. Those two are negative on a
// mirrored layer, and for a tile with its own colour.
varying flat vec4 sizes;
#ifdef PAINTED
// The place in the world, and the direction there of the layer's x.
varying vec4 world;
#endif
#ifndef SMOOTH
// The part of the way to the next screen pixel that a THIN line must cover on this side.
varying flat float share;
#endif

// The values of the style's `unit`.
const float PIXELS = 0.0;
const float WORLD = 1.0;
const float SCREEN = 2.0;
const int OWNED = 32768;
const int SEAM = 16384;
const float HARD_ZERO = 1023.5;
const float SMOOTH_ZERO = 8192.0;
const float SMOOTH_STEPS = 128.0;
// A hard line that is thinner than a screen pixel, and one whose width is not in the art's pixels.
const float THIN = 1.0;
const float FINE = -1.0;
// Settles a sample that falls exactly between two texels.
const float NUDGE = 0.004;

int word_of(vec4 texel) {
	ivec2 bytes = ROUNDED(texel.rg * 255.0);
	return bytes.x | (bytes.y << 8);
}

// Macros, since passing TEXTURE to a function is an error in a headless run.
#define FETCH(at) word_of(texelFetch(TEXTURE, ROUNDED(trunc(at)), 0))
#define FETCH_FOUR(at) ivec4(FETCH(at), FETCH(at + vec2(1.0, 0.0)), FETCH(at + vec2(0.0, 1.0)), FETCH(at + 1.0))
#define SIGNED(at) (float(FETCH(at) & 2047) - HARD_ZERO)
#define SQUARED(at) (abs(SIGNED(at)) + 0.5)

float bilinear(vec4 four, vec2 weight) {
	vec2 rows = mix(four.xz, four.yw, weight.x);
	return mix(rows.x, rows.y, weight.y);
}

void vertex() {
	KeylineStyle look = uniform_style();
	// Each source coordinate holds 9 bits of texel, 6 of inset and 1 that marks the far side. Then
	// come the piece's least distance in y, and in x a flag and the piece's resolution.
	ivec2 bits = ivec2(round(UV / TEXTURE_PIXEL_SIZE));
	vec2 inset = vec2((bits >> 9) & ivec2(63));
	vec2 inward = 1.0 - 2.0 * vec2((bits >> 15) & ivec2(1));
	float nearest = float(bits.y >> 16);
#ifdef SHADOW
	bool has_own_color = false;
#else
	bool has_own_color = ((bits.x >> 16) & 1) == 1;
#endif
	int code = bits.x >> 17;
	vec2 scale = code < 9 ? vec2(float(1 << (code % 3)), float(1 << (code / 3))) : vec2(1.0);
	// From here on, a pixel of a coarse piece is this many of the layer's.
	float coarseness = float(1 << max(code - 8, 0));

	mat4 whole = CANVAS_MATRIX * MODEL_MATRIX;
	mat2 to_screen = mat2(whole[0].xy * coarseness, whole[1].xy * coarseness);
	float footprint = 1.0 / max(min(length(to_screen[0]), length(to_screen[1])), 0.001);
	float growth = max(min(length(MODEL_MATRIX[0].xy), length(MODEL_MATRIX[1].xy)), 0.00001);
	float unit = look.unit == SCREEN ? screen_unit * footprint : 1.0 / (coarseness * (look.unit == WORLD ? growth : 1.0));
	// Zoomed out, the line widens on this side to one screen pixel, or it would fall between them.
	vec2 widening = look.placement != KEYLINE_OUTSIDE ? vec2(1.0, 0.0) : vec2(0.0, 1.0);

#ifdef SMOOTH
	vec2 reach = keyline_reach(look, unit, footprint);
	float least = look.unit == SCREEN ? 0.0 : min(min((reach.x + reach.y) * coarseness, 1.0), look.max_width);
	reach += widening * max(least * footprint - reach.x - reach.y, 0.0);
	band = vec4(-reach.x, reach.y, least, 0.0);
	float needed = floor(max(reach.x, reach.y) + 0.5 * footprint + 1.5);
#else
	float on_screen = look.width * unit / footprint;
	bool by_art = look.unit == PIXELS && on_screen >= look.min_width && on_screen <= look.max_width;
	vec2 reach = by_art
			? keyline_reach(look, 1.0, footprint * coarseness) / coarseness
			: keyline_reach(look, 1.0001 * unit / footprint, 1.0) * footprint;
	float shows = step(min(by_art ? 1.0 : 0.999 * footprint * coarseness, 1.0), (reach.x + reach.y) * coarseness);
	float needed;
	bool is_fine = false;
#ifdef MAY_BE_FINE
	is_fine = !by_art && footprint < 0.999;
#endif
	if (is_fine) {
		reach = max(reach, widening * shows * footprint) * shows;
		band = vec4(-reach.x, reach.y, 0.0, FINE);
		needed = floor(max(reach.x, reach.y) + 1.5);
	} else {
		reach = max(reach, widening * shows) + 0.0001;
		bool is_thin = shows > 0.0 && footprint > floor(reach.x) + floor(reach.y) + 0.002;
		// Only along an upright edge does a whole row of screen pixels fall between two texels.
		bool is_upright = min(abs(to_screen[0].x), abs(to_screen[0].y)) * footprint < 0.001;
		bool has_marks = shows > 0.0 && (filtered ? footprint < 0.67 : is_upright);
		vec2 values = HARD_ZERO + vec2(-1.0, 1.0) * floor(reach * reach);
		band = vec4(values, has_marks ? 15.0 : 0.0, is_thin ? THIN : 0.0);
		needed = floor(is_thin ? footprint + 2.0 : max(reach.x, reach.y));
	}

	share = 1.0 - dot(floor(reach), widening.yx) / footprint;
#endif
#ifdef EFFECTS
	vec2 extent = reach + (vec2(look.inner_glow_width, look.glow_width) + 2.0 * look.wobble) * unit;
#ifdef LAYERS
	extent += look.gap * unit;
	for (int i = 1; i < line_count; i++) {
		KeylineStyle line = line_of(look, i, Site(0.0, vec2(0.0), mat2(1.0), mat2(1.0), 1.0));
		extent.y += keyline_reach(line, unit, footprint).y + (line.gap + line.glow_width + line.wobble) * unit;
	}
#endif
	needed = max(needed, floor(max(extent.x, extent.y) + 0.5 * footprint + 1.5));
#endif

	// The quad is as large as the widest line needs. Shrink it to this one.
	vec2 shrink = inward * max(inset - needed, 0.0);
	VERTEX = needed < nearest ? vec2(0.0) : VERTEX + shrink;
	spot = vec4(vec2(bits & ivec2(511)) + shrink * scale, VERTEX / coarseness);
#ifndef SMOOTH
	spot.xy += NUDGE;
	if (snapped && scale != vec2(1.0)) {
		// Art between pixels snaps otherwise than this quad, and ends up as if it had not moved.
		vec2 unsnapped = (CANVAS_MATRIX * (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0))).xy;
		spot.xy += inverse(to_screen) * (floor(unsnapped + 0.5) - unsnapped) * scale;
	}
#endif
	// Godot looks up a page's normal and specular maps by this.
	UV = spot.xy * TEXTURE_PIXEL_SIZE.x;
	sizes = vec4(scale, determinant(to_screen) < 0.0 ? -unit : unit, has_own_color ? -footprint : footprint);
#ifdef EFFECTS
	ink = COLOR;
#else
	ink = COLOR * (has_own_color ? look.modulate : look.color);
	ink.a *= look.opacity;
#endif
#ifdef PAINTED
	world = vec4((MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy, normalize(MODEL_MATRIX[0].xy));
#endif
	KEYLINE_USER_VERTEX
}

#ifndef SMOOTH

// Whether a move of `texels` from `from` leads toward the edge, and is long enough to cross it.
// `toward` is how much nearer the edge is to the right, left, bottom and top.
bool crosses(vec2 from, vec2 texels, vec2 scale, vec4 toward, float squared) {
	vec2 pixels = (floor(from + texels) - floor(from)) / scale;
	vec4 move = ceil(max(vec4(pixels, -pixels).xzyw, 0.0));
	return dot(move, toward) > 0.0 && dot(move, move) >= squared;
}

// How far a point `within` a texel is from the edge, by way of the texel `beside` it. `values` are
// the signed ones of that, of this texel, and of the one on the other side. The second answer holds if
// the edge is a seam, across which the values have the same sign and grow again.
vec2 by_way_of(vec2 beside, vec2 within, vec2 scale, vec3 values) {
	vec2 off = abs(beside) * mix(within, 1.0 - within, max(beside, 0.0)) / scale;
	float path = span(off, ROUNDED(uniform_style().corners));
	float by_edge = values.x * values.y < 0.0 ? path : path + sqrt(abs(values.x) + 0.5);
	bool is_seam = abs(values.x) < 1.0 && abs(values.z) > 3.0 && beside.x * beside.y == 0.0;
	return vec2(by_edge, is_seam ? path : by_edge);
}

#endif

void fragment() {
	KeylineStyle look = uniform_style();
	bool is_outside = look.placement == KEYLINE_OUTSIDE;
	vec2 texel = spot.xy;
	float footprint = abs(sizes.w);
	vec2 first = floor(texel - 0.5);
	vec2 weight = texel - 0.5 - first;
	// What is left of the ink, where it lies under the art.
	float showing = 1.0;

#ifdef SMOOTH
	ivec4 four = FETCH_FOUR(first);
	ivec2 column = weight.x + NUDGE < 0.5 ? four.xz : four.yw;
	int own = weight.y + NUDGE < 0.5 ? column.x : column.y;
	float value = float(own & 16383);
	// A distance changes by little from one pixel to the next; a leap is an edge that has no line.
	vec4 around = clamp(vec4(four & ivec4(16383)), value - 2.0 * SMOOTH_STEPS, value + 2.0 * SMOOTH_STEPS);
	float gap = (bilinear(around, weight) - SMOOTH_ZERO) / SMOOTH_STEPS;
	float coverage = keyline_overlap(gap, footprint, band.x, band.y);
#if defined(UNDER_ART) || defined(ONTO_ART)
	// The art's own edge lets the background through, so the line must not stop short at it.
	float clear = clamp(gap / footprint + 0.5, 0.0, 1.0);
#ifdef UNDER_ART
	coverage = clear > 0.001 ? min(coverage / clear, 1.0) : min(band.y / footprint, 1.0);
	// A texel that lies half a pixel within the edge is opaque, and needs no ink under it.
	float opaque = SMOOTH_ZERO - 0.5 * SMOOTH_STEPS + 0.5;
	vec2 art_weight = filtered ? weight : smoothstep(0.48, 0.52, weight);
	showing = min(8.0 * bilinear(step(opaque, around), art_weight), 1.0);
#else
	coverage *= (own & SEAM) == 0 ? min(2.0, 1.0 / max(clear, 0.001)) : 1.0;
#endif
#endif
#ifdef SEAMS
	if ((own & SEAM) != 0) {
		// The other group inks the rest of this screen pixel. Blended one over the other, in
		// either order, the two parts must add up to the line's alpha.
		vec2 pixel = gap + vec2(-0.5, 0.5) * footprint;
		pixel = is_outside ? max(pixel, 0.0) : min(pixel, 0.0);
		float boost = 1.0;
#ifndef ADDS
		float part = max((pixel.y - pixel.x) / footprint, 0.001);
		float alpha = ink.a;
#ifdef EFFECTS
		alpha *= look.opacity * (sizes.w < 0.0 ? look.modulate.a : look.color.a);
#endif
		alpha = clamp(alpha, 0.01, 0.98);
		boost = (1.0 - pow(1.0 - alpha, part)) / (alpha * part);
#endif
		coverage = clamp(boost * (min(pixel.y, band.y) - max(pixel.x, band.x)) / footprint, 0.0, 1.0);
	}
#endif

#else
	// As this quad is drawn, and not by the transform: rounding its corners stretches it.
	vec4 strides = vec4(dFdx(texel), dFdy(texel)) * share;
	int own = FETCH(texel);
	float value = float(own & 2047);
	float squared = abs(value - HARD_ZERO) + 0.5;
	float gap = sign(value - HARD_ZERO) * (sqrt(squared) - 0.5);
	vec2 within = fract(texel);
	ivec2 part = ROUNDED(filtered ? step(0.5, within) : step(within, vec2(2.0 * NUDGE)));
	int marks = (own >> 11) & ROUNDED(band.z);
	bool inked = (value > band.x && value < band.y) || ((marks >> (part.x + 2 * part.y)) & 1) == 1;
	if (band.w == THIN && !inked && (value < HARD_ZERO) != is_outside) {
		// Ink this screen pixel if the next on any side may lie across the edge. That is the line of
		// width 1 around the art as the screen shows it.
		vec2 scale = sizes.xy;
		vec2 right = vec2(scale.x, 0.0);
		vec2 down = vec2(0.0, scale.y);
		vec4 beside = vec4(
				SQUARED(texel + right), SQUARED(texel - right),
				SQUARED(texel + down), SQUARED(texel - down));
		vec4 toward = squared - beside;
		inked = crosses(texel, strides.xy, scale, toward, squared)
				|| crosses(texel, -strides.xy, scale, toward, squared)
				|| crosses(texel, strides.zw, scale, toward, squared)
				|| crosses(texel, -strides.zw, scale, toward, squared);
	}
#ifdef MAY_BE_FINE
	if (band.w == FINE) {
		// Measure from this screen pixel to the squares of the art's pixels.
		vec2 ways = vec2(sqrt(squared));
		for (int i = 0; i < 4; i++) {
			vec2 beside = i == 3 ? vec2(1.0, 0.0) : vec2(float(i - 1), 1.0);
			vec3 values = vec3(SIGNED(texel + beside), value - HARD_ZERO, SIGNED(texel - beside));
			ways = min(ways, by_way_of(beside, within, sizes.xy, values));
			ways = min(ways, by_way_of(-beside, within, sizes.xy, values.zyx));
		}
		float way = ways.x < 1.0 || squared > 1.0 ? ways.x : ways.y;
		// No neighbour is nearer between the parts of one pixel, or in the corner of a seam.
		gap = way < sqrt(squared) ? sign(gap) * max(way, 0.0001) : gap;
		inked = gap > band.x && gap < band.y;
	}
#endif
	float coverage = float(inked);
#endif

	vec4 modulation = vec4(ink.rgb, own >= OWNED ? ink.a * showing : 0.0);
#ifdef EFFECTS
#include "effects.gdshaderinc"
#ifdef LAYERS
#include "../../internal/chain.gdshaderinc"
#else
	vec4 drawn = faded_ink(look, edge, coverage, FRAGCOORD.xy);
#endif
	COLOR = for_blending(drawn, modulation);
#else
	COLOR = vec4(modulation.rgb, modulation.a * coverage);
#endif
}
