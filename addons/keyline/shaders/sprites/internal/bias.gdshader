// Lent to a node that a script draws on. Where the border between two texels runs through a pixel's
// centre, every viewport now picks the same texel.
shader_type canvas_item;

void vertex() {
	UV += TEXTURE_PIXEL_SIZE / 512.0;
}
