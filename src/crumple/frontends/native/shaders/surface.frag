#version 120
uniform struct { vec4 baseColor; vec4 emission; float roughness; } p3d_Material;
uniform struct { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[1];
uniform sampler2D p3d_Texture0, noise;
uniform vec4 p3d_ColorScale;
uniform vec3 eye, sun, horizon, skylight;
uniform float haze, charred, lamp;
varying vec3 position, normal;
varying vec4 tint, shadow_coord;
varying vec2 uv;
varying float damage;

const vec3 SUNLIGHT = vec3(1.0, 0.92, 0.78) * 1.05, WINDOW = vec3(0.04, 0.08, 0.14);
const float SHADOW_TEXEL = 1.0 / SHADOW_PX, SHADOW_BIAS = 0.00025;

float sun_visibility(float diffuse) {
    vec3 at = shadow_coord.xyz / shadow_coord.w - vec3(0.0, 0.0, SHADOW_BIAS / max(diffuse, 0.15));
    vec3 aside = vec3(0.6, -0.6, 0.0) * SHADOW_TEXEL;
    float seen = shadow2D(p3d_LightSource[0].shadowMap, at + aside).r + shadow2D(p3d_LightSource[0].shadowMap, at - aside).r;
    vec3 out_by = abs(at - 0.5);
    return mix(seen / 2.0, 1.0, smoothstep(0.42, 0.5, max(out_by.x, max(out_by.y, out_by.z))));
}

void main() {
    vec3 view = normalize(eye - position), facing = normalize(normal);
    float gloss = 0.0;
#ifdef MODEL
    vec4 colour = tint * p3d_Material.baseColor * texture2D(p3d_Texture0, uv) * p3d_ColorScale;
    gloss = (1.0 - p3d_Material.roughness) * (1.0 - max(damage, charred));
#else
    vec4 colour = tint;
#endif
#ifdef DENTED
    vec3 facet = normalize(cross(dFdx(position), dFdy(position)));
    facing = normalize(mix(facing, facet * sign(dot(facet, facing)), min(1.0, 2.0 * damage)));
    colour.rgb = mix(colour.rgb * (1.0 - 0.4 * damage), vec3(0.02), 0.9 * charred);
#endif
    facing *= sign(dot(facing, view) + 0.15);
#ifdef GRAIN
    vec2 spot = position.xz + position.y;
    colour.rgb *= 0.62 + 0.38 * texture2D(noise, spot / 19.0).r + 0.38 * texture2D(noise, spot / 470.0).r;
#endif
#ifdef FACADE
    vec2 pane = fract(vec2(dot(position.xz, vec2(-facing.z, facing.x)) / 3.0, position.y / 3.2));
    gloss = step(abs(facing.y), 0.5) * step(abs(pane.x - 0.5), 0.28) * step(abs(pane.y - 0.58), 0.22);
    colour.rgb = mix(colour.rgb, WINDOW, gloss);
#endif
#ifdef WATER
    facing = normalize(facing + 0.12 * (texture2D(noise, position.xz / 140.0).rgb - 0.5));
    gloss = 0.9;
#endif
    float diffuse = max(0.0, dot(facing, sun));
    if (diffuse > 0.0) diffuse *= sun_visibility(diffuse);
    vec3 light = colour.rgb * (SUNLIGHT * diffuse + skylight * (0.75 + 0.25 * facing.y));
    float fresnel = 1.0 - max(0.0, dot(facing, view));
    light += gloss * gloss * (diffuse * pow(max(0.0, dot(facing, normalize(sun + view))), 48.0) + skylight * pow(fresnel, 4.0));
#ifdef MODEL
    light += p3d_Material.emission.rgb * lamp * (1.0 - charred);
#endif
#ifdef GLOW
    light = colour.rgb;
#endif
    gl_FragColor = vec4(mix(horizon, pow(light, vec3(1.0 / 2.2)), exp(-haze * distance(eye, position))), colour.a);
}
