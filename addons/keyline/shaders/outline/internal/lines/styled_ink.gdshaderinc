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
#include "source.gdshaderinc"
#include "mark.gdshaderinc"

uniform bool has_inner_lines;
uniform bool has_fills;
uniform bool has_uncut;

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
