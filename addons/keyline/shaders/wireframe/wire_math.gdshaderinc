// The maths that barycentric wires and ribbons share.

#ifndef WIRE_MATH_INCLUDED
#define WIRE_MATH_INCLUDED

// A wire code is this number plus a small one. docs/wireframe.md describes the format.
const float WIRE_CODE_BASE = 4934656.0;

struct WireStyle {
	// The full width of a line.
	float width;
	// Whether the width is in world units instead of pixels.
	bool in_world;
	// In world units. Lines are unbroken unless both are above zero.
	float dash_length;
	float dash_gap;
	// How much lines fade where they crowd together, from 0 to 1.
	float density_fade;
};

// The share of a pixel that a line covers, given the distance between their centres, in pixels.
vec4 wire_cover(vec4 apart, vec4 half_width) {
	return clamp(min(apart + 0.5, half_width) - max(apart - 0.5, -half_width), 0.0, 1.0);
}

// The opacity of lines that would ink their whole triangle at a `crowding` of 1, and that then lie
// `layers` deep.
float wire_density_fade(float crowding, float layers, WireStyle style) {
	return mix(1.0, 0.2 / max(layers, 1.0), style.density_fade * smoothstep(0.4, 1.0, crowding));
}

bool wire_has_dashes(WireStyle style) {
	return style.dash_length > 0.0 && style.dash_gap > 0.0;
}

// The share of a pixel that dashes cover. `point` is on the line, which advances by `stride` a pixel.
//
// Dashes are slices through the model's space, so the triangles on both sides of an edge agree on
// them. The slices face the nearest of 13 directions, not the line's own: that comes from
// derivatives, and its rounding errors would be multiplied by the distance from the origin.
float wire_dashes(vec3 point, vec3 stride, WireStyle style) {
	float longest = max(max(abs(stride.x), abs(stride.y)), abs(stride.z));
	if (!(longest > 0.0)) {
		return 1.0;
	}
	vec3 axis = normalize(round(stride / longest * 1.17));
	float period = style.dash_length + style.dash_gap;
	float duty = style.dash_length / period;
	float footprint = max(abs(dot(stride, axis)) / period, 1e-4);
	// A dash is centred on zero, so that the axis may point either way.
	float phase = fract(dot(point, axis) / period + 0.5 * duty);
	vec2 ends = phase + vec2(-0.5, 0.5) * footprint;
	vec2 inked = floor(ends) * duty + min(fract(ends), vec2(duty));
	return clamp((inked.y - inked.x) / footprint, 0.0, 1.0);
}

// A vertex in a space that has the world's units but moves and turns with the model.
vec3 wire_scaled(vec3 position, mat4 model) {
	return position * vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
}

// How many pixels a world unit covers where clip space has w = 1.
float wire_focal_length(mat4 projection, vec2 viewport_size) {
	return 0.5 * abs(projection[1][1]) * viewport_size.y;
}

// The stripes that stand in for wires on a mesh that has no wire data.
float wire_warning_stripes(vec4 fragcoord) {
	return step(0.5, fract((fragcoord.x + fragcoord.y) / 16.0));
}

#endif
