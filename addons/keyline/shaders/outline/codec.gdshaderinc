// How ids, depths, regions and normals are kept in the half-float ID views.
//
// Ten bits a channel is what survives every renderer's 3D pipeline. The ID view spends its thirty
// on a 14-bit id and a 16-bit logarithmic depth. Id 0 is the background or an occluder.
//
// Integers are taken from the bits of floats, since int() is slow on Mesa's software drivers.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifndef KEYLINE_CODEC
#define KEYLINE_CODEC

// The top eighteen bits of the float 4.0.
const int KEYLINE_FOUR = 0x10200;

// Compatibility takes ALBEDO to linear and back, by curves that Godot may change. probe.gdshader finds
// which of these it has: 0, a cubic and then a plain power. 1, sRGB's own both ways. 2, sRGB's own and
// then a plain power.
#ifndef KEYLINE_CURVES
#define KEYLINE_CURVES 0
#endif

// The ALBEDO that leaves these levels, each below 1024, in the view.
vec3 keyline_store_through(ivec3 levels_, int curves_) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	// Each level has two neighbouring half floats between 4 and 16, and is stored as the upper one.
	// Material debanding can at worst round that down to the lower.
	return uintBitsToFloat((uvec3(levels_ + KEYLINE_FOUR) << 14u) | uvec3(8192u));
#elif CURRENT_RENDERER == RENDERER_COMPATIBILITY
	vec3 x_ = (vec3(levels_) + 0.05) / 1024.0;
	if (curves_ != 0) {
		vec3 toe_ = 12.92 * pow((x_ + 0.055) / 1.055, vec3(2.4));
		return curves_ == 1 ? x_ : mix(x_, toe_, lessThan(x_, vec3(0.04045)));
	}
	// The cubic is x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878). This is a minimax fit to the
	// inverse of it and the power, right to a thousandth of a level.
	return (0.0268466392 + x_ * (1.11826338 + x_ * (13.0223154 + x_ * (32.0861794 + x_ * 2.63289371))))
			/ (1.0 + x_ * (14.4321599 + x_ * (29.3451787 + x_ * 4.1092019)));
#else
	return (vec3(levels_) + 0.05) / 1024.0;
#endif
}

vec3 keyline_store(ivec3 levels_) {
	return keyline_store_through(levels_, KEYLINE_CURVES);
}

ivec3 keyline_load(vec3 texel_) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	return ivec3(floatBitsToUint(max(texel_, 4.0)) >> 14u) - KEYLINE_FOUR;
#else
	// Adding 2^19 leaves sixteenths of a level in the last bits.
	return (floatBitsToInt(texel_ * 1024.0 + 524288.5625) - 0x49000000) >> 4;
#endif
}

// `distance_ratio_` runs from 1 at the near plane up to 2^24.
float keyline_depth_steps(float distance_ratio_) {
	return floor(min(log2(max(distance_ratio_, 1.0)) / 24.0, 1.0) * 65535.0);
}

vec3 keyline_pack_depth(int id_, float distance_ratio_) {
	int depth_ = floatBitsToInt(keyline_depth_steps(distance_ratio_) + 8388608.0) & 65535;
	return keyline_store(ivec3(id_ & 1023, ((id_ >> 10) << 6) | (depth_ >> 10), depth_ & 1023));
}

// The same, but id 0 has no depth.
vec3 keyline_pack_id(int id_, float distance_ratio_) {
	vec3 albedo_ = vec3(0.0);
	if (id_ != 0) {
		albedo_ = keyline_pack_depth(id_, distance_ratio_);
	}
	return albedo_;
}

// The id in x, and in y a depth that grows with distance.
ivec2 keyline_unpack_id(vec3 texel_) {
	ivec3 levels_ = keyline_load(texel_);
	return ivec2(levels_.x | ((levels_.y >> 6) << 10), ((levels_.y & 63) << 10) | levels_.z);
}

// A depth alone fits a view of eight bits, as three digits of base 41. They take every fourth byte from 92
// up: Mobile draws in ten linear bits, which are too coarse for darker bytes, and debanding adds noise.
vec3 keyline_pack_narrow_depth(float distance_ratio_) {
	vec3 wholes_ = floor((keyline_depth_steps(distance_ratio_) + 0.5) / vec3(1.0, 41.0, 1681.0));
	vec3 shown_ = (92.0 + 4.0 * (wholes_ - 41.0 * vec3(wholes_.yz, 0.0))) / 255.0;
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return keyline_store(ivec3(shown_ * 1024.0 + 0.5));
#else
	return pow((shown_ + 0.055) / 1.055, vec3(2.4));
#endif
}

// Negative where the view is black.
int keyline_unpack_narrow_depth(vec3 texel_) {
	float steps_ = dot(floor(texel_ * 63.75 - 22.5), vec3(1.0, 41.0, 1681.0));
	return floatBitsToInt(steps_ + 12582912.0) - 0x4B400000;
}

#endif
