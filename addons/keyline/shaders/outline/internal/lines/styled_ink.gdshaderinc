// Draws lines of any style. Each pixel takes its own shape's line, fill and creases, and the lines
// of the two nearest other shapes, in each layer.
//
// EFFECTS  Some style has glow, dashes, wobble, a tint or a material.
// MOVES    Some style changes with time.

#define STYLED
#include "stage.gdshaderinc"
#include "nearest.gdshaderinc"

// No line and glow together are wider.
const float FARTHEST = 108.0;

#ifndef IN_SCENE
uniform sampler2D picture : hint_screen_texture, filter_nearest;
#endif
uniform bool is_opaque;
// Whether the picture is anti-aliased, so that any pixel beside an edge may hold both its sides.
uniform bool is_blended;
uniform bool has_inner_lines;
uniform bool has_fills;
// The material whose lines this pass draws, or 0.
uniform int painter;

// The picture a pixel into the side that `inward` leads to, past any that the edge runs through.
vec4 art_at(ivec2 at, vec2 inward) {
#ifdef IN_SCENE
	return vec4(1.0);
#else
	int side = visible_at(at).x;
	// At a tip, a step from one edge leads onto the other. The bulk of the side lies clear of both.
	vec2 bulk = inward * 0.01;
	int around = is_blended && inward != vec2(0.0) ? 8 : 0;
	for (int i = 0; i < around; i++) {
		bulk += vec2(neighbors[i]) * float(visible_at(in_view(at + neighbors[i])).x == side);
	}
	ivec2 deeper = in_view(at + ROUNDED(bulk / max(length(bulk), 0.001)));
	return vec4(texelFetch(picture, visible_at(deeper).x == side ? deeper : at, 0).rgb, 1.0);
#endif
}

KeylineStyle style_of(int pen, bool hidden) {
	KeylineStyle style = KeylineStyle(
			entry(pen + (hidden ? 7 : 0)), entry(pen + (hidden ? 8 : 1)), vec4(0.0),
			entry(pen + 3), entry(pen + 4), entry(pen + 5), entry(pen + 6));
#ifdef EFFECTS
	style.glow = entry(pen + 2);
#else
	// Constants, so that the compiler leaves the effects out.
	style.glows.xyz = vec3(0.0);
	style.dash.x = 0.0;
	style.wobble.x = 0.0;
#endif
	return style;
}

// Where a pixel lies beside the edge of a find.
KeylineEdge edge_of(ivec2 pixel, Find find, int layer, bool inside, int metric, bool is_smooth) {
	int edgel = edgel_at(find.seed, layer);
	vec2 offset = vec2(pixel - find.seed);
	float apart = length(offset);
	vec2 normal = edgel_normal(edgel);
	vec2 way = from_edgel(edgel, normal, offset);
	float hard = span(offset, metric) - 0.5;
	float soft = span(normal * max(way.x, 0.0) + vec2(-normal.y, normal.x) * way.y, metric);
	if (layer == 2) {
		// A crease's line is centred on it, with its odd pixel on the side that takes it.
		hard = dot(offset, normal) > 0.01 ? apart - 0.5 : -apart - 0.5;
		soft = way.x > 0.0 ? length(way) : -length(way);
	} else if (edgel == 0 || dot(offset, normal) < 0.3 * apart) {
		// The seed has a second edge, which faces this way.
		soft = hard;
		normal = offset / max(apart, 0.001);
		way = vec2(hard, 0.0);
	}
	float side = inside ? -1.0 : 1.0;
	KeylineEdge edge;
	edge.gap = find.gap == NO_EDGE ? -NO_EDGE : side * (is_smooth ? soft : hard);
	edge.soft_gap = edge.gap;
	edge.outward = side * normal;
#ifdef EFFECTS
	int direction = unpack_words(TEXEL(edgels, find.seed, per_pixel)).w;
	if (layer < 2 && edgel != 0 && direction != 0) {
		// Around a corner the way from the edge turns. Beside stairs it only jitters.
		normal = edgel_normal(((direction >> (7 * layer)) & 127) << 8);
		way = vec2(dot(offset, normal), dot(offset, vec2(-normal.y, normal.x)));
		float jitter = 0.7 * sqrt(apart) + 0.3;
		float aside = way.y - clamp(way.y, -jitter, jitter);
		edge.outward = side * normalize(normal * max(way.x, 0.5) + vec2(-normal.y, normal.x) * aside);
	}
#endif
	edge.pixel = 1.0;
	edge.position = vec2(pixel) + 0.5;
#ifdef MOVES
	edge.time = TIME;
#else
	edge.time = 0.0;
#endif
	edge.art = vec4(1.0);
	return edge;
}

