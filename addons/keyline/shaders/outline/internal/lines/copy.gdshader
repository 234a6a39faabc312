// Shows the colour view over the background that the host has drawn.

shader_type canvas_item;
render_mode blend_premul_alpha, unshaded;

#include "screen.gdshaderinc"

// The alpha of an opaque view is whatever its materials left there.
uniform bool is_clear;

void fragment() {
	COLOR.a = is_clear ? COLOR.a : 1.0;
}
