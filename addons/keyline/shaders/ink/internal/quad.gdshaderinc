// The vertex stage: decides whether an edge shows, and lays its quad out on screen. All four corners
// of a quad read the same edge, so they agree.

// The value of OutlineStyle.UNIT_WORLD.
const float INK_METRES = 1.0;
// As a stroke's width falls between these base pixels, creases and contact lines fade out, and so do
// contours with little depth behind them. In the distance they would clog.
const vec2 INK_DETAIL = vec2(0.1, 0.6);
// The metres that stand in for the width there, if that is in pixels.
const float INK_USUAL_WIDTH = 0.03;
// A solid narrower than this many pixels may be missing from the depth texture.
const float INK_THIN = 1.5;
// The slope, in pixels of depth for each pixel, of a floor that may lie beside a stroke.
const float INK_FLOOR_SLOPE = 8.0;

// An edge in view space.
struct InkCorners {
	vec3 start;
	// From there to its end, and to its other two points.
	vec3 way;
	vec3 first;
	vec3 second;
};

struct InkCamera {
	mat4 projection;
	mat4 modelview;
	vec2 size;
	// CLIP_SPACE_FAR.
	float far;
};

// How an edge's faces lie to the eye.
struct InkFacing {
	bool shows;
	bool sees_both;
	bool is_convex;
	// The sine of the angle at which each is seen, which is negative from behind.
	vec2 turned;
};

// An edge on screen, cut to the view.
struct InkSegment {
	vec4 clip;
	// Pixels from the middle of the screen, and depth.
	vec3 from;
	vec3 to;
	float span;
	vec2 forward;
	vec2 right;
	// For each end: its share of the whole edge, its w, the pixels in a metre, and the change in
	// depth over the length of a pixel.
	vec2 shares;
	vec2 w;
	vec2 metre;
	vec2 pixel;
};

// Makes the wings square to the edge. `eye_` is homogeneous: EYE_OFFSET does not compile in a vertex
// shader on Compatibility.
InkFacing ink_facing(InkEdge edge_, inout InkCorners corners_, vec4 eye_, float handed_) {
	vec3 per_length_ = corners_.way / dot(corners_.way, corners_.way);
	corners_.first -= corners_.way * dot(corners_.first, per_length_);
	corners_.second -= corners_.way * dot(corners_.second, per_length_);
	vec3 across_ = cross(corners_.way, eye_.xyz - corners_.start * eye_.w) * handed_;
	vec2 wings_ = vec2(dot(corners_.first, corners_.first), dot(corners_.second, corners_.second));
	vec2 turned_ = vec2(dot(corners_.first, across_), -dot(corners_.second, across_)) * inversesqrt(wings_) / length(across_);
	bool is_convex_ = dot(cross(corners_.first, corners_.way), corners_.second) * handed_ <= 0.0;
	bool is_two_sided_ = (edge_.flags & INK_TWO_SIDED) != 0;
	if (is_two_sided_ && max(turned_.x, turned_.y) < 0.0) {
		turned_ = -turned_;
		is_convex_ = !is_convex_;
	}
	// A face that is seen exactly from the side must look away for all of its edges alike.
	bvec2 looks_ = greaterThan(turned_, vec2(2e-5));
	bool sees_both_ = looks_.x && looks_.y;
	// A concave contour is behind its own back face, unless that face is drawn.
	bool is_contour_ = looks_.x != looks_.y && (is_convex_ || is_two_sided_) && edge_.kind != INK_CONTACT
			&& ((edge_.flags & INK_FIRST_FACE_ONLY) == 0 || looks_.x == is_convex_);
	bool is_inner_ = sees_both_ && edge_.kind != INK_SMOOTH && (edge_.flags & INK_CONTOUR_ONLY) == 0;
	bool shows_ = edge_.kind == INK_BORDER ? looks_.x || is_two_sided_ : is_contour_ || is_inner_;
	return InkFacing(shows_, sees_both_, is_convex_, turned_);
}

