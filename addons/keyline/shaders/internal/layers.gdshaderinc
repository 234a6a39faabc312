// The part of line.gdshaderinc that lays the lines of a chain one outside another.
//
// A line covers the share of the pixel that lies short of its far side, less the share short of its near
// side. Where two lines touch, that is one number for both, so their shares add up and nothing shows between.

// How much of the pixel lies short of each of two distances from the edge.
vec2 keyline_short_of(KeylineStyle style_, KeylineEdge edge_, vec2 bounds_, float blur_) {
	vec2 shares_ = style_.is_smooth
			? clamp((bounds_ - edge_.gap) / edge_.pixel + 0.5, 0.0, 1.0)
			: step(vec2(edge_.gap), bounds_ - sign(bounds_) * edge_.end.slack);
	if (blur_ > 0.0) {
		float half_ = blur_ + 0.5 * edge_.pixel;
		shares_ = smoothstep(-half_, half_, bounds_ - edge_.soft_gap);
	}
	return shares_;
}

// How much of the pixel the next line covers, blurred this far to each side. It moves the edge's end on.
float keyline_next_line(KeylineStyle style_, inout KeylineEdge edge_, float blur_) {
	vec2 reach_ = keyline_reach_of(style_, edge_);
	vec2 bounds_ = vec2(-reach_.x, reach_.y) + keyline_stray(style_, edge_);
	edge_.end.slack *= float(style_.wobble == 0.0);
	vec2 shares_ = keyline_short_of(style_, edge_, bounds_, blur_);
	if (edge_.end.share >= 0.0) {
		shares_.x = style_.gap > 0.0 ? max(shares_.x, edge_.end.share) : edge_.end.share;
	}
	shares_.y = max(shares_.x, shares_.y);
	float coverage_ = shares_.y - shares_.x;
	if (style_.dash_length > 0.0) {
		KeylineEdge blurred_ = edge_;
		blurred_.pixel += blur_;
		coverage_ *= keyline_dash(style_, blurred_, 0.5 * (reach_.y - reach_.x));
	}
	bool is_inside_ = style_.placement < KEYLINE_OUTSIDE;
	edge_.end.gap = is_inside_ ? 0.0 : bounds_.y;
	edge_.end.share = is_inside_ ? max(shares_.y, keyline_short_of(style_, edge_, vec2(0.0), blur_).x) : shares_.y;
	return coverage_;
}
