// The sky with its clouds and far mountains, and its reflection in paint and glass.

import {
  BackSide,
  Color,
  Mesh,
  PMREMGenerator,
  Scene,
  ShaderMaterial,
  SphereGeometry,
  type Texture,
  type WebGLRenderer,
} from "three";
import { clock } from "../util/shaders";
import { noiseTexture } from "../util/textures";
import { HAZE, TO_SUN } from "./daylight";

const VERTEX = `
varying vec3 ray;
void main() {
  ray = position;
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
}`;

const FRAGMENT = `
uniform sampler2D noise;
uniform vec3 toSun, haze, below;
uniform float clock;
varying vec3 ray;
void main() {
  vec3 look = normalize(ray);
  float up = max(look.y, 0.0), sunward = max(dot(look, toSun), 0.0);
  vec3 colour = mix(haze, vec3(0.30, 0.52, 0.80), smoothstep(0.0, 0.24, up));
  colour = mix(colour, vec3(0.06, 0.21, 0.60), smoothstep(0.1, 0.7, up));
  colour += vec3(0.75, 0.38, 0.08) * pow(sunward, 7.0) * smoothstep(0.0, 0.1, up);

  vec2 overhead = look.xz / (up + 0.16) * 0.17 + clock * 0.0012;
  float cloud = texture2D(noise, overhead).r;
  float lit = clamp(0.6 + 7.0 * (cloud - texture2D(noise, overhead + toSun.xz * 0.02).r), 0.0, 1.0);
  vec3 vapour = mix(vec3(0.56, 0.50, 0.62), vec3(1.05, 0.88, 0.72), lit);
  colour = mix(colour, vapour, 0.92 * smoothstep(0.52, 0.64, cloud) * smoothstep(0.02, 0.16, up));
  colour += vec3(1.0, 0.8, 0.5) * (0.7 * pow(sunward, 120.0) + 14.0 * smoothstep(0.9991, 0.9996, sunward));

  vec2 ridges = textureLod(noise, normalize(look.xz + 1e-6) * 0.3, 0.0).rg;
  vec3 rock = vec3(0.36, 0.36, 0.52);
  float far = 0.24 * ridges.r - 0.045, near = 0.13 * ridges.g - 0.03;
  colour = mix(colour, mix(haze, rock, min(0.6, up * 8.0)), smoothstep(0.001, -0.001, up - far));
  colour = mix(colour, mix(haze, 0.75 * rock, min(0.7, up * 18.0)), smoothstep(0.001, -0.001, up - near));
  gl_FragColor = vec4(mix(colour, below, smoothstep(0.0, -0.06, look.y)), 1.0);
  #include <colorspace_fragment>
}`;

export function buildSky(below = HAZE): Mesh<SphereGeometry, ShaderMaterial> {
  const material = new ShaderMaterial({
    vertexShader: VERTEX,
    fragmentShader: FRAGMENT,
    uniforms: {
      noise: { value: noiseTexture() },
      toSun: { value: TO_SUN },
      haze: { value: HAZE },
      below: { value: below },
      clock,
    },
    side: BackSide,
    depthWrite: false,
  });
  // Drawn after everything solid, it is shaded only where it shows.
  return Object.assign(new Mesh(new SphereGeometry(1, 24, 12), material), {
    renderOrder: 10,
    frustumCulled: false,
  });
}

export function skyReflection(renderer: WebGLRenderer): Texture {
  const [generator, sky] = [new PMREMGenerator(renderer), buildSky(new Color("#5e4a3a"))];
  const { texture } = generator.fromScene(new Scene().add(sky), 0, 0.1, 10, { size: 128 });
  for (const used of [generator, sky.geometry, sky.material]) used.dispose();
  texture.userData.shared = true;
  return texture;
}
