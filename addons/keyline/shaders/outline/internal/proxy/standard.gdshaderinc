// The parts of BaseMaterial3D that decide which pixels a surface covers. Godot does not hand out
// that material's code, so this repeats its arithmetic in the same order, to round the same way.
//
// KEYLINE_MOVES    The material moves vertices.
// KEYLINE_CUTS     Its alpha shapes it. KEYLINE_SAMPLER holds the texture's hints.
// KEYLINE_POINTS   It draws sized points.
// KEYLINE_Z_CLIP   It is squeezed towards the near plane.

// BaseMaterial3D.BillboardMode.
uniform int billboard;

#ifdef KEYLINE_MOVES
uniform bool keep_scale;
uniform bool fixed_size;
uniform float grow;
uniform float point_size;
uniform float fov_override;
uniform float z_clip_scale;
#endif

#ifdef KEYLINE_CUTS
// As a colour, it is filtered with the same precision as in the real material.
uniform sampler2D albedo_texture : source_color, hint_default_white, KEYLINE_SAMPLER;
uniform float albedo_alpha = 1.0;
uniform bool use_vertex_color;
uniform vec3 uv_scale = vec3(1.0);
uniform vec3 uv_offset;
// Columns, rows, and whether a particle's animation loops.
uniform vec3 particle_frames = vec3(1.0);
// 1 for local triplanar mapping, 2 for world.
uniform int triplanar;
uniform float triplanar_sharpness;
// The pixel range and outline size of a multichannel distance field.
uniform vec2 msdf;
// The distances at which it is gone and whole, and 1 if those are to its origin.
uniform vec3 distance_fade;

varying vec3 triplanar_position;
varying vec3 triplanar_weights;
#endif

void vertex() {
	KEYLINE_VERTEX_BEGIN
#ifdef KEYLINE_CUTS
	UV = UV * uv_scale.xy + uv_offset.xy;
	float total = particle_frames.x * particle_frames.y;
	if (total > 1.0) {
		float frame = floor(INSTANCE_CUSTOM.z * total);
		frame = particle_frames.z > 0.0 ? mod(frame, total) : clamp(frame, 0.0, total - 1.0);
		UV /= particle_frames.xy;
		UV += vec2(mod(frame, particle_frames.x), floor((frame + 0.5) / particle_frames.x)) / particle_frames.xy;
	}
	if (triplanar != 0) {
		vec3 weights = pow(abs(triplanar == 2 ? MODEL_NORMAL_MATRIX * NORMAL : NORMAL), vec3(triplanar_sharpness));
		vec3 position = triplanar == 2 ? (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz : VERTEX;
		triplanar_weights = weights / dot(weights, vec3(1.0));
		triplanar_position = (position * uv_scale + uv_offset) * vec3(1.0, -1.0, 1.0);
	}
#endif
#ifdef KEYLINE_MOVES
	mat4 eye = MAIN_CAM_INV_VIEW_MATRIX;
	if (billboard == 1) {
		MODELVIEW_MATRIX = VIEW_MATRIX * mat4(eye[0], eye[1], eye[2], MODEL_MATRIX[3]);
	} else if (billboard == 2) {
		vec3 up = vec3(0.0, 1.0, 0.0);
		MODELVIEW_MATRIX = VIEW_MATRIX * mat4(
				vec4(normalize(cross(up, eye[2].xyz)), 0.0),
				vec4(up, 0.0),
				vec4(normalize(cross(eye[0].xyz, up)), 0.0),
				MODEL_MATRIX[3]);
	} else if (billboard == 3) {
		float turn = INSTANCE_CUSTOM.x;
		mat4 facing = mat4(normalize(eye[0]), normalize(eye[1]), normalize(eye[2]), MODEL_MATRIX[3]);
		MODELVIEW_MATRIX = VIEW_MATRIX * (facing * mat4(
				vec4(cos(turn), -sin(turn), 0.0, 0.0),
				vec4(sin(turn), cos(turn), 0.0, 0.0),
				vec4(0.0, 0.0, 1.0, 0.0),
				vec4(0.0, 0.0, 0.0, 1.0)));
	}
	if (billboard != 0 && keep_scale) {
		for (int axis = 0; axis < 3; axis++) {
			MODELVIEW_MATRIX[axis] *= length(MODEL_MATRIX[axis].xyz);
		}
	}
	if (fixed_size) {
		bool orthogonal = PROJECTION_MATRIX[3][3] != 0.0;
		float scale = orthogonal ? abs(1.0 / PROJECTION_MATRIX[1][1]) : -MODELVIEW_MATRIX[3].z;
		for (int axis = 0; axis < 3; axis++) {
			MODELVIEW_MATRIX[axis] *= scale;
		}
	}
	if (grow != 0.0) {
		VERTEX += NORMAL * grow;
	}
	if (fov_override > 0.0) {
		float focal = sign(PROJECTION_MATRIX[1][1]) / tan(fov_override * PI / 360.0);
		PROJECTION_MATRIX[0][0] = focal / (PROJECTION_MATRIX[1][1] / PROJECTION_MATRIX[0][0]);
		PROJECTION_MATRIX[1][1] = focal;
	}
#ifdef KEYLINE_POINTS
	POINT_SIZE = point_size;
#endif
#ifdef KEYLINE_Z_CLIP
	Z_CLIP_SCALE = z_clip_scale;
#endif
#endif
	KEYLINE_VERTEX_END
}

void fragment() {
	KEYLINE_FRAGMENT_BEGIN
#ifdef KEYLINE_CUTS
#ifdef KEYLINE_POINTS
	vec2 uv = POINT_COORD;
#else
	vec2 uv = UV;
#endif
	vec4 texel = texture(albedo_texture, uv);
	if (triplanar != 0) {
		texel = texture(albedo_texture, triplanar_position.xy) * triplanar_weights.z
				+ texture(albedo_texture, triplanar_position.xz) * triplanar_weights.y
				+ texture(albedo_texture, triplanar_position.zy * vec2(-1.0, 1.0)) * triplanar_weights.x;
	} else if (msdf.x > 0.0) {
		float sharpness = max(0.5 * dot(msdf.x / vec2(textureSize(albedo_texture, 0)), 1.0 / fwidth(uv)), 1.0);
		float field = max(min(texel.r, texel.g), min(max(texel.r, texel.g), texel.b));
		float grown = clamp(msdf.y, 0.0, msdf.x / 2.0 - 1.0) / msdf.x;
		float edge = msdf.y > 0.0 ? (min(field, texel.a) - 0.5 + grown) * sharpness : (field - 0.5) * sharpness + 0.5;
		texel.a = clamp(edge, 0.0, 1.0);
	}
	ALPHA = albedo_alpha * (use_vertex_color ? texel.a * COLOR.a : texel.a);
	float away = distance_fade.z > 0.0 ? length(VIEW_MATRIX * MODEL_MATRIX[3]) : length(VERTEX);
	float span = distance_fade.y - distance_fade.x;
	float fade = span == 0.0 ? step(distance_fade.x, away) : smoothstep(0.0, 1.0, (away - distance_fade.x) / span);
	if (fade < (keyline_drawn_id <= 0 ? 0.99 : 0.001)) {
		discard;
	}
#endif
	KEYLINE_FRAGMENT_END
}
