// Draws the lines and fills. Each pixel is drawn once, so translucent colours never double up.

shader_type canvas_item;
render_mode blend_premul_alpha, unshaded;

#include "screen.gdshaderinc"
#include "shapes.gdshaderinc"
#include "search.gdshaderinc"

uniform sampler2D normals : filter_nearest;
uniform bool has_creases;
uniform bool has_text;
uniform bool has_outside;
uniform bool has_inside;
uniform bool smoothed;
// The offsets that are tested one by one.
uniform ivec2 neighbors[48];
uniform int neighbor_count;
// What the searches found for wider lines: outside and inside, in each layer.
uniform bool has_searches;
uniform sampler2D found_outside : filter_nearest, hint_default_transparent;
uniform sampler2D found_inside : filter_nearest, hint_default_transparent;
uniform sampler2D found_xray_outside : filter_nearest, hint_default_transparent;
uniform sampler2D found_xray_inside : filter_nearest, hint_default_transparent;

struct Line {
	int id;
	int depth;
	float coverage;
};

// The line of `own`, this far from its edge, if it beats the best so far.
Line better(Line best, Spot own, float gap, bool inside) {
	float limit = limit_of(own.id, inside);
	float coverage = smoothed ? clamp(limit - gap, 0.0, 1.0) : float(gap <= limit);
	bool wins = coverage > best.coverage || (coverage == best.coverage && is_in_front(own, Spot(own.at, best.id, best.depth)));
	return Line(wins ? own.id : best.id, wins ? own.depth : best.depth, max(coverage, best.coverage));
}

Line line_at(Spot here, bool xray) {
	ivec4 found = ivec4(0);
	if (has_searches && xray) {
		found.xy = unpack_pair(texelFetch(found_xray_outside, here.at * int(has_outside), 0));
		found.zw = unpack_pair(texelFetch(found_xray_inside, here.at * int(has_inside), 0));
	} else if (has_searches) {
		found.xy = unpack_pair(texelFetch(found_outside, here.at * int(has_outside), 0));
		found.zw = unpack_pair(texelFetch(found_inside, here.at * int(has_inside), 0));
	}
	found = has_outside ? found : found.zwxy;
	int searched = has_searches ? 2 * (int(has_outside) + int(has_inside)) : 0;

	Line best = Line(0, 0, 0.0);
	for (int i = -searched; i < neighbor_count; i++) {
		ivec2 offset = neighbors[max(i, 0)];
		if (i < 0) {
			offset = found.x == 0 ? ivec2(0) : offset_of(found.x);
			found = found.yzwx;
		}
		Spot there = spot_at(here.at + offset, xray);
		float gap = span(offset);
		if (has_outside && owns(there, here, xray)) {
			best = better(best, there, gap, false);
		}
		if (has_inside && owns(here, there, xray)) {
			best = better(best, here, gap, true);
		}
	}
	return best;
}

ivec3 normal_at(ivec2 at) {
	return keyline_load(texelFetch(normals, at, 0).rgb) - 511;
}

// The depth of the text at a pixel, or more than any depth.
int text_depth(ivec2 at) {
	int depth = 65536;
	if (has_text) {
		ivec2 found = keyline_unpack_id(texelFetch(normals, at, 0).rgb);
		depth = found.x == 1023 ? found.y : depth;
	}
	return depth;
}

// Of the two faces at a fold, the one that leans more to the upper left takes the line.
bool is_crease(Spot here) {
	float flattest = style(here.id, 1).x;
	ivec3 own = normal_at(here.at);
	bool crease = false;
	ivec2 side = ivec2(1, 0);
	for (int i = 0; i < 4; i++) {
		Spot beside = spot_at(here.at + side, false);
		ivec3 other = normal_at(beside.at);
		ivec3 lean = (own - other) * ivec3(2053, -4099, 1);
		bool joined = group_of(beside.id) == group_of(here.id) && style(beside.id, 1).x > -1.0 && other.x < 512;
		crease = crease || (joined && lean.x + lean.y + lean.z > 0
				&& dot(normalize(vec3(own)), normalize(vec3(other))) < flattest);
		side = ivec2(-side.y, side.x);
	}
	return crease;
}

void fragment() {
	ivec2 pixel = ivec2(FRAGCOORD.xy);
	Spot here = spot_at(pixel, false);
	vec4 ink = style(here.id, 4);
	if (has_creases && style(here.id, 1).x > -1.0 && is_crease(here)) {
		ink = style(here.id, 2);
	}
	int text = text_depth(pixel);
	ink *= float(here.depth < text);
	if (has_xray) {
		Spot behind = spot_at(pixel, true);
		bool hidden = is_hidden(behind);
		vec4 fill = style(behind.id, 4);
		if (hidden && fill.a > 0.0 && behind.depth < text) {
			ink = fill;
		}
		Line line = line_at(behind, true);
		// An inside line on the target's visible part keeps the visible colour.
		ink = mix(ink, style(line.id, line.id == behind.id && !hidden ? 2 : 3), line.coverage * float(line.depth < text));
	}
	Line line = line_at(here, false);
	COLOR = mix(ink, style(line.id, 2), line.coverage * float(line.depth < text));
}
