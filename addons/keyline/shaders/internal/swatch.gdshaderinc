// The inspector's picture of an OutlineStyle: a block and a ball that overlap, on a ColorRect.

#include "style.gdshaderinc"

// The rectangle's size and the length of the style's unit, in the pixels that are drawn.
uniform vec2 swatch_size;
uniform float swatch_unit;
uniform int swatch_corners;
uniform vec4 swatch_backdrop : source_color;

varying vec2 from_middle;

void vertex() {
	from_middle = (UV - 0.5) * swatch_size;
	KEYLINE_USER_VERTEX
}

// From the shape. Above 0, `rounding` melts the creases between its parts, as in Quilez's smooth minimum.
float gap_at(vec2 at, float rounding) {
	float radius = floor(0.24 * swatch_size.y);
	vec2 beyond = abs(at + vec2(radius, 0.0)) - floor(vec2(1.25, 0.75) * radius);
	vec2 off = max(beyond, 0.0);
	float corner = swatch_corners == 0 ? length(off) : (swatch_corners == 1 ? max(off.x, off.y) : off.x + off.y);
	float block = corner + min(max(beyond.x, beyond.y), 0.0);
	float ball = length(at - vec2(radius, 0.0)) - 1.1 * radius;
	float near = max(rounding - abs(block - ball), 0.0);
	return min(block, ball) - near * near / (4.0 * max(rounding, 0.001));
}

void fragment() {
	vec2 at = floor(from_middle) + 0.5;
	float gap = gap_at(at, 0.0);
	vec2 rise = vec2(gap_at(at + vec2(0.5, 0.0), 2.0), gap_at(at + vec2(0.0, 0.5), 2.0)) - gap_at(at, 2.0);
	vec3 art = for_viewport(mix(vec3(0.36, 0.62, 0.4), vec3(0.85, 0.6, 0.35), step(0.0, at.x)));
	KeylineStyle look = uniform_style();
	KeylineEdge edge = KeylineEdge(gap, gap_at(at, 0.6 * abs(gap)), 1.0, swatch_unit,
			at / swatch_unit, normalize(rise + 0.000001), at, vec4(art, 1.0), 0.0);
	// A hard line is measured in whole pixels, of which the first is half a pixel from the edge.
	if (look.dash.w == 0.0) {
		edge.gap = floor(gap) + 0.5;
	}
#ifdef MOVES
	edge.time = TIME;
#endif
	look.glows.w = style_glows.w;
	KEYLINE_COLOR(look, edge)
	vec4 picture = vec4(mix(swatch_backdrop.rgb, art, keyline_inside(look, edge)), 1.0);
	COLOR = keyline_over(keyline_ink(look, edge, keyline_coverage(look, edge), FRAGCOORD.xy), picture);
}
