// Godot's depth and height fog, to take off the art that tints a line and to put on that line.
// It leaves out sun scatter, aerial perspective and volumetric fog.

// Its linear colour, and its density.
uniform vec4 fog_light;
// Its begin, end and curve, and 1 if it goes by those.
uniform vec4 fog_depth;
// Its height, and the density below that.
uniform vec4 fog_height;

// Its colour and its share at a place. That stays under 1, so that it can be taken off.
vec4 fog_at(float away, float height) {
	float share = 1.0 - exp(min(-away * fog_light.a, 0.0));
	if (fog_depth.w > 0.0) {
		share = pow(smoothstep(fog_depth.x, fog_depth.y, away), fog_depth.z) * fog_light.a;
	}
	share = max(share, 1.0 - exp(min((height - fog_height.x) * fog_height.y, 0.0)));
	return vec4(fog_light.rgb, min(share, 0.98));
}

// Compatibility fogs in linear colour, but holds and blends its picture in sRGB.
vec3 to_light(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	color = pow((color + 0.055) / 1.055, vec3(2.4));
#endif
	return color;
}

vec3 from_light(vec3 color) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	color = max(1.055 * pow(color, vec3(1.0 / 2.4)) - 0.055, 0.0);
#endif
	return color;
}

vec3 with_fog(vec3 color, vec4 fog) {
	return from_light(mix(to_light(color), fog.rgb, fog.a));
}

vec3 without_fog(vec3 color, vec4 fog) {
	return from_light(max(to_light(max(color, 0.0)) - fog.rgb * fog.a, 0.0) / (1.0 - fog.a));
}
