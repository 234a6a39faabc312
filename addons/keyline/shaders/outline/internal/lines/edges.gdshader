// Works out where the true edge lies beside each pixel, from the lengths of the stairs that it
// leaves. The idea is that of Reshetov, "Morphological Antialiasing", 2009.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "shapes.gdshaderinc"
#include "words.gdshaderinc"
#include "edgels.gdshaderinc"

// A longer tread counts as level.
const int LONGEST = 128;
// After the visible layer, the x-ray layer and creases.
const int FINE = 3;

uniform sampler2D cracks : filter_nearest, repeat_disable;
uniform vec2 per_crack;
// The visible layer at twice the size.
uniform sampler2D fine_ids : filter_nearest, repeat_disable;
uniform bool has_fine;
uniform bool wants_direction;

ivec3 cracks_at(ivec2 at) {
	ivec2 texel = at - area_corner;
	bool is_held = texel == clamp(texel, ivec2(0), area_size - 1);
	vec4 bytes = TEXEL(cracks, ivec2(texel.x >> 2, texel.y), per_crack);
	vec2 pair = (texel.x & 2) == 0 ? bytes.xy : bytes.zw;
	int found = is_held ? ROUNDED(((texel.x & 1) == 0 ? pair.x : pair.y) * 255.0) : 0;
	return ivec3(found & 3, (found >> 2) & 3, found >> 4);
}

int fine_group(ivec2 at) {
	return group_of(keyline_unpack_id(TEXEL(fine_ids, at, 0.5 * per_pixel).rgb).x);
}

bool is_crack(ivec2 at, ivec2 side, int layer) {
	if (layer == FINE) {
		return at >> 1 == in_view(at >> 1) && fine_group(at) != fine_group(at + side);
	}
	ivec3 found = cracks_at(at + min(side, ivec2(0)));
	int bits = layer == 0 ? found.x : (layer == 1 ? found.y : found.z);
	return (bits & (layer == 2 ? (side.x != 0 ? 3 : 12) : (side.x != 0 ? 1 : 2))) != 0;
}

// Follows the crack on the side `across` of a pixel. Returns how many pixels it runs for, this one
// too, and which way it steps then: 1 outward, -1 inward, and 0 at a true corner.
ivec2 tread(ivec2 at, ivec2 across, ivec2 along, int layer) {
	int run = 1;
	int stride = 1;
	int growth = 2;
	while (stride > 0 && run < LONGEST) {
		if (is_crack(at + along * (run - 1 + stride), across, layer)) {
			run += stride;
			stride = run < 4 ? 1 : min(stride * growth, 8);
		} else {
			stride >>= 1;
			growth = 1;
		}
	}
	ivec2 last = at + along * (run - 1);
	if (along.x != 0 && along.y != 0) {
		// A diagonal run goes on to one side, for at least two pixels.
		int side = is_crack(last + along + across, across, layer) ? 1 : -1;
		bool goes_on = is_crack(last + along + across * side, across, layer)
				&& is_crack(last + 2 * along + across * side, across, layer);
		return ivec2(run, goes_on && run < LONGEST ? side : 0);
	}
	int turn = is_crack(last, along, layer) ? -1 : int(is_crack(last + across, along, layer));
	return ivec2(run, is_crack(last + along + across * turn, across, layer) && run < LONGEST ? turn : 0);
}

// How far beyond the crack the edge lies at this pixel, its slope from `along`, the length of the tread,
// and 1 if it is one of a flight of stairs.
vec4 measure_along(ivec2 at, ivec2 across, ivec2 along, int layer) {
	// Ahead and behind: this tread, and the next if that matters.
	ivec4 runs = ivec4(0);
	ivec4 turns = ivec4(0);
	for (int i = 0; i < 4; i++) {
		ivec2 way = (i & 1) == 0 ? along : -along;
		ivec2 found = ivec2(0);
		// Each result enters at the end, so the tread that this one follows is always third.
		ivec2 from = i < 2 ? ivec2(0) : ivec2(runs.z, turns.z);
		ivec2 other = i == 2 ? ivec2(runs.w, turns.w) : ivec2(runs.y, turns.y);
		bool is_short = from.x + other.x <= 4 && from.y * other.y < 0;
		bool is_wanted = i < 2 || (from.y != 0 && (is_short || other.y == 0));
		if (is_wanted) {
			found = tread(at + way * from.x + across * from.y, across, way, layer);
		}
		runs = ivec4(runs.yzw, found.x);
		turns = ivec4(turns.yzw, found.y);
	}
	vec2 ends = vec2(runs.xy) - 0.5;
	vec2 heights = 0.5 * vec2(turns.xy);
	float whole = ends.x + ends.y;
	float slope = (heights.x - heights.y) / whole;
	float height = heights.x - slope * ends.x;
	if (turns.x * turns.y > 0) {
		// The tip of a curve.
		float aside = (ends.y - ends.x) / whole;
		height = heights.x * aside * aside;
		slope = 4.0 * heights.x * aside / whole;
	} else if (turns.x * turns.y < 0) {
		// Short treads are rough, so the steps on either side count too.
		if (turns.zw == turns.xy) {
			vec2 outer = ends + vec2(runs.zw);
			float outer_slope = 3.0 * (heights.x - heights.y) / (outer.x + outer.y);
			height = 0.5 * (height + 3.0 * heights.x - outer_slope * outer.x);
			slope = outer_slope;
		}
	} else if (turns.x != turns.y) {
		// One end is a corner, so the tread before the other tells the slope.
		float way = turns.x != 0 ? 1.0 : -1.0;
		float step_height = heights.x + heights.y;
		slope = way * 2.0 * step_height / max(float(runs.z + runs.w), whole);
		height = step_height - way * slope * (turns.x != 0 ? ends.x : ends.y);
	}
	return vec4(height, slope, whole, float(turns.x * turns.y < 0));
}

