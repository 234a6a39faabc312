// The inspector's picture of an OutlineStyle: a block and a ball that overlap, on a ColorRect.

#include "metric.gdshaderinc"
#include "style.gdshaderinc"

// The rectangle's size and the length of the style's unit, in the pixels that are drawn.
uniform vec2 swatch_size;
uniform float swatch_unit;
uniform vec3 swatch_backdrop;
#ifdef LAYERS
// The shadow's colour. Then its shift and its blur, in those pixels.
uniform vec4 swatch_shadow;
uniform vec3 swatch_shadow_place;
#endif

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

KeylineEdge edge_at(vec2 at) {
	float gap = gap_at(at, 0.0);
	vec2 rise = vec2(gap_at(at + vec2(0.5, 0.0), 2.0), gap_at(at + vec2(0.0, 0.5), 2.0)) - gap_at(at, 2.0);
	KeylineEdge edge = keyline_edge(gap, 1.0, swatch_unit);
	edge.soft_gap = gap_at(at, 0.6 * abs(gap));
	edge.place = at / swatch_unit;
	edge.outward = normalize(rise + 0.000001);
	edge.position = at;
	edge.art.rgb = for_viewport(mix(vec3(0.36, 0.62, 0.4), vec3(0.85, 0.6, 0.35), step(0.0, at.x)));
#ifndef SMOOTH
	// A hard line is measured in whole pixels, of which the first is half a pixel from the edge.
	edge.gap = floor(gap) + 0.5;
#endif
#ifdef MOVES
	edge.time = TIME;
#endif
	return edge;
}

void fragment() {
	vec2 at = floor(from_middle) + 0.5;
	KeylineStyle look = uniform_style();
	KeylineEdge edge = edge_at(at);
	vec3 backdrop = for_viewport(swatch_backdrop);
#ifdef LAYERS
	vec2 caster = at - swatch_shadow_place.xy;
	Site site = Site(gap_at(caster, 0.0), caster / swatch_unit, mat2(1.0), mat2(1.0), 1.0);
	float shade = swatch_shadow.a * shadow_cover(look, edge_at(caster), site, swatch_shadow_place.z);
	backdrop = mix(backdrop, for_viewport(swatch_shadow.rgb), shade);
	site.fine_gap = gap_at(at, 0.0);
	site.fine_place = edge.place;
	float least_coverage = 0.0;
	int most_lines = MAX_LINES;
#include "chain.gdshaderinc"
#else
	KEYLINE_COLOR(look, edge)
	vec4 drawn = keyline_ink(look, edge, keyline_coverage(look, edge), FRAGCOORD.xy);
#endif
	COLOR = keyline_over(drawn, vec4(mix(backdrop, edge.art.rgb, keyline_inside(look, edge)), 1.0));
}
