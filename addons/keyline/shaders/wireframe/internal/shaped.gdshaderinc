// Gives one of the wire shaders the shape of a model's material. The overlay puts the BEGIN and END
// macros around the bodies of that material's vertex() and fragment(), in a private copy, and the
// wire shader's own bodies in KEYLINE_WIRE_VERTEX and KEYLINE_WIRE_FRAGMENT.
//
// KEYLINE_CUTS                  The material's alpha shapes it.
// KEYLINE_PROJECTS              It may set its own place in clip space.
// KEYLINE_IN_WORLD, _IN_VIEW    The space that it leaves VERTEX in, if not the model's.
// KEYLINE_OPAQUE                The wire shader is not blended.

// The alpha below which there is no surface.
uniform float keyline_threshold;

// The copy asks these as if it drew an outline.
const int keyline_drawn_id = 1;
#define KEYLINE_ID_LAYER CAMERA_VISIBLE_LAYERS

// The wire shader takes VERTEX in the model's space.
#if defined(KEYLINE_IN_VIEW)
#define KEYLINE_FROM_MODEL
#define KEYLINE_TO_MODEL VERTEX = (inverse(MODELVIEW_MATRIX) * vec4(VERTEX, 1.0)).xyz;
#elif defined(KEYLINE_IN_WORLD)
#define KEYLINE_FROM_MODEL VERTEX = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz; NORMAL = MODEL_NORMAL_MATRIX * NORMAL;
#define KEYLINE_TO_MODEL VERTEX = (inverse(MODEL_MATRIX) * vec4(VERTEX, 1.0)).xyz;
#else
#define KEYLINE_FROM_MODEL
#define KEYLINE_TO_MODEL
#endif

#ifdef KEYLINE_PROJECTS
#define KEYLINE_VERTEX_BEGIN KEYLINE_FROM_MODEL POSITION = vec4(0.0);
#define KEYLINE_VERTEX_END KEYLINE_TO_MODEL \
	if (POSITION == vec4(0.0)) { \
		POSITION = PROJECTION_MATRIX * (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)); \
	} else { \
		vec4 keyline_place = inverse(MODELVIEW_MATRIX) * (inverse(PROJECTION_MATRIX) * POSITION); \
		VERTEX = keyline_place.xyz / keyline_place.w; \
	} KEYLINE_WIRE_VERTEX
#else
#define KEYLINE_VERTEX_BEGIN KEYLINE_FROM_MODEL
#define KEYLINE_VERTEX_END KEYLINE_TO_MODEL KEYLINE_WIRE_VERTEX
#endif

// The wires come first: after a discard their derivatives are undefined.
#define KEYLINE_WIRES KEYLINE_WIRE_FRAGMENT vec3 keyline_albedo = ALBEDO; ALBEDO = vec3(1.0); \
	float keyline_scissor = keyline_threshold; vec4 keyline_unused = vec4(0.0); bool keyline_gone = false; \
	vec4 keyline_coord = FRAGCOORD; vec2 keyline_screen_uv = FRAGCOORD.xy / VIEWPORT_SIZE;

#ifdef KEYLINE_CUTS
#ifdef KEYLINE_OPAQUE
// A scissor keeps a shader that writes ALPHA in the opaque pass.
#define KEYLINE_STAY_OPAQUE ALPHA_SCISSOR_THRESHOLD = 0.001;
#else
#define KEYLINE_STAY_OPAQUE
#endif
#define KEYLINE_FRAGMENT_BEGIN KEYLINE_WIRES float keyline_alpha = ALPHA; ALPHA = 1.0;
#define KEYLINE_FRAGMENT_END if (keyline_gone || ALPHA < keyline_scissor) { discard; } \
	ALBEDO = keyline_albedo; ALPHA = keyline_alpha; KEYLINE_STAY_OPAQUE
#else
#define KEYLINE_FRAGMENT_BEGIN KEYLINE_WIRES
#define KEYLINE_FRAGMENT_END ALBEDO = keyline_albedo;
#endif
