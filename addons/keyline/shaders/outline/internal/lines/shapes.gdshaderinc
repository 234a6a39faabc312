// Reads the ID views, and says which of two pixels owns the edge between them.
//
// There are two layers of shapes. The visible layer holds what the camera sees. The x-ray layer
// holds the whole silhouettes of some targets, with nothing else in front of them.
//
// With STYLED, every line around a shape of the x-ray layer comes from that layer, except where an
// uncut shape goes into something that it touches.

#include "../../codec.gdshaderinc"
#include "../../../internal/metric.gdshaderinc"
#include "pen.gdshaderinc"

const int VISIBLE_PARTS = 0;
const int ALL_PARTS = 1;
const int HIDDEN_PARTS = 2;
// The visible parts, with no line where something cuts them off.
const int UNCUT_PARTS = 3;
// One step of a depth's code, as a share of the depth.
const float QUANTUM = 0.00025384;

uniform sampler2D ids : filter_nearest, repeat_disable;
uniform sampler2D xray_ids : filter_nearest, repeat_disable;
uniform sampler2D regions : filter_nearest, repeat_disable;
uniform sampler2D normals : filter_nearest, repeat_disable;
uniform ivec2 size;
uniform vec2 per_pixel;
// The part of the screen that the views between the ids and the ink hold.
uniform ivec2 area_corner;
uniform ivec2 area_size;
// The near plane, the depth of an orthogonal view or else 0, and the pixels to a metre at depth 1.
uniform vec3 lens;
uniform bool has_xray;
uniform bool has_unlined;
uniform bool has_order;
uniform bool has_contacts;
uniform bool has_groups;
uniform bool has_regions;
uniform bool has_joins;
uniform bool has_creases;

struct Spot {
	ivec2 at;
	int id;
	int depth;
};

int group_of(int id) {
	int group = id;
	if (has_groups) {
		group = leader_of(id);
	}
	return group;
}

int region_at(ivec2 at) {
	ivec3 levels = keyline_load(TEXEL(regions, at, per_pixel).rgb);
	return levels.x | (levels.y << 10) | (levels.z << 20);
}

ivec3 normal_at(ivec2 at) {
	return keyline_load(TEXEL(normals, at, per_pixel).rgb) - 511;
}

ivec2 visible_at(ivec2 at) {
	return keyline_unpack_id(TEXEL(ids, at, per_pixel).rgb);
}

ivec2 xray_at(ivec2 at) {
	return keyline_unpack_id(TEXEL(xray_ids, at, per_pixel).rgb);
}

ivec2 in_view(ivec2 pixel) {
	return clamp(pixel, ivec2(0), size - 1);
}

bool is_hidden(Spot xray_spot) {
	return group_of(visible_at(xray_spot.at).x) != group_of(xray_spot.id);
}

// Pixels beyond the view repeat its border, so the border itself gets no line.
Spot spot_at(ivec2 pixel, bool xray) {
	ivec2 at = in_view(pixel);
	ivec2 found;
	if (xray) {
		found = xray_at(at);
	} else {
		found = visible_at(at);
	}
	if (has_unlined && parts_of(found.x) == HIDDEN_PARTS && group_of(found.x) == group_of(visible_at(at).x)) {
		found.x = 0;
	}
	return Spot(at, found.x, found.y);
}

// The length in metres that a depth's code is the logarithm of. It is measured from the eye, or from
// the near plane of an orthogonal view.
float span_of(int depth) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	float least = lens.y / 16777216.0;
#else
	float least = lens.y / 8388608.0;
#endif
	return exp(float(depth) * QUANTUM) * (lens.y > 0.0 ? least : lens.x);
}

float view_depth(int depth) {
	return span_of(depth) + (lens.y > 0.0 ? lens.x : 0.0);
}

float pixels_per_metre(float z) {
	return lens.y > 0.0 ? lens.z : lens.z / z;
}

