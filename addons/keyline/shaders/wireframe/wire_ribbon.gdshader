// Bold lines with round joints, for a mesh from WireframeUnwrapper.build_ribbons().
//
// The vertex stage spreads each edge's four vertices into a quad around it, and the fragment stage
// cuts the line out of that quad. A vertex of a skinned edge cannot know where the other end went,
// so the quad is only roughly right. The line is exact: the fragment stage recovers both ends from
// how the point on the edge changes across the quad.
shader_type spatial;
render_mode unshaded, cull_disabled, depth_draw_never, skip_vertex_transform;

// The colour of wires on faces that are turned away.
uniform vec4 back_color : source_color = vec4(1.0, 1.0, 1.0, 0.25);

#include "wire_sides.gdshaderinc"
#include "wire_uniforms.gdshaderinc"

// The flags in a ribbon's code.
const int END = 1;
const int RIGHT = 2;
const int DEFORMS = 4;
const int OPEN = 8;
const int SHELL = 16;

// How much wider the quad of a deforming edge is. It covers the line if its direction is 50° off.
const float DEFORM_MARGIN = 3.0;
// The steepest face that a ribbon stays clear of, in depth over distance on screen.
const float STEEPEST = 16.0;

// The point on the edge: pixels from the view's axis times w, w, and 0 at the start to 1 at the end.
varying vec4 on_edge;
// The same point as wire_scaled() gives it.
varying vec3 place;
// Whether this is a ribbon at all, whether a face at it is turned to the camera, how many such
// edges there are to a world unit, and the edge's z in view space.
varying vec4 traits;

// The way that a step from the point on the ray `eye` goes on screen.
vec2 on_screen(vec3 direction, vec3 eye) {
	return eye.xy * direction.z - eye.z * direction.xy;
}

// How fast a face comes nearer for a step on screen from the edge, along it or into the face.
float rise(vec3 normal, vec3 wing, vec3 eye, vec2 forward) {
	vec2 right = vec2(forward.y, -forward.x);
	vec2 inward = right * sign(dot(on_screen(wing, eye), right));
	float facing = dot(normal, eye);
	vec2 gradient = normal.xy * sign(facing) / max(abs(facing), 1e-12);
	return max(dot(gradient, inward), 0.0) + abs(dot(gradient, forward));
}

void vertex() {
	float code = CUSTOM0.x - (WIRE_CODE_BASE + 256.0);
	bool is_ribbon = code >= 0.0 && code < 32.0;
	int flags = is_ribbon ? int(code) : 0;
	bool is_open = (flags & OPEN) != 0;
	place = wire_scaled(VERTEX, MODEL_MATRIX);

	mat3 to_view = mat3(MODELVIEW_MATRIX);
	vec3 along = to_view * NORMAL;
	vec3 quarter_turn = normalize(cross(NORMAL, TANGENT) + vec3(0.0, 1e-7, 0.0));
	vec3 no_turn = cross(quarter_turn, NORMAL);
	vec3 first_wing = to_view * (cos(CUSTOM0.y) * no_turn + sin(CUSTOM0.y) * quarter_turn);
	vec3 second_wing = to_view * (cos(CUSTOM0.z) * no_turn + sin(CUSTOM0.z) * quarter_turn);
	float mirrored = sign(determinant(to_view));
	vec3 first_normal = cross(normalize(first_wing), normalize(along)) * mirrored;
	vec3 second_normal = cross(normalize(along), normalize(second_wing)) * mirrored;

	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	bool perspective = PROJECTION_MATRIX[3][3] == 0.0;
	vec3 eye = perspective ? VERTEX : vec3(0.0, 0.0, -1.0);
	float w = -eye.z;
	float focal = wire_focal_length(PROJECTION_MATRIX, VIEWPORT_SIZE);
	bool front = is_open || dot(first_normal, eye) < 0.0 || dot(second_normal, eye) < 0.0;
	on_edge = vec4(VERTEX.xy * focal, w, float((flags & END) != 0));
	traits = vec4(float(is_ribbon), float(front || !is_ribbon), CUSTOM0.w / length(first_wing), VERTEX.z);

	if (is_ribbon) {
		// Behind the camera a pixel's size is negative, which keeps the quad straight when clipped.
		float pixel = w / focal;
		float radius = 0.5 * wire_width * (width_unit == 1 ? 1.0 : pixel) + 0.75 * pixel;
		vec2 forward = on_screen(normalize(along), eye);
		forward = length(forward) > 1e-12 ? normalize(forward) : vec2(1.0, 0.0);
		float side = ((flags & RIGHT) != 0 ? 1.0 : -1.0) * ((flags & DEFORMS) != 0 ? DEFORM_MARGIN : 1.0);
		VERTEX.xy += radius * (forward * (2.0 * on_edge.w - 1.0) + vec2(forward.y, -forward.x) * side);

		// The ribbon lies flat on screen, so it comes forward until its own faces cannot cut it.
		// An edge on the far side of a closed part stays where it is, or its ends would poke through.
		float depth = max(abs(w), 1e-6);
		float pull = 0.25 / depth;
		if (front || (flags & SHELL) != 0) {
			float steepest = max(rise(first_normal, first_wing, eye, forward), rise(second_normal, second_wing, eye, forward));
			pull = min(steepest + 1.0 / depth, STEEPEST / depth);
		}
		if (perspective) {
			VERTEX /= clamp(1.0 + pull * radius, 0.5, 2.0);
		} else {
			VERTEX.z += pull * radius;
		}
	}
}

