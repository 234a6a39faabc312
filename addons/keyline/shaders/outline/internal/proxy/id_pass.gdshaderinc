// Turns any spatial shader into one for the ID views. The compositor puts the BEGIN and END macros
// around the bodies of vertex() and fragment(), in a private copy of the shader.
//
// KEYLINE_DETAIL  The surface also draws into the region and normal views.
// KEYLINE_PAINTS  The shader paints regions itself, through paint.gdshaderinc.
// KEYLINE_ON_TOP  It has no depth test, so it counts as nearest.
// KEYLINE_LAYERED It writes no depth, so it may lie in the plane of what is under it.
// KEYLINE_CUTS    Its alpha shapes it.
// KEYLINE_DITHERS It may cut by its place on screen. Its code is then fit to be repeated.
// KEYLINE_PROJECTS      It sets its own place in clip space.
// KEYLINE_WRITES_DEPTH  It writes DEPTH.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#include "../../codec.gdshaderinc"

// The render layers of the ID cameras of each kind, as in cameras.rs.
const uint KEYLINE_VISIBLE_CAMERAS = 0x1111u;
const uint KEYLINE_REGION_CAMERAS = 0x4444u;
const uint KEYLINE_NORMAL_CAMERAS = 0x8888u;
// A camera with this layer wants the depth of occluders too.
const uint KEYLINE_WANTS_DEPTH = 0x10000u;
// On a normal camera, that layer means that its view has eight bits, and holds only text.
const uint KEYLINE_ONLY_TEXT = 0x10000u;
// What a user's code reads in place of CAMERA_VISIBLE_LAYERS.
const uint KEYLINE_ID_LAYER = 0x100000u;
// The id of text, which only the normal views hold.
const int KEYLINE_TEXT = 16384;
// The id of what must not be drawn.
const int KEYLINE_SKIP = 16383;

// Negative where each instance has its own id, in the table.
uniform int keyline_one_id;
uniform sampler2D keyline_id_table : filter_nearest;
// The alpha below which there is no surface: x when outlined, y when occluding.
uniform vec2 keyline_thresholds;
// The cameras that see its whole shape, and those that see it at all.
uniform ivec2 keyline_cameras;

// Negative where this camera sees only the opaque parts of an outlined shape.
varying flat int keyline_drawn_id;

int keyline_instance_id(int index_, uint camera_) {
	int id_ = keyline_one_id;
	if (id_ < 0) {
		vec2 bytes_ = texelFetch(keyline_id_table, ivec2(index_ & 1023, index_ >> 10), 0).rg;
		id_ = int(dot(bytes_, vec2(255.0, 65280.0)) + 0.5);
	}
	uvec2 seen_ = uvec2(keyline_cameras) & uvec2(camera_);
	bool wants_occluders_ = (camera_ & (KEYLINE_VISIBLE_CAMERAS | KEYLINE_NORMAL_CAMERAS)) != 0u;
	if (id_ == KEYLINE_SKIP || seen_.y == 0u || (id_ == 0 && !wants_occluders_)) {
		return KEYLINE_SKIP;
	}
	return seen_.x == 0u ? -id_ : id_;
}

vec3 keyline_pack(int id_, float distance_ratio_, uint camera_) {
	vec3 albedo_ = vec3(0.0);
	if (id_ != 0 || (camera_ & KEYLINE_WANTS_DEPTH) != 0u) {
		// An occluder at the near plane must not pass for the background.
		albedo_ = keyline_pack_depth(id_, id_ == 0 ? max(distance_ratio_, 1.001) : distance_ratio_);
	}
	return albedo_;
}

#ifdef KEYLINE_DETAIL
uniform sampler2D keyline_id_mask : filter_nearest, hint_default_black;
varying vec2 keyline_uv;

