// Turns any spatial shader into one for the ID views. The compositor puts the BEGIN and END macros
// around the bodies of vertex() and fragment(), in a private copy of the shader.
//
// KEYLINE_DETAIL  The surface also draws into the region and normal views.
// KEYLINE_PAINTS  The shader paints regions itself, through paint.gdshaderinc.
// KEYLINE_ON_TOP  It has no depth test, so it counts as nearest.
// KEYLINE_CUTS    Its alpha shapes it.
// KEYLINE_PROJECTS      It sets its own place in clip space.
// KEYLINE_WRITES_DEPTH  It writes DEPTH.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#include "../../codec.gdshaderinc"

const uint KEYLINE_XRAY_CAMERA = 0x200000u;
const uint KEYLINE_REGION_CAMERA = 0x400000u;
const uint KEYLINE_NORMAL_CAMERA = 0x800000u;
// The id of what must not be drawn.
const int KEYLINE_SKIP = 16383;

// Negative where each instance has its own id, in the table.
uniform int keyline_one_id;
uniform sampler2D keyline_id_table : filter_nearest;
// The alpha below which there is no surface: x when outlined, y when occluding.
uniform vec2 keyline_thresholds;

varying flat int keyline_drawn_id;

int keyline_instance_id(int index_, uint camera_) {
	int id_ = keyline_one_id;
	if (id_ < 0) {
		vec2 bytes_ = texelFetch(keyline_id_table, ivec2(index_ & 1023, index_ >> 10), 0).rg;
		id_ = int(dot(bytes_, vec2(255.0, 65280.0)) + 0.5);
	}
	return id_ == 0 && camera_ >= KEYLINE_XRAY_CAMERA ? KEYLINE_SKIP : id_;
}

#ifdef KEYLINE_DETAIL
uniform sampler2D keyline_id_mask : filter_nearest, hint_default_black;
varying vec2 keyline_uv;

vec3 keyline_detail(uint camera_, vec3 painted_, vec2 uv_, vec3 across_, vec3 down_) {
	if (camera_ == KEYLINE_NORMAL_CAMERA) {
		vec3 normal_ = normalize(cross(normalize(across_), normalize(down_)));
		return keyline_store(ivec3(normal_ * 511.0 + 511.5));
	}
	ivec2 size_ = textureSize(keyline_id_mask, 0);
	vec2 tiled_ = mix(fract(uv_), uv_, equal(uv_, vec2(1.0)));
	vec4 mask_ = texelFetch(keyline_id_mask, min(ivec2(tiled_ * vec2(size_)), size_ - 1), 0);
	// The spare bits tell clear texels from opaque ones.
	ivec3 levels_ = mask_.a < 0.5 ? ivec3(256) : ivec3(clamp(mask_.rgb, 0.0, 1.0) * 255.0 + 0.5);
#ifdef KEYLINE_PAINTS
	levels_ ^= ivec3(clamp(painted_, 0.0, 1.0) * 1020.0 + 0.5);
#endif
	return keyline_store(levels_);
}

#define KEYLINE_VERTEX_BEGIN keyline_uv = UV;
#define KEYLINE_WRITE vec3 keyline_across = dFdx(VERTEX); vec3 keyline_down = dFdy(VERTEX); \
	if (CAMERA_VISIBLE_LAYERS >= KEYLINE_REGION_CAMERA) { \
		ALBEDO = keyline_detail(CAMERA_VISIBLE_LAYERS, ALBEDO, keyline_uv, keyline_across, keyline_down); \
	} else { \
		ALBEDO = keyline_pack_id(keyline_drawn_id, KEYLINE_DEPTH); \
	}
#else
#define KEYLINE_VERTEX_BEGIN
#define KEYLINE_WRITE ALBEDO = keyline_pack_id(keyline_drawn_id, KEYLINE_DEPTH);
#endif

// A view depth as keyline_pack_id takes it, for a camera of any scale.
float keyline_distance_ratio(float depth_, mat4 projection_) {
	float scale_ = projection_[2][2];
	if (projection_[3][3] == 0.0) {
		return depth_ * (1.0 + scale_) / projection_[3][2];
	}
	return (depth_ - (projection_[3][2] - 1.0) / scale_) * scale_ * 8388608.0;
}

float keyline_view_depth(float buffered_, mat4 inverse_projection_) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	buffered_ = 2.0 * buffered_ - 1.0;
#endif
	vec4 point_ = inverse_projection_ * vec4(0.0, 0.0, buffered_, 1.0);
	return -point_.z / point_.w;
}

#if defined(KEYLINE_ON_TOP)
#define KEYLINE_DEPTH 0.0
#elif defined(KEYLINE_WRITES_DEPTH)
#define KEYLINE_DEPTH keyline_distance_ratio(keyline_view_depth(DEPTH, INV_PROJECTION_MATRIX), PROJECTION_MATRIX)
#elif defined(KEYLINE_PROJECTS)
#define KEYLINE_DEPTH keyline_distance_ratio(keyline_view_depth(FRAGCOORD.z, INV_PROJECTION_MATRIX), PROJECTION_MATRIX)
#else
#define KEYLINE_DEPTH keyline_distance_ratio(-VERTEX.z, PROJECTION_MATRIX)
#endif

#ifdef KEYLINE_CUTS
bool keyline_is_below(float alpha_, float threshold_) {
	vec2 pair_ = vec2(alpha_, threshold_);
#if CURRENT_RENDERER == RENDERER_MOBILE
	// This renderer compares them as half floats.
	pair_ = unpackHalf2x16(packHalf2x16(pair_));
#endif
	return pair_.x < pair_.y;
}

#define KEYLINE_CUT if (keyline_drawn_id == KEYLINE_SKIP || keyline_is_below(ALPHA, keyline_scissor >= 0.0 \
	? keyline_scissor : keyline_drawn_id == 0 ? keyline_thresholds.y : keyline_thresholds.x)) { discard; }
#elif defined(KEYLINE_PROJECTS)
#define KEYLINE_CUT if (keyline_drawn_id == KEYLINE_SKIP) { discard; }
#else
#define KEYLINE_CUT
#endif

#define KEYLINE_VERTEX_END int keyline_own_id = keyline_instance_id(INSTANCE_ID, CAMERA_VISIBLE_LAYERS); \
	keyline_drawn_id = keyline_own_id; \
	if (keyline_own_id == KEYLINE_SKIP) { VERTEX = vec3(0.0); }

// These outputs would blend or tint the ids, so the shader's writes to them go to local variables.
#define ALPHA_SCISSOR_THRESHOLD keyline_scissor
#define ALPHA_HASH_SCALE keyline_unused.x
#define ALPHA_ANTIALIASING_EDGE keyline_unused.y
#define ALPHA_TEXTURE_COORDINATE keyline_unused.zw
#define PREMUL_ALPHA_FACTOR keyline_unused.x
#define FOG keyline_unused

#define KEYLINE_FRAGMENT_BEGIN float keyline_scissor = -1.0; vec4 keyline_unused = vec4(0.0);
// Writing ALPHA puts the surface in the transparent pass, which spares it the depth prepass.
#define KEYLINE_FRAGMENT_END KEYLINE_WRITE KEYLINE_CUT ALPHA = 1.0;
