// The inspector's picture of an OutlineStyle: a block and a ball that overlap, on a ColorRect.

#include "metric.gdshaderinc"
#include "style.gdshaderinc"

// The rectangle's size and the length of the style's unit, in the pixels that are drawn.
uniform vec2 swatch_size;
uniform float swatch_unit;
uniform vec3 swatch_backdrop;

varying vec2 from_middle;

void vertex() {
	from_middle = (UV - 0.5) * swatch_size;
	KEYLINE_USER_VERTEX
}

// From the shape. Above 0, `rounding` melts the creases between its parts, as in Quilez's smooth minimum.
float gap_at(vec2 at, float rounding) {
	float radius = floor(0.24 * swatch_size.y);
	vec2 beyond = abs(at + vec2(radius, 0.0)) - floor(vec2(1.25, 0.75) * radius);
	float block = span(max(beyond, 0.0), int(uniform_style().corners)) + min(max(beyond.x, beyond.y), 0.0);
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
	KeylineEdge edge = keyline_edge(gap, 1.0, swatch_unit);
	edge.soft_gap = gap_at(at, 0.6 * abs(gap));
	edge.place = at / swatch_unit;
	edge.outward = normalize(rise + 0.000001);
	edge.position = at;
	edge.art.rgb = art;
	// A hard line is measured in whole pixels, of which the first is half a pixel from the edge.
	if (!look.is_smooth) {
		edge.gap = floor(gap) + 0.5;
	}
#ifdef MOVES
	edge.time = TIME;
#endif
	KEYLINE_COLOR(look, edge)
	vec4 picture = vec4(mix(for_viewport(swatch_backdrop), art, keyline_inside(look, edge)), 1.0);
	COLOR = keyline_over(keyline_ink(look, edge, keyline_coverage(look, edge), FRAGCOORD.xy), picture);
}
