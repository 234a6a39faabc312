// The maths that barycentric wires and ribbons share.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifndef WIRE_MATH_INCLUDED
#define WIRE_MATH_INCLUDED

// A wire code is this number plus a small one. docs/wireframe.md describes the format.
const float WIRE_CODE_BASE = 4934656.0;

// The least divisor, 2 to the power of -64. It is given in bits because Godot prints a literal with
// 14 decimals, which makes so small a one zero.
#define WIRE_TINY uintBitsToFloat(0x1F800000u)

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
vec4 wire_cover(vec4 apart_, vec4 half_width_) {
	return clamp(min(apart_ + 0.5, half_width_) - max(apart_ - 0.5, -half_width_), 0.0, 1.0);
}

// The opacity of lines that would ink their whole triangle at a `crowding_` of 1, and that then lie
// `layers_` deep.
float wire_density_fade(float crowding_, float layers_, WireStyle style_) {
	return mix(1.0, 0.2 / max(layers_, 1.0), style_.density_fade * smoothstep(0.4, 1.0, crowding_));
}

bool wire_has_dashes(WireStyle style_) {
	return style_.dash_length > 0.0 && style_.dash_gap > 0.0;
}

// The share of a pixel that dashes cover. `point_` is on the line, which advances by `stride_` a pixel.
//
// Dashes are slices through the model's space, so the triangles on both sides of an edge agree on
// them. The slices face the nearest of 13 directions, not the line's own: that comes from
// derivatives, and its rounding errors would be multiplied by the distance from the origin.
float wire_dashes(vec3 point_, vec3 stride_, WireStyle style_) {
	float longest_ = max(max(abs(stride_.x), abs(stride_.y)), abs(stride_.z));
	if (!(longest_ > 0.0)) {
		return 1.0;
	}
	vec3 axis_ = normalize(round(stride_ / longest_ * 1.17));
	float period_ = style_.dash_length + style_.dash_gap;
	float duty_ = style_.dash_length / period_;
	float footprint_ = max(abs(dot(stride_, axis_)) / period_, 1e-4);
	// A dash is centred on zero, so that the axis may point either way.
	float phase_ = fract(dot(point_, axis_) / period_ + 0.5 * duty_);
	vec2 ends_ = phase_ + vec2(-0.5, 0.5) * footprint_;
	vec2 inked_ = floor(ends_) * duty_ + min(fract(ends_), vec2(duty_));
	return clamp((inked_.y - inked_.x) / footprint_, 0.0, 1.0);
}

// A vertex in a space that has the world's units but moves and turns with the model.
vec3 wire_scaled(vec3 position_, mat4 model_) {
	return position_ * vec3(length(model_[0].xyz), length(model_[1].xyz), length(model_[2].xyz));
}

// How many pixels a world unit covers where clip space has w = 1.
float wire_focal_length(mat4 projection_, vec2 viewport_size_) {
	return 0.5 * abs(projection_[1][1]) * viewport_size_.y;
}

// A vertex in clip space, for a pass that lies on a surface. Two shaders may round one vertex
// differently, so it takes the depth of a point half a pixel nearer, and a few steps of a 24-bit
// depth buffer more. Nearer is greater.
vec4 wire_over_surface(vec4 in_view_, mat4 projection_, vec2 viewport_size_) {
	vec4 clip_ = projection_ * in_view_;
	float pull_ = 0.5 / wire_focal_length(projection_, viewport_size_);
	clip_.z += pull_ * (projection_[3][3] == 0.0 ? projection_[3][2] : projection_[2][2]) + 3e-7 * clip_.w;
	return clip_;
}

// The stripes that stand in for wires on a mesh that has no wire data.
float wire_warning_stripes(vec4 fragcoord_) {
	return step(0.5, fract((fragcoord_.x + fragcoord_.y) / 16.0));
}

#endif
