// How ids, depths, regions and normals are kept in the half-float ID views.
//
// Ten bits a channel is what survives every renderer's 3D pipeline. The ID view spends its thirty
// on a 14-bit id and a 16-bit logarithmic depth. Id 0 is the background or an occluder.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifndef KEYLINE_CODEC
#define KEYLINE_CODEC

// The top eighteen bits of the float 4.0.
const int KEYLINE_FOUR = 0x10200;

// The ALBEDO that leaves these levels, each below 1024, in the view.
vec3 keyline_store(ivec3 levels_) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	// Each level has two neighbouring half floats between 4 and 16, and is stored as the upper one.
	// Material debanding can at worst round that down to the lower.
	return uintBitsToFloat((uvec3(levels_ + KEYLINE_FOUR) << 14u) | uvec3(8192u));
#elif CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// This renderer goes to linear by a cubic and back by a power. Newton's method inverts the cubic.
	vec3 wanted_ = (vec3(levels_) + 0.05) / 1024.0;
	vec3 linear_ = pow((wanted_ + 0.055) / 1.055, vec3(2.4));
	vec3 x_ = max(wanted_, 0.035);
	for (int i_ = 0; i_ < 3; i_++) {
		vec3 cubic_ = x_ * (x_ * (x_ * 0.305306011 + 0.682171111) + 0.012522878);
		x_ -= (cubic_ - linear_) / (x_ * (x_ * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return x_;
#else
	return (vec3(levels_) + 0.05) / 1024.0;
#endif
}

ivec3 keyline_load(vec3 texel_) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	return ivec3(floatBitsToUint(max(texel_, 4.0)) >> 14u) - KEYLINE_FOUR;
#else
	// Adding 2^19 leaves sixteenths of a level in a float's last bits, which is quicker than ivec3().
	return (floatBitsToInt(texel_ * 1024.0 + 524288.5625) - 0x49000000) >> 4;
#endif
}

// `distance_ratio_` runs from 1 at the near plane up to 2^24.
vec3 keyline_pack_depth(int id_, float distance_ratio_) {
	int depth_ = int(min(log2(max(distance_ratio_, 1.0)) / 24.0, 1.0) * 65535.0);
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

#endif
