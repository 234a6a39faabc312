// Reads the ID views and the style table, and says which of two pixels owns the edge between them.
//
// There are two layers of shapes. The visible layer holds what the camera sees. The x-ray layer
// holds the targets that show through, with nothing else in front of them.

#include "../../codec.gdshaderinc"

const int ALL_PARTS = 1;
const int HIDDEN_PARTS = 2;
const int ROUND = 0;
const int SQUARE = 1;

uniform sampler2D ids : filter_nearest;
uniform sampler2D xray_ids : filter_nearest;
uniform sampler2D regions : filter_nearest;
// The layout is that of rust/core/src/outline/styles.rs.
uniform highp sampler2D styles : filter_nearest;
uniform ivec2 size;
uniform int corners;
uniform bool has_xray;
uniform bool has_unlined;
uniform bool has_order;
uniform bool has_groups;
uniform bool has_regions;

struct Spot {
	ivec2 at;
	int id;
	int depth;
};

vec4 style(int id, int field) {
	return texelFetch(styles, ivec2((id & 127) * 5 + field, id >> 7), 0);
}

// A line inks the pixels no farther than this from its edge.
float limit_of(int id, bool inside) {
	vec4 line = style(id, 0);
	return inside ? line.y : line.x;
}

int group_of(int id) {
	int group = id;
	if (has_groups) {
		group = int(style(id, 0).z);
	}
	return group;
}

int visibility_of(int id) {
	return int(style(id, 0).w);
}

int region_at(ivec2 at) {
	ivec3 levels = keyline_load(texelFetch(regions, at, 0).rgb);
	return levels.x | (levels.y << 10) | (levels.z << 20);
}

bool is_painted(int id) {
	return style(id, 1).z > 0.0;
}

ivec2 visible_at(ivec2 at) {
	return keyline_unpack_id(texelFetch(ids, at, 0).rgb);
}

ivec2 xray_at(ivec2 at) {
	return keyline_unpack_id(texelFetch(xray_ids, at, 0).rgb);
}

bool is_hidden(Spot xray_spot) {
	return group_of(visible_at(xray_spot.at).x) != group_of(xray_spot.id);
}

// Pixels beyond the view repeat its border, so the border itself gets no line.
Spot spot_at(ivec2 pixel, bool xray) {
	ivec2 at = clamp(pixel, ivec2(0), size - 1);
	ivec2 found = visible_at(at);
	if (has_xray || has_unlined) {
		int seen = found.x;
		if (xray) {
			found = xray_at(at);
		}
		if (visibility_of(found.x) == HIDDEN_PARTS && group_of(found.x) == group_of(seen)) {
			found.x = 0;
		}
	}
	return Spot(at, found.x, found.y);
}

// Whether an edge parts the two pixels, whoever owns it.
bool differ(Spot own, Spot other, bool xray) {
	bool parted = own.id != other.id;
	if (has_groups && parted) {
		parted = group_of(own.id) != group_of(other.id);
	}
	if (has_regions && !xray && own.id == other.id && is_painted(own.id)) {
		parted = region_at(own.at) > region_at(other.at);
	}
	// Where a target goes behind something, its silhouette goes on in the x-ray layer.
	if (has_xray && !xray && parted && own.id != other.id && visibility_of(own.id) == ALL_PARTS) {
		parted = group_of(xray_at(other.at).x) != group_of(own.id);
	}
	return parted;
}

// Of two blended shapes, the one that Godot draws later. Otherwise the nearer.
bool is_in_front(Spot own, Spot other) {
	bool in_front = ((own.depth << 14) | own.id) < ((other.depth << 14) | other.id);
	if (has_order) {
		vec2 turns = vec2(style(own.id, 1).w, style(other.id, 1).w);
		if (min(turns.x, turns.y) > 0.0 && turns.x != turns.y) {
			in_front = turns.x > turns.y;
		}
	}
	return in_front;
}

// Whether the line between the two pixels is that of `own`.
bool owns(Spot own, Spot other, bool xray) {
	bool nearer = is_in_front(own, other);
	bool owned = false;
	if (own.id != 0 && (other.id == 0 || other.id == own.id || nearer)) {
		owned = differ(own, other, xray);
	}
	return owned;
}

float span(ivec2 offset) {
	vec2 size_of = abs(vec2(offset));
	if (corners == ROUND) {
		return length(size_of);
	}
	return corners == SQUARE ? max(size_of.x, size_of.y) : size_of.x + size_of.y;
}
