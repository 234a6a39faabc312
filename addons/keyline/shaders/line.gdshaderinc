// Colours a line, for tiles, sprites and models alike. Each of those finds a pixel's place beside
// the nearest edge, and this turns that and an OutlineStyle into ink.
//
// Include it in the shader of a style's `material`. In fragment(), COLOR starts as the line's colour
// with an alpha of 1. What you leave in COLOR.rgb colours the line, and COLOR.a fades the line, its
// glow, its fill and its shadow. You can also read:
//
//   LINE_DISTANCE   float  From the shape's edge, in the style's unit. Negative inside.
//   LINE_ACROSS     float  From 0 at the line's inner side to 1 at its outer side.
//   LINE_DIRECTION  vec2   Along the line, clockwise around the shape.
//   LINE_POSITION   vec2   In 2D the pixel's place in the world. In 3D its place in the viewport.
//   LINE_ART        vec4   The colour of the nearest art.
//
// Parameters and locals end in an underscore: Godot takes any variable that has the name of one of
// the shader's uniforms for that uniform.

#ifndef KEYLINE_LINE
#define KEYLINE_LINE

#define KEYLINE_STYLE_ROWS 12
#define KEYLINE_OUTSIDE 1.0
#define KEYLINE_CENTERED 2.0

// The twin of `GpuStyle` in rust/core/src/style/layout.rs.
struct KeylineStyle {
	// Colours have straight alpha. The node's modulation is in the first three already, but where a
	// material colours the line, it is only in the alpha of that.
	vec4 color;
	vec4 fill;
	vec4 glow;
	vec4 flash;
	vec4 modulate;
	float width;
	// `placement`, `corners` and `unit` hold the values of OutlineStyle's constants.
	float placement;
	float min_width;
	float max_width;
	bool is_smooth;
	float corners;
	// 1 if the ink adds its light.
	float adds;
	float opacity;
	float glow_width;
	float inner_glow_width;
	float art_tint;
	float wobble;
	// 0 for an unbroken line.
	float dash_length;
	float dash_gap;
	float dash_speed;
	float unit;
	float wobble_size;
	float wobble_fps;
	float fade_begin;
	float fade_end;
	float weight;
	// The way that the thin side faces, with a length of 1.
	float thin_side_x;
	float thin_side_y;
	float gap;
	// One of OutlineStyle's constants.
	float pattern;
	float pattern_size;
	float pattern_speed;
	// Whether the material colours this line of its chain.
	bool is_painted;
};

KeylineStyle keyline_unpack_style(vec4 rows_[KEYLINE_STYLE_ROWS]) {
	KeylineStyle style_;
	style_.color = rows_[0];
	style_.fill = rows_[1];
	style_.glow = rows_[2];
	style_.flash = rows_[3];
	style_.modulate = rows_[4];
	style_.width = rows_[5].x;
	style_.placement = rows_[5].y;
	style_.min_width = rows_[5].z;
	style_.max_width = rows_[5].w;
	style_.is_smooth = rows_[6].x > 0.0;
	style_.corners = rows_[6].y;
	style_.adds = rows_[6].z;
	style_.opacity = rows_[6].w;
	style_.glow_width = rows_[7].x;
	style_.inner_glow_width = rows_[7].y;
	style_.art_tint = rows_[7].z;
	style_.wobble = rows_[7].w;
	style_.dash_length = rows_[8].x;
	style_.dash_gap = rows_[8].y;
	style_.dash_speed = rows_[8].z;
	style_.unit = rows_[8].w;
	style_.wobble_size = rows_[9].x;
	style_.wobble_fps = rows_[9].y;
	style_.fade_begin = rows_[9].z;
	style_.fade_end = rows_[9].w;
	style_.weight = rows_[10].x;
	style_.thin_side_x = rows_[10].y;
	style_.thin_side_y = rows_[10].z;
	style_.gap = rows_[10].w;
	style_.pattern = rows_[11].x;
	style_.pattern_size = rows_[11].y;
	style_.pattern_speed = rows_[11].z;
	style_.is_painted = rows_[11].w > 0.0;
	return style_;
}

// Where the lines of a chain have come to.
struct KeylineEnd {
	// From the edge.
	float gap;
	// How much of the pixel lies short of that. It is negative before the first line.
	float share;
	// A hard line that keeps to its edge is measured between the centres of pixels, this much short.
	float slack;
};

