// Colours a line, for tiles, sprites and models alike. Each of those finds a pixel's place beside
// the nearest edge, and this turns that and an OutlineStyle into ink.
//
// Include it in the shader of a style's `material`. In fragment(), COLOR starts as the line's colour
// with an alpha of 1. What you leave in COLOR.rgb colours the line, and COLOR.a fades the line, its
// glow and its fill. You can also read:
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

// As `Style::rows` in rust/core/src/style/look.rs fills it. Colours have straight alpha.
struct KeylineStyle {
	vec4 color;
	vec4 fill;
	vec4 glow;
	// Width, placement, least and greatest width.
	vec4 line;
	// Outer and inner glow width, art tint, and whether it adds.
	vec4 glows;
	// Dash length, gap, speed, and whether the line is smooth.
	vec4 dash;
	// Amount, size and frames a second. Then the shape's radius in the style's unit, or 0 if that is
	// not known.
	vec4 wobble;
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
	// Of length 1, and smooth along a stair-stepped edge.
	vec2 outward;
	// LINE_POSITION and LINE_ART.
	vec2 position;
	vec4 art;
	float time;
};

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
vec2 keyline_reach(vec4 line_, bool is_smooth_, float unit_, float pixel_) {
	float width_ = min(max(line_.x * unit_, line_.z * pixel_), line_.w * pixel_);
	float half_ = is_smooth_ ? 0.5 * width_ : floor(0.5 * width_);
	float outside_ = line_.y < 1.5 ? line_.y * width_ : half_;
	return vec2(width_ - outside_, outside_);
}

vec2 keyline_reach_of(KeylineStyle style_, KeylineEdge edge_) {
	return keyline_reach(style_.line, style_.dash.w > 0.0, edge_.unit, edge_.pixel);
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
	if (style_.wobble.x > 0.0) {
		int frame_ = int(edge_.time * style_.wobble.z);
		// Turned, so that no upright edge runs along the noise's own grid.
		vec2 at_ = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8)) * edge_.place / style_.wobble.y;
		float noise_ = keyline_noise(at_, frame_) + 0.35 * keyline_noise(at_ * 2.3, frame_ + 977);
		stray_ = sin(clamp(noise_ * 1.3, -0.5 * PI, 0.5 * PI)) * style_.wobble.x * edge_.unit;
	}
	return stray_;
}

// How much of the pixel is in a dash. No pixel knows how far along the edge it is, so dashes are
// counted along the two nearest of eight directions, and those counts are blended as waves.
float keyline_dash(KeylineStyle style_, KeylineEdge edge_, float middle_) {
	float period_ = style_.dash.x + style_.dash.y;
	vec2 on_line_ = edge_.place - edge_.outward * (edge_.gap - middle_) / edge_.unit;
	float turn_ = atan(edge_.outward.x, -edge_.outward.y) * 4.0 / PI;
	vec2 angles_ = (floor(turn_) + vec2(0.0, 1.0)) * PI / 4.0;
	// Around a ball, each count takes over where the last one leaves off.
	float radius_ = style_.wobble.w > 0.0 ? style_.wobble.w + middle_ / edge_.unit : 0.0;
	vec2 before_ = angles_ / TAU * round(6.1229 * radius_ / period_);
	vec2 phases_ = TAU * fract((on_line_.x * cos(angles_) + on_line_.y * sin(angles_)) / period_ + before_);
	float second_ = smoothstep(0.3, 0.7, fract(turn_));
	vec2 weights_ = vec2(1.0 - second_, second_);
	float phase_ = atan(dot(weights_, sin(phases_)), dot(weights_, cos(phases_))) / TAU;
	phase_ -= fract(edge_.time * style_.dash.z / period_) + 0.5 * style_.dash.x / period_;
	float within_ = (0.5 * style_.dash.x - abs(fract(phase_ + 0.5) - 0.5) * period_) * edge_.unit;
	return style_.dash.w > 0.0 ? clamp(within_ / edge_.pixel + 0.5, 0.0, 1.0) : step(0.0, within_);
}

// How much of the pixel lies between two distances from the edge.
float keyline_overlap(float gap_, float pixel_, float from_, float to_) {
	return clamp((min(gap_ + 0.5 * pixel_, to_) - max(gap_ - 0.5 * pixel_, from_)) / pixel_, 0.0, 1.0);
}

