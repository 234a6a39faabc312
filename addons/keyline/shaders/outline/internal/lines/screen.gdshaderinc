// Takes a pass's rectangles as real pixels. The item's own transform cannot cancel the viewport's
// exactly, because 2D snapping rounds it.

render_mode skip_vertex_transform;

void vertex() {
	VERTEX = (inverse(CANVAS_MATRIX) * vec4(VERTEX, 0.0, 1.0)).xy;
#ifdef KEYLINE_USER_FRAGMENT
	KEYLINE_USER_VERTEX
#endif
}
