// Draws an OutlineInk3D's strokes: a quad for each edge of a mesh, in the game's own transparent pass.
//
// KEYLINE_LINES                 The edges are those of a path, and have no faces.
// KEYLINE_PAINTED               Points have colours and UVs.
// KEYLINE_WEIGHT, _WOBBLES      The style has weight, or wobble.
// KEYLINE_ANIMATED              It changes with time.
// KEYLINE_SEALS                 In place of ink it writes the strokes' depth, so that water, smoke and
//                               the like are not drawn over those that they are behind.
// KEYLINE_FOLLOWS               A copy of a material's shader comes next, with the BEGIN and END macros
//                               around its stages. Its vertex() is run for all four points of an edge.
// KEYLINE_IN_WORLD, _IN_VIEW    The space which that leaves VERTEX in, if not the model's.
// KEYLINE_PROJECTS              It may set its own place in clip space.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifdef KEYLINE_SEALS
render_mode unshaded, cull_disabled, skip_vertex_transform, depth_draw_always, fog_disabled;
#else
render_mode unshaded, cull_disabled, skip_vertex_transform, depth_draw_never;
#endif

#include "tables.gdshaderinc"
#include "stroke.gdshaderinc"
#include "quad.gdshaderinc"
#include "cover.gdshaderinc"

#ifdef KEYLINE_ANIMATED
#define INK_TIME TIME
#else
#define INK_TIME 0.0
#endif

// A seal covers the pixels that have at least this much ink.
const float INK_SEALED = 0.4;

#ifdef KEYLINE_LINES
#define INK_FACING InkFacing(true, false, true, vec2(1.0))
#else
#define INK_FACING ink_facing(edge_, corners_, INV_PROJECTION_MATRIX[2], sign(determinant(mat3(MODELVIEW_MATRIX))))
#endif

// Ends vertex(), given `edge_`, `corners_` and `instance_color_`. Only that function itself can set varyings.
#define INK_LAY_OUT \
	POSITION = vec4(2.0, 2.0, 2.0, 1.0); \
	InkFacing facing_ = INK_FACING; \
	if (facing_.shows && !ink_is_hidden(VERTEX_ID >> 2, INSTANCE_ID)) { \
		InkStroke stroke_; \
		stroke_.art = instance_color_; \
		InkCamera camera_ = InkCamera(PROJECTION_MATRIX, MODELVIEW_MATRIX, VIEWPORT_SIZE, CLIP_SPACE_FAR); \
		POSITION = ink_lay_out(stroke_, edge_, corners_, facing_, camera_, VERTEX_ID & 3); \
		INK_SEND(stroke_) \
	}

#ifdef KEYLINE_SEALS
#define INK_OUTPUT \
	if (ink_.a * ALPHA < INK_SEALED) { discard; } \
	float under_ = min(ink_depth_at(SCREEN_UV * VIEWPORT_SIZE, pixel_), pixel_.depth + 16.0 * ink_depths.z); \
	DEPTH = min(max(pixel_.depth, under_) + ink_depths.z, 1.0); \
	ALPHA = 0.0;
#else
// The engine takes its fog from LIGHT_VERTEX, and starts ALPHA at what a node's fades leave.
#define INK_OUTPUT \
	LIGHT_VERTEX = place_.xyz / place_.w; \
	ALBEDO = ink_.rgb; \
	ALPHA = 1.0 - pow(1.0 - 0.998 * ink_.a * ALPHA, share_);
#endif

#define KEYLINE_FRAGMENT_BEGIN
#define KEYLINE_FRAGMENT_END \
	InkStroke stroke_ = INK_RECEIVED; \
	InkPixel pixel_ = ink_pixel(stroke_, SCREEN_UV * VIEWPORT_SIZE, VIEWPORT_SIZE); \
	vec4 place_ = INV_PROJECTION_MATRIX * vec4(2.0 * SCREEN_UV - 1.0, mix(CLIP_SPACE_FAR, 1.0, pixel_.depth), 1.0); \
	float share_; \
	vec4 ink_ = ink_at(stroke_, pixel_, length(place_.xyz / place_.w), INK_TIME, share_); \
	INK_OUTPUT

#ifdef KEYLINE_FOLLOWS
#include "follow.gdshaderinc"
#else
void vertex() {
	vec4 instance_color_ = COLOR;
	InkEdge edge_ = ink_edge(VERTEX_ID >> 2);
	vec3 start_ = ink_point(edge_.points.x).position;
	mat3 basis_ = mat3(MODELVIEW_MATRIX);
	InkCorners corners_ = InkCorners(
			(MODELVIEW_MATRIX * vec4(start_, 1.0)).xyz,
			basis_ * (ink_point(edge_.points.y).position - start_),
			basis_ * (ink_point(edge_.points.z).position - start_),
			basis_ * (ink_point(edge_.points.w).position - start_));
	INK_LAY_OUT
}

void fragment() {
	KEYLINE_FRAGMENT_END
}
#endif
