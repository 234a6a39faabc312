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
float wire_find_code(vec4 customs) {
	vec4 codes = customs - WIRE_CODE_BASE;
	float code = -1.0;
	for (int i = 0; i < 4; i++) {
		code = codes[i] >= 0.0 && codes[i] < 32.0 ? codes[i] : code;
	}
	return code;
}

vec4 wire_channels(float code, float first, vec2 uv) {
	if (code >= 0.0) {
		return vec4(equal(vec4(mod(code, 16.0) - first), vec4(1.0, 2.0, 3.0, 4.0)));
	}
	// Compression leaves stacked UVs a little off their corners.
	vec2 corner = clamp(round(uv), 0.0, 1.0);
	bool stacked = distance(uv, corner) < 0.002 && corner.x + corner.y < 1.5;
	return vec4(corner, 1.0 - corner.x - corner.y, stacked ? 0.0 : 1.0);
}

// 1 if this triangle is stacked in the UV channel that `channels` came from, and otherwise 0.
float wire_is_stacked(vec4 channels) {
	bool varies = all(greaterThan(fwidth(channels.xyz), vec3(0.0)));
	return float(varies && wire_place.w < 0.5 && channels.w == 0.0);
}

// Whether this triangle has wire data.
bool wire_is_unwrapped() {
	return wire_place.w + wire_is_stacked(wire_low) + wire_is_stacked(wire_high) > 0.5;
}

// The coverage and the crowding of the lines in four channels.
vec2 wire_lines(vec4 channels, float inverse_w, WireStyle style) {
	// Divided by w, a channel is linear on screen, so its value over its slope is a true distance.
	vec4 on_screen = channels * inverse_w;
	vec4 screen_dx = dFdx(on_screen);
	vec4 screen_dy = dFdy(on_screen);
	vec4 slope = sqrt(screen_dx * screen_dx + screen_dy * screen_dy);
	vec4 used = vec4(greaterThan(slope, vec4(0.0)));
	slope = max(slope, vec4(1e-20));

	vec4 half_width = vec4(0.5 * style.width);
	vec4 dashes = vec4(1.0);
	if (style.in_world || wire_has_dashes(style)) {
		vec4 dx = dFdx(channels);
		vec4 dy = dFdy(channels);
		vec3 place_dx = dFdx(wire_place.xyz);
		vec3 place_dy = dFdy(wire_place.xyz);
		vec3 normal = cross(place_dx, place_dy);
		float area = max(length(normal), 1e-18);
		vec3 per_dx = cross(place_dy, normal / area) / area;
		vec3 per_dy = cross(normal / area, place_dx) / area;
		for (int i = 0; i < 4; i++) {
			vec3 gradient = dx[i] * per_dx + dy[i] * per_dy;
			float steepness = max(length(gradient), 1e-12);
			if (style.in_world) {
				half_width[i] *= used[i] * steepness * inverse_w / slope[i];
			}
			if (wire_has_dashes(style) && used[i] > 0.0) {
				vec3 foot = wire_place.xyz - gradient / steepness * (channels[i] / steepness);
				vec2 along = vec2(-dy[i], dx[i]) / max(length(vec2(dx[i], dy[i])), 1e-18);
				dashes[i] = wire_dashes(foot, along.x * place_dx + along.y * place_dy, style);
			}
		}
	}

	vec4 cover = wire_cover(abs(on_screen) / slope, half_width) * used * dashes;
	float crowding = dot(half_width * used, slope) / inverse_w;
	return vec2(max(max(cover.x, cover.y), max(cover.z, cover.w)), crowding);
}

// How much of this pixel the wires cover, from 0 to 1, with every option.
float wire_mask_styled(vec4 fragcoord, WireStyle style) {
	float coded = step(0.5, wire_place.w);
	float high = max(coded, wire_is_stacked(wire_high));
	float low = max(coded, wire_is_stacked(wire_low) * (1.0 - high));
	vec2 first = wire_lines(wire_low * low, fragcoord.w, style);
	vec2 second = wire_lines(wire_high * high, fragcoord.w, style);
	if (low + high == 0.0) {
		return wire_warning_stripes(fragcoord);
	}
	// Small triangles beside a crease do not mean that creases are close together.
	float crowding = wire_place.w > 1.5 ? 0.0 : first.y + second.y;
	return max(first.x, second.x) * wire_density_fade(crowding, 1.0, style);
}

// How much of this pixel is covered by wires that are `width` pixels wide.
float wire_mask(vec4 fragcoord, float width) {
	return wire_mask_styled(fragcoord, WireStyle(width, false, 0.0, 0.0, 0.0));
}

// The same for wires that are `width` world units wide.
float wire_mask_world(vec4 fragcoord, float width) {
	return wire_mask_styled(fragcoord, WireStyle(width, true, 0.0, 0.0, 0.0));
}

#endif
