// Notes, for scan.gdshaderinc, on which sides the pixels along each edge have another shape.
//
// A texel holds a block of four pixels by two. Its channels are for their left, right, top and bottom
// sides, with a bit for each pixel, row by row. The x-ray layer lies beside the visible one.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "shapes.gdshaderinc"
#include "words.gdshaderinc"
#include "edgels.gdshaderinc"

// The column at which the x-ray layer starts.
uniform int xray_start;

void fragment() {
	ivec2 block = PIXEL;
	bool xray = block.x >= xray_start;
	block.x -= xray ? xray_start : 0;
	ivec4 bytes = ivec4(0);
	for (int bit = 0; bit < 8; bit++) {
		ivec2 texel = block * ivec2(4, 2) + ivec2(bit & 3, bit >> 2);
		ivec2 pixel = area_corner + texel;
		if (all(lessThan(texel, area_size)) && edgel_at(pixel, int(xray)) != 0) {
			Spot here = spot_at(pixel, xray);
			for (int side = 0; side < 4; side++) {
				ivec4 is_it = ivec4(equal(ivec4(side), ivec4(0, 1, 2, 3)));
				Spot beside = spot_at(pixel + is_it.yw - is_it.xz, xray);
				// The members of a merge group have no edge between them, but each has its own line.
				bytes += is_it * (int(here.id != beside.id || are_apart(here, beside, xray)) << bit);
			}
		}
	}
	COLOR = vec4(bytes) / 255.0;
}
