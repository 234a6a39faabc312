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
	// From here on, lengths are in periods.
	float pixel_ = edge_.pixel / (edge_.unit * style_.pattern_size);
	vec2 at_ = fract(edge_.place / style_.pattern_size);
	at_.x -= fract(edge_.time * style_.pattern_speed / style_.pattern_size);
	// A hard border must not run through the centres of pixels.
	at_ += style_.is_smooth ? 0.0 : 0.06 * pixel_;
	float mean_ = 0.5;
	float cover_;
	if (style_.pattern == KEYLINE_DOTS) {
		float within_ = KEYLINE_DOT_RADIUS - length(fract(at_) - 0.5);
		cover_ = style_.is_smooth ? clamp(within_ / pixel_ + 0.5, 0.0, 1.0) : step(0.0, within_);
		mean_ = PI * KEYLINE_DOT_RADIUS * KEYLINE_DOT_RADIUS;
	} else {
		bool is_striped_ = style_.pattern == KEYLINE_STRIPES;
		at_.x += is_striped_ ? at_.y : 0.0;
		vec2 waves_ = style_.is_smooth
				? keyline_square_wave(at_, max(pixel_, 0.0001) * (is_striped_ ? 1.4142 : 1.0))
				: 1.0 - 2.0 * step(0.5, fract(at_));
		cover_ = 0.5 + 0.5 * waves_.x * (is_striped_ ? 1.0 : waves_.y);
	}
	// One that is too fine for the pixels would flicker, and is its mean instead.
	float blend_ = style_.is_smooth ? smoothstep(0.3, 0.6, pixel_) : step(0.51, pixel_);
	return style_.pattern > 0.0 ? mix(cover_, mean_, blend_) : 1.0;
}
