// What an OutlineInk3D tells its shaders, and what their two stages pass between them.

#include "../../line.gdshaderinc"

uniform vec4 ink_style_rows[KEYLINE_STYLE_ROWS];
// In base pixels.
uniform float ink_crease_width;
// The metres behind a smooth contour at which it has its whole width, or 0.
uniform float ink_taper;
// Whether a stroke needs its own face in the depth texture: the material may cut that away.
uniform bool ink_tests_face;
// The distances at which the material is gone and whole, if it fades by distance.
uniform vec2 ink_material_fade;

// A material is drawn in every viewport of its world, and tells them apart by their sizes. For each:
// that size, and the lengths of one of its own pixels and of a base pixel.
const int INK_VIEWS = 4;
uniform vec4 ink_view_sizes[INK_VIEWS];
// Where the depth texture's sample lies in its pixel, the margin that covers every sample of a pixel,
// and how far a stroke keeps clear of much nearer things. All are 0 without MSAA and fog.
uniform vec4 ink_view_samples[INK_VIEWS];

#ifdef KEYLINE_PAINTED
// The share of each of the vertex colour's channels in the width. All are 0 if it has none.
uniform vec4 ink_width_channel;
uniform sampler2D ink_width_mask : hint_default_white, filter_linear, repeat_enable;
uniform sampler2D ink_art_texture : source_color, hint_default_white, filter_linear_mipmap, repeat_enable;
uniform vec4 ink_art_color : source_color = vec4(1.0);
// The scale and offset of its UVs.
uniform vec4 ink_art_uv = vec4(1.0, 1.0, 0.0, 0.0);
uniform bool ink_art_repeats;
uniform bool ink_art_has_vertex_color;
uniform bool ink_art_vertex_color_is_srgb;
// The alpha below which there is no surface.
uniform float ink_art_threshold;
#endif

// A stroke on screen. Lengths are in rendered pixels, and depths are those of the depth texture,
// where nearer is greater. A pair of values is one at the start and its slope, or one at each end.
struct InkStroke {
	// Its start, and its direction.
	vec4 line;
	// Its length, its width as a pair, and its greatest width.
	vec4 sizes;
	// Its depth as a pair, the slack of a depth test, and the steepest rise that is trusted.
	vec4 depths;
	// How fast its faces come nearer to the right and left, and how fast they fall away.
	vec4 rises;
	// The width's scale as a pair, the side of a lone face, and the depth that it tapers within.
	vec4 shape;
	vec4 color;
	// Its least width, how much of it needs its own face, and the pixels in a metre as a pair.
	vec4 limits;
	// One of `ink_view_samples`.
	vec4 samples;
	// The UV at each end, and the colour that the texture is multiplied by.
	vec4 uvs;
	vec4 art;
	// For each end, a place that keeps to the model, in metres.
	vec4 places;
	// The length of the style's unit, or 0 for a metre. On a line: the turns at its start and end,
	// and the metres in one unit of its dashes.
	vec4 units;
	// On a line: how far along that each end is, in metres.
	vec2 distances;
};

varying flat vec4 ink_line;
varying flat vec4 ink_sizes;
varying flat vec4 ink_depths;
varying flat vec4 ink_rises;
varying flat vec4 ink_shape;
varying flat vec4 ink_color;
varying flat vec4 ink_limits;
varying flat vec4 ink_samples;

// Phones have few varyings, so a shader has only those that it needs.
#ifdef KEYLINE_PAINTED
varying flat vec4 ink_uvs;
varying flat vec4 ink_art;
#define INK_SEND_PAINT(stroke) ink_uvs = stroke.uvs; ink_art = stroke.art;
#define INK_PAINT ink_uvs, ink_art
#else
#define INK_SEND_PAINT(stroke)
#define INK_PAINT vec4(0.0), vec4(1.0)
#endif

#ifdef KEYLINE_LINES
varying flat vec4 ink_places;
varying flat vec4 ink_units;
varying flat vec2 ink_distances;
#define INK_SEND_PLACE(stroke) ink_places = stroke.places; ink_units = stroke.units; ink_distances = stroke.distances;
#define INK_PLACE ink_places, ink_units, ink_distances
#elif defined(KEYLINE_WOBBLES)
varying flat vec4 ink_places;
varying flat float ink_unit;
#define INK_SEND_PLACE(stroke) ink_places = stroke.places; ink_unit = stroke.units.x;
#define INK_PLACE ink_places, vec4(ink_unit), vec2(0.0)
#else
#define INK_SEND_PLACE(stroke)
#define INK_PLACE vec4(0.0), vec4(0.0), vec2(0.0)
#endif

#define INK_SEND(stroke) ink_line = stroke.line; ink_sizes = stroke.sizes; ink_depths = stroke.depths; \
	ink_rises = stroke.rises; ink_shape = stroke.shape; ink_color = stroke.color; ink_limits = stroke.limits; \
	ink_samples = stroke.samples; INK_SEND_PAINT(stroke) INK_SEND_PLACE(stroke)
#define INK_RECEIVED InkStroke(ink_line, ink_sizes, ink_depths, ink_rises, ink_shape, ink_color, ink_limits, ink_samples, INK_PAINT, INK_PLACE)
