// Lists the edge pixels that a narrow styled line may come from, out of what sides.gdshader noted.
//
// The nearest pixel of a shape has something else on each side that faces us, or that neighbour would be
// nearer. Few pixels do: one beside a level edge, and one for each stair of a sloping edge. A true edge
// may be nearest one pixel further along, so a side counts only for pixels that lie two or more that way.

// How far to look in the visible and the x-ray layer, or 0. At most SCAN_REACH, of
// rust/core/src/outline/search.rs, so that four blocks hold a row.
uniform ivec2 scans;

// From a pixel to the corner of the first block within `reach`.
ivec2 scan_start(ivec2 at, int reach) {
	ivec2 texel = at - area_corner;
	return ((texel - reach) & ivec2(-4, -2)) - texel;
}

// The pixels of a block at `offset` whose own offsets are below `end`: on the x axis, and on the y axis.
ivec2 pixels_before(ivec2 offset, int end) {
	ivec2 count = clamp(end - offset, ivec2(0), ivec2(4, 2));
	return ivec2(((1 << count.x) - 1) * 17, (1 << (4 * count.y)) - 1);
}

// A bit for each pixel that faces `at`, in the row of blocks that starts `start` from it.
uint scan_row(ivec2 at, ivec2 start, int reach, int layer) {
	uint facing = 0u;
	for (int block = 0; block < 4; block++) {
		ivec2 offset = start + ivec2(4 * block, 0);
		ivec2 texel = at - area_corner + offset;
		if (offset.x <= reach && texel == clamp(texel, ivec2(0), area_size - 1)) {
			ivec4 sides = ROUNDED(TEXEL(found, found_corners[2 * layer] + (texel >> ivec2(2, 1)), per_found) * 255.0);
			ivec2 faces = (sides.xz | pixels_before(offset, 2)) & (sides.yw | ~pixels_before(offset, -1));
			faces &= pixels_before(offset, reach + 1) & ~pixels_before(offset, -reach);
			facing |= uint(faces.x & faces.y & (sides.x | sides.y | sides.z | sides.w)) << uint(8 * block);
		}
	}
	return facing;
}

// Takes a pixel out of such a row, and gives its offset from the row's start.
ivec2 take_pixel(inout uint row) {
	uint lowest = row & (~row + 1u);
	row ^= lowest;
	int bit = (floatBitsToInt(float(lowest)) >> 23) - 127;
	return ivec2((bit & 3) | ((bit >> 3) << 2), (bit >> 2) & 1);
}
