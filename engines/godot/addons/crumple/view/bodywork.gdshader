// A vehicle's skin. A dent's push depends only on the point, so seams between parts stay shut.
shader_type spatial;
render_mode cull_disabled;

const int MAX_DENTS = 24;
const float FOLD_M = 0.17;
const float BUCKLE = 0.75;

uniform vec3 colour : source_color = vec3(1.0);
uniform sampler2D albedo_texture : source_color, hint_default_white;
uniform vec3 uv_scale = vec3(1.0);
uniform vec3 uv_offset = vec3(0.0);
uniform vec3 glow : source_color = vec3(0.0);
uniform float metallic = 0.0;
uniform float roughness = 0.5;
uniform float charred = 0.0;
// From this part at rest to the vehicle, in Crumple's axes.
uniform mat4 rest;
uniform float max_dent = 0.0;
uniform int dent_count = 0;
// The point, and the depth from 0 to 1.
uniform vec4 dents[MAX_DENTS];
uniform vec3 pushes[MAX_DENTS];

varying float damage;

vec3 scatter(vec3 cell) {
	vec3 mixed = fract(cell * vec3(0.1031, 0.1030, 0.0973));
	mixed += dot(mixed, mixed.yxz + 33.33);
	return fract((mixed.xxy + mixed.yxx) * mixed.zyx);
}

void vertex() {
	vec3 point = (rest * vec4(VERTEX, 1.0)).xyz;
	vec3 shift = vec3(0.0);
	float wear = 0.0;
	for (int index = 0; index < dent_count; index++) {
		float depth = dents[index].w;
		float near = 1.0 - smoothstep(0.1, 0.75 + 0.6 * depth, distance(point, dents[index].xyz));
		shift += pushes[index] * near * depth;
		wear += near * sqrt(depth);
	}
	shift += (scatter(round(point / FOLD_M + 0.13)) - 0.5) * BUCKLE * min(1.0, length(shift));
	VERTEX += inverse(mat3(rest)) * shift / max(1.0, length(shift)) * max_dent;
	damage = min(1.0, wear);
}

void fragment() {
	if (damage > 0.05) {
		vec3 facet = normalize(cross(dFdx(VERTEX), dFdy(VERTEX)));
		NORMAL = normalize(mix(NORMAL, facet * sign(dot(facet, VIEW)), min(1.0, 2.0 * damage)));
	}
	vec3 paint = colour * COLOR.rgb * texture(albedo_texture, UV * uv_scale.xy + uv_offset.xy).rgb;
	ALBEDO = mix(paint * (1.0 - 0.35 * damage), vec3(0.06), 0.88 * charred);
	EMISSION = glow * (1.0 - charred);
	METALLIC = metallic;
	ROUGHNESS = mix(roughness, 0.95, max(0.6 * damage, charred));
}
