// Shows each id and region in a colour of its own, and everything else in black.

shader_type canvas_item;
render_mode blend_disabled, unshaded;

#include "screen.gdshaderinc"
#include "shapes.gdshaderinc"

void fragment() {
	ivec2 pixel = PIXEL;
	int id = visible_at(pixel).x;
	uint key = uint(group_of(id));
	if (has_regions && is_painted(id)) {
		key += uint(region_at(pixel)) * 40503u;
	}
	vec3 color = vec3((uvec3(key) * uvec3(2654435761u, 2246822519u, 3266489917u)) >> 24u) / 255.0;
	COLOR = vec4(id == 0 ? vec3(0.0) : 0.2 + 0.8 * color, 1.0);
}
