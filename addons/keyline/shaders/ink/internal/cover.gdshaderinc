// The fragment stage: how much of a pixel a stroke inks.
//
// A stroke is centred on its edge, so the hardware's depth test would hide half of it, and a bias would
// let hidden edges poke out as whiskers. Instead its whole width shows wherever the scene's depth lets
// its middle show.

uniform highp sampler2D ink_scene_depth : hint_depth_texture, filter_nearest, repeat_disable;

// The pixels by which a device's rounding of vertices may move an edge: some keep only sixteenths on
// each axis. A tap that is any closer to the edge may lie on its wrong side.
const float INK_ROUNDING = 0.1;

struct InkPixel {
	// From the stroke's start.
	vec2 offset;
	// The nearest point of the stroke: how far along it is, and its depth.
	float along;
	float depth;
	// The same as a share of the edge itself, which perspective shortens.
	float share;
	// The pixels in a metre there.
	float metre;
	// The inverse of the viewport's size.
	vec2 to_uv;
};

InkPixel ink_pixel(InkStroke stroke_, vec2 at_, vec2 size_) {
	vec2 offset_ = at_ - stroke_.line.xy;
	float along_ = clamp(dot(offset_, stroke_.line.zw), 0.0, stroke_.sizes.x);
	vec2 metres_ = stroke_.limits.z + stroke_.limits.w * vec2(along_, stroke_.sizes.x);
	float share_ = along_ / stroke_.sizes.x * metres_.y / metres_.x;
	return InkPixel(offset_, along_, stroke_.depths.x + stroke_.depths.y * along_, share_, metres_.x, 1.0 / size_);
}

float ink_depth_at(vec2 at_, InkPixel pixel_) {
	return textureLod(ink_scene_depth, at_ * pixel_.to_uv, 0.0).r;
}

// How far a tap lies from a contour toward its face, in pixels, and how much nearer the scene is there.
vec2 ink_beside(InkStroke stroke_, InkPixel pixel_, vec2 tap_) {
	vec2 offset_ = tap_ + stroke_.samples.xy - stroke_.line.xy;
	float inward_ = stroke_.shape.z * dot(offset_, vec2(stroke_.line.w, -stroke_.line.z));
	return vec2(inward_, ink_depth_at(tap_, pixel_) - stroke_.depths.x - stroke_.depths.y * dot(offset_, stroke_.line.zw));
}

// A contour that is sunk in a floor by about a pixel would pass the depth test at some taps and fail at
// others. So it fades by how far off its face comes out of the floor, which is the same from any tap.
// `outer_` is the first tap off the face, and `inward_` a step onto it. Where nothing is sunk, `shows_` stands.
float ink_foot(InkStroke stroke_, InkPixel pixel_, vec2 outer_, vec2 inward_, float shows_) {
	vec2 floor_ = ink_beside(stroke_, pixel_, outer_);
	vec2 run_ = floor_ - ink_beside(stroke_, pixel_, outer_ - inward_);
	// Near a corner only the first of these is still on the face.
	vec4 face_ = vec4(ink_beside(stroke_, pixel_, outer_ + 2.0 * inward_), ink_beside(stroke_, pixel_, outer_ + 4.0 * inward_));
	vec2 slopes_ = stroke_.shape.z > 0.0 ? stroke_.rises.xz : stroke_.rises.yw;
	float rise_ = slopes_.x - slopes_.y;
	float slack_ = stroke_.depths.z;
	float floor_rise_ = run_.y / run_.x;
	float fold_ = rise_ - floor_rise_;
	// The slack is a pixel and a half, and the stroke's depth is half a pixel nearer than its edge.
	float over_ = floor_.y - floor_rise_ * floor_.x + slack_ / 3.0;
	// Measured along the face. On screen, an edge that is deep in a wall may be close beside it.
	float stretch_ = sqrt(1.0 + rise_ * rise_ / (slack_ * slack_ / 2.25 + stroke_.depths.y * stroke_.depths.y));
	float sunk_ = over_ / max(fold_, slack_) * stretch_;
	vec2 off_face_ = abs(face_.yw + slack_ / 3.0 - rise_ * face_.xz);
	vec2 off_floor_ = face_.yw - floor_.y - floor_rise_ * (face_.xz - floor_.x);
	// Taps astride an edge of something else seem to lie on a very steep floor, or one behind the stroke.
	bool is_floor_ = floor_rise_ > -10.0 * slack_ && over_ > 0.0 && fold_ > slack_;
	bool comes_out_ = is_floor_ && any(lessThan(off_face_, 0.5 * off_floor_));
	return comes_out_ && sunk_ < 4.0 ? 1.0 - smoothstep(1.2, 2.2, sunk_) : shows_;
}

