// Reads the table of shapes and pens that `StyleTable` in rust/core/src/outline/table.rs fills.

#include "../../../internal/texel.gdshaderinc"

// Where a pen's colours lie, from its place. Then come the rows of its style, colours first.
const int PEN_HIDDEN_COLOR = 0;
const int PEN_HIDDEN_FILL = 1;
const int PEN_CREASE_COLOR = 2;
const int PEN_RIDGE_COLOR = 3;
const int PEN_STYLE = 6;
const int PEN_COLOR = 6;
const int PEN_FILL = 7;
const int PEN_GLOW = 8;
const int PEN_FLASH = 9;
const int PEN_MODULATE = 10;

// Each float lies in two 16-bit integers, so an entry takes two texels.
uniform highp usampler2D styles : filter_nearest, repeat_disable;
uniform vec2 per_entry;

// The numbers of `GpuPen` in rust/core/src/outline/pen.rs.
struct Pen {
	int corners;
	// Whether its search is for the true edge.
	bool is_smooth;
	// In pixels.
	float crease_width;
	// 0 where the unit is a metre.
	float pixels_per_unit;
	// The material that colours it, or 0.
	int painter;
	// The place of the pen that shows through it as it fades, or 0.
	int under;
	bool stays_on_screen;
	// The place of the next line of its chain, or 0.
	int next;
};

vec4 entry(int index) {
	ivec2 at = ivec2(2 * (index & 511), index >> 9);
	uvec4 first = TEXEL(styles, at, per_entry);
	uvec4 second = TEXEL(styles, at + ivec2(1, 0), per_entry);
	return uintBitsToFloat(uvec4(first.xz | (first.yw << 16u), second.xz | (second.yw << 16u)));
}

Pen pen_at(int place) {
	vec4 row_4 = entry(place + 4);
	vec4 row_5 = entry(place + 5);
	Pen pen;
	pen.corners = ROUNDED(row_4.x);
	pen.is_smooth = row_4.y > 0.0;
	pen.crease_width = row_4.z;
	pen.pixels_per_unit = row_4.w;
	pen.painter = ROUNDED(row_5.x);
	pen.under = ROUNDED(row_5.y);
	pen.stays_on_screen = row_5.z > 0.0;
	pen.next = ROUNDED(row_5.w);
	return pen;
}

vec4 shape(int id, int row) {
	return entry(id * 4 + row);
}

// No edge matters to a pixel that is farther than this from the pixel across it.
float limit_of(int id, bool inside) {
	vec4 limits = shape(id, 0);
	return inside ? limits.y : limits.x;
}

// The id that stands for its merge group.
int leader_of(int id) {
	return ROUNDED(shape(id, 0).z);
}

int parts_of(int id) {
	return ROUNDED(shape(id, 0).w) & 3;
}

// Its pen's corners, 1 if its search is for the true edge, and 1 if it glows.
ivec3 measure_of(int id) {
	return (ivec3(ROUNDED(shape(id, 0).w)) >> ivec3(2, 4, 5)) & ivec3(3, 1, 1);
}

// The place of its pen.
int pen_of(int id) {
	return ROUNDED(shape(id, 1).x);
}

// For plain lines its rank from front to back, and for styled ones its radius in pixels.
float rank_or_radius_of(int id) {
	return shape(id, 1).y;
}

bool is_painted(int id) {
	return shape(id, 1).z > 0.0;
}

// Its turn among the blended shapes, or 0.
float turn_of(int id) {
	return shape(id, 1).w;
}

float priority_of(int id) {
	return shape(id, 2).x;
}

// Negative for a shape of another layer, whose line only keeps ours away.
float opacity_of(int id) {
	return shape(id, 2).y;
}

// -1 for a shape with no creases.
float crease_cosine_of(int id) {
	return shape(id, 2).z;
}

float depth_threshold_of(int id) {
	return shape(id, 2).w;
}

// The pixel and the depth that its dashes and wobble keep to.
vec3 anchor_of(int id) {
	return shape(id, 3).xyz;
}

int flags_of(int id) {
	return ROUNDED(shape(id, 3).w);
}

bool joins_flush(int id) {
	return (flags_of(id) & 1) != 0;
}

// For the scene: whether its ink comes after the blended surfaces, and whether it takes no fog.
ivec2 scene_flags_of(int id) {
	return ivec2(flags_of(id) >> 1, flags_of(id) >> 2) & ivec2(1);
}

// Where two shapes touch, the one of the lower rank has the line. 0 for a shape that touches nothing.
int contact_rank_of(int id) {
	return flags_of(id) >> 3;
}
