// Lists the edge pixels that a narrow styled line may come from, out of what sides.gdshader noted.
//
// The nearest pixel of a shape has something else on each side that faces us, or that neighbour would be
// nearer. Few pixels do: one beside a level edge, and one for each stair of a sloping edge. A true edge
// may be nearest one pixel further along, so a side counts only for pixels that lie two or more that way.

// How far to look in the visible and the x-ray layer, or 0. At most SCAN_REACH, of
// rust/core/src/outline/search.rs, so that four blocks hold a row.
uniform ivec2 scans;
// No line reaches farther than this, by the corners that reach farthest.
uniform float scan_limit;
uniform int corners;

// The rows that hold pixels still to try, the first in `near.x`, and four bits for the number of each.
struct Scan {
	ivec2 start;
	uvec4 near;
	uvec4 far;
	int rows;
};

// From a pixel to the corner of the first block within `reach`.
ivec2 scan_start(ivec2 at, int reach) {
	ivec2 texel = at - area_corner;
	return ((texel - reach) & ivec2(-4, -2)) - texel;
}

// The pixels of a block at `offset` whose own offsets are below `end`: on the x axis, and on the y axis.
ivec2 pixels_before(ivec2 offset, ivec2 end) {
	ivec2 count = clamp(end - offset, ivec2(0), ivec2(4, 2));
	return ivec2(((1 << count.x) - 1) * 17, (1 << (4 * count.y)) - 1);
}

// A bit for each pixel that faces `at`, in the row of blocks that starts `start` from it.
uint scan_row(ivec2 at, ivec2 start, int reach, int layer) {
	uint facing = 0u;
	float down = float(max(start.y, -1 - start.y));
	float room = corners == SQUARE ? scan_limit : sqrt(max(scan_limit * scan_limit - down * down, 0.0));
	int across = min(reach, ROUNDED(floor(room + 0.001)));
	for (int block = 0; block < 4; block++) {
		ivec2 offset = start + ivec2(4 * block, 0);
		ivec2 texel = at - area_corner + offset;
		if (offset.x <= across && texel == clamp(texel, ivec2(0), area_size - 1)) {
			ivec4 sides = ROUNDED(TEXEL(found, found_corners[2 * layer] + (texel >> ivec2(2, 1)), per_found) * 255.0);
			ivec2 faces = (sides.xz | pixels_before(offset, ivec2(2))) & (sides.yw | ~pixels_before(offset, ivec2(-1)));
			faces &= pixels_before(offset, ivec2(across, reach) + 1) & ~pixels_before(offset, -ivec2(across, reach));
			facing |= uint(faces.x & faces.y & (sides.x | sides.y | sides.z | sides.w)) << uint(8 * block);
		}
	}
	return facing;
}

// All rows are listed first, so that pixels which are shaded together do not wait for each other in each.
Scan scan_around(ivec2 at, int layer) {
	int reach = layer == 0 ? scans.x : scans.y;
	Scan scan = Scan(scan_start(at, reach), uvec4(0u), uvec4(0u), 0);
	for (int number = reach > 0 ? reach : -1; number >= 0; number--) {
		uint row = scan_row(at, scan.start + ivec2(0, 2 * number), reach, layer);
		if (row != 0u) {
			scan = Scan(scan.start, uvec4(row, scan.near.xyz), uvec4(scan.near.w, scan.far.xyz), (scan.rows << 4) | number);
		}
	}
	return scan;
}

// Takes a pixel out of a scan, and gives its offset.
ivec2 take_pixel(inout Scan scan) {
	uint lowest = scan.near.x & (~scan.near.x + 1u);
	scan.near.x ^= lowest;
	int bit = (floatBitsToInt(float(lowest)) >> 23) - 127;
	ivec2 offset = scan.start + ivec2((bit & 3) | ((bit >> 3) << 2), ((bit >> 2) & 1) + 2 * (scan.rows & 15));
	if (scan.near.x == 0u) {
		scan = Scan(scan.start, uvec4(scan.near.yzw, scan.far.x), uvec4(scan.far.yzw, 0u), scan.rows >> 4);
	}
	return offset;
}
