// The part of line.gdshaderinc that turns a fill into a pattern.

#define KEYLINE_STRIPES 1.0
#define KEYLINE_DOTS 2.0
#define KEYLINE_DOT_RADIUS 0.3

// A wave that is 1 for the first half of each period and -1 for the second, averaged over `width_`.
vec2 keyline_square_wave(vec2 at_, float width_) {
	return (abs(fract(at_ - 0.5 * width_) - 0.5) - abs(fract(at_ + 0.5 * width_) - 0.5)) / width_;
}

// How much of the pixel the pattern covers.
float keyline_pattern(KeylineStyle style_, KeylineEdge edge_) {
	float pixel_ = edge_.pixel * edge_.spread / (edge_.unit * style_.pattern_size);
	// A period that is too short for the pixels to show is doubled until they do.
	float growth_ = exp2(max(ceil(log2(pixel_ * (style_.is_smooth ? 3.4 : 1.99))), 0.0));
	float period_ = style_.pattern_size * growth_;
	// From here on, lengths are in periods.
	pixel_ /= growth_;
	vec2 at_ = fract(edge_.place / period_);
	at_.x -= fract(edge_.time * style_.pattern_speed / period_);
	// A hard border must not run through the centres of pixels.
	at_ += style_.is_smooth ? 0.0 : 0.06 * pixel_;
	float cover_;
	if (style_.pattern == KEYLINE_DOTS) {
		float within_ = KEYLINE_DOT_RADIUS - length(fract(at_) - 0.5);
		cover_ = style_.is_smooth ? clamp(within_ / pixel_ + 0.5, 0.0, 1.0) : step(0.0, within_);
	} else {
		bool is_striped_ = style_.pattern == KEYLINE_STRIPES;
		at_.x += is_striped_ ? at_.y : 0.0;
		vec2 waves_ = style_.is_smooth
				? keyline_square_wave(at_, max(pixel_, 0.0001) * (is_striped_ ? 1.4142 : 1.0))
				: 1.0 - 2.0 * step(0.5, fract(at_));
		cover_ = 0.5 + 0.5 * waves_.x * (is_striped_ ? 1.0 : waves_.y);
	}
	return style_.pattern > 0.0 ? cover_ : 1.0;
}
