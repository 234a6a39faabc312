// Reads a mesh's edges and points, as rust/core/src/ink/tables.rs packs them.

// The twins of `Kind` and `Flags` in rust/core/src/ink/edges.rs.
const int INK_SMOOTH = 0, INK_CREASE = 1, INK_BORDER = 2, INK_CONTACT = 3;
const int INK_TWO_SIDED = 8, INK_SPLIT = 16, INK_FIRST_FACE_ONLY = 32, INK_CONTOUR_ONLY = 64;

uniform highp usampler2D ink_edges : filter_nearest, repeat_disable;
uniform highp usampler2D ink_points : filter_nearest, repeat_disable;
// A bit for each edge of each instance, which is set on a seam.
uniform highp usampler2D ink_hidden : filter_nearest, repeat_disable;
// The powers of two that the rows of those three have. The last is -1 if no edge is hidden.
uniform ivec3 ink_rows;
// The bits of one instance in `ink_hidden`, or 0 if the mesh is drawn once.
uniform int ink_hidden_stride;
uniform bool ink_has_many_points;
uniform int ink_first_paint;

struct InkEdge {
	// Its start and end, and a point in each face. A line has the points before and after it.
	ivec4 points;
	int kind;
	int flags;
};

struct InkPoint {
	vec3 position;
	// Its normal, or how far along a line it is.
	uint tag;
};

struct InkPaint {
	vec2 uv;
	vec2 uv2;
	vec4 color;
};

ivec2 ink_texel(int number_, int power_) {
	return ivec2(number_ & ((1 << power_) - 1), number_ >> power_);
}

uvec2 ink_words(uvec4 texel_) {
	return texel_.xz | (texel_.yw << 16u);
}

InkEdge ink_edge(int number_) {
	int first_ = ink_has_many_points ? 2 * number_ : number_;
	ivec4 low_ = ivec4(texelFetch(ink_edges, ink_texel(first_, ink_rows.x), 0));
	ivec4 code_ = (low_ >> 14) << ivec4(0, 2, 4, 6);
	int bits_ = code_.x | code_.y | code_.z | code_.w;
	ivec4 points_ = low_ & ivec4(16383);
	if (ink_has_many_points) {
		points_ |= ivec4(texelFetch(ink_edges, ink_texel(first_ + 1, ink_rows.x), 0)) << 14;
	}
	return InkEdge(points_, bits_ & 7, bits_);
}

InkPoint ink_point(int number_) {
	uvec2 first_ = ink_words(texelFetch(ink_points, ink_texel(2 * number_, ink_rows.y), 0));
	uvec2 second_ = ink_words(texelFetch(ink_points, ink_texel(2 * number_ + 1, ink_rows.y), 0));
	return InkPoint(uintBitsToFloat(uvec3(first_, second_.x)), second_.y);
}

vec3 ink_normal(uint tag_) {
	return vec3((uvec3(tag_) >> uvec3(0u, 10u, 20u)) & uvec3(1023u)) / 511.0 - 1.0;
}

InkPaint ink_paint(int point_) {
	int first_ = ink_first_paint + 2 * point_;
	uvec2 uv_ = ink_words(texelFetch(ink_edges, ink_texel(first_, ink_rows.x), 0));
	uvec2 rest_ = ink_words(texelFetch(ink_edges, ink_texel(first_ + 1, ink_rows.x), 0));
	vec4 color_ = vec4((uvec4(rest_.x) >> uvec4(0u, 8u, 16u, 24u)) & uvec4(255u)) / 255.0;
	return InkPaint(uintBitsToFloat(uv_), unpackHalf2x16(rest_.y), color_);
}

bool ink_is_hidden(int number_, int instance_) {
	bool is_hidden_ = false;
	if (ink_rows.z >= 0) {
		int bit_ = instance_ * ink_hidden_stride + number_;
		uvec2 words_ = ink_words(texelFetch(ink_hidden, ink_texel(bit_ >> 6, ink_rows.z), 0));
		is_hidden_ = ((((bit_ & 32) == 0 ? words_.x : words_.y) >> uint(bit_ & 31)) & 1u) != 0u;
	}
	return is_hidden_;
}
