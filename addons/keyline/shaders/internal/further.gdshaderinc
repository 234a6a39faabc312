// The further lines of the style in style.gdshaderinc, and the shadow that all its lines cast.

// As in the core's style/chain.rs.
const int MAX_LINES = 3;

uniform vec4 second_rows[KEYLINE_STYLE_ROWS];
uniform vec4 third_rows[KEYLINE_STYLE_ROWS];
uniform int line_count;

// What the lines of a chain must know of a pixel, beside the edge that the search gave.
struct Site {
	// The edge's gap and place, for a smooth line where the search was for a hard one.
	float fine_gap;
	vec2 fine_place;
	// How that place changes from one screen pixel to the next.
	mat2 strides;
	// From the axes of that place to those that a material reads.
	mat2 to_material;
	// -1 where those axes are mirrored on screen.
	float clockwise;
};

KeylineStyle line_of(KeylineStyle first, int index, Site site) {
	KeylineStyle line = first;
	if (index > 0) {
		if (index == 1) {
			line = with_constants(keyline_unpack_style(second_rows));
		} else {
			line = with_constants(keyline_unpack_style(third_rows));
		}
		line.placement = KEYLINE_OUTSIDE;
		line.fill = vec4(0.0);
		line.flash = vec4(0.0);
		line.inner_glow_width = 0.0;
		line.dash_speed *= site.clockwise;
#ifdef PLAIN_FURTHER
		line.glow_width = 0.0;
		line.dash_length = 0.0;
		line.wobble = 0.0;
		line.art_tint = 0.0;
#elif defined(WEIGHT)
		vec2 side = normalize(site.strides * vec2(line.thin_side_x, line.thin_side_y) + 1e-12);
		line.thin_side_x = side.x;
		line.thin_side_y = side.y;
#endif
	}
	return line;
}

KeylineEdge edge_for(KeylineStyle line, KeylineEdge edge, Site site) {
#ifdef MIXED
	if (line.is_smooth) {
		// The shape's own edge stays where the art has it.
		edge.gap = sign(edge.gap) * max(sign(edge.gap) * site.fine_gap, 0.5 * edge.pixel);
		edge.place = site.fine_place;
	}
#endif
	return edge;
}

// How much of the pixel the shape and its lines cover, blurred this far to each side.
float shadow_cover(KeylineStyle first, KeylineEdge edge, Site site, float blur) {
	float cover = keyline_short_of(first, edge_for(first, edge, site), vec2(0.0), blur).x;
	edge.end.share = cover;
	for (int i = 0; i < MAX_LINES; i++) {
		if (i < line_count) {
			KeylineStyle line = line_of(first, i, site);
			KeylineEdge beside = edge_for(line, edge, site);
			cover += line.color.a * keyline_next_line(line, beside, blur);
			edge.end = beside.end;
		}
	}
	return min(cover, 1.0);
}
