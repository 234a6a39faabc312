// Stretches a rectangle over all of the view that draws it.

// If this is set, it draws only in a view of this size.
uniform vec2 only_in;

void vertex() {
	vec2 size = round(2.0 / abs(vec2(SCREEN_MATRIX[0].x, SCREEN_MATRIX[1].y)));
	vec2 corner = only_in == vec2(0.0) || only_in == size ? UV * (size + 2.0) - 1.0 : vec2(0.0);
	VERTEX = (inverse(CANVAS_MATRIX) * vec4(corner, 0.0, 1.0)).xy;
}
