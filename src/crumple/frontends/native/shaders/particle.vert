#version 120
// A round billboard, stretched along its tail if it has one.
uniform mat4 p3d_ModelViewProjectionMatrix;
uniform vec3 eye;
attribute vec4 p3d_Vertex, p3d_Color;
attribute vec3 tail, corner;  // The corner's z is the radius.
varying vec4 colour;
varying vec2 across;

void main() {
    vec3 middle = p3d_Vertex.xyz + tail * step(0.0, corner.y), view = normalize(middle - eye);
    vec3 side = normalize(cross(tail + vec3(0.0001, 0.001, 0.0), view));
    gl_Position = p3d_ModelViewProjectionMatrix * vec4(middle + corner.z * (corner.x * side + corner.y * cross(view, side)), 1.0);
    // Smoke fades as the camera drives into it.
    colour = p3d_Color * smoothstep(1.0, 3.5, distance(middle, eye));
    across = corner.xy * vec2(1.0, corner.z / (corner.z + 0.5 * length(tail)));
}
