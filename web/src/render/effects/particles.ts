// A GPU particle pool in one draw call. Each particle is written once, and the vertex shader moves it.

import {
  type Color,
  DoubleSide,
  DynamicDrawUsage,
  InstancedBufferGeometry,
  InstancedInterleavedBuffer,
  InterleavedBufferAttribute,
  Mesh,
  PlaneGeometry,
  ShaderMaterial,
  type Texture,
  Vector2,
  type Vector3,
} from "three";
import { rebaseOrigin } from "../util/floating-origin";

/** How a kind of particle looks and moves. */
export interface ParticleType {
  lifeS: number;
  /** Its width at birth and at death, in metres. */
  size: [number, number];
  colour: Color;
  opacity: number;
  /** From 0, which covers what is behind, to 1, which only adds light. */
  glow?: number;
  dragPerS?: number;
  /** Upward acceleration, in m/s². */
  lift?: number;
}

/** A puff faces the camera, a flame is a puff that cools, a streak lies along its path, and a flat one on the ground. */
export type ParticleStyle = "PUFF" | "FLAME" | "STREAK" | "FLAT";

const ATTRIBUTES = ["birth", "launch", "growth", "tint", "extra"];
const STRIDE = 4 * ATTRIBUTES.length;

const VERTEX = `
attribute vec4 birth, launch, growth, tint, extra;
uniform float now, animated;
uniform vec2 grid;
varying vec2 spot;
varying vec4 colour;
varying float age, glow;
void main() {
  float seconds = now - birth.w, drag = max(growth.z, 0.01), seed = extra.y;
  age = seconds / launch.w;
  if (!(age >= 0.0 && age < 1.0)) { gl_Position = vec4(2.0, 2.0, 2.0, 1.0); return; }
  float slowed = exp(-drag * seconds), coasted = (1.0 - slowed) / drag;
  vec3 at = birth.xyz + launch.xyz * coasted + vec3(0.0, growth.w * (seconds - coasted) / drag, 0.0);
  float size = mix(growth.x, growth.y, 1.0 - pow(1.0 - age, 2.5));
  float angle = (seed - 0.5) * (1.0 - animated) * (1.2 + 1.6 * age);
  vec2 corner = mat2(cos(angle), sin(angle), -sin(angle), cos(angle)) * position.xy * size;
  colour = tint;
  #if defined(FLAT)
    vec4 seen = modelViewMatrix * vec4(at + vec3(position.x, 0.0, -position.y) * size, 1.0);
    colour.a *= smoothstep(1.0, 0.35, age);
  #elif defined(STREAK)
    vec4 seen = modelViewMatrix * vec4(at, 1.0);
    vec2 path = (mat3(viewMatrix) * (launch.xyz * slowed + vec3(0.0, growth.w * coasted, 0.0))).xy + 1e-4;
    vec2 along = normalize(path);
    seen.xy += along * position.y * (size + 0.06 * length(path)) + vec2(along.y, -along.x) * position.x * size;
    // One that glows is hot, and reddens as it cools.
    colour.gb *= 1.0 - 0.7 * age * step(0.3, extra.x);
    colour.a *= smoothstep(1.0, 0.7, age) * smoothstep(-1.0, -3.0, seen.z);
  #else
    vec4 seen = modelViewMatrix * vec4(at, 1.0);
    // Pulled toward the eye, it is not cut off by the ground or the car that it came from.
    float pulled = 1.0 - min(0.3 * size / length(seen.xyz), 0.5);
    colour.a *= smoothstep(0.0, 0.06, age + extra.x) * smoothstep(1.0, 0.4, age) * smoothstep(1.5, 4.5 + 0.4 * size, -seen.z);
    seen.xyz = pulled * vec3(seen.xy + corner * step(0.01, colour.a), seen.z);
  #endif
  float frame = floor(mix(seed, age, animated) * grid.x * grid.y);
  spot = (uv + vec2(mod(frame, grid.x), grid.y - 1.0 - floor(frame / grid.x))) / grid;
  glow = extra.x;
  gl_Position = projectionMatrix * seen;
}`;

