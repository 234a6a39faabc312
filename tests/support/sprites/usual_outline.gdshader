// The per-sprite outline that games usually have. It needs padded art. Four samples draw a line of
// one pixel, and a wider one takes eight.
shader_type canvas_item;

#define WIDTH 1
#define AT(x, y) texture(TEXTURE, UV + float(WIDTH) * vec2(x, y) * TEXTURE_PIXEL_SIZE).a
#define SUM_OF_FOUR(x, y) (AT(x, y) + AT(-y, x) + AT(-x, -y) + AT(y, -x))

uniform vec4 line_color : source_color = vec4(1.0);

void fragment() {
	float near = SUM_OF_FOUR(1.0, 0.0);
#if WIDTH > 1
	near += SUM_OF_FOUR(0.5, 0.5);
#endif
	COLOR = mix(COLOR, line_color, max(min(near, 1.0) - COLOR.a, 0.0));
}
