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

#ifndef KEYLINE_PAINT
#define KEYLINE_PAINT

// The compositor's ID cameras see only layers 21 to 24, which the inspector does not offer.
// To serve an ID camera of your own too, define this as its cull mask before the include.
#ifndef KEYLINE_OWN_ID_LAYERS
#define KEYLINE_OWN_ID_LAYERS 0u
#endif

// Whether the camera with these layers wants ids. The answer means nothing in a shadow pass, so
// do not discard or move vertices by it.
bool keyline_is_id_camera(uint camera_layers) {
	return camera_layers != 0u && (camera_layers & ~(0xF00000u | uint(KEYLINE_OWN_ID_LAYERS))) == 0u;
}

// The ALBEDO for a numbered region, from 0 to 16,777,215.
vec3 keyline_id(int region) {
	return vec3(ivec3(region, region >> 8, region >> 16) & ivec3(255)) / 255.0;
}

// The ALBEDO for the regions painted in a texture. It reads whole texels, so edges stay sharp.
vec3 keyline_mask(sampler2D mask, vec2 uv) {
	ivec2 size = textureSize(mask, 0);
	vec2 tiled = mix(fract(uv), uv, equal(uv, vec2(1.0)));
	return texelFetch(mask, min(ivec2(tiled * vec2(size)), size - 1), 0).rgb;
}

#endif
