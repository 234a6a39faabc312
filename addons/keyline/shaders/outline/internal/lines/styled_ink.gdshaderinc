// Draws lines of any style. Each pixel takes its own shape's line, fill and creases, and the lines
// of up to three other shapes, in each layer.
//
// EFFECTS  Some style has glow, dashes, wobble, a tint or a material.
// MOVES    Some style changes with time.
// WEIGHT   Some style has weight.
// LAYERS   Some style has a gap or further lines.
// PATTERN  Some style has a pattern.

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
uniform bool has_uncut;

// An edge that may leave ink on the pixel.
struct Source {
	Find find;
	// The shape that owns the edge, where that is nearest.
	Spot owner;
	int layer;
	bool inside;
	bool is_crease;
	// The edge lies behind something. Then its line has the hidden colour, or is gone.
	bool hidden;
	bool is_gone;
	float opacity;
	vec3 anchor;
	// Its distance from the camera's plane.
	float z;
};

// What the pens of one source leave on the pixel, premultiplied.
struct Mark {
	vec4 line;
	// The fill and the glow.
	vec4 beneath;
	float coverage;
	// How much of the pixel was painted anew with the art's colour.
	float mended_share;
	// The pixel that its tint comes from.
	ivec2 art;
};

// The marks so far. Lines replace one another. Under them lie fills and glows, which blend.
struct Pile {
	vec4 lines;
	vec4 under;
	float cover;
	Spot top;
	bool is_top_hidden;
	// For the scene: the shape and depth of the strongest ink, and the pixel that its tint comes from.
	Spot strongest;
	float strength;
};

// A pixel into the side that `inward` leads to, past any that the edge runs through.
ivec2 art_pixel(ivec2 at, vec2 inward) {
	int side = visible_at(at).x;
	// At a tip, a step from one edge leads onto the other. The bulk of the side lies clear of both.
	vec2 bulk = inward * 0.01;
	int around = is_blended && inward != vec2(0.0) ? 8 : 0;
	for (int i = 0; i < around; i++) {
		bulk += vec2(neighbors[i]) * float(visible_at(in_view(at + neighbors[i])).x == side);
	}
	ivec2 deeper = in_view(at + ROUNDED(bulk / max(length(bulk), 0.001)));
	return visible_at(deeper).x == side ? deeper : at;
}

// The scene is drawn after its ink. So a tint is worked out for black art and for white, and
// scene.gdshaderinc blends those by the art that it finds.
vec4 art_at(ivec2 at) {
#ifdef IN_SCENE
	return vec4(vec3(float(is_tint_view || painter != 0)), 1.0);
#else
	return vec4(texelFetch(picture, at, 0).rgb, 1.0);
#endif
}

// The shape's own edge is the first of a pixel's turns, and its crease the second.
Source source_of(ivec2 pixel, Spot shown, Find find, int layer, int turn) {
	Source source;
	source.find = find;
	source.owner = Spot(turn < 2 ? pixel : find.seed, find.id, find.depth);
	source.layer = layer;
	source.inside = turn == 0;
	source.is_crease = turn == 1;
	source.hidden = false;
	source.is_gone = false;
	if (layer == 1 && parts_of(find.id) == UNCUT_PARTS) {
		source.is_gone = source.inside ? is_hidden(source.owner) : is_covered(pixel, find.seed, find.depth);
		// The side of a plinth is nearer than the foot on its top, and does not lead up to it.
		if (has_contacts && source.is_gone && shown.id != 0 && shown.id != find.id && !is_hidden(source.owner)) {
			source.is_gone = !only_touches(shown, source.owner);
		}
	} else if (layer == 1) {
		source.hidden = is_hidden(source.owner) || (!source.inside && shown.id != 0 && is_in_front(shown, source.owner));
	}
	source.opacity = opacity_of(find.id);
	source.anchor = anchor_of(find.id);
	source.z = find.depth == 0 ? source.anchor.z : view_depth(find.depth);
	return source;
}

