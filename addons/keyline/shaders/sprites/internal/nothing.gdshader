// Lent to a part that is no part of its figure's silhouette, while that is captured.
shader_type canvas_item;
render_mode unshaded;

void vertex() {
	VERTEX = vec2(0.0);
}