void fragment() {
	ivec2 pixel = PIXEL;
	int text = text_depth(pixel);
	Spot shown = spot_at(pixel, false);
	// Lines replace one another. Under them lie fills and glows, which blend.
	vec4 lines = vec4(0.0);
	vec4 under = vec4(0.0);
	float cover = 0.0;
	Spot top = Spot(pixel, 0, 0);
	bool is_top_hidden = false;
	// The depth of the strongest ink, for the scene.
	int depth = 0;
	float strength = 0.0;

	for (int layer = 0; layer <= int(has_xray); layer++) {
		bool xray = layer == 1;
		Spot here = shown;
		if (xray) {
			here = spot_at(pixel, true);
		}
		Finds finds = find_edges(here, layer);
		Find crease = Find(0, 0, pixel, NO_EDGE);
		if (has_inner_lines && !xray && here.id != 0) {
			crease = find_crease(here);
		}
		finds.own.id *= int(has_fills || finds.own.gap < NO_EDGE);
		int turns = (finds.own.id | crease.id | finds.nearest.id) != 0 ? 4 : 0;
		for (int turn = 0; turn < turns; turn++) {
			Find find = finds.own;
			finds.own = crease;
			crease = finds.next;
			finds.next = finds.nearest;
			if (find.id == 0 || find.depth >= text) {
				continue;
			}
			bool inside = turn == 0;
			bool is_crease = turn == 1;
			Spot owner = Spot(turn < 2 ? pixel : find.seed, find.id, find.depth);
			bool hidden = false;
			bool is_gone = false;
			if (xray && parts_of(find.id) == UNCUT_PARTS) {
				is_gone = inside ? is_hidden(owner) : is_covered(pixel, find.seed, find.depth);
			} else if (xray) {
				hidden = is_hidden(owner) || (!inside && shown.id != 0 && is_in_front(shown, owner));
			}
			// Negative for a shape of another layer, whose line only keeps ours away.
			float opacity = shape(find.id, 2).y;
			vec4 anchor = shape(find.id, 3);
			float z = find.depth == 0 ? anchor.z : view_depth(find.depth);

			vec4 line = vec4(0.0);
			vec4 beneath = vec4(0.0);
			float coverage = 0.0;
			float mended_share = 0.0;
			// A fading target's pen names the one that shows through it.
			for (int pen = is_gone ? 0 : pen_of(find.id); pen != 0; pen = ROUNDED(entry(pen + 11).w)) {
				vec4 size_of = entry(pen + 10);
				vec4 fading = entry(pen + 11);
				KeylineStyle style = style_of(pen, hidden);
				bool is_smooth = style.dash.w > 0.0;
				KeylineEdge edge = edge_of(pixel, find, is_crease ? 2 : layer, inside, ROUNDED(size_of.z), is_smooth);
				edge.unit = size_of.y > 0.0 ? size_of.y : pixels_per_metre(z);
				edge.place = (edge.position - anchor.xy) / (size_of.y > 0.0 ? size_of.y : pixels_per_metre(anchor.z));
				vec2 reach = keyline_reach_of(style, edge);
				float strength_of_pen = style.wobble.w;
				style.wobble.w = is_crease ? 0.0 : shape(find.id, 1).y / (size_of.y > 0.0 ? size_of.y : pixels_per_metre(anchor.z));
				// The visible layer fills what is seen.
				style.fill.a *= float(!is_crease && (xray ? hidden : inside));
				if (is_crease) {
					float width = size_of.y > 0.0 ? size_of.x : min(size_of.x, reach.x + reach.y);
					style.color = entry(pen + 9);
					style.line = vec4(width / edge.unit, 2.0, 0.0, FARTHEST);
					style.glows.xy = vec2(0.0);
					style.wobble.x = min(style.wobble.x, 0.5 / edge.unit);
				}
				// An edge that runs through the pixel has both its sides painted anew, from the pixels
				// beyond. The picture has only one of them there, or the background too.
				bool is_astride = is_smooth && !is_crease && !hidden && abs(edge.gap) < (is_blended ? 1.0 : 0.49);
				vec4 outer_art = vec4(0.0);
#ifdef EFFECTS
				bool wants_art = is_astride || style.glows.z > 0.0 || painter != 0;
#else
				bool wants_art = is_astride;
#endif
				if (wants_art) {
					edge.art = art_at(owner.at, is_crease || edge.gap < -1.0 ? vec2(0.0) : -edge.outward);
				}
#ifdef EFFECTS
				style.glows.xy = min(style.glows.xy, max(FARTHEST - reach.yx, 0.0) / edge.unit);
				float glow_reach = inside ? reach.x + style.glows.y * edge.unit : reach.y + style.glows.x * edge.unit;
				if ((inside ? style.glows.y : style.glows.x) > 0.0 && abs(edge.soft_gap) < glow_reach) {
					float softened = soft_gap(pixel, 2 * layer + int(inside), find.seed, abs(edge.soft_gap), glow_reach + 1.5);
					edge.soft_gap = inside ? -softened : softened;
				}
				KEYLINE_COLOR(style, edge)
#endif
				float fade = 1.0;
				if (fading.y > 0.0) {
					float away = lens.y > 0.0 ? z : z * length(vec3((edge.position - 0.5 * vec2(size)) / lens.z, 1.0));
					fade = clamp((fading.y - away) / max(fading.y - fading.x, 0.0001), 0.0, 1.0);
				}
				float covered = keyline_coverage(style, edge);
				vec4 below = keyline_ink(style, edge, 0.0, FRAGCOORD.xy);
				if (is_astride && reach.x + reach.y > 0.0) {
					float within = keyline_overlap(edge.gap, 1.0, -NO_EDGE, -reach.x);
#ifdef IN_SCENE
					covered = min(covered + within * float(!inside) * step(0.001, covered), 1.0);
#else
					float beyond = keyline_overlap(edge.gap, 1.0, reach.y, NO_EDGE) * float(is_opaque && inside);
					vec4 mended = edge.art * within + art_at(find.seed, edge.outward) * beyond;
					// The line will be laid over this, which must then fill what it leaves.
					mended *= style.color.a * (1.0 - style.glows.w) / max(1.0 - covered * style.color.a, 0.001);
					mended /= max(mended.a, 1.0);
					below = keyline_over(below, mended);
					mended_share = inside ? 0.0 : max(mended_share, mended.a * fade);
#endif
				}
				bool is_ours = ROUNDED(fading.z) == painter && is_of_this_stage(!hidden && (ROUNDED(size_of.w) & 2) == 0);
				float shown_share = max(opacity, 0.0) * fade * float(is_ours);
				line += keyline_layer(style, style.color, covered) * shown_share;
				beneath += below * shown_share;
				coverage += covered * strength_of_pen * fade * abs(opacity);
			}

			// What is seen lies over what is hidden, unless that has a higher priority.
			bool is_over = hidden == is_top_hidden ? owner.id == top.id || is_in_front(owner, top) : is_top_hidden;
			if (has_order && shape(owner.id, 2).x != shape(top.id, 2).x) {
				is_over = shape(owner.id, 2).x > shape(top.id, 2).x;
			}
			coverage = min(coverage, 1.0);
			if (top.id == 0 || (is_over && !(is_crease && cover > 0.0))) {
				lines = line + lines * (1.0 - coverage) * (1.0 - mended_share);
				if (coverage > 0.0) {
					top = owner;
					is_top_hidden = hidden;
				}
			} else {
				lines += line * (1.0 - cover);
			}
			cover += coverage * (1.0 - cover);
			under = keyline_over(beneath, under);
			float weight = max(line.a, length(line.rgb)) * 4.0 + max(beneath.a, length(beneath.rgb));
			depth = weight > strength ? find.depth : depth;
			strength = max(weight, strength);
		}
	}
	vec4 ink = keyline_over(lines, under);
	FINISH(ink, depth, lines.a >= 0.5)
}