KeylineStyle style_of(int place, Source source) {
	KeylineStyle style = style_at(place);
	int color = source.hidden ? PEN_HIDDEN_COLOR : PEN_COLOR;
	if (source.is_crease) {
		color = crease_color_at(source.find.seed, place);
	}
	style.color = entry(place + color);
	style.fill = entry(place + (source.hidden ? PEN_HIDDEN_FILL : PEN_FILL));
	// The visible layer fills what is seen.
	style.fill.a *= float(!source.is_crease && (source.layer == 1 ? source.hidden : source.inside));
	// It is laid on once, whatever edges are near.
	style.flash = vec4(0.0);
#ifndef EFFECTS
	// Constants, so that the compiler leaves the effects out.
	style.glow_width = 0.0;
	style.inner_glow_width = 0.0;
	style.art_tint = 0.0;
	style.dash_length = 0.0;
	style.wobble = 0.0;
#endif
	return style;
}

// Turns a line's style into that of its creases.
void narrow_to_crease(inout KeylineStyle style, Pen pen, KeylineEdge edge, vec2 reach) {
	float width = pen.pixels_per_unit > 0.0 ? pen.crease_width : min(pen.crease_width, reach.x + reach.y);
	style.width = width / edge.unit;
	style.placement = KEYLINE_CENTERED;
	style.min_width = 0.0;
	style.max_width = FARTHEST;
	style.glow_width = 0.0;
	style.inner_glow_width = 0.0;
	style.wobble = min(style.wobble, 0.5 / edge.unit);
	style.weight = 0.0;
	style.gap = 0.0;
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
	KeylineEdge edge = keyline_edge(find.gap == NO_EDGE ? -NO_EDGE : side * (is_smooth ? soft : hard), 1.0, 1.0);
	edge.outward = side * normal;
#ifdef EFFECTS
	int direction = edgels_at(find.seed).w;
	if (layer < 2 && edgel != 0 && direction != 0) {
		// Around a corner the way from the edge turns. Beside stairs it only jitters.
		normal = edgel_normal(((direction >> (7 * layer)) & 127) << 8);
		way = vec2(dot(offset, normal), dot(offset, vec2(-normal.y, normal.x)));
		float jitter = 0.7 * sqrt(apart) + 0.3;
		float aside = way.y - clamp(way.y, -jitter, jitter);
		edge.outward = side * normalize(normal * max(way.x, 0.5) + vec2(-normal.y, normal.x) * aside);
	}
#endif
	edge.position = vec2(pixel) + 0.5;
#ifdef MOVES
	edge.time = TIME;
#endif
	return edge;
}

// The same, in a pen's unit.
KeylineEdge measure(ivec2 pixel, Source source, Pen pen, bool is_smooth) {
	KeylineEdge edge = edge_of(pixel, source.find, source.is_crease ? 2 : source.find.layer, source.inside, pen.corners, is_smooth);
	bool is_in_metres = pen.pixels_per_unit == 0.0;
	float at_anchor = is_in_metres ? pixels_per_metre(source.anchor.z) : pen.pixels_per_unit;
	edge.unit = is_in_metres ? pixels_per_metre(source.z) : pen.pixels_per_unit;
	edge.place = (edge.position - source.anchor.xy) / at_anchor;
	edge.spread = edge.unit / at_anchor;
	edge.radius = source.is_crease ? 0.0 : rank_or_radius_of(source.find.id) / at_anchor;
	return edge;
}

#ifdef LAYERS
// Keeps a line that follows `end` within the search. Its gap gives way first.
void follow(KeylineEnd end, inout KeylineStyle style, inout KeylineEdge edge) {
	edge.end = end;
	float room = max(FARTHEST - end.gap, 0.0);
	style.max_width = min(style.max_width, room);
	vec2 reach = keyline_reach(style, edge.unit, 1.0);
	style.gap = min(style.gap, (room - reach.x - reach.y) / edge.unit);
}
#endif

// Keeps the glows within the search, and takes the creases out of the one at this pixel.
void soften_glow(ivec2 pixel, Source source, vec2 reach, inout KeylineStyle style, inout KeylineEdge edge) {
	vec2 room = max(FARTHEST - reach, 0.0) / edge.unit;
	style.inner_glow_width = min(style.inner_glow_width, room.x);
	style.glow_width = min(style.glow_width, room.y);
	float width = source.inside ? style.inner_glow_width : style.glow_width;
	float limit = max(source.inside ? reach.x : reach.y, 0.0) + width * edge.unit;
	if (width > 0.0 && abs(edge.soft_gap) < limit) {
		float softened = soft_gap(pixel, 2 * source.find.layer + int(source.inside), source.find.seed, abs(edge.soft_gap), limit + 1.5);
		edge.soft_gap = source.inside ? -softened : softened;
	}
}