// `reach_` is how far off screen, in pixels, a stroke may be and still show.
InkSegment ink_segment(InkCorners corners_, InkCamera camera_, float reach_) {
	vec4 a_ = camera_.projection * vec4(corners_.start, 1.0);
	vec4 way_ = camera_.projection * vec4(corners_.way, 0.0);
	vec4 b_ = a_ + way_;
	vec4 sides_ = 1.05 + 2.0 * reach_ / camera_.size.xyxy;
	vec4 in_a_ = sides_ * a_.w + vec4(a_.xy, -a_.xy);
	vec4 in_b_ = sides_ * b_.w + vec4(b_.xy, -b_.xy);
	vec2 near_ = 0.9999 * vec2(a_.w, b_.w) - vec2(a_.z, b_.z);
	vec4 enter_ = max(-in_a_, 0.0) / max(in_b_ - in_a_, 1e-9);
	vec4 leave_ = max(-in_b_, 0.0) / max(in_a_ - in_b_, 1e-9);
	vec4 worst_ = max(vec4(enter_.xy, leave_.xy), vec4(enter_.zw, leave_.zw));
	vec2 cut_ = max(max(-near_, 0.0) / max(near_.yx - near_, 1e-9), max(worst_.xz, worst_.yw));
	a_ += cut_.x * way_;
	b_ -= cut_.y * way_;

	InkSegment it_;
	vec3 scale_ = vec3(0.5 * camera_.size, 1.0);
	it_.clip = a_;
	it_.from = a_.xyz / a_.w * scale_;
	it_.to = b_.xyz / b_.w * scale_;
	it_.span = max(distance(it_.from.xy, it_.to.xy), 1e-4);
	it_.forward = (it_.to.xy - it_.from.xy) / it_.span;
	it_.right = vec2(it_.forward.y, -it_.forward.x);
	it_.shares = vec2(cut_.x, 1.0 - cut_.y);
	it_.w = vec2(a_.w, b_.w);
	float focal_ = abs(camera_.projection[1][1]) * scale_.y;
	it_.metre = focal_ / it_.w;
	it_.pixel = (camera_.projection[3][3] == 0.0 ? camera_.projection[3][2] / it_.w : vec2(camera_.projection[2][2])) / focal_;
	return it_;
}

// The direction on screen, in pixels and depth, of a step in view space from a point in clip space.
vec3 ink_step(vec3 step_, vec4 from_, InkCamera camera_) {
	vec4 way_ = camera_.projection * vec4(step_, 0.0);
	return (way_.xyz * from_.w - from_.xyz * way_.w) * vec3(0.5 * camera_.size, 1.0);
}

// The values that a pair has at the ends of the part of its edge that is in view.
vec2 ink_in_view(vec2 ends_, InkSegment segment_) {
	return mix(ends_.xx, ends_.yy, segment_.shares);
}

// What a stroke has from its faces.
struct InkFaces {
	// As in InkStroke, but in clip space.
	vec4 rises;
	// Which side a lone face is on, or 0.
	float side;
	// Whether the first face is the one that is seen, or of two the one that is wider on screen.
	bool is_first;
	// From 0 for a contour to 1 for a crease.
	float inner;
	// How wide the solid is, in pixels.
	float breadth;
};

InkFaces ink_faces(InkEdge edge_, InkCorners corners_, InkFacing facing_, InkSegment segment_, InkCamera camera_) {
	vec3 one_ = ink_step(corners_.first, segment_.clip, camera_);
	vec3 two_ = ink_step(corners_.second, segment_.clip, camera_);
	vec2 aside_ = vec2(dot(one_.xy, segment_.right), dot(two_.xy, segment_.right));
	vec2 ahead_ = vec2(dot(one_.xy, segment_.forward), dot(two_.xy, segment_.forward));
	vec2 rise_ = (vec2(one_.z, two_.z) - (segment_.to.z - segment_.from.z) / segment_.span * ahead_) / max(abs(aside_), 1e-12);

	InkFaces it_;
	bool both_ = facing_.sees_both;
	it_.is_first = edge_.kind == INK_BORDER || (both_ ? abs(aside_.x) > abs(aside_.y) : facing_.turned.x > facing_.turned.y == facing_.is_convex);
	float seen_ = it_.is_first ? rise_.x : rise_.y;
	bool is_right_ = both_ || it_.is_first ? aside_.x > 0.0 : aside_.y > 0.0;
	vec2 fall_ = max(-(both_ ? (is_right_ ? rise_ : rise_.yx) : vec2(seen_)), 0.0);
	// The side with no face may hold a floor. That is marked by a minus.
	rise_ = both_ ? max(rise_, 0.0) : vec2(max(seen_, 0.0), -INK_FLOOR_SLOPE * max(segment_.pixel.x, segment_.pixel.y));
	it_.rises = vec4(is_right_ ? rise_ : rise_.yx, fall_);
	it_.side = both_ ? 0.0 : (is_right_ ? 1.0 : -1.0);
	// A crease widens into a contour as its face turns away, so nothing pops.
	float folded_ = facing_.is_convex ? smoothstep(0.0, 0.1, min(facing_.turned.x, facing_.turned.y)) : 1.0;
	it_.inner = both_ && edge_.kind == INK_CREASE ? folded_ : 0.0;

	// A smooth contour's face is always narrow on screen, so the curve's diameter stands in for it.
	float bend_ = max(length(normalize(corners_.first) + normalize(corners_.second)), 0.05);
	float diameter_ = (length(corners_.first) + length(corners_.second)) / bend_ * min(segment_.metre.x, segment_.metre.y);
	float widest_ = max(abs(aside_.x), abs(aside_.y)) / (segment_.w.x * max(segment_.w.x, segment_.w.y));
	it_.breadth = edge_.kind == INK_SMOOTH ? diameter_ : widest_;
	return it_;
}

