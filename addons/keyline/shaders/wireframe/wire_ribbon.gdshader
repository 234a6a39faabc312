// Bold lines with round joints, for a mesh from WireframeUnwrapper.build_ribbons().
//
// The vertex stage spreads each edge's four vertices into a quad around it, and the fragment stage
// cuts the line out of that quad. A vertex of a skinned edge cannot know where the other end went,
// so the quad is only roughly right. The line is exact: the fragment stage recovers both ends from
// how the point on the edge changes across the quad. It also gives each pixel its own depth, since
// one end of a long edge may be a thousand times as far away as the other.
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

// The point on the edge in view space, and 0 at the quad's start to 1 at its end.
varying vec4 on_edge;
// The same point as wire_scaled() gives it.
varying vec3 place;
// Whether this is a ribbon at all, whether a face at it is turned to the camera, how many such
// edges there are to a world unit, and the whole edge's length if that is known.
varying vec4 traits;
// The ribbon comes forward by `x * w + y` times its radius.
varying vec2 pull;

// The w of a point in view space, or with `is_point` 0, how much it changes along a direction.
float clip_w(vec3 position, float is_point, mat4 projection) {
	return projection[3][3] == 0.0 ? -position.z : is_point;
}

// Half the width of the quad in view space, where a pixel is this large.
float quad_radius(float pixel) {
	return 0.5 * wire_width * (width_unit == 1 ? 1.0 : pixel) + 0.75 * pixel;
}

// How far inside each side of the view a point is. It is negative where a line cannot show.
vec4 inside_view(vec3 position, mat4 projection, float focal) {
	vec4 clip = projection * vec4(position, 1.0);
	float pixel = clip.w / focal;
	vec2 margin = (quad_radius(pixel) + 2.0 * pixel) * abs(vec2(projection[0][0], projection[1][1]));
	return clip.w + margin.xyxy + vec4(clip.xy, -clip.xy);
}

// The share of an edge that lies before it enters the view, after Liang and Barsky, "A New Concept
// and Method for Line Clipping", 1984. An edge that is out of view shrinks to its middle.
float share_before_view(vec4 here, vec4 there) {
	if (any(lessThan(max(here, there), vec4(0.0)))) {
		return 0.5;
	}
	vec4 shares = max(-here, 0.0) / max(there - here, WIRE_TINY);
	return max(max(shares.x, shares.y), max(shares.z, shares.w));
}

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
	float outward = (flags & END) != 0 ? 1.0 : -1.0;
	float focal = wire_focal_length(PROJECTION_MATRIX, VIEWPORT_SIZE);
	mat3 to_view = mat3(MODELVIEW_MATRIX);
	vec3 along = to_view * NORMAL;
	place = wire_scaled(VERTEX, MODEL_MATRIX);
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;

	// A rigid edge knows its other end, so its quad need only cover the part that is in view.
	vec3 to_other = is_ribbon ? to_view * CUSTOM1.xyz : vec3(0.0);
	if (length(to_other) > 0.0) {
		float share = share_before_view(
				inside_view(VERTEX, PROJECTION_MATRIX, focal),
				inside_view(VERTEX + to_other, PROJECTION_MATRIX, focal));
		VERTEX += share * to_other;
		place += share * wire_scaled(CUSTOM1.xyz, MODEL_MATRIX);
		along = -outward * to_other;
	}
	along = normalize(along);

	vec3 quarter_turn = normalize(cross(NORMAL, TANGENT) + vec3(0.0, 1e-7, 0.0));
	vec3 no_turn = cross(quarter_turn, NORMAL);
	vec3 first_wing = to_view * (cos(CUSTOM0.y) * no_turn + sin(CUSTOM0.y) * quarter_turn);
	vec3 second_wing = to_view * (cos(CUSTOM0.z) * no_turn + sin(CUSTOM0.z) * quarter_turn);
	float mirrored = sign(determinant(to_view));
	vec3 first_normal = cross(normalize(first_wing), along) * mirrored;
	vec3 second_normal = cross(along, normalize(second_wing)) * mirrored;

	vec3 eye = PROJECTION_MATRIX[3][3] == 0.0 ? VERTEX : vec3(0.0, 0.0, -1.0);
	bool front = is_open || dot(first_normal, eye) < 0.0 || dot(second_normal, eye) < 0.0;
	on_edge = vec4(VERTEX, max(outward, 0.0));
	traits = vec4(float(is_ribbon), float(front || !is_ribbon), CUSTOM0.w / length(first_wing), length(to_other));
	// An edge on the far side of a closed part hardly moves, or its ends would poke through.
	pull = vec2(0.0, 0.25);

	if (is_ribbon) {
		vec2 forward = on_screen(along, eye);
		forward = length(forward) > 1e-12 ? normalize(forward) : vec2(1.0, 0.0);
		float side = ((flags & RIGHT) != 0 ? 1.0 : -1.0) * ((flags & DEFORMS) != 0 ? DEFORM_MARGIN : 1.0);
		// An end that is still behind the camera widens as one in front does. A quad that narrowed
		// to the eye would miss its line at the least error in `forward`.
		VERTEX.xy += quad_radius(abs(eye.z) / focal) * (forward * outward + vec2(forward.y, -forward.x) * side);

		// The ribbon lies flat on screen, so it comes forward until its own faces cannot cut it.
		if (front || (flags & SHELL) != 0) {
			pull = vec2(max(rise(first_normal, first_wing, eye, forward), rise(second_normal, second_wing, eye, forward)), 1.0);
		}
	}
}