float distance_fade(KeylineStyle style, KeylineEdge edge, float z) {
	float fade = 1.0;
	if (style.fade_end > 0.0) {
		float away = lens.y > 0.0 ? z : z * length(vec3((edge.position - 0.5 * vec2(size)) / lens.z, 1.0));
		fade = clamp((style.fade_end - away) / max(style.fade_end - style.fade_begin, 0.0001), 0.0, 1.0);
	}
	return fade;
}

// An edge that runs through the pixel has both its sides painted anew, from the pixels beyond. The
// picture has only one of them there, or the background too. In the scene, the line covers more.
vec4 mend(Source source, KeylineStyle style, KeylineEdge edge, vec2 reach, inout float covered) {
	float within = keyline_overlap(edge.gap, 1.0, -NO_EDGE, -reach.x);
#ifdef IN_SCENE
	covered = min(covered + within * float(!source.inside) * step(0.001, covered), 1.0);
	return vec4(0.0);
#else
	float beyond = keyline_overlap(edge.gap, 1.0, reach.y, NO_EDGE) * float(is_opaque && source.inside);
	vec4 art = keyline_over(flash_of(source.inside ? 0 : source.find.id), edge.art);
	vec4 mended = art * within + art_at(art_pixel(source.find.seed, edge.outward)) * beyond;
	// The line will be laid over this, which must then fill what it leaves.
	mended *= style.color.a * (1.0 - style.adds) / max(1.0 - covered * style.color.a, 0.001);
	return mended / max(mended.a, 1.0);
#endif
}

bool is_astride(Source source, KeylineStyle style, KeylineEdge edge) {
#ifdef LAYERS
	if (style.gap > 0.0 || edge.end.share >= 0.0) {
		return false;
	}
#endif
	return style.is_smooth && !source.is_crease && !source.hidden && abs(edge.gap) < (is_blended ? 1.0 : 0.49);
}

// Works out all that a style's material can read. `reach` is that of the shape's own line.
void prepare(ivec2 pixel, Source source, Pen pen, vec2 reach, inout KeylineStyle style, inout KeylineEdge edge, inout Mark mark) {
	if (source.is_crease) {
		narrow_to_crease(style, pen, edge, reach);
	}
#ifdef IN_SCENE
	bool wants_art = false;
#else
	bool wants_art = is_astride(source, style, edge);
#endif
#ifdef EFFECTS
	wants_art = wants_art || style.art_tint > 0.0 || painter != 0;
	soften_glow(pixel, source, reach, style, edge);
#endif
	if (wants_art) {
		mark.art = art_pixel(source.owner.at, source.is_crease || edge.gap < -1.0 ? vec2(0.0) : -edge.outward);
		edge.art = art_at(mark.art);
	}
}

void add_ink(inout Mark mark, Source source, Pen pen, vec2 reach, KeylineStyle style, inout KeylineEdge edge) {
	float fade = distance_fade(style, edge, source.z);
#ifdef LAYERS
	KeylineEdge after = edge;
	float covered = keyline_next_line(style, after, 0.0);
#else
	float covered = keyline_coverage(style, edge);
#endif
	vec4 below = keyline_ink(style, edge, 0.0, edge.position);
	if (is_astride(source, style, edge) && reach.x + reach.y > 0.0) {
		vec4 mended = mend(source, style, edge, reach, covered);
		below = keyline_over(below, mended);
		mark.mended_share = source.inside ? 0.0 : max(mark.mended_share, mended.a * fade);
	}
	bool is_ours = pen.painter == painter && is_of_this_stage(!source.hidden && !pen.stays_on_screen);
	float shown_share = max(source.opacity, 0.0) * fade * float(is_ours);
	mark.line += keyline_layer(style, style.color, covered) * shown_share;
	mark.beneath += below * shown_share;
	mark.coverage += covered * style.opacity * fade * abs(source.opacity);
#ifdef LAYERS
	edge.end = after.end;
#endif
}

void weigh(inout Pile pile, vec4 line, vec4 beneath, Spot spot) {
	float weight = max(line.a, length(line.rgb)) * 4.0 + max(beneath.a, length(beneath.rgb));
	if (weight > pile.strength) {
		pile.strongest = spot;
	}
	pile.strength = max(weight, pile.strength);
}

