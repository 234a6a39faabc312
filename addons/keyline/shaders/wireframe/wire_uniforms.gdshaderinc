// The parameters that all of Keyline's wire materials have. WireframeOverlay3D's match them.

#include "wire_math.gdshaderinc"

uniform vec4 wire_color : source_color = vec4(1.0);
// The full width of a line.
uniform float wire_width : hint_range(0.0, 64.0, 0.001) = 1.0;
uniform int width_unit : hint_enum("Pixels", "World") = 0;

group_uniforms dashes;
// In world units. Zero gives unbroken lines.
uniform float dash_length : hint_range(0.0, 10.0, 0.001) = 0.0;
uniform float dash_gap : hint_range(0.0, 10.0, 0.001) = 0.05;

group_uniforms fade;
// How much wires fade where they would ink the whole surface.
uniform float density_fade : hint_range(0.0, 1.0) = 1.0;
// Wires fade out between these distances from the camera. An end of zero turns that off.
uniform float fade_begin : hint_range(0.0, 1000.0, 0.01) = 0.0;
uniform float fade_end : hint_range(0.0, 1000.0, 0.01) = 0.0;
// The distance fade of the model's own material: where it is gone, where it is whole, and 1 if those
// distances are to its origin. An overlay sets this.
uniform vec3 model_fade = vec3(0.0);

group_uniforms advanced;
// Whether geometry with no wire data is striped in magenta. If not, it takes the wire's colour,
// which suits the point and line surfaces of an unwrapped mesh.
uniform bool warn_if_not_unwrapped = true;
group_uniforms;

WireStyle wire_style() {
	return WireStyle(wire_width, width_unit == 1, dash_length, dash_gap, density_fade);
}

// `position` is in view space.
float wire_distance_fade(vec3 position) {
	if (fade_end <= 0.0) {
		return 1.0;
	}
	return clamp((fade_end - length(position)) / max(fade_end - fade_begin, 1e-4), 0.0, 1.0);
}

// Both places are in view space.
float wire_model_fade(vec3 position, vec3 origin) {
	float away = length(model_fade.z > 0.0 ? origin : position) - model_fade.x;
	float span = model_fade.y - model_fade.x;
	return span == 0.0 ? step(0.0, away) : smoothstep(0.0, 1.0, away / span);
}

// The paint for geometry with no wire data.
vec4 wire_fallback(vec4 color, vec4 fragcoord) {
	if (warn_if_not_unwrapped) {
		return vec4(vec3(1.0, 0.0, 1.0) * wire_warning_stripes(fragcoord), 1.0);
	}
	return vec4(color.rgb, wire_width > 0.0 ? color.a : 0.0);
}
