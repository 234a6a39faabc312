// What wire_overlay.gdshader draws on the front of a mesh with a wire code, for wires in pixels that
// neither break nor fade with distance. It takes a third of the time.
shader_type spatial;
render_mode unshaded, cull_back, depth_draw_never;

#include "../wire.gdshaderinc"
#include "../wire_uniforms.gdshaderinc"

void vertex() {
	WIRE_VERTEX;
	POSITION = wire_over_surface(MODELVIEW_MATRIX * vec4(VERTEX, 1.0), PROJECTION_MATRIX, VIEWPORT_SIZE);
}

void fragment() {
	WireStyle style = WireStyle(wire_width, false, 0.0, 0.0, density_fade);
	float cover = wire_join(wire_lines(wire_low, FRAGCOORD.w, style), wire_lines(wire_high, FRAGCOORD.w, style), style);
	ALBEDO = wire_color.rgb;
	// Points and lines have no code.
	ALPHA *= wire_color.a * (wire_place.w > 0.5 ? cover : float(wire_width > 0.0));
}
