// What both passes of the search for the nearest edge share. Each figure is a unit square, which
// its transform puts on the figure's texels. Its alpha holds the numbers that pages.rs packs.

const float NO_EDGE = 999.0;

// The first and last texel.
varying flat vec4 slot;
// How far to search from inside and outside, the corners, and 1 more than that it is smooth.
varying flat vec4 task;
varying flat float threshold;

void vertex() {
	vec2 corner = round(MODEL_MATRIX[3].xy);
	slot = vec4(corner, corner + round(vec2(MODEL_MATRIX[0].x, MODEL_MATRIX[1].y)) - 1.0);
	int bits = int(COLOR.a);
	task = vec4(float(bits & 63), float((bits >> 6) & 63), float((bits >> 12) & 3), float(1 + ((bits >> 14) & 1)));
	threshold = (float(bits >> 15) - 0.5) / 255.0;
}

// How far from a texel of alpha `near` to the next one, of alpha `far`, the edge lies.
float crossing(float near, float far, float level, bool is_smooth) {
	return is_smooth ? clamp((level - near) / (far - near), 0.0, 1.0) : 1.0;
}
