// What both passes of the search for the nearest edge share. Each figure is a unit square, which
// its transform puts on the figure's texels. Its alpha holds the numbers that recipe.rs packs.

const float NO_EDGE = 999.0;

// The first and last texel.
varying flat vec4 slot;
// How far to search from inside and outside, the corners, and 1 more than that it is smooth.
varying flat vec4 task;
// The least alpha that is solid, as a share of the art's level.
varying flat float cut;
// Art that is too faint for that is searched at its own level, and keeps a fainter line.
varying flat float may_be_faint;

#ifdef FINDS_LEVEL
// A smooth figure is twice as large here, so one tap is the mean of four texels.
uniform sampler2D art : filter_linear, repeat_disable;
// How much of the art its shaders let through.
varying flat float level;

#include "level.gdshaderinc"
#endif

void vertex() {
	vec2 corner = round(MODEL_MATRIX[3].xy);
	slot = vec4(corner, corner + round(vec2(MODEL_MATRIX[0].x, MODEL_MATRIX[1].y)) - 1.0);
	int bits = int(abs(COLOR.a));
	may_be_faint = float(COLOR.a < 0.0);
	task = vec4(float(bits & 63), float((bits >> 6) & 63), float((bits >> 12) & 3), float(1 + ((bits >> 14) & 1)));
	cut = (float(bits >> 16) - 0.5) / 255.0;
#ifdef FINDS_LEVEL
	level = 1.0;
	vec4 whole = vec4(corner, (slot.zw - slot.xy + 1.0) * task.w);
	if (COLOR.a < 0.0) {
		float enough = min(1.15 * cut, 0.99);
		float peak = find_peak(whole, enough);
		level = peak > 0.0 && peak < enough ? peak : 1.0;
	} else if (((bits >> 15) & 1) == 1) {
		level = find_level(whole, ivec2(UV), cut);
	}
#endif
}

// How far from a texel of alpha `near` to the next one, of alpha `far`, the edge lies.
float crossing(float near, float far, float edge, bool is_smooth) {
	return is_smooth ? clamp((edge - near) / (far - near), 0.0, 1.0) : 1.0;
}
