// How ids, depths, regions and normals are kept in the half-float ID views.
//
// Ten bits a channel is what survives every renderer's 3D pipeline. The ID view spends its thirty
// on a 14-bit id and a 16-bit logarithmic depth. Id 0 is the background or an occluder.

#ifndef KEYLINE_CODEC
#define KEYLINE_CODEC

// The top eighteen bits of the float 4.0.
const int KEYLINE_FOUR = 0x10200;

// The ALBEDO that leaves these levels, each below 1024, in the view.
vec3 keyline_store(ivec3 levels) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	// Each level has two neighbouring half floats between 4 and 16, and is stored as the upper one.
	// Material debanding can at worst round that down to the lower.
	return uintBitsToFloat((uvec3(levels + KEYLINE_FOUR) << 14u) | uvec3(8192u));
#elif CURRENT_RENDERER == RENDERER_COMPATIBILITY
	// This renderer goes to linear by a cubic and back by a power. Newton's method inverts the cubic.
	vec3 wanted = (vec3(levels) + 0.05) / 1024.0;
	vec3 linear = pow((wanted + 0.055) / 1.055, vec3(2.4));
	vec3 x = max(wanted, 0.035);
	for (int i = 0; i < 3; i++) {
		vec3 cubic = x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878);
		x -= (cubic - linear) / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return x;
#else
	return (vec3(levels) + 0.05) / 1024.0;
#endif
}

ivec3 keyline_load(vec3 texel) {
#if CURRENT_RENDERER == RENDERER_MOBILE
	return ivec3(floatBitsToUint(max(texel, 4.0)) >> 14u) - KEYLINE_FOUR;
#else
	return ivec3(texel * 1024.0 + 0.6);
#endif
}

// `distance_ratio` runs from 1 at the near plane up to 2^24.
vec3 keyline_pack_id(int id, float distance_ratio) {
	vec3 albedo = vec3(0.0);
	if (id != 0) {
		int depth = int(min(log2(max(distance_ratio, 1.0)) / 24.0, 1.0) * 65535.0);
		albedo = keyline_store(ivec3(id & 1023, ((id >> 10) << 6) | (depth >> 10), depth & 1023));
	}
	return albedo;
}

// The id in x, and in y a depth that grows with distance.
ivec2 keyline_unpack_id(vec3 texel) {
	ivec3 levels = keyline_load(texel);
	return ivec2(levels.x | ((levels.y >> 6) << 10), ((levels.y & 63) << 10) | levels.z);
}

#endif
