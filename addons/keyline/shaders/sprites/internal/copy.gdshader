// Copies a capture among the art, without the modulation that it was drawn with. With no texture,
// it clears.
shader_type canvas_item;
render_mode blend_disabled, unshaded;

varying flat vec4 modulation;

void vertex() {
	modulation = COLOR;
	COLOR = vec4(1.0);
}

void fragment() {
	COLOR = modulation.a > 0.0 ? COLOR / max(vec4(modulation.rgb, 1.0) * modulation.a, 0.001) : vec4(0.0);
}