// A pixel's place beside an edge. Lengths are in the pixels that the edge was found among.
struct KeylineEdge {
	// From the edge, negative inside. Beside a hard edge it is half a pixel less than the distance
	// to the centre of the nearest pixel across it.
	float gap;
	// The same, averaged around the pixel so that a glow shows no creases.
	float soft_gap;
	// The lengths of a rendered pixel and of the style's unit.
	float pixel;
	float unit;
	// In the style's unit, from a point that moves with the shape.
	vec2 place;
	// How much of that place one `unit` spans. It differs from 1 where a shape runs into the distance.
	float spread;
	// Of length 1, and smooth along a stair-stepped edge.
	vec2 outward;
	// LINE_POSITION and LINE_ART.
	vec2 position;
	vec4 art;
	float time;
	// The shape's, in the style's unit, or 0 if that is not known.
	float radius;
	// How far its outline has run ahead of a ball's, at the two of eight directions that `outward` lies between.
	vec2 lead;
	KeylineEnd end;
};

// The place `gap_` from an edge, of which nothing else is known yet.
KeylineEdge keyline_edge(float gap_, float pixel_, float unit_) {
	KeylineEnd start_ = KeylineEnd(0.0, -1.0, 0.4999);
	return KeylineEdge(gap_, gap_, pixel_, unit_, vec2(0.0), 1.0, vec2(1.0, 0.0), vec2(0.0), vec4(1.0), 0.0, 0.0, vec2(0.0), start_);
}

struct KeylinePoint {
	float gap;
	float across;
	vec2 direction;
	vec2 position;
	vec4 art;
};

// Lets a material's shader compile alone. Keyline's copy of that reads the real values.
KeylinePoint keyline_point(vec4 pixel_) {
	return KeylinePoint(0.0, 0.5, vec2(1.0, 0.0), pixel_.xy, vec4(1.0));
}

#define LINE_DISTANCE keyline_point(FRAGCOORD).gap
#define LINE_ACROSS keyline_point(FRAGCOORD).across
#define LINE_DIRECTION keyline_point(FRAGCOORD).direction
#define LINE_POSITION keyline_point(FRAGCOORD).position
#define LINE_ART keyline_point(FRAGCOORD).art

// How far the line reaches inside and outside the edge. The odd pixel of a hard one goes inside.
vec2 keyline_reach(KeylineStyle style_, float unit_, float pixel_) {
	float width_ = min(max(style_.width * unit_, style_.min_width * pixel_), style_.max_width * pixel_);
	float half_ = style_.is_smooth ? 0.5 * width_ : floor(0.5 * width_);
	float outside_ = style_.placement < KEYLINE_CENTERED ? style_.placement * width_ : half_;
	return vec2(width_ - outside_, outside_);
}

// How much of its width a line has where its edge faces `outward_`.
float keyline_weight(KeylineStyle style_, vec2 outward_) {
	return 1.0 - style_.weight * (0.5 + 0.5 * dot(outward_, vec2(style_.thin_side_x, style_.thin_side_y)));
}

// Goes in a 2D fragment(). It turns the thin side from the screen's axes to those of `place_`, which
// must change evenly from pixel to pixel, and which an edge's `outward` is given in.
#ifdef WEIGHT
#define KEYLINE_TURN_WEIGHT(style_, place_) { \
		vec2 keyline_side = normalize(dFdx(place_) * style_.thin_side_x + dFdy(place_) * style_.thin_side_y + 1e-12); \
		style_.thin_side_x = keyline_side.x; \
		style_.thin_side_y = keyline_side.y; \
	}
#else
#define KEYLINE_TURN_WEIGHT(style_, place_)
#endif

// The same at one place, with the line's weight. A gap, or the lines before it, make one side negative.
vec2 keyline_reach_of(KeylineStyle style_, KeylineEdge edge_) {
#ifdef WEIGHT
	// Rounding must not cost a hard line a pixel on its whole side.
	float share_ = min(keyline_weight(style_, edge_.outward) + (style_.is_smooth ? 0.0 : 0.02), 1.0);
	style_.width *= share_;
	style_.min_width *= share_;
	style_.max_width *= share_;
#endif
	vec2 reach_ = keyline_reach(style_, edge_.unit, edge_.pixel);
#ifdef LAYERS
	reach_ += (edge_.end.gap + style_.gap * edge_.unit) * (style_.placement == KEYLINE_OUTSIDE ? vec2(-1.0, 1.0) : vec2(1.0, -1.0));
#endif
	return reach_;
}

// Four unrelated numbers from -1 to 1.
vec4 keyline_hash(ivec4 keys_) {
	uvec4 bits_ = uvec4(keys_) * 747796405u + 2891336453u;
	bits_ = (bits_ ^ (bits_ >> 15u)) * 2246822519u;
	bits_ = (bits_ ^ (bits_ >> 13u)) * 3266489917u;
	return vec4(bits_ >> 16u) / 32767.5 - 1.0;
}

