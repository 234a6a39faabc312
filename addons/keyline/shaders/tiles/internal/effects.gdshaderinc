// The part of outline.gdshaderinc's fragment() that only effects need. It colours `look`, makes
// `edge`, and puts the wobble and the dashes into `coverage`. With LAYERS it makes what chain.gdshaderinc reads.
//
// Below a page's distances lie up to three more planes:
//
// 1. A distance with no creases, in 15 bits and 256ths of a pixel. The top bit marks a seam.
// 2. The outward direction in 256ths of a turn, and the red of the nearest art.
// 3. That art's green and blue.

	vec2 plane = vec2(0.0, round(1.0 / TEXTURE_PIXEL_SIZE.x));
	bool is_zoomed_in = footprint < 0.9;
	if (sizes.w < 0.0) {
		// The tile's own colour takes the place of the line's.
#ifdef PAINTED
		look.color = look.is_painted ? vec4(vec3(1.0), look.modulate.a) : look.modulate;
#else
		look.color = look.modulate;
#endif
	}
	KeylineEdge edge = keyline_edge(gap, footprint, abs(sizes.z));
	edge.place = spot.zw;
	KEYLINE_TURN_WEIGHT(look, spot.zw)
#ifdef MOVES
	edge.time = TIME;
#endif

	// Constants let the compiler drop what this style has no use for.
#ifndef FILL
	look.fill = vec4(0.0);
	look.flash = vec4(0.0);
#endif
#ifndef WOBBLE
	look.wobble = 0.0;
#endif
#ifndef DIRECTION
	look.dash_length = 0.0;
#endif
#ifndef GLOW
	look.glow_width = 0.0;
	look.inner_glow_width = 0.0;
#endif

#ifdef LAYERS
	int most_lines = MAX_LINES;
	Site site = Site(gap, spot.zw / edge.unit, mat2(dFdx(spot.zw), dFdy(spot.zw)), mat2(1.0), sign(sizes.z));
#ifdef MIXED
	vec4 values = vec4(FETCH_FOUR(first) & ivec4(2047)) - HARD_ZERO;
	site.fine_gap = bilinear(clamp(sign(values) * (sqrt(abs(values) + 0.5) - 0.5), gap - 2.0, gap + 2.0), weight);
#endif
#if defined(SEAMS) && defined(SMOOTH)
	// Beyond a seam lies another group, and no room for lines outside this one.
	most_lines = (own & SEAM) != 0 && !is_outside ? 1 : MAX_LINES;
#endif
#endif

#if defined(GLOW) || defined(WOBBLE)
	int guide = FETCH(texel + plane);
	float soft = float(guide & 32767);
#ifdef GLOW
	if (is_zoomed_in) {
		vec4 softs = vec4(FETCH_FOUR(first + plane) & ivec4(32767));
		soft = bilinear(clamp(softs, soft - 512.0, soft + 512.0), weight);
	}
#endif
	edge.soft_gap = soft / 256.0 - 64.0;
#ifdef SMOOTH
	edge.soft_gap = mix(gap, edge.soft_gap, smoothstep(1.0, 4.0, abs(gap)));
#endif
#ifdef SEAMS
	if (guide >= 32768) {
		// Each group keeps to its own side of a seam, where an outside line's distances are positive.
		look.glow_width *= float(is_outside);
		look.inner_glow_width *= float(!is_outside);
		float own_share = look.placement == KEYLINE_CENTERED ? 0.5 : 1.0;
		look.width *= own_share;
		look.min_width *= own_share;
		look.max_width *= own_share;
		look.placement = float(is_outside);
		edge.gap += (is_outside ? -1.0 : 1.0) * look.wobble * edge.unit;
	}
#endif
#endif
#if defined(SEAMS) && defined(SMOOTH)
	look.fill.a *= float((own & SEAM) == 0 || !is_outside);
#endif

#if defined(DIRECTION) || defined(ART)
	int turn_and_red = FETCH(texel + 2.0 * plane);
#endif
#ifdef DIRECTION
	float turn = float(turn_and_red & 255);
#ifdef SMOOTH
	if (is_zoomed_in) {
		ivec4 turns = (FETCH_FOUR(first + 2.0 * plane) - ivec4(turn_and_red - 128)) & ivec4(255);
		turn += bilinear(vec4(turns), weight) - 128.0;
	}
#endif
	edge.outward = vec2(cos(turn * TAU / 256.0), sin(turn * TAU / 256.0));
	look.dash_speed *= sign(sizes.z);
#endif
#ifdef ART
	int green_and_blue = FETCH(texel + 3.0 * plane);
	edge.art.rgb = for_viewport(vec3(ivec3(turn_and_red >> 8, green_and_blue & 255, green_and_blue >> 8)) / 255.0);
#endif

#ifdef SMOOTH
	look.min_width = max(look.min_width, band.z);
	edge.place /= edge.unit;
#else
	look.min_width = max(look.min_width, float(band.w == THIN));
	if (band.w == FINE) {
		// Its whole pixels are those of the screen.
		edge.place /= edge.unit;
		edge.gap /= footprint;
		edge.soft_gap /= footprint;
		edge.unit /= footprint;
		edge.pixel = 1.0;
#ifdef LAYERS
		edge.end.slack = 0.0;
		site.fine_gap = edge.gap;
#endif
	} else {
		edge.place = (floor(edge.place + NUDGE) + 0.5) / edge.unit;
	}
#endif

#ifdef WEIGHT
	// The line keeps to the art as it does without weight, and only its free sides are drawn in.
	vec2 thinned = keyline_reach_of(look, edge) + 1000.0 * vec2(float(look.placement == KEYLINE_OUTSIDE), float(look.placement == 0.0));
#ifdef SMOOTH
	coverage = min(coverage, keyline_overlap(is_outside ? max(edge.gap, 0.5 * edge.pixel) : edge.gap, edge.pixel, -thinned.x, thinned.y));
#else
	coverage *= float(edge.gap > 0.4999 - thinned.x && edge.gap <= thinned.y - 0.4999);
#endif
#endif
	if (look.wobble > 0.0) {
		coverage = keyline_coverage(look, edge);
	} else if (look.dash_length > 0.0) {
		vec2 sides = keyline_reach_of(look, edge);
		coverage *= keyline_dash(look, edge, 0.5 * (sides.y - sides.x));
	}
#ifdef PAINTED
	edge.position = world.xy;
	mat2 to_world = mat2(world.zw, sign(sizes.z) * vec2(-world.w, world.z));
#endif
#ifdef LAYERS
	// What was found above holds for a first line that lies along the edge, and is as smooth as the patch.
	float least_coverage = coverage * float(look.gap == 0.0);
#ifdef MIXED
	least_coverage *= float(!look.is_smooth);
#endif
#ifdef PAINTED
	site.to_material = to_world;
#endif
#else
#ifdef PAINTED
	edge.outward = to_world * edge.outward;
#endif
	KEYLINE_COLOR(look, edge)
#endif
#ifdef UNDER_ART
	// The art covers its share of the glow.
	edge.gap = max(gap, 0.5 * footprint);
#endif