vec3 keyline_detail(uint camera_, vec3 painted_, vec2 uv_, vec3 across_, vec3 down_) {
	if ((camera_ & KEYLINE_NORMAL_CAMERAS) != 0u) {
		vec3 normal_ = normalize(cross(normalize(across_), normalize(down_)));
		return (camera_ & KEYLINE_ONLY_TEXT) != 0u ? vec3(0.0) : keyline_store(ivec3(normal_ * 511.0 + 511.5));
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

// No normal has a level of 1023, so among normals that marks text. The other two hold its depth.
vec3 keyline_text(float distance_ratio_, uint camera_) {
	return (camera_ & KEYLINE_ONLY_TEXT) != 0u ? keyline_pack_narrow_depth(distance_ratio_) : keyline_pack_id(1023, distance_ratio_);
}

#define KEYLINE_VERTEX_BEGIN keyline_uv = UV;
#define KEYLINE_WRITE if (keyline_drawn_id == KEYLINE_TEXT) { \
		ALBEDO = keyline_text(KEYLINE_DEPTH, CAMERA_VISIBLE_LAYERS); \
	} else if ((CAMERA_VISIBLE_LAYERS & (KEYLINE_REGION_CAMERAS | KEYLINE_NORMAL_CAMERAS)) != 0u) { \
		ALBEDO = keyline_detail(CAMERA_VISIBLE_LAYERS, ALBEDO, keyline_uv, keyline_across, keyline_down); \
	} else { \
		ALBEDO = keyline_pack(abs(keyline_drawn_id), KEYLINE_DEPTH, CAMERA_VISIBLE_LAYERS); \
	}
#else
#define KEYLINE_VERTEX_BEGIN
#define KEYLINE_WRITE ALBEDO = keyline_pack(abs(keyline_drawn_id), KEYLINE_DEPTH, CAMERA_VISIBLE_LAYERS);
#endif

// A view depth as keyline_pack_id takes it, for a camera of any scale.
float keyline_distance_ratio(float depth_, mat4 projection_, uint camera_) {
	float scale_ = projection_[2][2];
	if (projection_[3][3] == 0.0) {
		return depth_ * (1.0 + scale_) / projection_[3][2];
	}
	// The upper layers hold the steps of `Setback` in rust/core/src/outline/snap.rs.
	float setback_ = float(camera_ >> 17u) / (512.0 * abs(projection_[1][1]));
	return (depth_ + setback_ - (projection_[3][2] - 1.0) / scale_) * scale_ * (setback_ > 0.0 ? 2097152.0 : 8388608.0);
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
#define KEYLINE_DEPTH keyline_distance_ratio(keyline_view_depth(DEPTH, INV_PROJECTION_MATRIX), PROJECTION_MATRIX, CAMERA_VISIBLE_LAYERS)
#elif defined(KEYLINE_PROJECTS)
#define KEYLINE_DEPTH keyline_distance_ratio(keyline_view_depth(FRAGCOORD.z, INV_PROJECTION_MATRIX), PROJECTION_MATRIX, CAMERA_VISIBLE_LAYERS)
#elif defined(KEYLINE_LAYERED)
// It counts as nearer by its slope over a few pixels, so that it owns its edge on what it lies on.
#define KEYLINE_DEPTH keyline_distance_ratio(-VERTEX.z - 0.001 * abs(VERTEX.z) - 4.0 * (abs(keyline_across.z) + abs(keyline_down.z)), PROJECTION_MATRIX, CAMERA_VISIBLE_LAYERS)
#else
#define KEYLINE_DEPTH keyline_distance_ratio(-VERTEX.z, PROJECTION_MATRIX, CAMERA_VISIBLE_LAYERS)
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

#define KEYLINE_IS_CUT keyline_is_below(ALPHA, keyline_scissor >= 0.0 \
	? keyline_scissor : keyline_drawn_id <= 0 ? keyline_thresholds.y : keyline_thresholds.x)
#endif

#if defined(KEYLINE_DITHERS)
// Whether a pixel belongs to the surface, given which of the 8 by 8 pixels around it are kept: a
// row to each byte, with its own at 36. Where rows and columns go in and out more than an edge
// would make them, the holes are a dither's. That is part of a shape, and hides nothing.
bool keyline_is_surface(uvec2 kept_, bool outlined_) {
	int count_ = 0;
	int broken_ = 0;
	uint last_ = kept_.x & 255u;
	uint once_ = 0u;
	uint twice_ = 0u;
	for (int y_ = 0; y_ < 8; y_++) {
		uint row_ = ((y_ < 4 ? kept_.x : kept_.y) >> uint(8 * (y_ & 3))) & 255u;
		uint flips_ = (row_ ^ (row_ >> 1u)) & 127u;
		broken_ += int((flips_ & (flips_ - 1u)) != 0u);
		twice_ |= once_ & (row_ ^ last_);
		once_ |= row_ ^ last_;
		last_ = row_;
		for (uint x_ = 0u; x_ < 8u; x_++) {
			count_ += int((row_ >> x_) & 1u);
		}
	}
	broken_ += int(twice_ != 0u) + int((twice_ & (twice_ - 1u)) != 0u);
	// A pattern with under one pixel in sixteen of either kind shows at some pixels and not at others.
	return broken_ < 2 ? (kept_.y & 16u) != 0u : count_ > (outlined_ ? 3 : 60);
}

// Patterns repeat every eight pixels or less, which keeps places from going negative.
#define KEYLINE_REPEAT uvec2 keyline_kept = uvec2(0u); vec3 keyline_albedo = vec3(0.0); \
	for (int keyline_turn = 0; keyline_turn < 64; keyline_turn++) { \
		vec2 keyline_shift = vec2(ivec2(keyline_turn & 7, keyline_turn >> 3) - 4); \
		keyline_shift += 8.0 * step(FRAGCOORD.xy + keyline_shift, vec2(0.0)); \
		vec4 keyline_coord = FRAGCOORD + vec4(keyline_shift, 0.0, 0.0); \
		vec2 keyline_screen_uv = SCREEN_UV + keyline_shift / VIEWPORT_SIZE; \
		bool keyline_gone = false; ALBEDO = vec3(1.0); ALPHA = 1.0;
#define KEYLINE_REPEAT_END uint keyline_bit = uint(!(keyline_gone || KEYLINE_IS_CUT)) << uint(keyline_turn & 31); \
		keyline_kept |= keyline_turn < 32 ? uvec2(keyline_bit, 0u) : uvec2(0u, keyline_bit); \
		keyline_albedo = keyline_turn == 36 ? ALBEDO : keyline_albedo; \
	} ALBEDO = keyline_albedo;
#define KEYLINE_CUT if (keyline_drawn_id == KEYLINE_SKIP || !keyline_is_surface(keyline_kept, keyline_drawn_id > 0)) { discard; }
#elif defined(KEYLINE_CUTS)
#define KEYLINE_CUT if (keyline_drawn_id == KEYLINE_SKIP || KEYLINE_IS_CUT) { discard; }
#elif defined(KEYLINE_PROJECTS)
#define KEYLINE_CUT if (keyline_drawn_id == KEYLINE_SKIP) { discard; }
#else
#define KEYLINE_CUT
#endif

#ifndef KEYLINE_DITHERS
#define KEYLINE_REPEAT
#define KEYLINE_REPEAT_END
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

// Derivatives come first: after a discard they are undefined.
#define KEYLINE_FRAGMENT_BEGIN float keyline_scissor = -1.0; vec4 keyline_unused = vec4(0.0); \
	vec3 keyline_across = dFdx(VERTEX); vec3 keyline_down = dFdy(VERTEX); KEYLINE_REPEAT
// Writing ALPHA puts the surface in the transparent pass, which spares it the depth prepass.
#define KEYLINE_FRAGMENT_END KEYLINE_REPEAT_END KEYLINE_WRITE KEYLINE_CUT ALPHA = 1.0;
