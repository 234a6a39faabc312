// Draws hard lines and fills of one colour each. A pixel is drawn once, so translucent colours never
// double up.

#include "stage.gdshaderinc"

const uint NO_SHAPE = 0xFFFFFFFFu;

uniform int corners;
uniform bool has_outside;
uniform bool has_inside;
// How far all lines reach, if they are outside and equally wide, and only depth orders them.
uniform float even_limit;

// One of the colours of a shape's pen.
vec4 ink_of(int id, int color) {
	vec4 ink = vec4(0.0);
	if (id != 0 && is_of_this_stage(color != PEN_HIDDEN_COLOR && color != PEN_HIDDEN_FILL)) {
		int pen = pen_of(id);
		ink = keyline_layer(style_at(pen), entry(pen + color), max(opacity_of(id), 0.0));
	}
	return ink;
}

// Orders shapes from the front, and ends with the background.
uint order_of(ivec2 seen) {
	return seen.x == 0 ? NO_SHAPE : uint((seen.y << 14) | seen.x);
}

// The order of the shape at this offset, unless it is the pixel's own.
uint order_beside(Spot here, ivec2 offset) {
	ivec2 seen = visible_at(here.at + offset);
	return order_of(ivec2(seen.x == here.id ? 0 : seen.x, seen.y));
}

// The least of those at the quarter turns of an offset, if they are in reach.
uint order_around(Spot here, ivec2 offset) {
	ivec2 turned = ivec2(-offset.y, offset.x);
	uint least = min(
			min(order_beside(here, offset), order_beside(here, -offset)),
			min(order_beside(here, turned), order_beside(here, -turned)));
	return span(vec2(offset), corners) <= even_limit ? least : NO_SHAPE;
}

// What line_at() gives with an `even_limit`, for a fraction of the work. Where the pixel's shape may
// touch another, the id is -1.
Spot even_line_at(Spot here) {
	uint own = order_of(ivec2(here.id, here.depth));
	uint first = NO_SHAPE;
	// The nearest twelve have a loop of their own, since one to a constant is unrolled.
	for (int i = 0; i < 12; i += 4) {
		if (i < neighbor_count) {
			first = min(first, order_around(here, neighbors[i]));
		}
	}
	if (neighbor_count > 12) {
		for (int i = 12; i < neighbor_count; i += 4) {
			first = min(first, order_around(here, neighbors[i]));
		}
	}
	if (has_searches) {
		ivec2 pair = found_at(here.at, 0);
		first = min(first, order_beside(here, plain_offset_of(pair.x)));
		first = min(first, order_beside(here, plain_offset_of(pair.y)));
	}
	int key = first >= own ? 0 : int(first);
	Spot line = Spot(here.at, key & 16383, key >> 14);
	if (has_contacts && first != NO_SHAPE && contact_rank_of(here.id) > 0) {
		line.id = -1;
	}
	return line;
}

// The shape whose line is here, if any.
Spot line_at(Spot here, bool xray) {
	ivec4 candidates = ivec4(0);
	if (has_searches) {
		candidates = ivec4(found_at(here.at, xray ? 2 : 0), found_at(here.at, xray ? 3 : 1));
	}
	candidates = has_outside ? candidates : candidates.zwxy;
	int searched = has_searches ? 2 * (int(has_outside) + int(has_inside)) : 0;

	Spot best = Spot(here.at, 0, 0);
	for (int i = -searched; i < neighbor_count; i++) {
		ivec2 offset = neighbors[max(i, 0)];
		if (i < 0) {
			offset = plain_offset_of(candidates.x);
			candidates = candidates.yzwx;
		}
		Spot there = spot_at(here.at + offset, xray);
		if (there.id != here.id || has_regions) {
			bool inside = is_inside(here, there, xray);
			Spot owner = there;
			Spot other = here;
			if (inside) {
				owner = here;
				other = there;
			}
			if ((inside ? has_inside : has_outside) && owner.id != 0
					&& span(vec2(offset), corners) <= limit_of(owner.id, inside) && differ(owner, other, xray)) {
				if (best.id == 0 || lies_over(owner, best, xray)) {
					best = owner;
				}
			}
		}
	}
	return best;
}

bool is_crease(Spot here) {
	bool crease = false;
	ivec2 side = ivec2(1, 0);
	for (int i = 0; i < 4; i++) {
		Spot beside = spot_at(here.at + side, false);
		crease = crease || (group_of(beside.id) == group_of(here.id) && fold_between(here, beside) == 1);
		side = ivec2(-side.y, side.x);
	}
	return crease;
}

void fragment() {
	ivec2 pixel = PIXEL;
	int text = text_depth(pixel);
	// What is drawn: a shape, and which of its colours.
	Spot top = spot_at(pixel, false);
	Spot line = Spot(pixel, -1, 0);
	if (even_limit > 0.0) {
		line = even_line_at(top);
	}
	if (line.id < 0) {
		line = line_at(top, false);
	}
	int color = PEN_FILL;
	if (has_creases && crease_cosine_of(top.id) > -1.0 && is_crease(top)) {
		color = crease_color_at(pixel, pen_of(top.id));
	}
	top.id *= int(top.depth < text);
	bool is_outranked = false;
	if (has_xray) {
		Spot behind = spot_at(pixel, true);
		bool hidden = is_hidden(behind);
		if (hidden && behind.id != 0 && behind.depth < text && entry(pen_of(behind.id) + PEN_HIDDEN_FILL).a > 0.0) {
			top = behind;
			color = PEN_HIDDEN_FILL;
		}
		Spot through = line_at(behind, true);
		if (through.id != 0 && through.depth < text) {
			top = through;
			// An inside line on the target's visible part keeps the visible colour.
			color = through.id == behind.id && !hidden ? PEN_COLOR : PEN_HIDDEN_COLOR;
			is_outranked = has_order && priority_of(through.id) > priority_of(line.id);
		}
	}
	if (line.id != 0 && line.depth < text && !is_outranked) {
		top = line;
		color = PEN_COLOR;
	}
	vec4 ink = ink_of(top.id, color);
	if (has_flashes) {
		ivec2 seen = visible_at(pixel);
		vec4 flash = flash_of(seen.y < text ? seen.x : 0);
		if (ink == vec4(0.0)) {
			top = Spot(pixel, seen.x, seen.y);
		}
		ink = color == PEN_FILL ? keyline_over(flash, ink) : keyline_over(ink, flash);
	}
	FINISH(ink, is_tint_view ? 0 : depth_code(top.depth, color != PEN_FILL), top.id)
}
