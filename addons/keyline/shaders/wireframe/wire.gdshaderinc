// Wires for any spatial shader, on a mesh from WireframeUnwrapper in any layout.
//
//     #include "res://addons/keyline/shaders/wireframe/wire.gdshaderinc"
//
//     void vertex() {
//         WIRE_VERTEX;
//     }
//
//     void fragment() {
//         ALBEDO = mix(vec3(0.1), vec3(1.0), wire_mask(FRAGCOORD, 2.0));
//     }
//
// It declares no uniform and takes three varyings. The masks use derivatives, so call them outside
// branches that differ from pixel to pixel. On a mesh that was never unwrapped they give stripes.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifndef WIRE_INCLUDED
#define WIRE_INCLUDED

#include "wire_math.gdshaderinc"

// With a wire code, these are eight barycentric channels, each zero along one shown edge or unused.
// Without one, they are UV and UV2 as barycentric coordinates, and `w` is zero if those are stacked.
varying vec4 wire_low;
varying vec4 wire_high;
// The scaled position, and the wire code's kind: 0 for none, 1 for a plain one, 2 for creases.
varying vec4 wire_place;

// Goes in vertex(), after anything that moves VERTEX and before anything that changes UV. Widths in
// world units and dashes take VERTEX to be in the model's space.
#define WIRE_VERTEX \
	float wire_code = wire_find_code(vec4(CUSTOM0.x, CUSTOM1.x, CUSTOM2.x, CUSTOM3.x)); \
	wire_low = wire_channels(wire_code, 0.0, UV); \
	wire_high = wire_channels(wire_code, 4.0, UV2); \
	wire_place = vec4(wire_scaled(VERTEX, MODEL_MATRIX), floor(wire_code / 16.0) + 1.0)

// The small part of the wire code in whichever custom channel has one, or -1.
float wire_find_code(vec4 customs_) {
	vec4 codes_ = customs_ - WIRE_CODE_BASE;
	float code_ = -1.0;
	for (int i_ = 0; i_ < 4; i_++) {
		code_ = codes_[i_] >= 0.0 && codes_[i_] < 32.0 ? codes_[i_] : code_;
	}
	return code_;
}

vec4 wire_channels(float code_, float first_, vec2 uv_) {
	if (code_ >= 0.0) {
		return vec4(equal(vec4(mod(code_, 16.0) - first_), vec4(1.0, 2.0, 3.0, 4.0)));
	}
	// Compression leaves stacked UVs a little off their corners.
	vec2 corner_ = clamp(round(uv_), 0.0, 1.0);
	bool stacked_ = distance(uv_, corner_) < 0.002 && corner_.x + corner_.y < 1.5;
	return vec4(corner_, 1.0 - corner_.x - corner_.y, stacked_ ? 0.0 : 1.0);
}

// 1 if this triangle is stacked in the UV channel that `channels_` came from, and otherwise 0.
float wire_is_stacked(vec4 channels_) {
	bool varies_ = all(greaterThan(fwidth(channels_.xyz), vec3(0.0)));
	return float(varies_ && wire_place.w < 0.5 && channels_.w == 0.0);
}

// Whether this triangle has wire data.
bool wire_is_unwrapped() {
	return wire_place.w + wire_is_stacked(wire_low) + wire_is_stacked(wire_high) > 0.5;
}

// The coverage and the crowding of the lines in four channels.
vec2 wire_lines(vec4 channels_, float inverse_w_, WireStyle style_) {
	// Divided by w, a channel is linear on screen, so its value over its slope is a true distance.
	vec4 on_screen_ = channels_ * inverse_w_;
	vec4 screen_dx_ = dFdx(on_screen_);
	vec4 screen_dy_ = dFdy(on_screen_);
	vec4 slope_ = sqrt(screen_dx_ * screen_dx_ + screen_dy_ * screen_dy_);
	vec4 used_ = vec4(greaterThan(slope_, vec4(0.0)));
	slope_ = max(slope_, vec4(WIRE_TINY));

	vec4 half_width_ = vec4(0.5 * style_.width);
	vec4 dashes_ = vec4(1.0);
	if (style_.in_world || wire_has_dashes(style_)) {
		vec4 dx_ = dFdx(channels_);
		vec4 dy_ = dFdy(channels_);
		vec3 place_dx_ = dFdx(wire_place.xyz);
		vec3 place_dy_ = dFdy(wire_place.xyz);
		vec3 normal_ = cross(place_dx_, place_dy_);
		float area_ = max(length(normal_), WIRE_TINY);
		vec3 per_dx_ = cross(place_dy_, normal_ / area_) / area_;
		vec3 per_dy_ = cross(normal_ / area_, place_dx_) / area_;
		for (int i_ = 0; i_ < 4; i_++) {
			vec3 gradient_ = dx_[i_] * per_dx_ + dy_[i_] * per_dy_;
			float steepness_ = max(length(gradient_), 1e-12);
			if (style_.in_world) {
				half_width_[i_] *= used_[i_] * steepness_ * inverse_w_ / slope_[i_];
			}
			if (wire_has_dashes(style_) && used_[i_] > 0.0) {
				vec3 foot_ = wire_place.xyz - gradient_ / steepness_ * (channels_[i_] / steepness_);
				vec2 along_ = vec2(-dy_[i_], dx_[i_]) / max(length(vec2(dx_[i_], dy_[i_])), WIRE_TINY);
				dashes_[i_] = wire_dashes(foot_, along_.x * place_dx_ + along_.y * place_dy_, style_);
			}
		}
	}

	vec4 cover_ = wire_cover(abs(on_screen_) / slope_, half_width_) * used_ * dashes_;
	float crowding_ = dot(half_width_ * used_, slope_) / inverse_w_;
	return vec2(max(max(cover_.x, cover_.y), max(cover_.z, cover_.w)), crowding_);
}

// The coverage of both sets of channels' lines.
float wire_join(vec2 first_, vec2 second_, WireStyle style_) {
	// Small triangles beside a crease do not mean that creases are close together.
	float crowding_ = wire_place.w > 1.5 ? 0.0 : first_.y + second_.y;
	return max(first_.x, second_.x) * wire_density_fade(crowding_, 1.0, style_);
}

// How much of this pixel the wires cover, from 0 to 1, with every option.
float wire_mask_styled(vec4 fragcoord_, WireStyle style_) {
	float coded_ = step(0.5, wire_place.w);
	float high_ = max(coded_, wire_is_stacked(wire_high));
	float low_ = max(coded_, wire_is_stacked(wire_low) * (1.0 - high_));
	vec2 first_ = wire_lines(wire_low * low_, fragcoord_.w, style_);
	vec2 second_ = wire_lines(wire_high * high_, fragcoord_.w, style_);
	if (low_ + high_ == 0.0) {
		return wire_warning_stripes(fragcoord_);
	}
	return wire_join(first_, second_, style_);
}

// How much of this pixel is covered by wires that are `width_` pixels wide.
float wire_mask(vec4 fragcoord_, float width_) {
	return wire_mask_styled(fragcoord_, WireStyle(width_, false, 0.0, 0.0, 0.0));
}

// The same for wires that are `width_` world units wide.
float wire_mask_world(vec4 fragcoord_, float width_) {
	return wire_mask_styled(fragcoord_, WireStyle(width_, true, 0.0, 0.0, 0.0));
}

#endif
