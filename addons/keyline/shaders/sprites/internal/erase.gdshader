// Wipes out all that a view has drawn so far.
shader_type canvas_item;
render_mode blend_disabled, unshaded, skip_vertex_transform;

#include "whole_view.gdshaderinc"

// Forward+ and Mobile copy the screen without its alpha, so a huge red carries that instead.
void fragment() {
	COLOR = vec4(256.0, 0.0, 0.0, 0.0);
}
