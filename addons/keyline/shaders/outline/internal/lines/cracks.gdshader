// Notes which sides of each pixel are edges, in a byte. A texel holds four pixels of a row.
//
// The visible layer has bit 0 for a pixel's right side and bit 1 for its bottom, and the x-ray layer the
// next two. Then come creases and depth edges, with two bits a side: 1 where this pixel takes the line,
// and 2 where its neighbour does.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#define STYLED
#include "shapes.gdshaderinc"
#include "creases.gdshaderinc"

uniform bool has_jumps;

int crease_between(Spot here, Spot beside) {
	int taker = 0;
	if (has_creases) {
		taker = fold_between(here, beside);
	}
	if (has_jumps && abs(here.depth - beside.depth) > 3) {
		bool is_near = here.depth < beside.depth;
		Spot near = here;
		Spot far = beside;
		if (!is_near) {
			near = beside;
			far = here;
		}
		taker = is_jump(near, far) ? 2 - int(is_near) : taker;
	}
	return taker;
}

int cracks_of(ivec2 pixel) {
	ivec3 cracks = ivec3(0);
	for (int layer = 0; layer <= int(has_xray); layer++) {
		bool xray = layer == 1;
		Spot here = spot_at(pixel, xray);
		for (int side = 0; side < 2; side++) {
			Spot beside = spot_at(pixel + ivec2(1 - side, side), xray);
			if (are_apart(here, beside, xray)) {
				cracks.xy += ivec2(1 - layer, layer) << side;
			} else if ((has_creases || has_jumps) && !xray && here.id != 0) {
				cracks.z += crease_between(here, beside) << (2 * side);
			}
		}
	}
	return cracks.x | (cracks.y << 2) | (cracks.z << 4);
}

void fragment() {
	ivec2 first = PIXEL * ivec2(4, 1);
	ivec4 bytes = ivec4(0);
	for (int column = first.x; column < min(first.x + 4, area_size.x); column++) {
		bytes += ivec4(equal(ivec4(column & 3), ivec4(0, 1, 2, 3))) * cracks_of(area_corner + ivec2(column, first.y));
	}
	COLOR = vec4(bytes) / 255.0;
}
