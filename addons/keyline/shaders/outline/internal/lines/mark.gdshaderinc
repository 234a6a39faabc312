// Works out the ink that one source leaves on a pixel, for styled_ink.gdshaderinc.

#ifndef IN_SCENE
uniform sampler2D picture : hint_screen_texture, filter_nearest;
#endif
uniform bool is_opaque;
// Whether the picture is anti-aliased, so that any pixel beside an edge may hold both its sides.
uniform bool is_blended;

// What the pens of one source leave on the pixel, premultiplied.
struct Mark {
	vec4 line;
	// The fill and the glow.
	vec4 beneath;
	float coverage;
	// How much of the pixel was painted anew with the art's colour.
	float mended_share;
	// The pixel that its tint comes from.
	ivec2 art;
};

// A pixel into the side that `inward` leads to, past any that the edge runs through.
ivec2 art_pixel(ivec2 at, vec2 inward) {
	int side = visible_at(at).x;
	// At a tip, a step from one edge leads onto the other. The bulk of the side lies clear of both.
	vec2 bulk = inward * 0.01;
	int around = is_blended && inward != vec2(0.0) ? 8 : 0;
	for (int i = 0; i < around; i++) {
		bulk += vec2(neighbors[i]) * float(visible_at(in_view(at + neighbors[i])).x == side);
	}
	ivec2 deeper = in_view(at + ROUNDED(bulk / max(length(bulk), 0.001)));
	return visible_at(deeper).x == side ? deeper : at;
}

// The scene is drawn after its ink. So a tint is worked out for black art and for white, and
// scene.gdshaderinc blends those by the art that it finds.
vec4 art_at(ivec2 at) {
#ifdef IN_SCENE
	return vec4(vec3(float(is_tint_view || painter != 0)), 1.0);
#else
	return vec4(texelFetch(picture, at, 0).rgb, 1.0);
#endif
}

// An edge that runs through the pixel has both its sides painted anew, from the pixels beyond. The
// picture has only one of them there, or the background too. In the scene, the line covers more.
vec4 mend(Source source, KeylineStyle style, KeylineEdge edge, vec2 reach, inout float covered) {
	float within = keyline_overlap(edge.gap, 1.0, -NO_EDGE, -reach.x);
#ifdef IN_SCENE
	covered = min(covered + within * float(!source.inside) * step(0.001, covered), 1.0);
	return vec4(0.0);
#else
	float beyond = keyline_overlap(edge.gap, 1.0, reach.y, NO_EDGE) * float(is_opaque && source.inside);
	vec4 art = keyline_over(flash_of(source.inside ? 0 : source.find.id), edge.art);
	vec4 mended = art * within + art_at(art_pixel(source.find.seed, edge.outward)) * beyond;
	// The line will be laid over this, which must then fill what it leaves.
	mended *= style.color.a * (1.0 - style.adds) / max(1.0 - covered * style.color.a, 0.001);
	return mended / max(mended.a, 1.0);
#endif
}

bool is_astride(Source source, KeylineStyle style, KeylineEdge edge) {
#ifdef LAYERS
	if (style.gap > 0.0 || edge.end.share >= 0.0) {
		return false;
	}
#endif
	return style.is_smooth && !source.is_crease && !source.hidden && abs(edge.gap) < (is_blended ? 1.0 : 0.49);
}

// Works out all that a style's material can read. `reach` is that of the shape's own line.
void prepare(ivec2 pixel, Source source, Pen pen, vec2 reach, inout KeylineStyle style, inout KeylineEdge edge, inout Mark mark) {
	if (source.is_crease) {
		narrow_to_crease(style, pen, edge, reach);
	}
#ifdef IN_SCENE
	bool wants_art = false;
#else
	bool wants_art = is_astride(source, style, edge);
#endif
#ifdef EFFECTS
	wants_art = wants_art || style.art_tint > 0.0 || painter != 0;
	soften_glow(pixel, source, reach, style, edge);
#endif
	if (wants_art) {
		mark.art = art_pixel(source.owner.at, source.is_crease || edge.gap < -1.0 ? vec2(0.0) : -edge.outward);
		edge.art = art_at(mark.art);
	}
}

void add_ink(inout Mark mark, Source source, Pen pen, vec2 reach, KeylineStyle style, inout KeylineEdge edge) {
	float fade = distance_fade(style, edge, source.z);
#ifdef LAYERS
	KeylineEdge after = edge;
	float covered = keyline_next_line(style, after, 0.0);
#else
	float covered = keyline_coverage(style, edge);
#endif
	vec4 below = keyline_ink(style, edge, 0.0, edge.position);
	if (is_astride(source, style, edge) && reach.x + reach.y > 0.0) {
		vec4 mended = mend(source, style, edge, reach, covered);
		below = keyline_over(below, mended);
		mark.mended_share = source.inside ? 0.0 : max(mark.mended_share, mended.a * fade);
	}
	bool is_ours = pen.painter == painter && is_of_this_stage(!source.hidden && !pen.stays_on_screen);
	float shown_share = max(source.opacity, 0.0) * fade * float(is_ours);
	mark.line += keyline_layer(style, style.color, covered) * shown_share;
	mark.beneath += below * shown_share;
	mark.coverage += covered * style.opacity * fade * abs(source.opacity);
#ifdef LAYERS
	edge.end = after.end;
#endif
}
