// Finds the edges nearest to a pixel, for styled lines, and measures the way to them.

#include "edgels.gdshaderinc"
#include "scan.gdshaderinc"

const float NO_EDGE = 1000.0;

uniform int crease_count;

// An edge of the shape `id`, at the pixel `seed`.
struct Find {
	int id;
	int depth;
	ivec2 seed;
	float gap;
	// The layer that it was found in.
	int layer;
};

// The edge of the shape under a pixel, and those of the two nearest shapes that it lies outside of.
struct Finds {
	Find own;
	Find nearest;
	Find next;
};

// Keeps the edge toward the pixel at `offset`, if there is one and it is among the nearest.
void try_edge(inout Finds finds, Spot here, ivec2 offset, int layer) {
	bool xray = layer == 1;
	Spot there = spot_at(here.at + offset, xray);
	if (there.id != here.id || has_regions) {
		bool inside = is_inside(here, there, xray);
		Spot owner = there;
		Spot other = here;
		if (inside) {
			owner = here;
			other = there;
		}
		if (owner.id != 0 && differ(owner, other, xray)) {
			Pen pen = pen_at(pen_of(owner.id));
			float apart = span(vec2(offset), pen.corners);
			float gap = apart;
			// A soft line is measured from the true edge, which only a pixel beside it knows.
			if (pen.is_smooth) {
				int edgel = edgel_at(there.at, layer);
				gap -= edgel == 0 ? 0.0 : edgel_depth(edgel);
			}
			Find find = Find(owner.id, owner.depth, there.at, apart <= limit_of(owner.id, inside) ? gap : NO_EDGE, layer);
			bool is_same = finds.nearest.id != 0 && group_of(finds.nearest.id) == group_of(owner.id);
			if (inside) {
				if (find.gap < finds.own.gap) {
					finds.own = find;
				}
			} else if (find.gap < finds.nearest.gap) {
				if (!is_same) {
					finds.next = finds.nearest;
				}
				finds.nearest = find;
			} else if (find.gap < finds.next.gap && !is_same) {
				finds.next = find;
			}
		}
	}
}

// The pixels to try come from a search, from the neighbours, or from a scan.
Finds find_edges(Spot here, int layer) {
	ivec4 candidates = ivec4(0);
	if (has_searches) {
		candidates = ivec4(found_at(here.at, 2 * layer), found_at(here.at, 2 * layer + 1));
	}
	Find none = Find(0, 0, here.at, NO_EDGE, layer);
	Finds finds = Finds(Find(here.id, here.depth, here.at, NO_EDGE, layer), none, none);
	int reach = layer == 0 ? scans.x : scans.y;
	// A pixel with no edge of its own has none among its four nearest neighbours.
	int count = reach > 0 || (neighbor_count == 4 && edgel_at(here.at, layer) == 0) ? 0 : neighbor_count;
	int searched = candidates.zw != ivec2(0) ? 4 : (candidates.y != 0 ? 2 : int(candidates.x != 0));
	for (int turn = 0; turn <= reach; turn++) {
		ivec2 start = scan_start(here.at, reach) + ivec2(0, 2 * turn);
		uint row = 0u;
		if (reach > 0) {
			row = scan_row(here.at, start, reach, layer);
		}
		for (int i = -searched; i < count || row != 0u; i++) {
			ivec2 offset = neighbors[clamp(i, 0, 47)];
			if (i < 0) {
				offset = candidates.x == 0 ? ivec2(0) : offset_of(candidates.x);
				candidates = candidates.yzwx;
			} else if (row != 0u) {
				offset = start + take_pixel(row);
			}
			try_edge(finds, here, offset, layer);
		}
	}
	return finds;
}

