// What the three barycentric materials share.

#include "wire.gdshaderinc"
#include "wire_uniforms.gdshaderinc"

group_uniforms texture;
// For stacked layouts: a picture of one triangle, such as wire_texture.svg, drawn in place of lines.
uniform bool use_wire_texture = false;
uniform sampler2D wire_texture : source_color, filter_linear_mipmap_anisotropic, repeat_disable;
uniform int wire_texture_channel : hint_enum("UV", "UV2") = 0;
group_uniforms;

// The wires' colour and opacity at this pixel. `position` is in view space.
vec4 wire_paint(vec4 color, vec4 fragcoord, vec3 position, vec2 uv, vec2 uv2) {
	bool unwrapped = wire_is_unwrapped();
	vec4 wire = vec4(1.0);
	if (use_wire_texture) {
		wire = texture(wire_texture, wire_texture_channel == 0 ? uv : uv2);
	} else {
		wire.a = wire_mask_styled(fragcoord, wire_style());
	}
	wire.a *= wire_distance_fade(position);
	return unwrapped ? color * wire : wire_fallback(color, fragcoord);
}

// The brightness of a flat face under a lamp beside the camera, so that a fill needs no lights.
float wire_flat_shade(vec3 position) {
	vec3 normal = cross(dFdx(position), dFdy(position));
	normal *= sign(normal.z) / max(length(normal), WIRE_TINY);
	float shade = clamp(0.5 + dot(normal, vec3(-0.1, 0.2, 0.5)), 0.3, 1.0);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	return shade;
#else
	// These renderers give a shader linear colours.
	return pow(shade, 2.2);
#endif
}
