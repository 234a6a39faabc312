// Runs the body of a material's vertex() for each of an edge's four points. See strokes.gdshaderinc.

#include "../../outline/codec.gdshaderinc"

// The copy asks this as if it drew an outline.
#define KEYLINE_ID_LAYER CAMERA_VISIBLE_LAYERS

#if defined(KEYLINE_IN_VIEW)
#define INK_FROM_MODEL
#define INK_IN_VIEW VERTEX
#elif defined(KEYLINE_IN_WORLD)
#define INK_FROM_MODEL VERTEX = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz; NORMAL = MODEL_NORMAL_MATRIX * NORMAL;
#define INK_IN_VIEW (VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz
#else
#define INK_FROM_MODEL
#define INK_IN_VIEW (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz
#endif

// The place in view space that is drawn where the material has put the point.
#ifdef KEYLINE_PROJECTS
#define INK_PLACE_POINT \
	vec4 clip_ = POSITION == vec4(0.0) ? PROJECTION_MATRIX * vec4(INK_IN_VIEW, 1.0) : POSITION; \
	clip_.z = mix(clip_.w, clip_.z, Z_CLIP_SCALE); \
	Z_CLIP_SCALE = 1.0; \
	clip_ = inverse(PROJECTION_MATRIX) * clip_; \
	moved_[k_] = clip_.xyz / clip_.w;
#else
#define INK_PLACE_POINT moved_[k_] = INK_IN_VIEW;
#endif

#define KEYLINE_VERTEX_BEGIN \
	InkEdge edge_ = ink_edge(VERTEX_ID >> 2); \
	mat4 modelview_ = MODELVIEW_MATRIX; \
	mat4 projection_ = PROJECTION_MATRIX; \
	vec4 instance_color_ = COLOR; \
	vec3 moved_[4]; \
	for (int k_ = 0; k_ < 4; k_++) { \
		InkPoint point_ = ink_point(edge_.points[k_]); \
		InkPaint paint_ = ink_paint(edge_.points[k_]); \
		MODELVIEW_MATRIX = modelview_; \
		PROJECTION_MATRIX = projection_; \
		POSITION = vec4(0.0); \
		VERTEX = point_.position; \
		NORMAL = ink_normal(point_.tag); \
		UV = paint_.uv; \
		UV2 = paint_.uv2; \
		COLOR = paint_.color * instance_color_; \
		INK_FROM_MODEL

#define KEYLINE_VERTEX_END \
		INK_PLACE_POINT \
	} \
	InkCorners corners_ = InkCorners(moved_[0], moved_[1] - moved_[0], moved_[2] - moved_[0], moved_[3] - moved_[0]); \
	INK_LAY_OUT
