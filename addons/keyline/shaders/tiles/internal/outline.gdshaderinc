// Draws the distance patches of an OutlineTileMapLayer. Define SMOOTH for an anti-aliased line.
//
// A texel is 16 bits, in red and green. The top bit says whether this quad may ink the pixel, so no
// pixel is blended twice. The low bits are a signed distance, negative inside the shape.
//
// - Hard: 11 bits of the squared distance to the nearest pixel across the edge, which skip 0. Above
//   them are 4 marks, each of which inks a border or a quarter of the texel whatever its distance.
// - Smooth: 14 bits of the distance to the edge itself, in 128ths of a pixel. The bit above them
//   says that the edge is a seam between two groups.

// How far the line reaches to each side of the edge, in the layer's pixels.
uniform float inside = 1.0;
uniform float outside = 0.0;
uniform vec4 line_color : source_color = vec4(0.0, 0.0, 0.0, 1.0);
// Whether the art is filtered linearly, and whether its vertices are snapped to screen pixels.
uniform bool filtered = false;
uniform bool snapped = false;

varying vec2 texel;
varying flat vec4 ink;
// The least and greatest value to ink. Then for a smooth line the size of a screen pixel, and for
// a hard one the marks that count, and whether it is thinner than a screen pixel.
varying flat vec4 band;
#ifndef SMOOTH
// The texels from a screen pixel to the next, across and down.
varying flat vec4 strides;
varying flat vec2 texels_per_pixel;
#endif

const int OWNED = 32768;
const int SEAM = 16384;
const float HARD_ZERO = 1023.5;
const float SMOOTH_ZERO = 8192.0;
const float SMOOTH_STEPS = 128.0;
// Settles a sample that falls exactly between two texels.
const float NUDGE = 0.004;

// Macros, since passing TEXTURE to a function is an error in a headless run.
#define FETCH(at) int(dot(texelFetch(TEXTURE, ivec2(at), 0).rg, vec2(255.0, 255.0 * 256.0)) + 0.5)
#define SQUARED(at) (abs(float(FETCH(at) & 2047) - HARD_ZERO) + 0.5)
#define DISTANCE(at) float(FETCH(at) & 16383)

void vertex() {
	// Each source coordinate holds 9 bits of texel, 6 of inset and 1 that marks the far side. Then
	// come the piece's least distance in y, and in x a flag and the piece's resolution.
	ivec2 bits = ivec2(round(UV / TEXTURE_PIXEL_SIZE));
	vec2 inset = vec2((bits >> 9) & ivec2(63));
	vec2 inward = 1.0 - 2.0 * vec2((bits >> 15) & ivec2(1));
	float nearest = float(bits.y >> 16);
	bool has_own_color = ((bits.x >> 16) & 1) == 1;
	int code = bits.x >> 17;
	vec2 scale = code < 9 ? vec2(float(1 << (code % 3)), float(1 << (code / 3))) : vec2(1.0);
	// From here on, a pixel of a coarse piece is this many of the layer's.
	float coarseness = float(1 << max(code - 8, 0));

	mat4 whole = CANVAS_MATRIX * MODEL_MATRIX;
	mat2 to_screen = mat2(whole[0].xy * coarseness, whole[1].xy * coarseness);
	float footprint = 1.0 / max(min(length(to_screen[0]), length(to_screen[1])), 0.001);
	vec2 reach = vec2(inside, outside) / coarseness;
	// Zoomed out, the line widens on this side to one screen pixel, or it would fall between them.
	vec2 widening = inside > 0.0 ? vec2(1.0, 0.0) : vec2(0.0, 1.0);

#ifdef SMOOTH
	reach += widening * max(min(inside + outside, 1.0) * footprint - reach.x - reach.y, 0.0);
	band = vec4(-reach.x, reach.y, footprint, 0.0);
	float needed = floor(max(reach.x, reach.y) + 0.5 * footprint + 1.5);
#else
	float shows = step(1.0, inside + outside);
	reach = max(reach, widening * shows) + 0.0001;
	bool is_thin = shows > 0.0 && footprint > floor(reach.x) + floor(reach.y) + 0.002;
	// Only along an upright edge does a whole row of screen pixels fall between two texels.
	bool is_upright = min(abs(to_screen[0].x), abs(to_screen[0].y)) * footprint < 0.001;
	bool has_marks = shows > 0.0 && (filtered ? footprint < 0.67 : is_upright);
	vec2 values = HARD_ZERO + vec2(-1.0, 1.0) * floor(reach * reach);
	band = vec4(values, has_marks ? 15.0 : 0.0, float(is_thin));
	float needed = floor(is_thin ? footprint + 2.0 : max(reach.x, reach.y));

	mat2 to_layer = inverse(to_screen);
	float share = 1.0 - dot(floor(reach), widening.yx) / footprint;
	strides = vec4(to_layer[0], to_layer[1]) * scale.xyxy * share;
	texels_per_pixel = scale;
#endif

	// The quad is as large as the widest line needs. Shrink it to this one.
	vec2 shrink = inward * max(inset - needed, 0.0);
	VERTEX = needed < nearest ? vec2(0.0) : VERTEX + shrink;
	texel = vec2(bits & ivec2(511)) + shrink * scale;
#ifndef SMOOTH
	texel += NUDGE;
	if (snapped && scale != vec2(1.0)) {
		// Art between pixels snaps otherwise than this quad, and ends up as if it had not moved.
		vec2 on_screen = (CANVAS_MATRIX * (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0))).xy;
		texel += to_layer * (floor(on_screen + 0.5) - on_screen) * scale;
	}