// Whether the scene lets the stroke show. The taps are the two texels that straddle its middle in the
// nearest row or column, and each is held against the face on its side.
float ink_visibility(InkStroke stroke_, InkPixel pixel_) {
	vec2 forward_ = stroke_.line.zw;
	vec2 right_ = vec2(forward_.y, -forward_.x);
	vec4 depths_ = stroke_.depths;
	vec4 rises_ = stroke_.rises;
	float margin_ = stroke_.samples.z;
	// Forward+ averages the depths of a pixel's samples. The other renderers keep one.
	float blur_ = stroke_.samples.x == 0.0 ? margin_ : 0.0;

	vec2 origin_ = stroke_.line.xy - stroke_.samples.xy;
	vec2 major_ = abs(forward_.x) > abs(forward_.y) ? vec2(1.0, 0.0) : vec2(0.0, 1.0);
	float walk_ = pixel_.along + (0.5 - fract(dot(origin_ + forward_ * pixel_.along, major_))) / dot(forward_, major_);
	vec2 spine_ = origin_ + forward_ * walk_;
	// An average mixes the two sides, so the tap opposite a steep face then keeps further off.
	vec2 reach_ = 0.5 + max(blur_ * step(6.0 * depths_.z, rises_.yx), INK_ROUNDING);
	vec2 minor_ = major_.yx * sign(right_);
	vec4 taps_ = floor(vec4(spine_ + minor_ * reach_.x, spine_ - minor_ * reach_.y)) + 0.5;
	vec2 beside_ = vec2(dot(taps_.xy - spine_, right_), dot(spine_ - taps_.zw, right_));
	vec2 ahead_ = clamp(walk_ + vec2(dot(taps_.xy - spine_, forward_), dot(taps_.zw - spine_, forward_)), 0.0, stroke_.sizes.x);
	vec2 wanted_ = depths_.x + depths_.y * ahead_;
	vec2 clear_ = wanted_ - vec2(ink_depth_at(taps_.xy, pixel_), ink_depth_at(taps_.zw, pixel_));
	vec2 gentle_ = clamp(rises_.xy, 0.0, depths_.w);
	vec2 strict_ = clear_ + gentle_ * beside_;
	// If something else stands over either tap, only what pokes out from behind that shows.
	vec2 loose_ = clear_ + abs(rises_.xy) * beside_ + depths_.z + margin_ * clamp(max(rises_.x, rises_.y), 0.0, 3.0 * depths_.z);
	float aside_ = clamp(dot(pixel_.offset + stroke_.samples.xy, right_), -1.0, 1.0);
	// A steep face is trusted no further here, or it would bring a hidden valley through a thin wall.
	float own_ = pixel_.depth + min(max(gentle_.x * aside_, -gentle_.y * aside_), 2.0 * depths_.z) - ink_depth_at(stroke_.line.xy + pixel_.offset, pixel_);
	float shows_ = step(0.0, max(min(max(strict_.x, strict_.y), min(loose_.x, loose_.y)), own_));
	float side_ = stroke_.shape.z;
	if (side_ != 0.0 && (side_ > 0.0 ? clear_.y : clear_.x) < 0.0) {
		shows_ = ink_foot(stroke_, pixel_, side_ > 0.0 ? taps_.zw : taps_.xy, side_ * minor_, shows_);
	}

	if (ink_tests_face) {
		// A face that a material cut away leaves the tap on its side farther than the face.
		vec2 slack_ = rises_.zw * (beside_ + margin_) + depths_.z + abs(depths_.y);
		vec2 present_ = step(clear_, slack_);
		if (blur_ > 0.0) {
			// An average is pure only a texel further in.
			vec2 deeper_ = wanted_ - vec2(ink_depth_at(taps_.xy + minor_, pixel_), ink_depth_at(taps_.zw - minor_, pixel_));
			present_ = max(present_, step(deeper_, slack_ + rises_.zw + abs(depths_.y)));
		}
		shows_ *= mix(1.0, side_ == 0.0 ? max(present_.x, present_.y) : (side_ > 0.0 ? present_.x : present_.y), stroke_.limits.y);
	}
	return shows_;
}