void fragment() {
	float focal = wire_focal_length(PROJECTION_MATRIX, VIEWPORT_SIZE);
	vec2 pixel = VERTEX.xy * focal / (PROJECTION_MATRIX[3][3] == 0.0 ? -VERTEX.z : 1.0);

	// The edge from start to end, as the change in each varying over the change in `on_edge.w`.
	vec2 rate = vec2(dFdx(on_edge.w), dFdy(on_edge.w));
	rate /= max(dot(rate, rate), 1e-30);
	vec3 span = dFdx(on_edge.xyz) * rate.x + dFdy(on_edge.xyz) * rate.y;
	vec3 place_span = dFdx(place) * rate.x + dFdy(place) * rate.y;

	// Walk along the edge to its point nearest this pixel, which is made the origin.
	vec2 offset = on_edge.xy - pixel * on_edge.z;
	vec2 offset_span = span.xy - pixel * span.z;
	vec2 forward = offset_span * on_edge.z - offset * span.z;
	float walk = -dot(offset, forward) / max(dot(offset_span, forward), 1e-20);
	walk = clamp(walk, -on_edge.w, 1.0 - on_edge.w);
	float w = max(on_edge.z + walk * span.z, 1e-6);
	float apart = length(offset + walk * offset_span) / w;

	WireStyle style = wire_style();
	float width = wire_width * (style.in_world ? focal / w : 1.0);
	float cover = wire_cover(vec4(apart), vec4(0.5 * width)).x;
	cover *= wire_distance_fade(vec3(on_edge.xy / focal, traits.w));
	// Ribbons overlap: three cross each spacing, and a short one is longer by its caps.
	float crowding = 1.5 * width * traits.z * w / focal;
	float caps = max(width, 1.0) * w / max(length(place_span) * focal, 1e-12);
	cover *= wire_density_fade(crowding, 1.5 * crowding * (1.0 + caps), style);
	if (wire_has_dashes(style)) {
		cover *= wire_dashes(place + walk * place_span, place_span * w * w / max(length(forward), 1e-12), style);
	}

	bool front = traits.y > 0.5;
	vec4 color = front ? wire_color : back_color;
	color = traits.x > 0.5 ? vec4(color.rgb, color.a * cover) : wire_fallback(color, FRAGCOORD);
	ALBEDO = color.rgb;
	ALPHA = wire_draws_side(front) ? color.a : 0.0;
}