#endif
	// Godot looks up a page's normal and specular maps by this.
	UV = texel * TEXTURE_PIXEL_SIZE;
	ink = has_own_color ? COLOR : COLOR * line_color;
}

#ifdef SMOOTH

void fragment() {
	int own = FETCH(texel + NUDGE);
	float value = float(own & 16383);
	vec2 corner = floor(texel - 0.5);
	vec2 weight = texel - 0.5 - corner;
	vec4 around = vec4(
			DISTANCE(corner), DISTANCE(corner + vec2(1.0, 0.0)),
			DISTANCE(corner + vec2(0.0, 1.0)), DISTANCE(corner + 1.0));
	// A distance changes by little from one pixel to the next; a leap is an edge that has no line.
	around = clamp(around, value - 2.0 * SMOOTH_STEPS, value + 2.0 * SMOOTH_STEPS);
	vec2 rows = mix(around.xz, around.yw, weight.x);
	float to_edge = (mix(rows.x, rows.y, weight.y) - SMOOTH_ZERO) / SMOOTH_STEPS;
	vec2 pixel = to_edge + vec2(-0.5, 0.5) * band.z;
	float boost = 1.0;
	if ((own & SEAM) != 0) {
		// The other group inks the rest of this screen pixel. Blended one over the other, in
		// either order, the two parts must add up to the line's alpha.
		pixel = inside > 0.0 ? min(pixel, 0.0) : max(pixel, 0.0);
		float part = max((pixel.y - pixel.x) / band.z, 0.001);
		float alpha = clamp(ink.a, 0.01, 0.98);
		boost = (1.0 - pow(1.0 - alpha, part)) / (alpha * part);
	}
	float overlap = min(pixel.y, band.y) - max(pixel.x, band.x);
	float coverage = clamp(boost * overlap / band.z, 0.0, 1.0);
	COLOR = vec4(ink.rgb, own >= OWNED ? ink.a * coverage : 0.0);
}

#else

// Whether a move of `texels` from `from` leads toward the edge, and is long enough to cross it.
// `toward` is how much nearer the edge is to the right, left, bottom and top.
bool crosses(vec2 from, vec2 texels, vec2 scale, vec4 toward, float squared) {
	vec2 pixels = (floor(from + texels) - floor(from)) / scale;
	vec4 move = ceil(max(vec4(pixels, -pixels).xzyw, 0.0));
	return dot(move, toward) > 0.0 && dot(move, move) >= squared;
}

void fragment() {
	int own = FETCH(texel);
	float value = float(own & 2047);
	vec2 within = fract(texel);
	ivec2 part = ivec2(filtered ? step(0.5, within) : step(within, vec2(2.0 * NUDGE)));
	int marks = (own >> 11) & int(band.z);
	bool inked = (value > band.x && value < band.y) || ((marks >> (part.x + 2 * part.y)) & 1) == 1;
	if (band.w > 0.0 && !inked && (value < HARD_ZERO) == (inside > 0.0)) {
		// Ink this screen pixel if the next on any side may lie across the edge. That is the line of
		// width 1 around the art as the screen shows it.
		float squared = abs(value - HARD_ZERO) + 0.5;
		vec2 scale = texels_per_pixel;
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
	COLOR = vec4(ink.rgb, inked && own >= OWNED ? ink.a : 0.0);
}

#endif