// Smooth noise from -1 to 1, with about one swing in each unit.
float keyline_noise(vec2 at_, int seed_) {
	ivec2 cell_ = ivec2(floor(at_));
	vec4 corners_ = keyline_hash(ivec4(cell_.x + cell_.y * 7919 + seed_ * 104729) + ivec4(0, 1, 7919, 7920));
	vec2 weight_ = smoothstep(0.0, 1.0, fract(at_));
	vec2 rows_ = mix(corners_.xz, corners_.yw, weight_.x);
	return mix(rows_.x, rows_.y, weight_.y);
}

// How far outward a hand-drawn line has strayed.
float keyline_stray(KeylineStyle style_, KeylineEdge edge_) {
	float stray_ = 0.0;
	if (style_.wobble > 0.0) {
		int frame_ = int(edge_.time * style_.wobble_fps);
		// Turned, so that no upright edge runs along the noise's own grid.
		vec2 at_ = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8)) * edge_.place / style_.wobble_size;
		float noise_ = keyline_noise(at_, frame_) + 0.35 * keyline_noise(at_ * 2.3, frame_ + 977);
		stray_ = sin(clamp(noise_ * 1.3, -0.5 * PI, 0.5 * PI)) * style_.wobble * edge_.unit;
	}
	return stray_;
}

// How much of the pixel is in a dash. No pixel knows how far along the edge it is, so dashes are
// counted along the two nearest of eight directions, and those counts are blended as waves.
float keyline_dash(KeylineStyle style_, KeylineEdge edge_, float middle_) {
	float period_ = style_.dash_length + style_.dash_gap;
	vec2 on_line_ = edge_.place - edge_.outward * (edge_.gap - middle_) / edge_.unit;
	float turn_ = atan(edge_.outward.x, -edge_.outward.y) * 4.0 / PI;
	vec2 angles_ = (floor(turn_) + vec2(0.0, 1.0)) * PI / 4.0;
	// Around a ball, each count takes over where the last one leaves off.
	float radius_ = edge_.radius > 0.0 ? edge_.radius + middle_ / edge_.unit : 0.0;
	vec2 before_ = angles_ / TAU * round(6.1229 * radius_ / period_);
	vec2 phases_ = TAU * fract((on_line_.x * cos(angles_) + on_line_.y * sin(angles_) + edge_.lead) / period_ + before_);
	float second_ = smoothstep(0.3, 0.7, fract(turn_));
	vec2 weights_ = vec2(1.0 - second_, second_);
	float phase_ = atan(dot(weights_, sin(phases_)), dot(weights_, cos(phases_))) / TAU;
	phase_ -= fract(edge_.time * style_.dash_speed / period_) + 0.5 * style_.dash_length / period_;
	float within_ = (0.5 * style_.dash_length - abs(fract(phase_ + 0.5) - 0.5) * period_) * edge_.unit;
	return style_.is_smooth ? clamp(within_ / edge_.pixel + 0.5, 0.0, 1.0) : step(0.0, within_);
}

// How much of the pixel lies between two distances from the edge.
float keyline_overlap(float gap_, float pixel_, float from_, float to_) {
	return clamp((min(gap_ + 0.5 * pixel_, to_) - max(gap_ - 0.5 * pixel_, from_)) / pixel_, 0.0, 1.0);
}

// How much of the pixel the line covers, with its wobble and dashes.
float keyline_coverage(KeylineStyle style_, KeylineEdge edge_) {
	vec2 reach_ = keyline_reach_of(style_, edge_);
	float gap_ = edge_.gap - keyline_stray(style_, edge_);
	float slack_ = style_.wobble > 0.0 ? 0.0 : edge_.end.slack;
	float coverage_ = style_.is_smooth
			? keyline_overlap(gap_, edge_.pixel, -reach_.x, reach_.y)
			: float(gap_ > slack_ - reach_.x && gap_ <= reach_.y - slack_);
	if (style_.dash_length > 0.0) {
		coverage_ *= keyline_dash(style_, edge_, 0.5 * (reach_.y - reach_.x));
	}
	return coverage_;
}

// How much of the pixel is in the shape.
float keyline_inside(KeylineStyle style_, KeylineEdge edge_) {
	return style_.is_smooth ? clamp(0.5 - edge_.gap / edge_.pixel, 0.0, 1.0) : float(edge_.gap < 0.0);
}

#ifdef LAYERS
#include "internal/layers.gdshaderinc"
#endif
#ifdef PATTERN
#include "internal/pattern.gdshaderinc"
#endif