#ifdef KEYLINE_WEIGHT
// How much of its width a contour has at each end. Smooth edges share the normals at their ends, so the
// width runs on from one to the next.
vec2 ink_weights(KeylineStyle style_, InkEdge edge_, InkFaces faces_, InkSegment segment_, InkCamera camera_) {
	vec2 aside_ = -faces_.side * segment_.right * vec2(1.0, -sign(camera_.projection[1][1]));
	vec4 outward_ = aside_.xyxy;
	if (edge_.kind == INK_SMOOTH) {
		mat3 basis_ = mat3(camera_.modelview);
		vec2 start_ = (basis_ * ink_normal(ink_point(edge_.points.x).tag)).xy;
		vec2 end_ = (basis_ * ink_normal(ink_point(edge_.points.y).tag)).xy;
		outward_ = vec4(normalize(start_ + 1e-9), normalize(end_ + 1e-9)) * vec4(1.0, -1.0, 1.0, -1.0);
	}
	vec2 weights_ = vec2(keyline_weight(style_, outward_.xy), keyline_weight(style_, outward_.zw));
	return edge_.kind == INK_CONTACT ? vec2(1.0 - 0.5 * style_.weight) : mix(weights_, vec2(1.0), faces_.inner);
}
#endif

#ifdef KEYLINE_PAINTED
// Gives a stroke the UVs and colour of the face that is seen, and returns the width painted at its ends.
vec2 ink_read_paint(inout InkStroke stroke_, InkEdge edge_, bool is_first_, InkSegment segment_) {
	InkPaint start_ = ink_paint(edge_.points.x);
	InkPaint end_ = ink_paint(edge_.points.y);
	vec2 widths_ = vec2(dot(start_.color, ink_width_channel), dot(end_.color, ink_width_channel));
	if (edge_.kind == INK_CONTACT) {
		// Either surface can thin it, and the first colours it.
		widths_ = min(widths_, vec2(dot(ink_paint(edge_.points.w).color, ink_width_channel)));
	}
	is_first_ = is_first_ || (edge_.flags & INK_FIRST_FACE_ONLY) != 0 || edge_.kind == INK_CONTACT;
	InkPaint apex_ = ink_paint(is_first_ ? edge_.points.z : edge_.points.w);
	// Beyond a seam, the apex is the only vertex of that face which the edge knows.
	if ((edge_.flags & INK_SPLIT) != 0 && (!is_first_ || (edge_.flags & INK_CONTOUR_ONLY) != 0)) {
		start_ = apex_;
		end_ = apex_;
	}
	// A little way into the face, clear of the neighbouring texels of an atlas.
	vec2 inward_ = apex_.uv - 0.5 * (start_.uv + end_.uv);
	float texel_ = 1.0 / (float(textureSize(ink_art_texture, 0).x) * max(abs(ink_art_uv.x), 1e-6));
	inward_ *= min(0.05, texel_ / max(length(inward_), 1e-9));
	stroke_.uvs = mix(start_.uv.xyxy, end_.uv.xyxy, segment_.shares.xxyy) + inward_.xyxy;
	// It comes with the colour of a MultiMesh's instance.
	vec4 tint_ = stroke_.art * 0.5 * (start_.color + end_.color);
#if CURRENT_RENDERER != RENDERER_COMPATIBILITY
	tint_.rgb = ink_art_vertex_color_is_srgb ? pow(max(tint_.rgb, 1e-6), vec3(2.2)) : tint_.rgb;
#endif
	stroke_.art = ink_art_color * (ink_art_has_vertex_color ? tint_ : vec4(1.0));
	return ink_width_channel == vec4(0.0) ? vec2(1.0) : widths_;
}
#endif

