// The part of a 2D fragment() that draws a style with LAYERS. It is no function, since a style's material
// runs within it.
//
// It reads `look`, `edge` and `site`, and makes the premultiplied `drawn`. The first line covers at least
// `least_coverage`, and no more than `most_lines` are drawn.

#ifdef SHADOW
	KeylineStyle shade = look;
	KEYLINE_COLOR(shade, edge)
	vec4 drawn = keyline_layer(shade, shade.fill, shadow_cover(look, edge, site, look.glow_width * edge.unit)) * look.opacity;
#else
	vec4 lines = vec4(0.0);
	vec4 beneath = vec4(0.0);
	float room = 1.0;
	for (int index = 0; index < MAX_LINES; index++) {
		if (index < min(line_count, most_lines)) {
			KeylineStyle line = line_of(look, index, site);
			KeylineEdge beside = edge_for(line, edge, site);
			KeylineEdge turned = beside;
			turned.outward = site.to_material * beside.outward;
			KEYLINE_COLOR(line, turned)
			beneath = keyline_over(beneath, keyline_ink(line, beside, 0.0, FRAGCOORD.xy));
			float covered = min(max(keyline_next_line(line, beside, 0.0), index == 0 ? least_coverage : 0.0), room);
			lines += keyline_layer(line, line.color, covered);
			room -= covered;
			edge.end = beside.end;
		}
	}
	vec4 drawn = mix(keyline_flash(look, edge), keyline_over(lines, beneath), look.opacity);
#endif
