// Reads an edge near a pixel for styled_ink.gdshaderinc: its owner, its style, and where the pixel lies beside it.

// No line and glow together are wider.
const float FARTHEST = 108.0;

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
