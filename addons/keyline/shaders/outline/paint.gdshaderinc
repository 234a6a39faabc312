// For shaders that paint real colour for the colour camera, and regions for the ID camera.
// A line falls wherever the painted value changes.
//
//	void fragment() {
//		if (keyline_is_id_camera(CAMERA_VISIBLE_LAYERS)) {
//			ALBEDO = keyline_id(UV.x < 0.5 ? 1 : 2);
//		} else {
//			ALBEDO = texture(albedo, UV).rgb;
//		}
//	}
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifndef KEYLINE_PAINT
#define KEYLINE_PAINT

// The compositor's ID cameras see only layers 21 to 24, which the inspector does not offer.
// To serve an ID camera of your own too, define this as its cull mask before the include.
#ifndef KEYLINE_OWN_ID_LAYERS
#define KEYLINE_OWN_ID_LAYERS 0u
#endif

// Whether the camera with these layers wants ids. The answer means nothing in a shadow pass, so
// do not discard or move vertices by it.
bool keyline_is_id_camera(uint camera_layers_) {
	return camera_layers_ != 0u && (camera_layers_ & ~(0xF00000u | uint(KEYLINE_OWN_ID_LAYERS))) == 0u;
}

// The ALBEDO for a numbered region, from 0 to 16,777,215.
vec3 keyline_id(int region_) {
	return vec3(ivec3(region_, region_ >> 8, region_ >> 16) & ivec3(255)) / 255.0;
}

// The ALBEDO for the regions painted in a texture. It reads whole texels, so edges stay sharp.
vec3 keyline_mask(sampler2D mask_, vec2 uv_) {
	ivec2 size_ = textureSize(mask_, 0);
	vec2 tiled_ = mix(fract(uv_), uv_, equal(uv_, vec2(1.0)));
	return texelFetch(mask_, min(ivec2(tiled_ * vec2(size_)), size_ - 1), 0).rgb;
}

#endif
