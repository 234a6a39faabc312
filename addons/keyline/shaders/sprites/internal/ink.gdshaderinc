// Draws a figure's line from the distances that rows.gdshader found.
//
// Define EFFECTS for a line that needs its direction or the art's colour, MOVES for one that
// changes with time, ADDS for one that adds its light, DASHES for one that has those, ONTO_ART for
// one that overlaps its art's soft edge, and HIDDEN for the line over what covers the figure.
// With SHADOW it draws the shadow.

#include "res://addons/keyline/shaders/internal/style.gdshaderinc"
#include "res://addons/keyline/shaders/internal/metric.gdshaderinc"

uniform sampler2D field : filter_linear, repeat_disable;
uniform sampler2D art : filter_nearest, repeat_disable;
// The figure's first and last texel in both.
uniform vec4 slot;
// From the item's own pixels, or if `from_world` from the world's.
uniform vec4 texel_axes;
uniform vec2 texel_origin;
uniform bool from_world;
// The style's unit in texels, whether only the rim is drawn, the art's texels in one of ours, and
// how far that rim goes under the art.
uniform vec4 framing;

#ifdef SHADOW
// If the shadow is drawn after its art, the way to the texel of the art that is at the same pixel, and 1.
uniform vec3 to_art_above;
#endif

#ifdef HIDDEN
uniform sampler2D cover : filter_nearest, repeat_disable;
uniform vec4 cover_axes;
uniform vec2 cover_origin;
#endif

// In texels, and in the world.
varying vec4 places;
varying flat vec4 tint;
// The texel of the item's origin, and the texels in a screen pixel.
varying flat vec3 origin;
// The item's own axes among the texels, along which dashes and wobble are laid out.
varying flat vec4 axes;

#ifdef DASHES
// How far the count of dashes has run ahead of a ball's, at each of eight directions.
varying flat vec4 early_leads;
varying flat vec4 late_leads;
varying flat float mean_radius;
#endif

void vertex() {
	vec2 world = (MODEL_MATRIX * vec4(VERTEX, 0.0, 1.0)).xy;
	mat3 model = mat3(vec3(MODEL_MATRIX[0].xy, 0.0), vec3(MODEL_MATRIX[1].xy, 0.0), vec3(MODEL_MATRIX[3].xy, 1.0));
	mat3 to_texels = mat3(vec3(texel_axes.xy, 0.0), vec3(texel_axes.zw, 0.0), vec3(texel_origin, 1.0));
	mat3 from_item = from_world ? to_texels * model : to_texels;
	mat4 whole = CANVAS_MATRIX * MODEL_MATRIX;
	float pixel = max(length(from_item[0].xy), length(from_item[1].xy)) / max(max(length(whole[0].xy), length(whole[1].xy)), 0.0001);
	places = vec4((from_item * vec3(VERTEX, 1.0)).xy, world);
	// Where a texel's border runs through a pixel's centre, it falls as `Nudges` has the art's fall.
	places.xy += mat2(from_item[0].xy, from_item[1].xy) * inverse(mat2(whole[0].xy, whole[1].xy)) * vec2(0.01);
	origin = vec3(from_item[2].xy, pixel);
	axes = vec4(normalize(from_item[0].xy), normalize(from_item[1].xy));
	float level = texelFetch(field, ivec2(slot.xy), 0).a;
	// A rim alone would show through faded art.
	tint = COLOR * vec4(1.0, 1.0, 1.0, framing.y > 0.0 ? floor(level) : level);
#ifdef DASHES
	// A line round a convex shape is as long as the sum of how far the shape reaches in each direction.
	vec4 angles = (vec4(0.0, 1.0, 2.0, 3.0) + 0.5) * PI / 4.0;
	vec4 ahead = vec4(-1e6);
	vec4 behind = vec4(-1e6);
	for (int i = 0; i < 1024; i++) {
		vec2 at = floor(mix(slot.xy, slot.zw, (vec2(float(i % 32), float(i / 32)) + 0.5) / 32.0));
		vec3 found = texelFetch(field, ivec2(at), 0).rgb;
		if (found.r < 0.0 || found.g != 0.0) {
			vec2 point = (at + 0.5 + found.gb * step(0.0, found.r) - from_item[2].xy) * mat2(normalize(from_item[0].xy), normalize(from_item[1].xy));
			vec4 along = point.x * sin(angles) - point.y * cos(angles);
			ahead = max(ahead, along);
			behind = max(behind, -along);
		}
	}
	float mean = dot(ahead + behind, vec4(0.125));
	float step_length = mean > 0.0 ? 2.0 * sin(PI / 8.0) / framing.x : 0.0;
	ahead = (ahead - mean) * step_length;
	behind = (behind - mean) * step_length;
	early_leads = vec4(0.0, ahead.x, ahead.x + ahead.y, ahead.x + ahead.y + ahead.z);
	late_leads = dot(ahead, vec4(1.0)) + vec4(0.0, behind.x, behind.x + behind.y, behind.x + behind.y + behind.z);
	mean_radius = max(mean, 0.0) / framing.x;
#endif
	KEYLINE_USER_VERTEX
}

