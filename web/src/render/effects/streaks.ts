// Glowing line segments with round ends, in one draw call. They are rebuilt for each view.

import {
  AdditiveBlending,
  type Color,
  DoubleSide,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type Vector3,
} from "three";

const ATTRIBUTES = ["head", "tail", "tint"];
const STRIDE = 4 * ATTRIBUTES.length;

const VERTEX = `
attribute vec4 head, tail, tint;
varying vec3 spot;
varying vec4 colour;
varying float fade;
const float NEAR = -1.0, MIN_RADIUS_RAD = 0.0035;
void main() {
  vec3 a = (modelViewMatrix * vec4(head.xyz, 1.0)).xyz, b = (modelViewMatrix * vec4(tail.xyz, 1.0)).xyz;
  if (min(a.z, b.z) > NEAR) { gl_Position = vec4(2.0, 2.0, 2.0, 1.0); return; }
  if (a.z > NEAR) a = mix(a, b, (NEAR - a.z) / (b.z - a.z));
  if (b.z > NEAR) b = mix(b, a, (NEAR - b.z) / (a.z - b.z));
  // It is laid out as angles from the eye, so that one seen end on is a round glow.
  vec2 path = a.xy / -a.z - b.xy / -b.z + 1e-6, along = normalize(path);
  float front = step(0.0, position.y);
  vec3 end = mix(b, a, front);
  float radius = max(head.w / -(0.5 * (a.z + b.z)), MIN_RADIUS_RAD * min(1.0, 3.0 * head.w));
  end.xy += 2.0 * radius * -end.z * (along * position.y + vec2(along.y, -along.x) * position.x);
  float halfLength = 0.5 * length(path) / radius;
  spot = vec3(2.0 * position.x, 2.0 * position.y * (halfLength + 1.0), halfLength);
  colour = tint;
  fade = mix(tail.w, 1.0, front);
  vec4 clip = projectionMatrix * vec4(end, 1.0);
  gl_Position = clip / clip.w;
}`;

const FRAGMENT = `
varying vec3 spot;
varying vec4 colour;
varying float fade;
void main() {
  float inward = max(0.0, 1.0 - length(vec2(spot.x, max(0.0, abs(spot.y) - spot.z))));
  gl_FragColor = vec4((1.5 * colour.rgb * inward * inward + smoothstep(0.6, 0.95, inward) * fade) * colour.a * fade, 1.0);
}`;

export class Streaks extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private readonly buffer: InstancedInterleavedBuffer;

  constructor(private readonly capacity: number) {
    super(
      new InstancedBufferGeometry(),
      new ShaderMaterial({
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        blending: AdditiveBlending,
        transparent: true,
        depthWrite: false,
        side: DoubleSide,
      }),
    );
    const { index, attributes } = new PlaneGeometry();
    this.buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * STRIDE), STRIDE);
    this.buffer.setUsage(DynamicDrawUsage);
    this.geometry.setIndex(index).setAttribute("position", attributes.position);
    ATTRIBUTES.forEach((name, place) => {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * place));
    });
    this.frustumCulled = false;
    this.renderOrder = 20;
    this.reset();
  }

  reset(): void {
    this.geometry.instanceCount = 0;
    this.visible = false;
  }

  /** `left` is the share of its brightness that is left at the tail. */
  addLine(head: Vector3, tail: Vector3, radiusM: number, colour: Color, brightness = 1, left = 0): void {
    if (this.geometry.instanceCount >= this.capacity) return;
    const values = [head.x, head.y, head.z, radiusM, tail.x, tail.y, tail.z, left];
    values.push(colour.r, colour.g, colour.b, brightness);
    this.buffer.array.set(values, STRIDE * this.geometry.instanceCount++);
    this.buffer.needsUpdate = this.visible = true;
  }
}
