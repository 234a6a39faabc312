// The body of the ready toon materials, and an example of paint.gdshaderinc.

#include "paint.gdshaderinc"

uniform vec4 albedo : source_color = vec4(1.0);
uniform sampler2D albedo_texture : source_color, filter_nearest_mipmap, hint_default_white;
/** A line falls wherever this texture's colour changes. */
uniform sampler2D id_mask : filter_nearest, hint_default_black;
/** Shows the albedo as it is, whatever the lights. */
uniform bool unshaded = false;
/** How many steps there are between shadow and full light. */
uniform int light_bands : hint_range(1, 8) = 2;

void fragment() {
	vec4 color = albedo * texture(albedo_texture, UV);
	ALBEDO = unshaded ? vec3(0.0) : color.rgb;
	EMISSION = unshaded ? color.rgb : vec3(0.0);
	SPECULAR = 0.0;
#ifdef KEYLINE_TOON_ALPHA
	ALPHA = color.a;
#endif
	if (keyline_is_id_camera(CAMERA_VISIBLE_LAYERS)) {
		ALBEDO = keyline_mask(id_mask, UV);
	}
}

void light() {
	float bands = float(max(light_bands, 1));
	float lit = max(dot(NORMAL, LIGHT), 0.0) * ATTENUATION;
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * max(ceil(lit * bands - 0.1), 0.0) / bands;
}