vec3 field_at(vec2 texel_) {
	return textureLod(field, clamp(texel_, slot.xy + 0.5, slot.zw + 0.5) / vec2(textureSize(field, 0)), 0.0).rgb;
}

vec4 art_at(vec2 texel_) {
	return texelFetch(art, ivec2(slot.xy + (clamp(texel_, slot.xy, slot.zw + 0.75) - slot.xy) * framing.z), 0);
}

void fragment() {
	KeylineStyle style = uniform_style();
#ifdef SMOOTH
	bool is_smooth = true;
#else
	bool is_smooth = false;
#endif
	vec2 texel = is_smooth ? places.xy : floor(places.xy) + 0.5;
	vec3 found = field_at(texel);
	// Half floats hold a hard edge's offset exactly, but not its length.
	float gap = is_smooth ? found.r : sign(found.r) * (span(round(found.gb), int(style.corners)) - 0.5);
	mat2 turn = mat2(axes.xy, axes.zw);
	KeylineEdge edge = keyline_edge(gap, origin.z, framing.x);
	edge.place = (texel - origin.xy) * turn / framing.x;
	KEYLINE_TURN_WEIGHT(style, places.xy * turn)
	edge.position = places.zw;
#ifdef MOVES
	edge.time = TIME;
#endif

#ifdef EFFECTS
	float radius = max(0.35 * abs(gap), 1.5);
	float sum = 0.0;
	vec2 slope = vec2(0.00001, 0.0);
	for (int i = 0; i < 8; i++) {
		vec2 toward = vec2(cos(float(i) * PI / 4.0), sin(float(i) * PI / 4.0));
		float around = field_at(texel + toward * radius).r;
		sum += around;
		slope += toward * around;
	}
	edge.soft_gap = mix(gap, sum / 8.0, smoothstep(0.0, 4.0, abs(gap)));
	edge.outward = normalize(slope * turn);
#ifdef WEIGHT
	// A weighted line is an even one round a shape that is moved a little. So the distance from there
	// tells how it thins here, even between two edges that face each other.
	vec2 sides = keyline_reach(style, edge.unit, edge.pixel);
	float lean = 0.5 * style.weight * (gap < 0.0 ? -sides.x : sides.y);
	if (abs(lean) > 0.25) {
		float rise = field_at(texel + turn * vec2(style.thin_side_x, style.thin_side_y) * lean).r - found.r;
		vec2 side = edge.outward * clamp(rise / lean, -1.0, 1.0);
		style.thin_side_x = side.x;
		style.thin_side_y = side.y;
	}
#endif
#ifdef DASHES
	int eighth = int(floor(atan(edge.outward.x, -edge.outward.y) * 4.0 / PI)) + 8;
	for (int i = 0; i < 2; i++) {
		int which = (eighth + i) % 8;
		edge.lead[i] = which < 4 ? early_leads[which % 4] : late_leads[which % 4];
	}
	edge.radius = mean_radius;
#endif

	vec2 nearest = texel;
	if (gap > -0.5 * float(is_smooth)) {
		// Blending the ways to two different edges would lead to neither.
		vec3 own = field_at(floor(texel) + 0.5);
		nearest = floor(texel) + 0.5 + own.gb + sign(own.r) * normalize(own.gb + 0.00001) * 0.75 * float(is_smooth);
	}
	vec4 color = art_at(nearest);
	edge.art = vec4(for_viewport(straight(color).rgb), color.a);
#endif

	float shows = 1.0;
	if (framing.w > 0.0) {
		// The art is drawn over this, and its edge blends with the line.
		shows = step(-framing.w, gap) * step(framing.y * gap, 0.0);
		edge.gap = max(gap, is_smooth ? 0.5 * edge.pixel : 0.5);
	}
#ifdef ONTO_ART
	edge.gap = max(gap, min(gap + 0.5 * edge.pixel, 0.5 * edge.pixel));
#endif
#ifdef HIDDEN
	// Red is what is left of that of wipe.gdshader.
	vec4 over = textureLod(cover, mat2(cover_axes.xy, cover_axes.zw) * places.zw + cover_origin, 0.0);
	shows *= step(0.5, over.a) * step(over.r, 130.0);
#endif
#ifdef SHADOW
	vec2 above = places.xy + to_art_above.xy;
	shows *= 1.0 - art_at(above).a * to_art_above.z * float(above == clamp(above, slot.xy, slot.zw + 1.0));
#endif
#ifdef LAYERS
	KeylineStyle look = style;
	vec2 place = (places.xy - origin.xy) * turn / framing.x;
	Site site = Site(field_at(places.xy).r, place, mat2(dFdx(place), dFdy(place)), mat2(1.0), 1.0);
#ifdef MIXED
	edge.soft_gap += site.fine_gap - gap;
#endif
	float least_coverage = 0.0;
	int most_lines = MAX_LINES;
#include "res://addons/keyline/shaders/internal/chain.gdshaderinc"
#else
	KEYLINE_COLOR(style, edge)
	vec4 drawn = faded_ink(style, edge, keyline_coverage(style, edge), FRAGCOORD.xy);
#endif
	COLOR = for_blending(drawn * shows, tint);
}
