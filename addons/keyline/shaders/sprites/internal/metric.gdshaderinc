// The length of an offset, for round, square or diamond corners.
float keyline_span(vec2 offset_, float corners_) {
	vec2 size_ = abs(offset_);
	return corners_ < 0.5 ? length(size_) : (corners_ < 1.5 ? max(size_.x, size_.y) : size_.x + size_.y);
}