// The same, along the crack. Near 45 degrees most treads are one pixel long, and it is the lengths of the
// diagonal runs between the others that tell where the edge lies. So those are measured in a second turn.
vec3 measure(ivec2 at, ivec2 across, int layer) {
	vec3 best = vec3(0.0);
	int shear = 0;
	bool is_done = false;
	while (!is_done) {
		vec4 found = measure_along(at, across, ivec2(-across.y, across.x) + across * shear, layer);
		best = vec3(found.x, found.y + float(shear), shear == 0 ? found.z : best.z + 0.2);
		is_done = shear != 0 || found.w == 0.0 || abs(found.y) < 0.7;
		shear = found.y > 0.0 ? 1 : -1;
	}
	return best;
}

// The same, from the two columns of the fine view that the pixel spans. Where that view has no such
// edge, `coarse` stands.
vec3 measure_finely(ivec2 at, ivec2 across, vec3 coarse) {
	int own = group_of(visible_at(at).x);
	vec3 sum = vec3(0.0);
	for (int column = 0; column < 2; column++) {
		// The fine pixel just inside the crack, and then the last one that is on this side.
		ivec2 start = 2 * at + max(across, ivec2(0)) + abs(across.yx) * column;
		int steps = -2;
		while (steps < 2 && fine_group(start + across * (steps + 1)) == own) {
			steps++;
		}
		ivec2 last = start + across * steps;
		vec3 found = vec3(coarse.xy, 0.5);
		if (fine_group(last) == own && fine_group(last + across) != own) {
			found = (measure(last, across, FINE) + vec3(float(steps), 0.0, 0.0)) * vec3(0.5, 1.0, 1.0);
		}
		sum += found;
	}
	return 0.5 * sum + vec3(0.0, 0.0, coarse.z);
}

int angle_code(vec2 direction, int steps) {
	return ROUNDED(atan(direction.y, direction.x) / TAU * float(steps)) & (steps - 1);
}

// Away from the pixels of this shape nearby, which turns smoothly along any edge.
int direction_at(ivec2 at, bool xray, vec2 normal) {
	int own = group_of(spot_at(at, xray).id);
	vec2 middle = 0.5 * normal;
	vec2 sum = 0.05 * normal;
	for (int i = 0; i < 81; i++) {
		ivec2 offset = ivec2(i % 9, i / 9) - 4;
		vec2 way = vec2(offset) - middle;
		float side = group_of(spot_at(at + offset, xray).id) == own ? -1.0 : 1.0;
		sum += way * side * max(1.0 - dot(way, way) / 20.0, 0.0);
	}
	return angle_code(sum, 128);
}

void fragment() {
	ivec2 pixel = PIXEL + area_corner;
	ivec3 own = cracks_at(pixel);
	ivec3 left = cracks_at(pixel - ivec2(1, 0));
	ivec3 above = cracks_at(pixel - ivec2(0, 1));
	// Four bits a layer: right, down, left and up.
	ivec2 outer = own.xy | ((left.xy & ivec2(1)) << 2) | ((above.xy & ivec2(2)) << 2);
	int creased = (own.z & 1) | ((own.z & 4) >> 1) | ((left.z & 2) << 1) | (above.z & 8);
	int sides = outer.x | (outer.y << 4) | (creased << 8);
	ivec4 words = ivec4(0);
	while (sides != 0) {
		int layer = (sides & 15) != 0 ? 0 : ((sides & 240) != 0 ? 1 : 2);
		int open = (sides >> (4 * layer)) & 15;
		sides &= ~(15 << (4 * layer));
		// The side with the longest tread is the one that the edge runs along.
		vec3 best = vec3(0.0);
		ivec2 facing = ivec2(0);
		while (open != 0) {
			int side = open & -open;
			open ^= side;
			ivec2 across = ivec2(int(side == 1) - int(side == 4), int(side == 2) - int(side == 8));
			vec3 found = measure(pixel, across, layer);
			if (has_fine && layer == 0) {
				found = measure_finely(pixel, across, found);
			}
			found.z += abs(found.y) * 0.1;
			facing = found.z > best.z ? across : facing;
			best = found.z > best.z ? found : best;
		}
		// Where many faces meet at a vertex, two that share no edge may leave a speck.
		if (layer == 2 && best.z < 2.5 && best.xy == vec2(0.0) && pen_at(pen_of(visible_at(pixel).x)).is_smooth) {
			continue;
		}
		vec2 normal = normalize(vec2(facing) - best.y * vec2(float(-facing.y), float(facing.x)));
		float depth = clamp(0.5 + best.x, 0.0, 1.0) * dot(normal, vec2(facing));
		words += ivec4(equal(ivec4(layer), ivec4(0, 1, 2, 3))) * ((angle_code(normal, 256) << 7) | int(depth * 126.0 + 1.5));
		if (wants_direction && layer < 2) {
			words.w |= direction_at(pixel, layer == 1, normal) << (7 * layer);
		}
	}
	COLOR = pack_edgels(words);
}
