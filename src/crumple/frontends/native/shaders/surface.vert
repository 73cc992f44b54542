#version 120
// All solid geometry. Lighting is computed in the stage's axes, whatever the host game uses.
uniform mat4 p3d_ModelViewProjectionMatrix, p3d_ModelViewMatrix, trans_model_to_stage, p3d_TextureMatrix[1];
uniform struct { sampler2DShadow shadowMap; mat4 shadowViewMatrix; } p3d_LightSource[1];
attribute vec4 p3d_Vertex, p3d_Color;
attribute vec3 p3d_Normal;
attribute vec2 p3d_MultiTexCoord0;
varying vec3 position, normal;
varying vec4 tint, shadow_coord;
varying vec2 uv;
varying float damage;

#ifdef DENTED
// Displacement depends only on position, so seams between parts stay closed.
const float FOLD_M = 0.17, BUCKLE = 0.75;
uniform mat4 trans_model_to_body, trans_body_to_model;
uniform vec4 dents[MAX_DENTS];  // The point, and the depth from 0 to 1.
uniform vec4 pushes[MAX_DENTS];
uniform vec2 denting;  // The dent count, and the maximum displacement.

vec4 dented(vec4 vertex, inout float wear) {
    vec3 point = (trans_model_to_body * vertex).xyz, shift = vec3(0.0);
    for (int index = 0; index < MAX_DENTS; index++) {
        if (float(index) >= denting.x) break;
        float depth = dents[index].w;
        float near = 1.0 - smoothstep(0.1, 0.75 + 0.6 * depth, distance(point, dents[index].xyz));
        shift += pushes[index].xyz * near * depth;
        wear += near * sqrt(depth);
    }
    vec3 cell = floor(point / FOLD_M + 0.63);
    shift += (fract(sin(cell.yzx * 12.9 + cell.zxy * 7.8 + cell * 3.7) * 437.5) - 0.5) * BUCKLE * min(1.0, length(shift));
    return vertex + trans_body_to_model * vec4(shift / max(1.0, length(shift)) * denting.y, 0.0);
}
#endif

void main() {
    float wear = 0.0;
    vec4 vertex = p3d_Vertex;
#ifdef DENTED
    vertex = dented(vertex, wear);
#endif
    damage = min(1.0, wear);
    gl_Position = p3d_ModelViewProjectionMatrix * vertex;
    position = (trans_model_to_stage * vertex).xyz;
    normal = mat3(trans_model_to_stage) * p3d_Normal;
    shadow_coord = p3d_LightSource[0].shadowViewMatrix * p3d_ModelViewMatrix * vertex;
    tint = p3d_Color;
    uv = (p3d_TextureMatrix[0] * vec4(p3d_MultiTexCoord0, 0.0, 1.0)).xy;
}