void fragment() {
	float focal = wire_focal_length(PROJECTION_MATRIX, VIEWPORT_SIZE);
	// Not from VERTEX, which some devices interpolate pixels wrong on a quad that passes the eye.
	// At the fragment's own depth, because a stereo projection holds the eye's offset.
	vec4 ray = INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, mix(CLIP_SPACE_FAR, 1.0, FRAGCOORD.z), 1.0);
	vec2 pixel = ray.xy * focal / clip_w(ray.xyz, ray.w, PROJECTION_MATRIX);

	// The edge from start to end, as the change in each varying over the change in `on_edge.w`.
	vec2 rate = vec2(dFdx(on_edge.w), dFdy(on_edge.w));
	rate /= max(dot(rate, rate), WIRE_TINY);
	vec3 span = dFdx(on_edge.xyz) * rate.x + dFdy(on_edge.xyz) * rate.y;
	vec3 place_span = dFdx(place) * rate.x + dFdy(place) * rate.y;

	// Walk along the edge to its point nearest this pixel, which is made the origin.
	float w = clip_w(on_edge.xyz, 1.0, PROJECTION_MATRIX);
	float w_span = clip_w(span, 0.0, PROJECTION_MATRIX);
	vec2 offset = on_edge.xy * focal - pixel * w;
	vec2 offset_span = span.xy * focal - pixel * w_span;
	vec2 forward = offset_span * w - offset * w_span;
	float walk = -dot(offset, forward) / max(dot(offset_span, forward), WIRE_TINY);
	walk = clamp(walk, -on_edge.w, 1.0 - on_edge.w);
	vec3 nearest = on_edge.xyz + walk * span;
	w = max(w + walk * w_span, 1e-6);
	float apart = length(offset + walk * offset_span) / w;

	WireStyle style = wire_style();
	float width = wire_width * (style.in_world ? focal / w : 1.0);
	float cover = wire_cover(vec4(apart), vec4(0.5 * width)).x;
	cover *= wire_distance_fade(nearest);
	// Ribbons overlap: three cross each spacing, and a short one is longer by its caps.
	float crowding = 1.5 * width * traits.z * w / focal;
	float caps = max(width, 1.0) * w / max(max(length(place_span), traits.w) * focal, 1e-12);
	cover *= wire_density_fade(crowding, 1.5 * crowding * (1.0 + caps), style);
	if (wire_has_dashes(style)) {
		cover *= wire_dashes(place + walk * place_span, place_span * w * w / max(length(forward), 1e-12), style);
	}

	float lift = min(pull.x * w + pull.y, STEEPEST) * quad_radius(w / focal);
	float z = PROJECTION_MATRIX[3][3] == 0.0 ? -w / min(1.0 + lift / w, 2.0) : nearest.z + lift;
	vec4 clip = PROJECTION_MATRIX * vec4(0.0, 0.0, z, 1.0);
	float depth = (clip.z / clip.w - CLIP_SPACE_FAR) / (1.0 - CLIP_SPACE_FAR);
	DEPTH = traits.x > 0.5 ? clamp(depth, 0.0, 1.0) : FRAGCOORD.z;

	bool front = traits.y > 0.5;
	vec4 color = front ? wire_color : back_color;
	color = traits.x > 0.5 ? vec4(color.rgb, color.a * cover) : wire_fallback(color, FRAGCOORD);
	ALBEDO = color.rgb;
	// ALPHA starts as what the node's own fades leave.
	ALPHA *= wire_draws_side(front) ? color.a * wire_model_fade(nearest, NODE_POSITION_VIEW) : 0.0;
}
