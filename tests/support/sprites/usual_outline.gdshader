// The per-sprite outline that games usually have. It needs padded art.
shader_type canvas_item;

uniform vec4 line_color : source_color = vec4(1.0);
uniform float width = 1.0;

void fragment() {
	vec2 size = TEXTURE_PIXEL_SIZE * width;
	float near = 0.0;
	for (int i = 0; i < 8; i++) {
		int at = i < 4 ? i : i + 1;
		near += texture(TEXTURE, UV + size * vec2(ivec2(at % 3, at / 3) - 1)).a;
	}
	COLOR = mix(COLOR, line_color, max(min(near, 1.0) - COLOR.a, 0.0));
}
