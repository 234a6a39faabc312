// The usual alternative: an inside outline of a CanvasGroup, from eight samples a ring.
shader_type canvas_item;
render_mode unshaded;

uniform sampler2D screen : hint_screen_texture, repeat_disable, filter_nearest;
uniform float width = 1.0;
uniform vec4 line_color : source_color = vec4(1.0, 0.0, 0.0, 1.0);

void fragment() {
	vec4 color = textureLod(screen, SCREEN_UV, 0.0);
	float least = 1.0;
	for (float radius = width; radius > 0.0; radius -= 4.0) {
		for (int i = 0; i < 8; i++) {
			vec2 offset = radius * vec2(cos(float(i) * TAU / 8.0), sin(float(i) * TAU / 8.0));
			least = min(least, textureLod(screen, SCREEN_UV + offset * SCREEN_PIXEL_SIZE, 0.0).a);
		}
	}
	COLOR = color.a > 0.5 && least < 0.5 ? line_color : color;
}