// How much farther a pixel of the visible layer is than `depth`, as a share of that one's span, in
// a measure that changes evenly across a plane.
float rise(ivec2 pixel, int depth) {
	ivec2 found = visible_at(in_view(pixel));
	float steps = float((found == ivec2(0) ? 65535 : found.y) - depth) * QUANTUM;
	return lens.y > 0.0 ? exp(steps) - 1.0 : 1.0 - exp(-steps);
}

// Whether the surface behind `from`, carried on, meets `to`.
bool leads_to(Spot from, Spot to) {
	ivec2 offset = to.at - from.at;
	ivec2 back = -sign(offset);
	vec2 slope = vec2(rise(from.at + ivec2(back.x, 0), from.depth), rise(from.at + ivec2(0, back.y), from.depth));
	vec2 steps = vec2(abs(offset));
	return abs(rise(to.at, from.depth) + dot(slope, steps)) < QUANTUM * (2.0 + 1.5 * (steps.x + steps.y));
}

// The least and the greatest rise toward `way` at a pixel, from its neighbours on the same shape. With
// no such neighbour, any rise may be its own.
vec2 slopes_of(Spot spot, ivec2 way, int depth) {
	vec2 range = vec2(1000.0, -1000.0);
	float own = rise(spot.at, depth);
	for (int side = -1; side <= 1; side += 2) {
		ivec2 beside = spot.at + way * side;
		if (beside == in_view(beside) && visible_at(beside).x == spot.id) {
			float slope = (rise(beside, depth) - own) * float(side);
			range = vec2(min(range.x, slope), max(range.y, slope));
		}
	}
	return range.x > range.y ? range.yx : range;
}

// Whether two shapes lie in one plane at these pixels. A step from one to the other may run nearly along
// a fold, so their slopes across that step must agree too.
bool are_flush(Spot own, Spot other) {
	bool is_flush = leads_to(own, other) && leads_to(other, own);
	if (is_flush) {
		ivec2 apart = abs(other.at - own.at);
		ivec2 aside = apart.x > apart.y ? ivec2(0, 1) : ivec2(1, 0);
		int depth = min(own.depth, other.depth);
		vec2 first = slopes_of(own, aside, depth);
		vec2 second = slopes_of(other, aside, depth);
		float noise = 2.5 * QUANTUM * (lens.y > 0.0 ? exp(float(abs(own.depth - other.depth)) * QUANTUM) : 1.0);
		is_flush = max(first.x - second.y, second.x - first.y) < noise;
	}
	return is_flush;
}

// By how many pixels something stands in front of the edge at `seed`, at this pixel. Ground that leads up
// to the edge does not, though it is nearer.
float clearance(ivec2 pixel, ivec2 seed, int depth) {
	ivec2 shown = visible_at(pixel);
	if (shown == ivec2(0) || shown.y >= depth) {
		return 0.0;
	}
	ivec2 offset = seed - pixel;
	float explained = 0.0;
	for (int axis = 0; axis < 2; axis++) {
		ivec2 along = ivec2(1 - axis, axis) * offset;
		float slope = min(rise(pixel + sign(along), shown.y), -rise(pixel - sign(along), shown.y));
		explained += slope * float(abs(along.x + along.y));
	}
	float steps = float(depth - shown.y) * QUANTUM;
	float behind = (lens.y > 0.0 ? exp(steps) - 1.0 : 1.0 - exp(-steps)) - 1.25 * max(explained, 0.0);
	return (behind - 4.0 * QUANTUM) * span_of(shown.y) * pixels_per_metre(view_depth(shown.y));
}

bool is_covered(ivec2 pixel, ivec2 seed, int depth) {
	return clearance(pixel, seed, depth) > 3.0;
}

// Whether the surface at `ground` only touches the shape at `standing`, where the two meet on the way
// from one pixel to the other. If a third shape lies between, as the next tile may, it must lead up to it.
bool only_touches(Spot ground, Spot standing) {
	ivec2 last = ground.at;
	while (any(greaterThan(abs(standing.at - last), ivec2(1)))) {
		ivec2 middle = (last + standing.at) >> 1;
		ivec2 found = visible_at(middle);
		if (found.x == standing.id) {
			standing = Spot(middle, found.x, found.y);
		} else {
			last = middle;
		}
	}
	int beside = visible_at(last).x;
	return beside != 0 && clearance(beside == ground.id ? last : ground.at, standing.at, standing.depth) <= 1.5;
}

