// Clears a slot of a page.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

void fragment() {
	COLOR = vec4(0.0);
}
