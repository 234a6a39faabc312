// Finds how far the art in a slot of `art` is faded. An area is a corner and a size, in texels.

const float OPAQUE = 0.99;

// At one of a series of points that are spread evenly and in no rows.
float alpha_at(vec4 area, float index) {
	return texelFetch(art, ivec2(area.xy + fract(0.5 + index * vec2(0.7548777, 0.5698403)) * area.zw), 0).a;
}

float points_in(vec4 area) {
	return min(0.5 * area.z * area.w, 4096.0);
}

// The greatest alpha, or the first that is `enough`.
float find_peak(vec4 area, float enough) {
	float found = 0.0;
	for (float i = 0.0; i < points_in(area) && found < enough; i += 1.0) {
		found = max(found, alpha_at(area, i));
	}
	return found;
}

// Translucent parts blend to more than their own alpha where they overlap. So this is the least alpha
// that much of the art has, if some has that of two such layers. A shadow has no second layer.
float find_layer(vec4 area, float peak) {
	int counts[257];
	for (int i = 0; i < 257; i++) {
		counts[i] = 0;
	}
	for (float i = 0.0; i < points_in(area); i += 1.0) {
		counts[int(alpha_at(area, i) * 255.0 + 0.5)] += 1;
	}
	int drawn = int(ceil(points_in(area))) - counts[0];
	float found = peak;
	for (int i = int(peak * 255.0) - 3; i > max(int(peak * 32.0), 2); i--) {
		int twice = 2 * i - (i * i + 127) / 255;
		int doubled = counts[twice - 1] + counts[twice] + counts[twice + 1];
		found = 6 * counts[i] > drawn && 32 * doubled > drawn ? float(i) / 255.0 : found;
	}
	return found;
}

// Whether three quarters of the art are stronger than a few layers at the level `rival` would be.
bool outweighs(vec4 area, float rival, float least) {
	float strong = clamp(1.0 - pow(1.0 - rival, 4.0), 0.5, OPAQUE);
	float lead = 0.0;
	for (float i = 0.0; i < points_in(area); i += 1.0) {
		float alpha = alpha_at(area, i);
		lead += alpha >= strong ? 1.0 : -3.0 * step(least * rival, alpha);
	}
	return lead >= 0.0;
}

// `hints` are as recipe.rs packs them, and `least` is the share of the level that is solid.
float find_level(vec4 whole, ivec2 hints, float least) {
	vec2 from = vec2(hints & ivec2(1023)) / 1023.0;
	vec2 to = vec2((hints >> 10) & ivec2(1023)) / 1023.0;
	vec4 area = vec4(whole.xy + from * whole.zw, (to - from) * whole.zw);
	float peak = find_peak(area, OPAQUE);
	if (peak == 0.0 && area.z * area.w < whole.z * whole.w) {
		area = whole;
		peak = find_peak(area, OPAQUE);
	}
	float found = 1.0;
	if (peak > 0.0 && peak < OPAQUE) {
		found = find_layer(area, peak);
	}
	float rival = float((hints.x >> 20) | ((hints.y >> 20) << 4)) / 255.0;
	if (rival > 0.0 && rival < found) {
		found = outweighs(area, rival, least) ? found : rival;
	}
	return found;
}
