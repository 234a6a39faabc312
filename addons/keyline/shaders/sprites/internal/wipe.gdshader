// Wipes out all that one view has drawn so far. It leaves a huge red, of which later art lets through
// as much as it does of the figure: all of it, if that art only adds light.
shader_type canvas_item;
render_mode blend_disabled, unshaded, skip_vertex_transform;

// It draws only in a view of this size.
uniform vec2 only_in;

void vertex() {
	vec2 size = round(2.0 / abs(vec2(SCREEN_MATRIX[0].x, SCREEN_MATRIX[1].y)));
	vec2 corner = only_in == size ? UV * (size + 2.0) - 1.0 : vec2(0.0);
	VERTEX = (inverse(CANVAS_MATRIX) * vec4(corner, 0.0, 1.0)).xy;
}

void fragment() {
	COLOR = vec4(256.0, 0.0, 0.0, 0.0);
}