// The depth behind a contour shrinks to nothing where the contour ends, and its width does so too.
float ink_tapering(InkStroke stroke_, InkPixel pixel_) {
	float scale_ = 1.0;
	if (stroke_.shape.w > 0.0) {
		vec2 middle_ = stroke_.line.xy - stroke_.samples.xy + stroke_.line.zw * pixel_.along;
		vec2 outward_ = stroke_.shape.z * vec2(-stroke_.line.w, stroke_.line.z);
		float behind_ = min(ink_depth_at(middle_ + 1.2 * outward_, pixel_), ink_depth_at(middle_ + 2.2 * outward_, pixel_));
		scale_ = pow(clamp((pixel_.depth - behind_) / stroke_.shape.w, 1e-6, 1.0), 0.75);
	}
	return scale_;
}

// A stroke that fog has paled keeps clear of much nearer things, or it would paint over their ink.
float ink_clearance(InkStroke stroke_, InkPixel pixel_) {
	float shows_ = 1.0;
	if (stroke_.samples.w > 0.0) {
		vec2 at_ = stroke_.line.xy + pixel_.offset;
		vec2 reach_ = vec2(stroke_.samples.w, 0.0);
		float nearest_ = max(
				max(ink_depth_at(at_ + reach_, pixel_), ink_depth_at(at_ - reach_, pixel_)),
				max(ink_depth_at(at_ + reach_.yx, pixel_), ink_depth_at(at_ - reach_.yx, pixel_)));
		shows_ = 1.0 - smoothstep(1.3, 1.6, nearest_ / pixel_.depth);
	}
	return shows_;
}

#ifdef KEYLINE_WOBBLES
vec2 ink_noise(KeylineStyle style_, vec2 place_, float time_) {
	KeylineEdge edge_ = keyline_edge(0.0, 1.0, 1.0);
	edge_.time = time_;
	edge_.place = place_;
	float first_ = keyline_stray(style_, edge_);
	edge_.place = place_.yx + 37.3 * style_.wobble_size;
	return vec2(first_, keyline_stray(style_, edge_));
}

// How far a hand-drawn stroke has strayed on screen. Strokes that meet stray alike there.
vec2 ink_stray(KeylineStyle style_, InkStroke stroke_, InkPixel pixel_, float time_) {
	vec2 place_ = mix(stroke_.places.xy, stroke_.places.zw, pixel_.share);
	vec2 stray_;
	float unit_ = stroke_.units.x > 0.0 ? stroke_.units.x : pixel_.metre;
	if (stroke_.units.x > 0.0) {
		// Waves of a size on screen keep to the model as a blend of the two nearest sizes in the world.
		float octave_ = log2(pixel_.metre / unit_);
		place_ *= exp2(floor(octave_));
		stray_ = mix(ink_noise(style_, place_, time_), ink_noise(style_, 2.0 * place_, time_), fract(octave_));
	} else {
		stray_ = ink_noise(style_, place_, time_);
	}
	return stray_ * min(unit_, 2.0 * stroke_.sizes.w / style_.wobble);
}
#endif

// The width of the stroke at a pixel, and its colour there.
float ink_width(KeylineStyle style_, InkStroke stroke_, InkPixel pixel_, out vec4 color_) {
	color_ = stroke_.color;
	float width_ = min(max(stroke_.sizes.y + stroke_.sizes.z * pixel_.along, stroke_.limits.x), stroke_.sizes.w);
#ifdef KEYLINE_PAINTED
	vec2 uv_ = mix(stroke_.uvs.xy, stroke_.uvs.zw, pixel_.share);
	vec2 size_ = vec2(textureSize(ink_art_texture, 0));
	float texels_ = max(length((stroke_.uvs.zw - stroke_.uvs.xy) * ink_art_uv.xy * size_) / max(stroke_.sizes.x, 1.0), 1.0);
	vec2 mapped_ = uv_ * ink_art_uv.xy + ink_art_uv.zw;
	vec2 rim_ = min(0.5 * texels_ / size_, 0.5);
	vec4 art_ = stroke_.art * textureLod(ink_art_texture, ink_art_repeats ? mapped_ : clamp(mapped_, rim_, 1.0 - rim_), log2(texels_));
	color_ *= vec4(mix(vec3(1.0), art_.rgb, style_.art_tint), step(ink_art_threshold, art_.a));
	width_ *= textureLod(ink_width_mask, uv_, 0.0).r;
#endif
	return width_ * (stroke_.shape.x + stroke_.shape.y * pixel_.along) * ink_tapering(stroke_, pixel_);
}

// A stroke under a pixel wide stays a pixel wide, and fades.
float ink_radius(float width_) {
	return 0.5 * max(width_, 1.0) + 0.5;
}

