#version 120
uniform mat4 p3d_ModelViewProjectionMatrix;
attribute vec4 p3d_Vertex;
varying vec3 direction;

void main() {
    // At the far plane, so that only what nothing else covers is shaded.
    gl_Position = (p3d_ModelViewProjectionMatrix * p3d_Vertex).xyww * vec4(1.0, 1.0, 0.999999, 1.0);
    direction = p3d_Vertex.xyz;
}
