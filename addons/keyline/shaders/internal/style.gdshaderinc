// One style in a material's uniforms, as `LineMaterial` in rust/extension/src/style fills them.

#ifdef ADDS
render_mode blend_add;
#endif
#ifdef PREMULTIPLIED
render_mode blend_premul_alpha;
#endif
#ifdef UNSHADED
render_mode unshaded;
#elif defined(LIGHT_ONLY)
render_mode light_only;
#endif

// The colours leave out the opacity. Godot converts the rows that hold them for each viewport.
uniform vec4 style_rows[KEYLINE_STYLE_ROWS];
// Half grey, which comes out darker where the viewport's colours are linear.
uniform vec4 style_grey : source_color = vec4(0.5);

// Constants let the compiler drop what this style has no use for.
KeylineStyle with_constants(KeylineStyle style) {
#ifdef SMOOTH
	style.is_smooth = true;
#elif !defined(MIXED)
	style.is_smooth = false;
#endif
#ifndef PREMULTIPLIED
	// The render mode does any adding.
	style.adds = 0.0;
#endif
	return style;
}

KeylineStyle uniform_style() {
	return with_constants(keyline_unpack_style(style_rows));
}

#ifdef LAYERS
#include "further.gdshaderinc"
#endif

// The line, glow and fill fade as one picture. The flash does not fade.
vec4 faded_ink(KeylineStyle style, KeylineEdge edge, float coverage, vec2 screen) {
	return mix(keyline_flash(style, edge), keyline_ink(style, edge, coverage, screen), style.opacity);
}

vec3 for_viewport(vec3 srgb) {
	vec3 linear = mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb));
	return style_grey.r < 0.4 ? linear : srgb;
}

vec4 straight(vec4 premultiplied) {
	return vec4(premultiplied.rgb / max(premultiplied.a, 0.00001), premultiplied.a);
}

// Premultiplied ink under a modulation, as the render mode blends it. A CanvasModulate's alpha works
// only on straight alpha.
vec4 for_blending(vec4 ink, vec4 modulation) {
#ifdef PREMULTIPLIED
	return ink * vec4(modulation.rgb, 1.0) * modulation.a;
#else
	return straight(ink) * modulation;
#endif
}