// How strong the glow is. It is full under the line, and ends with no slope, so it shows no rim.
float keyline_glow(KeylineStyle style_, KeylineEdge edge_) {
	vec2 widths_ = vec2(style_.inner_glow_width, style_.glow_width) * edge_.unit;
	vec2 reach_ = keyline_reach_of(style_, edge_);
	vec2 away_ = vec2(-1.0, 1.0) * edge_.soft_gap;
#ifdef LAYERS
	// It falls off into a gap as it does beyond the line.
	vec2 beyond_ = max(away_ - max(reach_, 0.0), -reach_.yx - away_);
#else
	vec2 beyond_ = away_ - reach_;
#endif
	vec2 left_ = clamp(1.0 - beyond_ / max(widths_, 0.0001), 0.0, 1.0) * step(0.0001, widths_);
	return mix(left_.y * left_.y, left_.x * left_.x, keyline_inside(style_, edge_));
}

// Premultiplied ink. Ink that adds has no alpha.
vec4 keyline_layer(KeylineStyle style_, vec4 color_, float coverage_) {
	return vec4(color_.rgb, 1.0 - style_.adds) * color_.a * coverage_;
}

vec4 keyline_over(vec4 top_, vec4 under_) {
	return top_ + under_ * (1.0 - top_.a);
}

// The glow as ink, dithered by FRAGCOORD against banding. This is Jimenez's interleaved gradient noise.
vec4 keyline_glow_ink(KeylineStyle style_, KeylineEdge edge_, vec2 screen_) {
	float glow_ = keyline_glow(style_, edge_);
	float noise_ = fract(52.9829189 * fract(dot(screen_, vec2(0.06711056, 0.00583715)))) - 0.5;
	vec4 ink_ = keyline_layer(style_, style_.glow, glow_);
	return vec4(max(ink_.rgb + noise_ / 255.0 * min(255.0 * glow_ * style_.glow.a, 1.0), 0.0), ink_.a);
}

vec4 keyline_flash(KeylineStyle style_, KeylineEdge edge_) {
	return vec4(style_.flash.rgb, 1.0) * style_.flash.a * keyline_inside(style_, edge_);
}

// The line over the flash over the glow over the fill, premultiplied.
vec4 keyline_ink(KeylineStyle style_, KeylineEdge edge_, float coverage_, vec2 screen_) {
#ifdef PATTERN
	style_.fill.a *= keyline_pattern(style_, edge_);
#endif
	vec4 ink_ = keyline_layer(style_, style_.fill, keyline_inside(style_, edge_));
	if (style_.glow_width + style_.inner_glow_width > 0.0) {
		ink_ = keyline_over(keyline_glow_ink(style_, edge_, screen_), ink_);
	}
	ink_ = keyline_over(keyline_flash(style_, edge_), ink_);
	return keyline_over(keyline_layer(style_, style_.color, coverage_), ink_);
}

KeylinePoint keyline_point_of(KeylineStyle style_, KeylineEdge edge_) {
	vec2 reach_ = keyline_reach_of(style_, edge_);
	float across_ = clamp((edge_.gap + reach_.x) / max(reach_.x + reach_.y, 0.0001), 0.0, 1.0);
	return KeylinePoint(edge_.gap / edge_.unit, across_, vec2(-edge_.outward.y, edge_.outward.x), edge_.position, edge_.art);
}

// Goes in fragment(), before a style is turned into ink: it applies the art's tint, and the
// style's material. KEYLINE_USER_VERTEX goes at the end of vertex().
#define KEYLINE_TINT(style_, edge_) style_.color.rgb *= mix(vec3(1.0), edge_.art.rgb, style_.art_tint);
#ifdef KEYLINE_USER_FRAGMENT
#define KEYLINE_PAINT(style_, edge_) { \
		KeylinePoint keyline_here = keyline_point_of(style_, edge_); \
		vec4 keyline_color = vec4(style_.color.rgb * mix(vec3(1.0), edge_.art.rgb, style_.art_tint), 1.0); \
		KEYLINE_USER_FRAGMENT \
		float keyline_fade = clamp(keyline_color.a, 0.0, 1.0); \
		style_.color = vec4(keyline_color.rgb * style_.modulate.rgb, style_.color.a * keyline_fade); \
		style_.glow.a *= keyline_fade; \
		style_.fill.a *= keyline_fade; \
	}
#ifdef LAYERS
#define KEYLINE_COLOR(style_, edge_) if (style_.is_painted) KEYLINE_PAINT(style_, edge_) else { KEYLINE_TINT(style_, edge_) }
#else
#define KEYLINE_COLOR(style_, edge_) KEYLINE_PAINT(style_, edge_)
#endif
#else
#define KEYLINE_COLOR(style_, edge_) KEYLINE_TINT(style_, edge_)
#define KEYLINE_USER_VERTEX
#endif

#endif
