// The one measure that shapes a line's corners. Its twin is `squared_length` in
// rust/core/src/raster/distance.rs.

#ifndef KEYLINE_METRIC
#define KEYLINE_METRIC

// The values of OutlineStyle's constants. Any other is a diamond.
const int ROUND = 0;
const int SQUARE = 1;

float span(vec2 offset_, int corners_) {
	vec2 sides_ = abs(offset_);
	return corners_ == ROUND ? length(sides_) : (corners_ == SQUARE ? max(sides_.x, sides_.y) : sides_.x + sides_.y);
}

#endif
