// Finds the edges nearest to a pixel, for styled lines, and measures the way to them.

#include "edgels.gdshaderinc"
#include "scan.gdshaderinc"
#include "crowd.gdshaderinc"

const float NO_EDGE = 1000.0;

uniform int crease_count;

// An edge of the shape `id`, at the pixel `seed`.
struct Find {
	int id;
	int group;
	int depth;
	ivec2 seed;
	float gap;
	// The layer that it was found in.
	int layer;
	// Its line reaches the pixel, and has no glow.
	bool may_be_third;
};

Find no_find(ivec2 at, int layer) {
	return Find(0, 0, 0, at, NO_EDGE, layer, false);
}

// The edge of the shape under a pixel, those of the two nearest shapes that it lies outside of, and that
// of the foremost other shape whose line reaches it.
struct Finds {
	Find own;
	Find nearest;
	Find next;
	Find third;
};

bool is_of_one_shape(Find kept, int group) {
	return kept.id != 0 && kept.group == group;
}

// Keeps the edge of a shape that the pixel lies outside of.
void keep(inout Finds finds, Find find) {
	bool is_nearest = is_of_one_shape(finds.nearest, find.group);
	Find loser = find;
	if (find.gap < finds.nearest.gap) {
		loser = finds.nearest;
		finds.nearest = find;
	}
	bool is_next = is_of_one_shape(finds.next, find.group);
	bool has_moved_up = is_next && loser.group != find.group;
	if (!is_nearest && (has_moved_up || loser.gap < finds.next.gap)) {
		Find passed = finds.next;
		finds.next = loser;
		loser = passed;
	}
	if (!is_nearest && !is_next) {
		// A third that has come nearer makes way for the one that it passed.
		finds.third.id *= int(finds.third.group != find.group || loser.group == find.group);
		bool leads = finds.third.group == loser.group
				? loser.gap < finds.third.gap
				: is_in_front(Spot(loser.seed, loser.id, loser.depth), Spot(finds.third.seed, finds.third.id, finds.third.depth));
		if (loser.may_be_third && (finds.third.id == 0 || leads)) {
			finds.third = loser;
		}
	}
}

// Keeps the edge toward the pixel at `offset`, if there is one and it is among those that count.
void try_edge(inout Finds finds, Spot here, ivec2 offset, int layer, bool is_of_crowd) {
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
		// These lie in one entry of the table, with the parts that differ() asks for.
		ivec3 measure = measure_of(owner.id);
		float limit = limit_of(owner.id, inside);
		float apart = span(vec2(offset), measure.x);
		if (owner.id != 0 && apart <= limit && !(is_of_crowd && measure.z != 0) && differ(owner, other, xray)) {
			float gap = apart;
			// A soft line is measured from the true edge, which only a pixel beside it knows. A search has
			// that in sevenths, and a scan must choose as it does.
			if (measure.y != 0) {
				int edgel = edgel_at(there.at, layer);
				gap -= edgel == 0 ? 0.0 : float(ROUNDED(edgel_depth(edgel) * 7.0)) / 7.0;
			}
			bool is_inked = measure.z == 0 && gap <= limit - float(measure.y);
			Find find = Find(owner.id, leader_of(owner.id), owner.depth, there.at, gap, layer, is_inked);
			if (!inside) {
				keep(finds, find);
			} else if (gap < finds.own.gap) {
				finds.own = find;
			}
		}
	}
}

// The pixels to try come from a search, from the neighbours, or from a scan.
Finds find_edges(Spot here, int layer) {
	ivec4 candidates = ivec4(0);
	ivec4 crowd = ivec4(0);
	if (has_searches) {
		candidates = ivec4(found_at(here.at, 2 * layer), found_at(here.at, 2 * layer + 1));
		if (has_bare && candidates.y != 0) {
			crowd = crowd_around(here.at, candidates.xy, layer);
		}
	}
	Find none = no_find(here.at, layer);
	Finds finds = Finds(none, none, none, none);
	finds.own.id = here.id;
	finds.own.depth = here.depth;
	Scan scan = scan_around(here.at, layer);
	bool is_scanned = (layer == 0 ? scans.x : scans.y) > 0;
	// A pixel with no edge of its own has none among its four nearest neighbours.
	int count = is_scanned || (neighbor_count == 4 && edgel_at(here.at, layer) == 0) ? 0 : neighbor_count;
	int searched = candidates.zw != ivec2(0) ? 4 : (candidates.y != 0 ? 2 : int(candidates.x != 0));
	for (int i = -searched; i < count || scan.near.x != 0u || crowd != ivec4(0); i++) {
		ivec2 offset = neighbors[clamp(i, 0, 47)];
		bool is_of_crowd = i >= count && crowd != ivec4(0);
		if (i < 0) {
			offset = candidates.x == 0 ? ivec2(0) : offset_of(candidates.x);
			candidates = candidates.yzwx;
		} else if (is_of_crowd) {
			offset = crowd.x == 0 ? ivec2(0) : slid_offset(here.at, crowd.x, layer);
			crowd = ivec4(crowd.yzw, 0);
		} else if (scan.near.x != 0u) {
			offset = take_pixel(scan);
		}
		try_edge(finds, here, offset, layer, is_of_crowd);
	}
	return finds;
}

// Takes the edges of uncut shapes out of the finds of the visible layer. Such a shape has its line from the
// x-ray layer, but where it goes into a floor or a flush neighbour, only the visible layer has its edge.
Finds take_contacts(inout Finds finds, Spot here) {
	Find none = no_find(here.at, 0);
	Finds contacts = Finds(none, none, none, none);
	if (finds.own.gap < NO_EDGE && parts_of(here.id) == UNCUT_PARTS && visible_at(finds.own.seed).x != here.id) {
		ivec2 beside = finds.own.seed + sign(here.at - finds.own.seed);
		if (!is_covered(finds.own.seed, beside, visible_at(beside).y)) {
			contacts.own = finds.own;
		}
		finds.own.gap = NO_EDGE;
	}
	if (finds.third.id != 0 && finds.third.id != here.id && parts_of(finds.third.id) == UNCUT_PARTS) {
		contacts.nearest = finds.third;
		finds.third = none;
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
		bool is_first = finds.nearest.id == 0 || finds.nearest.group == contact.group;
		Find rival = finds.next;
		if (is_first) {
			rival = finds.nearest;
		}
		if (contact.gap < rival.gap || is_covered(pixel, rival.seed, rival.depth)) {
			finds.third.id *= int(finds.third.group != contact.group);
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
	Find best = no_find(here.at, 0);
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
				best = Find(here.id, 0, min(here.depth, there.depth), at, gap, 0, false);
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