// A place that keeps to the model, in metres. It is slanted, so that it changes along nearly any edge.
vec2 ink_place(int point_, InkCamera camera_) {
	vec3 place_ = ink_point(point_).position * length(camera_.modelview[0].xyz);
	return vec2(dot(place_, vec3(0.9, 0.2, 0.55)), dot(place_, vec3(-0.25, 0.95, 0.5)));
}

#ifdef KEYLINE_LINES
// The middle of the line's bounds, whose distance sets the length of dashes that are in pixels.
uniform vec3 ink_middle;

// The angle by which a line turns at a point in clip space, or 4 where it ends.
float ink_turn(vec3 onward_, vec4 at_, InkSegment segment_, InkCamera camera_) {
	vec2 way_ = ink_step(onward_, at_, camera_).xy;
	return way_ == vec2(0.0) ? 4.0 : atan(dot(way_, segment_.right), dot(way_, segment_.forward));
}

void ink_join(inout InkStroke stroke_, InkEdge edge_, InkCorners corners_, InkSegment segment_, InkCamera camera_) {
	vec4 end_ = camera_.projection * vec4(corners_.start + corners_.way, 1.0);
	bool starts_ = edge_.points.z == edge_.points.x || segment_.shares.x > 0.0;
	bool ends_ = edge_.points.w == edge_.points.y || segment_.shares.y < 1.0;
	stroke_.units.y = starts_ ? 4.0 : ink_turn(-corners_.first, segment_.clip, segment_, camera_);
	stroke_.units.z = ends_ ? 4.0 : ink_turn(corners_.second - corners_.way, end_, segment_, camera_);
	vec2 distances_ = uintBitsToFloat(uvec2(ink_point(edge_.points.x).tag, ink_point(edge_.points.y).tag));
	stroke_.distances = ink_in_view(distances_, segment_) * length(camera_.modelview[0].xyz);
	float away_ = camera_.projection[3][3] == 0.0 ? length((camera_.modelview * vec4(ink_middle, 1.0)).xyz) : 1.0;
	stroke_.units.w = stroke_.units.x > 0.0 ? stroke_.units.x * max(away_, 1.0) / (segment_.metre.x * segment_.w.x) : 1.0;
}
#endif

int ink_view(vec2 size_) {
	int nearest_ = 0;
	for (int view_ = 1; view_ < INK_VIEWS; view_++) {
		if (distance(ink_view_sizes[view_].xy, size_) < distance(ink_view_sizes[nearest_].xy, size_)) {
			nearest_ = view_;
		}
	}
	return nearest_;
}

