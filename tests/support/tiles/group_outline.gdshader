// The usual alternative: an inside outline of a CanvasGroup. Four samples draw a line of one pixel,
// and a wider one takes eight for each ring.
shader_type canvas_item;
render_mode unshaded;

#define WIDTH 1
#define AT(x, y) textureLod(screen, SCREEN_UV + radius * vec2(x, y) * SCREEN_PIXEL_SIZE, 0.0).a
#define LEAST_OF_FOUR(x, y) min(min(AT(x, y), AT(-y, x)), min(AT(-x, -y), AT(y, -x)))

uniform sampler2D screen : hint_screen_texture, repeat_disable, filter_nearest;
uniform vec4 line_color : source_color = vec4(1.0, 0.0, 0.0, 1.0);

void fragment() {
	vec4 color = textureLod(screen, SCREEN_UV, 0.0);
	float least = 1.0;
	for (int ring = WIDTH; ring > 0; ring -= 4) {
		float radius = float(ring);
		least = min(least, LEAST_OF_FOUR(1.0, 0.0));
#if WIDTH > 1
		least = min(least, LEAST_OF_FOUR(0.707, 0.707));
#endif
	}
	COLOR = color.a > 0.5 && least < 0.5 ? line_color : color;
}
