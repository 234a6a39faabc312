// One style in a material's uniforms, as `set_style` in rust/extension/src/style/uniforms.rs fills
// them. Godot converts the colours for each viewport.

#ifdef ADDS
render_mode blend_add;
#endif
#ifdef UNSHADED
render_mode unshaded;
#endif

uniform vec4 style_color : source_color;
uniform vec4 style_fill : source_color;
uniform vec4 style_glow : source_color;
uniform vec4 style_line;
uniform vec4 style_glows;
uniform vec4 style_dash;
uniform vec4 style_wobble;
// Half grey, which comes out darker where the viewport's colours are linear.
uniform vec4 style_grey : source_color;

// The render mode does the adding.
KeylineStyle uniform_style() {
	return KeylineStyle(style_color, style_fill, style_glow, style_line, vec4(style_glows.xyz, 0.0), style_dash, style_wobble);
}

vec3 for_viewport(vec3 srgb) {
	vec3 linear = mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
	return style_grey.r < 0.4 ? linear : srgb;
}

// Lights and CanvasModulate work on straight alpha.
vec4 straight(vec4 premultiplied) {
	return vec4(premultiplied.rgb / max(premultiplied.a, 0.00001), premultiplied.a);
}