const FRAGMENT = `
uniform sampler2D map;
uniform float animated;
varying vec2 spot;
varying vec4 colour;
varying float age, glow;
void main() {
  vec4 texel = texture2D(map, spot);
  gl_FragColor = texel * colour;
  #ifdef FLAME
    float heat = texel.a * (0.45 + 0.75 * texel.r) * (1.12 - age);
    vec3 fire = mix(vec3(0.05, 0.02, 0.015), vec3(0.9, 0.1, 0.005), smoothstep(0.1, 0.32, heat));
    fire = mix(fire, vec3(1.0, 0.46, 0.03), smoothstep(0.3, 0.65, heat));
    fire = mix(fire, vec3(1.0, 0.9, 0.5), smoothstep(0.62, 1.1, heat));
    gl_FragColor.rgb = fire;
    gl_FragColor.a = colour.a * smoothstep(0.05 + 0.4 * age, 0.4 + 0.5 * age, texel.a);
  #endif
  if (animated > 0.5) gl_FragColor = vec4(texel.rgb, texel.a * colour.a);
  #include <colorspace_fragment>
  gl_FragColor = vec4(gl_FragColor.rgb, 1.0 - glow) * gl_FragColor.a;
}`;

export class ParticlePool extends Mesh<InstancedBufferGeometry, ShaderMaterial> {
  private readonly buffer: InstancedInterleavedBuffer;
  private next = 0;
  private now = 0;
  private lastDeath = 0;

  /** `variants` is the number of pictures along each side of the sprite sheet. */
  constructor(
    style: ParticleStyle,
    private readonly sprite: Texture,
    private readonly capacity: number,
    private readonly variants = 1,
  ) {
    super(
      new InstancedBufferGeometry(),
      new ShaderMaterial({
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        defines: { [style]: "" },
        uniforms: {
          now: { value: 0 },
          animated: { value: 0 },
          map: { value: null },
          grid: { value: new Vector2() },
        },
        transparent: true,
        premultipliedAlpha: true,
        depthWrite: false,
        side: DoubleSide,
      }),
    );
    const { index, attributes } = new PlaneGeometry();
    this.buffer = new InstancedInterleavedBuffer(new Float32Array(capacity * STRIDE), STRIDE).setUsage(
      DynamicDrawUsage,
    );
    this.geometry
      .setIndex(index)
      .setAttribute("position", attributes.position)
      .setAttribute("uv", attributes.uv);
    ATTRIBUTES.forEach((name, place) => {
      this.geometry.setAttribute(name, new InterleavedBufferAttribute(this.buffer, 4, 4 * place));
    });
    this.frustumCulled = false;
    this.play(null);
    this.reset();
  }

  /** Plays a flipbook over each particle's life, or goes back to the built-in sprite. */
  play(flipbook: { map: Texture; columns: number; rows: number } | null): void {
    const { map, grid, animated } = this.material.uniforms;
    map.value = flipbook?.map ?? this.sprite;
    grid.value.set(flipbook?.columns ?? this.variants, flipbook?.rows ?? this.variants);
    animated.value = flipbook ? 1 : 0;
  }

  /** When the pool is full, the oldest particle is replaced. */
  emit(type: ParticleType, at: Vector3, velocity: Vector3, scale = 1): void {
    if (rebaseOrigin(this, at)) this.reset();
    const { x, y, z } = this.position;
    const { size, colour, opacity, glow = 0, dragPerS = 0, lift = 0 } = type;
    const [life, times] = [type.lifeS * (0.75 + 0.5 * Math.random()), scale * (0.8 + 0.4 * Math.random())];
    const [values, start] = [this.buffer.array, this.next * STRIDE];
    values.set([at.x - x, at.y - y, at.z - z, this.now, velocity.x, velocity.y, velocity.z, life], start);
    values.set([size[0] * times, size[1] * times, dragPerS, lift], start + 8);
    values.set([colour.r, colour.g, colour.b, opacity, glow, 0.999 * Math.random()], start + 12);
    this.buffer.needsUpdate = true;
    this.geometry.instanceCount = Math.max(this.geometry.instanceCount, this.next + 1);
    this.next = (this.next + 1) % this.capacity;
    this.lastDeath = Math.max(this.lastDeath, this.now + life);
  }

  advance(seconds: number): void {
    this.now += seconds;
    if (this.now > this.lastDeath) this.reset();
    this.material.uniforms.now.value = this.now;
  }

  reset(): void {
    this.geometry.instanceCount = this.next = this.now = this.lastDeath = 0;
  }
}