#ifdef KEYLINE_LINES
// Whether a point, given along and across a segment from one of its ends, is past the line that halves
// the joint there.
bool ink_is_past(vec2 point_, float turn_) {
	return dot(point_, vec2(cos(0.5 * turn_), sin(0.5 * turn_))) >= 0.0;
}

// The cover of a line with round ends, twice. Each pixel of a joint belongs to one of its segments.
vec2 ink_cover(KeylineStyle style_, InkStroke stroke_, InkPixel pixel_, vec2 point_, float width_, float time_) {
	vec2 from_end_ = point_ - vec2(stroke_.sizes.x, 0.0);
	bool is_ours_ = (stroke_.units.y > PI || ink_is_past(point_, stroke_.units.y)) && (stroke_.units.z > PI || !ink_is_past(from_end_, stroke_.units.z));
	float cover_ = clamp(ink_radius(width_) - length(point_ - vec2(pixel_.along, 0.0)), 0.0, 1.0) * min(width_, 1.0) * float(is_ours_);
	if (style_.dash_length > 0.0) {
		vec2 units_ = stroke_.distances / stroke_.units.w;
		float period_ = style_.dash_length + style_.dash_gap;
		float phase_ = (mix(units_.x, units_.y, pixel_.share) - 0.5 * style_.dash_length - time_ * style_.dash_speed) / period_;
		float within_ = 0.5 * style_.dash_length - abs(fract(phase_ + 0.5) - 0.5) * period_;
		float end_metre_ = stroke_.limits.z + stroke_.limits.w * stroke_.sizes.x;
		float per_pixel_ = (units_.y - units_.x) / stroke_.sizes.x * stroke_.limits.z * end_metre_ / (pixel_.metre * pixel_.metre);
		// Dashes that are too small to tell apart become an even tone.
		float dash_ = clamp(within_ / max(per_pixel_, 1e-9) + 0.5, 0.0, 1.0);
		cover_ *= mix(dash_, style_.dash_length / period_, smoothstep(0.25, 0.5, per_pixel_ / period_));
	}
	return vec2(cover_, 1.0);
}
#else
// The cover, and the stroke's share of the pixel. Strokes that meet take shares that sum to 1, and raise
// what they leave clear to that power, so a joint is not blended twice.
vec2 ink_cover(KeylineStyle style_, InkStroke stroke_, InkPixel pixel_, vec2 point_, float width_, float time_) {
	float radius_ = ink_radius(width_);
	float apart_ = length(vec2(max(abs(point_.x - pixel_.along) - 0.4 * radius_, 0.0), point_.y));
	vec2 ramps_ = clamp(vec2(point_.x, point_.x - stroke_.sizes.x) / (2.0 * radius_) + 0.5, 0.0, 1.0);
	return vec2(clamp(radius_ - apart_, 0.0, 1.0) * min(width_, 1.0), ramps_.x - ramps_.y);
}
#endif

// The colour and cover of the ink at a pixel `away_` metres from the camera, and its share as above.
vec4 ink_at(InkStroke stroke_, InkPixel pixel_, float away_, float time_, out float share_) {
	KeylineStyle style_ = keyline_unpack_style(ink_style_rows);
	vec2 offset_ = pixel_.offset;
	InkPixel strayed_ = pixel_;
#ifdef KEYLINE_WOBBLES
	offset_ -= ink_stray(style_, stroke_, pixel_, time_);
	strayed_ = ink_pixel(stroke_, stroke_.line.xy + offset_, 1.0 / pixel_.to_uv);
#endif
	vec4 color_;
	float width_ = ink_width(style_, stroke_, strayed_, color_);
	vec2 point_ = vec2(dot(offset_, stroke_.line.zw), dot(offset_, vec2(stroke_.line.w, -stroke_.line.z)));
	vec2 cover_ = ink_cover(style_, stroke_, strayed_, point_, width_, time_);
	share_ = cover_.y;
	color_.a *= cover_.x * ink_visibility(stroke_, pixel_) * ink_clearance(stroke_, pixel_);
	if (style_.fade_end > 0.0) {
		color_.a *= 1.0 - clamp((away_ - style_.fade_begin) / max(style_.fade_end - style_.fade_begin, 1e-4), 0.0, 1.0);
	}
	if (ink_material_fade.x != ink_material_fade.y) {
		color_.a *= smoothstep(0.0, 1.0, (away_ - ink_material_fade.x) / (ink_material_fade.y - ink_material_fade.x));
	}
	return color_;
}