// Takes the edges of uncut shapes out of the finds of the visible layer. Such a shape has its line from the
// x-ray layer, but where it goes into a floor or a flush neighbour, only the visible layer has its edge.
Finds take_contacts(inout Finds finds, Spot here) {
	Find none = Find(0, 0, here.at, NO_EDGE, 0);
	Finds contacts = Finds(none, none, none);
	if (finds.own.gap < NO_EDGE && parts_of(here.id) == UNCUT_PARTS && visible_at(finds.own.seed).x != here.id) {
		ivec2 beside = finds.own.seed + sign(here.at - finds.own.seed);
		if (!is_covered(finds.own.seed, beside, visible_at(beside).y)) {
			contacts.own = finds.own;
		}
		finds.own.gap = NO_EDGE;
	}
	if (finds.next.id != here.id && parts_of(finds.next.id) == UNCUT_PARTS) {
		contacts.nearest = finds.next;
		finds.next = none;
	}
	if (finds.nearest.id != here.id && parts_of(finds.nearest.id) == UNCUT_PARTS) {
		contacts.nearest = finds.nearest;
		finds.nearest = finds.next;
		finds.next = none;
	}
	return contacts;
}

// Puts those among the finds of the x-ray layer, where that has no nearer edge of the shape in sight.
void add_contacts(inout Finds finds, Finds contacts, ivec2 pixel) {
	if (contacts.own.gap < finds.own.gap && group_of(contacts.own.id) == group_of(finds.own.id)) {
		finds.own = contacts.own;
	}
	Find contact = contacts.nearest;
	if (contact.id != 0) {
		bool is_first = finds.nearest.id == 0 || group_of(finds.nearest.id) == group_of(contact.id);
		Find rival = finds.next;
		if (is_first) {
			rival = finds.nearest;
		}
		if (contact.gap < rival.gap || is_covered(pixel, rival.seed, rival.depth)) {
			if (is_first) {
				finds.nearest = contact;
			} else {
				finds.next = contact;
			}
		}
	}
}

// The nearest crease or depth edge of the shape under a pixel.
Find find_crease(Spot here) {
	Find best = Find(0, here.depth, here.at, NO_EDGE, 0);
	ivec2 candidates = found_at(here.at, CREASES);
	for (int i = candidates.x != 0 ? -3 : -1; i < crease_count; i++) {
		int candidate = i == -3 ? candidates.x : candidates.y;
		ivec2 offset = i >= 0 ? neighbors[max(i, 0)] : (i == -1 || candidate == 0 ? ivec2(0) : offset_of(candidate));
		ivec2 at = in_view(here.at + offset);
		int edgel = edgel_at(at, 2);
		if (edgel != 0) {
			Spot there = spot_at(at, false);
			float gap = length(vec2(at - here.at));
			if (pen_at(pen_of(here.id)).is_smooth) {
				gap = length(from_edgel(edgel, edgel_normal(edgel), vec2(here.at - at)));
			}
			if (gap < best.gap && group_of(there.id) == group_of(here.id)) {
				best = Find(here.id, min(here.depth, there.depth), at, gap, 0);
			}
		}
	}
	return best;
}

// The mean distance to an edge over a disc around the pixel. Unlike the distance itself, it has no
// crease where two edges are equally near.
float soft_gap(ivec2 pixel, int search, ivec2 seed, float gap, float limit) {
	ivec2 here = found_at(pixel, search);
	int own = offset_of(here.y) == seed - pixel ? here.y : here.x;
	float radius = min(0.6 * gap, limit - gap);
	if (own == 0 || offset_of(own) != seed - pixel || radius < 1.0) {
		return gap;
	}
	float turn = TAU * fract(52.9829189 * fract(dot(vec2(pixel), vec2(0.06711056, 0.00583715))));
	vec2 arm = radius * vec2(cos(turn), sin(turn));
	float sum = 0.0;
	for (int i = 0; i < 6; i++) {
		// In opposite pairs, which cancel beside a straight edge.
		ivec2 offset = ivec2(round(arm)) * (1 - 2 * (i & 1));
		ivec2 pair = found_at(in_view(pixel + offset), search);
		int candidate = rank_of(pair.x) == rank_of(own) ? pair.x : pair.y;
		float around = gap_to(own, seed - pixel - offset);
		if (candidate != 0 && rank_of(candidate) == rank_of(own) && in_view(pixel + offset) == pixel + offset) {
			around = min(around, gap_to(candidate, offset_of(candidate)));
		}
		sum += around;
		arm = (i & 1) == 0 ? arm : mat2(vec2(0.4, 0.69), vec2(-0.69, 0.4)) * arm;
	}
	return sum / 6.0;
}