// Whether an edge parts the two pixels, whoever owns it.
bool are_apart(Spot own, Spot other, bool xray) {
	bool parted = own.id != other.id;
	if (has_groups && parted) {
		parted = group_of(own.id) != group_of(other.id);
	}
#ifdef STYLED
	if (has_joins && parted && joins_flush(own.id) && joins_flush(other.id)) {
		parted = !are_flush(own, other);
		// Over one pixel, depth tells only a sharp fold from none.
		if (has_creases && !xray && min(crease_cosine_of(own.id), crease_cosine_of(other.id)) > -1.0) {
			parted = parted || dot(normalize(vec3(normal_at(own.at))), normalize(vec3(normal_at(other.at)))) < 0.98;
		}
	}
#endif
	if (has_regions && !xray && own.id == other.id && is_painted(own.id)) {
		parted = region_at(own.at) != region_at(other.at);
	}
	return parted;
}

// Whether `own` has an edge toward `other`, in this layer.
bool differ(Spot own, Spot other, bool xray) {
	bool parted = are_apart(own, other, xray);
	if (has_regions && parted && own.id == other.id) {
		parted = region_at(own.at) > region_at(other.at);
	}
	if (has_xray && !xray && parted && own.id != other.id) {
#ifdef STYLED
		parted = parts_of(own.id) == VISIBLE_PARTS || parts_of(own.id) == UNCUT_PARTS;
#else
		// Where a target goes behind something, its silhouette goes on in the x-ray layer.
		parted = parts_of(own.id) != ALL_PARTS || group_of(xray_at(other.at).x) != group_of(own.id);
#endif
	}
	return parted;
}

// The one of higher priority. Then, of two blended shapes, the one that Godot draws later.
// Otherwise the nearer.
bool is_in_front(Spot own, Spot other) {
	bool in_front = ((own.depth << 14) | own.id) < ((other.depth << 14) | other.id);
	if (has_order) {
		vec2 turns = vec2(turn_of(own.id), turn_of(other.id));
		if (min(turns.x, turns.y) > 0.0 && turns.x != turns.y) {
			in_front = turns.x > turns.y;
		}
		float lead = priority_of(own.id) - priority_of(other.id);
		in_front = lead == 0.0 ? in_front : lead > 0.0;
	}
	return in_front;
}

// Whether `own` has the line, of two pixels near an edge. Where their shapes only touch, either may be
// the nearer, so their ranks decide. In the x-ray layer that holds for what is in sight.
bool lies_over(Spot own, Spot other, bool xray) {
	bool in_front = is_in_front(own, other);
	if (has_contacts && own.id != 0 && other.id != 0 && own.id != other.id) {
		Spot front = other;
		Spot back = own;
		if (in_front) {
			front = own;
			back = other;
		}
		int rank = contact_rank_of(back.id);
		if (rank > 0 && rank < contact_rank_of(front.id) && front.depth <= back.depth
				&& priority_of(own.id) == priority_of(other.id) && min(turn_of(own.id), turn_of(other.id)) == 0.0
				&& (!xray || (visible_at(own.at).x == own.id && visible_at(other.at).x == other.id))) {
			in_front = in_front != only_touches(front, back);
		}
	}
	return in_front;
}

// Whether an edge between the two pixels would be that of the shape at `here`.
bool is_inside(Spot here, Spot there, bool xray) {
	return there.id == 0 || (here.id != 0 && (there.id == here.id ? differ(here, there, xray) : lies_over(here, there, xray)));
}

// Whether the line between the two pixels is that of `own`.
bool owns(Spot own, Spot other, bool xray) {
	bool nearer = lies_over(own, other, xray);
	bool owned = false;
	if (own.id != 0 && (other.id == 0 || other.id == own.id || nearer)) {
		owned = differ(own, other, xray);
	}
	return owned;
}