// What is seen lies over what is hidden, unless that has a higher priority.
void stack(inout Pile pile, Source source, Mark mark) {
	Spot owner = source.owner;
	bool is_over = source.hidden == pile.is_top_hidden
			? owner.id == pile.top.id || lies_over(owner, pile.top, source.hidden)
			: pile.is_top_hidden;
	if (has_order && priority_of(owner.id) != priority_of(pile.top.id)) {
		is_over = priority_of(owner.id) > priority_of(pile.top.id);
	}
	float coverage = min(mark.coverage, 1.0);
	if (pile.top.id == 0 || (is_over && !(source.is_crease && pile.cover > 0.0))) {
		pile.lines = mark.line + pile.lines * (1.0 - coverage) * (1.0 - mark.mended_share);
		if (coverage > 0.0) {
			pile.top = owner;
			pile.is_top_hidden = source.hidden;
		}
	} else {
		pile.lines += mark.line * (1.0 - pile.cover);
	}
	pile.cover += coverage * (1.0 - pile.cover);
	pile.under = keyline_over(mark.beneath, pile.under);
	weigh(pile, mark.line, mark.beneath, Spot(mark.art, owner.id, owner.depth));
}

void add_flash(inout Pile pile, ivec2 pixel, int text) {
	if (has_flashes) {
		ivec2 seen = visible_at(pixel);
		vec4 flash = flash_of(seen.y < text ? seen.x : 0);
		pile.under = keyline_over(flash, pile.under);
		weigh(pile, vec4(0.0), flash, Spot(pixel, seen.x, seen.y));
	}
}

// The loops stay here, since a style's material runs within them and needs fragment()'s built-ins.
void fragment() {
	ivec2 pixel = PIXEL;
	int text = text_depth(pixel);
	Spot shown = spot_at(pixel, false);
	Pile pile = Pile(vec4(0.0), vec4(0.0), 0.0, Spot(pixel, 0, 0), false, Spot(pixel, 0, 0), 0.0);
	Find none = no_find(pixel, 0);
	Finds contacts = Finds(none, none, none, none);

	for (int layer = 0; layer <= int(has_xray); layer++) {
		Spot here = shown;
		if (layer == 1) {
			here = spot_at(pixel, true);
		}
		Finds finds = find_edges(here, layer);
		if (has_uncut && layer == 0) {
			contacts = take_contacts(finds, here);
		} else if (has_uncut) {
			add_contacts(finds, contacts, pixel);
		}
		Find crease = none;
		if (has_inner_lines && layer == 0 && here.id != 0) {
			crease = find_crease(here);
		}
		finds.own.id *= int(has_fills || finds.own.gap < NO_EDGE);
		int turns = (finds.own.id | crease.id | finds.nearest.id | finds.third.id) != 0 ? 5 : 0;
		for (int turn = 0; turn < turns; turn++) {
			Find find = finds.own;
			finds.own = crease;
			crease = finds.third;
			finds.third = finds.next;
			finds.next = finds.nearest;
			if (find.id == 0 || find.depth >= text) {
				continue;
			}
			Source source = source_of(pixel, shown, find, layer, turn);
			Mark mark = Mark(vec4(0.0), vec4(0.0), 0.0, 0.0, source.owner.at);
			int place = source.is_gone ? 0 : pen_of(find.id);
			KeylineEnd start = keyline_edge(0.0, 1.0, 1.0).end;
			KeylineEnd end = start;
			while (place != 0) {
				Pen pen = pen_at(place);
				KeylineStyle style = style_of(place, source);
				KeylineEdge edge = measure(pixel, source, pen, style.is_smooth);
#ifdef LAYERS
				follow(end, style, edge);
#endif
				vec2 reach = keyline_reach_of(style, edge);
				prepare(pixel, source, pen, reach, style, edge, mark);
#ifdef EFFECTS
				KEYLINE_COLOR(style, edge)
#endif
				add_ink(mark, source, pen, reach, style, edge);
				place = pen.under;
#ifdef LAYERS
				end = start;
				if (pen.next != 0 && !source.is_crease) {
					place = pen.next;
					end = edge.end;
				}
#endif
			}
			stack(pile, source, mark);
		}
	}
	add_flash(pile, pixel, text);
	vec4 ink = keyline_over(pile.lines, pile.under);
	int code = is_tint_view ? offset_code(pile.strongest.at - pixel) : depth_code(pile.strongest.depth, pile.lines.a >= 0.5);
	FINISH(ink, code, pile.strongest.id)
}
