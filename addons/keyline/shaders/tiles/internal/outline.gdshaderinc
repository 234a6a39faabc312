// Draws the distance patches of an OutlineTileMapLayer. Define SMOOTH for an anti-aliased line.
//
// A texel is 16 bits, in red and green. The top bit says whether this quad may ink the pixel, so no
// pixel is blended twice. The rest is a signed distance, negative inside the shape: for a hard line
// the square of the distance to the nearest pixel across the edge, and for a smooth line the
// distance to the edge itself, in 128ths of a pixel.

// How far the line reaches to each side of the edge, in the layer's pixels.
uniform float inside = 1.0;
uniform float outside = 0.0;
uniform vec4 line_color : source_color = vec4(0.0, 0.0, 0.0, 1.0);

varying vec2 texel;
varying flat vec4 ink;
// The least and greatest value to ink, and the size of a screen pixel in the layer's pixels.
varying flat vec3 band;

const float OWNED = 32768.0;
const float ZERO = 16384.0;
const float SMOOTH_STEPS = 128.0;

// A macro, since passing TEXTURE to a function is an error in a headless run.
#define FETCH(at) dot(texelFetch(TEXTURE, ivec2(at), 0).rg, vec2(255.0, 255.0 * 256.0))

void vertex() {
	// Each source coordinate holds 10 bits of texel, 6 of inset, 1 that marks the far side, and then
	// flags in x and the piece's least distance in y.
	ivec2 bits = ivec2(round(UV / TEXTURE_PIXEL_SIZE));
	vec2 inset = vec2((bits >> 10) & ivec2(63));
	vec2 inward = 1.0 - 2.0 * vec2((bits >> 16) & ivec2(1));
	bool has_own_color = ((bits.x >> 17) & 1) == 1;
	float texels_per_pixel = float(1 + (bits.x >> 18));
	float nearest = float(bits.y >> 17);

	mat4 to_screen = CANVAS_MATRIX * MODEL_MATRIX;
	float footprint = 1.0 / max(min(length(to_screen[0].xy), length(to_screen[1].xy)), 0.001);

	// Zoomed out, the line widens to one screen pixel, or it would fall between the samples.
	float width = inside + outside;
#ifdef SMOOTH
	float missing = max(min(width, 1.0) * footprint - width, 0.0);
#else
	float missing = width < 1.0 ? 0.0 : max(ceil(footprint - 0.01) - width, 0.0);
#endif
	vec2 reach = vec2(inside, outside) + (inside > 0.0 ? vec2(missing, 0.0) : vec2(0.0, missing));

#ifdef SMOOTH
	band = vec3(-reach.x, reach.y, footprint);
	float needed = floor(max(reach.x, reach.y) + 0.5 * footprint + 1.5);
#else
	reach = min(reach + 0.0001, 64.0);
	band = vec3(OWNED + ZERO + vec2(-1.0, 1.0) * (floor(reach * reach) + 0.5), footprint);
	float needed = floor(max(reach.x, reach.y));
#endif

	// The quad is as large as the widest line needs. Shrink it to this one.
	vec2 shrink = inward * max(inset - needed, 0.0);
	VERTEX = needed < nearest ? vec2(0.0) : VERTEX + shrink;
	texel = vec2(bits & ivec2(1023)) + shrink * texels_per_pixel;
	ink = has_own_color ? COLOR : COLOR * line_color;
}

void fragment() {
	// The nudge settles a sample that falls exactly between two texels.
	float own = FETCH(texel + 0.004);
#ifdef SMOOTH
	vec2 corner = floor(texel - 0.5);
	vec2 weight = texel - 0.5 - corner;
	vec4 around = vec4(
			FETCH(corner), FETCH(corner + vec2(1.0, 0.0)),
			FETCH(corner + vec2(0.0, 1.0)), FETCH(corner + 1.0));
	around -= OWNED * step(OWNED, around);
	// A distance changes by little from one pixel to the next; a leap is an edge that has no line.
	around = clamp(around, own - OWNED - 2.0 * SMOOTH_STEPS, own - OWNED + 2.0 * SMOOTH_STEPS);
	vec2 rows = mix(around.xz, around.yw, weight.x);
	float to_edge = (mix(rows.x, rows.y, weight.y) - ZERO) / SMOOTH_STEPS;
	float overlap = min(to_edge + 0.5 * band.z, band.y) - max(to_edge - 0.5 * band.z, band.x);
	float coverage = clamp(overlap / band.z, 0.0, 1.0) * step(OWNED, own);
#else
	float coverage = step(band.x, own) * step(own, band.y);
#endif
	COLOR = vec4(ink.rgb, ink.a * coverage);
}