// How much of the pixel the line covers, with its wobble and dashes.
float keyline_coverage(KeylineStyle style_, KeylineEdge edge_) {
	vec2 reach_ = keyline_reach_of(style_, edge_);
	float gap_ = edge_.gap - keyline_stray(style_, edge_);
	// A hard line that keeps to its edge is measured between the centres of pixels.
	float slack_ = style_.wobble.x > 0.0 ? 0.0 : 0.4999;
	float coverage_ = style_.dash.w > 0.0
			? keyline_overlap(gap_, edge_.pixel, -reach_.x, reach_.y)
			: float(gap_ > slack_ - reach_.x && gap_ <= reach_.y - slack_);
	if (style_.dash.x > 0.0) {
		coverage_ *= keyline_dash(style_, edge_, 0.5 * (reach_.y - reach_.x));
	}
	return coverage_;
}

// How much of the pixel is in the shape.
float keyline_inside(KeylineStyle style_, KeylineEdge edge_) {
	return style_.dash.w > 0.0 ? clamp(0.5 - edge_.gap / edge_.pixel, 0.0, 1.0) : float(edge_.gap < 0.0);
}

// How strong the glow is. It is full under the line, and ends with no slope, so it shows no rim.
float keyline_glow(KeylineStyle style_, KeylineEdge edge_) {
	vec2 widths_ = style_.glows.yx * edge_.unit;
	vec2 beyond_ = vec2(-1.0, 1.0) * edge_.soft_gap - keyline_reach_of(style_, edge_);
	vec2 left_ = clamp(1.0 - beyond_ / max(widths_, 0.0001), 0.0, 1.0) * step(0.0001, widths_);
	return mix(left_.y * left_.y, left_.x * left_.x, keyline_inside(style_, edge_));
}

// Premultiplied ink. Ink that adds has no alpha.
vec4 keyline_layer(KeylineStyle style_, vec4 color_, float coverage_) {
	return vec4(color_.rgb, 1.0 - style_.glows.w) * color_.a * coverage_;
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

// The line over its glow over its fill, premultiplied.
vec4 keyline_ink(KeylineStyle style_, KeylineEdge edge_, float coverage_, vec2 screen_) {
	vec4 ink_ = keyline_layer(style_, style_.fill, keyline_inside(style_, edge_));
	if (style_.glows.x + style_.glows.y > 0.0) {
		ink_ = keyline_over(keyline_glow_ink(style_, edge_, screen_), ink_);
	}
	return keyline_over(keyline_layer(style_, style_.color, coverage_), ink_);
}

KeylinePoint keyline_point_of(KeylineStyle style_, KeylineEdge edge_) {
	vec2 reach_ = keyline_reach_of(style_, edge_);
	float across_ = clamp((edge_.gap + reach_.x) / max(reach_.x + reach_.y, 0.0001), 0.0, 1.0);
	return KeylinePoint(edge_.gap / edge_.unit, across_, vec2(-edge_.outward.y, edge_.outward.x), edge_.position, edge_.art);
}

// Goes in fragment(), before a style is turned into ink: it applies the art's tint, and the
// style's material. KEYLINE_USER_VERTEX goes at the end of vertex().
#ifdef KEYLINE_USER_FRAGMENT
#define KEYLINE_COLOR(style_, edge_) { \
		KeylinePoint keyline_here = keyline_point_of(style_, edge_); \
		vec4 keyline_color = vec4(style_.color.rgb * mix(vec3(1.0), edge_.art.rgb, style_.glows.z), 1.0); \
		KEYLINE_USER_FRAGMENT \
		float keyline_fade = clamp(keyline_color.a, 0.0, 1.0); \
		style_.color = vec4(keyline_color.rgb, style_.color.a * keyline_fade); \
		style_.glow.a *= keyline_fade; \
		style_.fill.a *= keyline_fade; \
	}
#else
#define KEYLINE_COLOR(style_, edge_) style_.color.rgb *= mix(vec3(1.0), edge_.art.rgb, style_.glows.z);
#define KEYLINE_USER_VERTEX
#endif

#endif