// Fills in the stroke of an edge that shows, and returns the place of one corner of its quad.
vec4 ink_lay_out(inout InkStroke stroke_, InkEdge edge_, InkCorners corners_, InkFacing facing_, InkCamera camera_, int corner_) {
	KeylineStyle style_ = keyline_unpack_style(ink_style_rows);
	int view_ = ink_view(camera_.size);
	vec2 pixels_ = ink_view_sizes[view_].zw;
	stroke_.samples = ink_view_samples[view_];
	float margin_ = stroke_.samples.z;
	InkSegment segment_ = ink_segment(corners_, camera_, 0.5 * min(style_.max_width, 64.0) * pixels_.y);
	float pixel_ = max(segment_.pixel.x, segment_.pixel.y);
#ifdef KEYLINE_LINES
	InkFaces faces_ = InkFaces(vec4(vec2(-INK_FLOOR_SLOPE * pixel_), 0.0, 0.0), 0.0, true, 0.0, 0.0);
#else
	InkFaces faces_ = ink_faces(edge_, corners_, facing_, segment_, camera_);
#endif

	bool is_metres_ = style_.unit == INK_METRES;
	stroke_.units.x = is_metres_ ? 0.0 : (style_.unit == 0.0 ? pixels_.x : pixels_.y);
	vec2 unit_ = is_metres_ ? segment_.metre : stroke_.units.xx;
	vec2 widths_ = style_.width * unit_;
	float most_ = mix(style_.max_width, min(ink_crease_width, style_.max_width), faces_.inner) * pixels_.y;
	float least_ = min(style_.min_width * pixels_.y, most_);
	vec2 scales_ = vec2(1.0);
#ifdef KEYLINE_PAINTED
	scales_ = ink_read_paint(stroke_, edge_, faces_.is_first, segment_);
#endif
#if defined(KEYLINE_WEIGHT) && !defined(KEYLINE_LINES)
	scales_ *= ink_weights(style_, edge_, faces_, segment_, camera_);
#endif
	scales_ = ink_in_view(scales_, segment_);
	float widest_ = clamp(max(widths_.x, widths_.y), least_, most_) * max(scales_.x, scales_.y);
	float radius_ = 0.5 * max(widest_, 1.0) + 0.5 + margin_;
#ifdef KEYLINE_WOBBLES
	radius_ += min(style_.wobble * max(unit_.x, unit_.y), 2.0 * most_) * 1.42;
	stroke_.places = mix(ink_place(edge_.points.x, camera_).xyxy, ink_place(edge_.points.y, camera_).xyxy, segment_.shares.xxyy);
#endif
#ifdef KEYLINE_LINES
	ink_join(stroke_, edge_, corners_, segment_, camera_);
#endif

	float nearest_ = max(segment_.metre.x, segment_.metre.y);
	float detail_ = smoothstep(INK_DETAIL.x, INK_DETAIL.y, (is_metres_ ? style_.width : INK_USUAL_WIDTH) * nearest_ / pixels_.y);
	stroke_.color = style_.color;
	stroke_.color.a *= mix(1.0, detail_, edge_.kind == INK_CONTACT ? 1.0 : faces_.inner);

	float to_texture_ = 1.0 / (1.0 - camera_.far);
	vec2 ends_ = vec2(segment_.from.z, segment_.to.z) + 0.5 * segment_.pixel - camera_.far;
	bool is_valley_ = facing_.sees_both && !facing_.is_convex;
	float tapers_ = edge_.kind == INK_SMOOTH ? ink_taper * min(segment_.metre.x, segment_.metre.y) : 0.0;
	float gap_ = abs(faces_.side) * max(tapers_, 10.0 * (1.0 - detail_)) * min(segment_.pixel.x, segment_.pixel.y);
	float tested_ = edge_.kind == INK_BORDER ? 1.0 : smoothstep(INK_THIN, 2.0 * INK_THIN, faces_.breadth - 3.0 * margin_);
	stroke_.line = vec4(segment_.from.xy + 0.5 * camera_.size, segment_.forward);
	stroke_.sizes = vec4(segment_.span, widths_.x, (widths_.y - widths_.x) / segment_.span, most_);
	stroke_.depths = vec4(ends_.x, (ends_.y - ends_.x) / segment_.span, vec2(1.5, is_valley_ ? 16.0 : 1.5) * pixel_) * to_texture_;
	stroke_.rises = faces_.rises * to_texture_;
	stroke_.shape = vec4(scales_.x, (scales_.y - scales_.x) / segment_.span, faces_.side, gap_ * to_texture_);
	stroke_.limits = vec4(least_, ink_tests_face ? tested_ : 0.0, segment_.metre.x, (segment_.metre.y - segment_.metre.x) / segment_.span);

	// It comes well forward: the hardware's depth test only throws out what is plainly hidden.
	vec2 pull_ = radius_ * clamp(vec2(2.0 * max(faces_.rises.x, faces_.rises.y)), 16.0 * segment_.pixel, 128.0 * segment_.pixel);
	vec2 at_ = vec2(float(corner_ & 2), float(2 * (corner_ & 1))) - 1.0;
	vec3 end_ = at_.x < 0.0 ? segment_.from + vec3(0.0, 0.0, pull_.x) : segment_.to + vec3(0.0, 0.0, pull_.y);
	vec2 place_ = (end_.xy + radius_ * (segment_.forward * at_.x + segment_.right * at_.y)) / (0.5 * camera_.size);
	bool is_drawn_ = segment_.shares.x < segment_.shares.y && stroke_.color.a * widest_ * style_.width > 0.0;
	return is_drawn_ ? vec4(place_, min(end_.z, 1.0), 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
