// The space skybox: a nebula, stars, a sun and a ringed planet.

import {
  AdditiveBlending,
  BackSide,
  BufferGeometry,
  CubeCamera,
  Float32BufferAttribute,
  Group,
  HalfFloatType,
  Mesh,
  type Object3D,
  Points,
  Scene,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
  WebGLCubeRenderTarget,
  type WebGLRenderer,
} from "three";
import { SeededRandom } from "../util/random";

export const TO_STAR = new Vector3(0.85, 0.45, -0.05).normalize();
const TO_PLANET = new Vector3(-0.5, 0.08, 0.85).normalize();
const NEBULA_TEXELS = 384;
const STARS = 5000;

const AT_INFINITY = `
varying vec3 ray;
void main() {
  ray = position;
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
}`;

const NOISE = `
float hash(vec3 p) { p = fract(p * 0.3183 + 0.1) * 17.0; return fract(p.x * p.y * p.z * (p.x + p.y + p.z)); }
float noise(vec3 p) {
  vec3 i = floor(p), f = smoothstep(0.0, 1.0, fract(p));
  vec2 e = vec2(0.0, 1.0);
  return mix(
    mix(mix(hash(i), hash(i + e.yxx), f.x), mix(hash(i + e.xyx), hash(i + e.yyx), f.x), f.y),
    mix(mix(hash(i + e.xxy), hash(i + e.yxy), f.x), mix(hash(i + e.xyy), hash(i + e.yyy), f.x), f.y), f.z);
}`;

const NEBULA = `${NOISE}
varying vec3 ray;
float clouds(vec3 p) {
  float sum = 0.0, weight = 0.5;
  for (int octave = 0; octave < 6; octave++) { sum += weight * noise(p); p = 2.07 * p + 3.1; weight *= 0.54; }
  return sum;
}
void main() {
  vec3 look = normalize(ray);
  float swirl = clouds(2.0 * look + 7.0), gas = clouds(3.0 * look + 1.6 * swirl);
  float band = exp(-7.0 * pow(dot(look, normalize(vec3(-0.45, 0.9, -0.1))) + 0.7 * (swirl - 0.55), 2.0));
  float dense = smoothstep(0.36, 0.85, gas) * (0.1 + band);
  vec3 hue = mix(vec3(0.01, 0.13, 0.26), vec3(0.26, 0.025, 0.2), smoothstep(0.35, 0.65, noise(1.7 * look + 2.0)));
  vec3 colour = vec3(0.001, 0.002, 0.007) + vec3(0.006, 0.008, 0.03) * band + 0.7 * hue * dense;
  colour += vec3(0.55, 0.24, 0.12) * pow(dense, 4.0);
  gl_FragColor = vec4(colour * (1.0 - 0.8 * smoothstep(0.5, 0.7, clouds(5.0 * look + gas))), 1.0);
}`;

/** Where the planet is, seen from the origin, and how big. The stars use it too, so as not to shine through. */
const PLANET = `
uniform vec3 toPlanet;
const float RADIUS = 0.19;
float miss(vec3 look) { return dot(look, toPlanet) > 0.0 ? length(cross(look, toPlanet)) : 1.0; }`;

const SKY = `${NOISE}${PLANET}
uniform samplerCube nebula;
uniform vec3 toStar;
varying vec3 ray;
const vec3 POLE = vec3(0.28, 0.95, -0.14);
void main() {
  vec3 look = normalize(ray), colour = textureCube(nebula, look).rgb;
  float sunward = max(dot(look, toStar), 0.0), off = miss(look), depth = 9.0;
  colour += vec3(1.0, 0.7, 0.42) * (0.07 * pow(sunward, 20.0) + 0.5 * pow(sunward, 400.0) + 9.0 * pow(sunward, 5000.0));
  float edge = fwidth(off);
  if (off < 0.48) {
    float day = smoothstep(-0.6, 0.7, dot(normalize(look * dot(look, toPlanet) - toPlanet), toStar));
    colour += vec3(0.1, 0.3, 0.7) * day * exp(-150.0 * max(off - RADIUS, 0.0));
    if (off < RADIUS) {
      depth = dot(look, toPlanet) - sqrt(RADIUS * RADIUS - off * off);
      vec3 normal = (look * depth - toPlanet) / RADIUS;
      float latitude = dot(normal, POLE) + 0.05 * noise(7.0 * normal) + 0.018 * noise(23.0 * normal);
      float belts = 0.65 * noise(vec3(9.0 * latitude)) + 0.35 * noise(vec3(37.0 * latitude));
      vec3 cloud = mix(vec3(0.3, 0.09, 0.035), vec3(0.8, 0.6, 0.38), smoothstep(0.25, 0.75, belts));
      float lit = smoothstep(-0.05, 0.95, dot(normal, toStar));
      cloud = cloud * (0.008 + 0.6 * lit * lit) + vec3(0.06, 0.2, 0.55) * day * pow(1.0 + dot(normal, look), 3.5);
      colour = mix(colour, cloud, smoothstep(0.0, 1.5 * edge, RADIUS - off));
    }
    float reach = dot(toPlanet, POLE) / dot(look, POLE);
    vec3 spot = look * reach - toPlanet;
    float span = length(spot) / RADIUS;
    if (reach > 0.0 && reach < depth && span < 2.3) {
      float ice = smoothstep(1.3, 1.42, span) * smoothstep(2.25, 2.1, span) * (0.25 + 0.65 * noise(vec3(17.0 * span)));
      float sunlit = dot(spot, toStar) > 0.0 ? 1.0 : smoothstep(0.96, 1.04, length(cross(spot, toStar)) / RADIUS);
      colour = mix(colour, vec3(0.24, 0.19, 0.15) * (0.03 + sunlit), ice);
    }
  }
  gl_FragColor = vec4(colour, 1.0);
  #include <colorspace_fragment>
}`;

const STAR_VERTEX = `${PLANET}
attribute vec4 shine;
varying vec3 tint;
void main() {
  tint = shine.rgb * step(RADIUS, miss(position));
  gl_PointSize = shine.w;
  gl_Position = (projectionMatrix * vec4(mat3(viewMatrix) * position, 1.0)).xyww;
  gl_Position.z *= 0.999999;
}`;

const STAR_FRAGMENT = `
varying vec3 tint;
void main() { gl_FragColor = vec4(tint * smoothstep(0.55, 0.05, length(gl_PointCoord - 0.5)), 1.0); }`;

export function buildSkybox(renderer: WebGLRenderer): Object3D {
  const target = new WebGLCubeRenderTarget(NEBULA_TEXELS, { type: HalfFloatType });
  const gas = dome(NEBULA);
  new CubeCamera(0.1, 10, target).update(renderer, new Scene().add(gas));
  gas.material.dispose();
  const sky = dome(SKY, {
    nebula: { value: target.texture },
    toStar: { value: TO_STAR },
    toPlanet: { value: TO_PLANET },
  });
  return new Group().add(sky, buildStars());
}

function dome(fragmentShader: string, uniforms = {}): Mesh<SphereGeometry, ShaderMaterial> {
  const material = new ShaderMaterial({
    vertexShader: AT_INFINITY,
    fragmentShader,
    uniforms,
    side: BackSide,
    depthWrite: false,
  });
  const mesh = new Mesh(new SphereGeometry(1, 24, 12), material);
  return Object.assign(mesh, { renderOrder: 10, frustumCulled: false });
}

function buildStars(): Points {
  const rng = new SeededRandom(7);
  const [places, shines]: number[][] = [[], []];
  for (let star = 0; star < STARS; star++) {
    places.push(...new Vector3().setFromSphericalCoords(1, Math.acos(rng.spread(1)), rng.spread(Math.PI)));
    const [rare, warmth] = [rng.between(0, 1) ** 7, rng.spread(0.2)];
    const bright = 0.3 + rare;
    shines.push(bright * (0.95 + warmth), bright * 0.95, bright * (1.05 - warmth), 2 + 2.4 * rare);
  }
  const geometry = new BufferGeometry()
    .setAttribute("position", new Float32BufferAttribute(places, 3))
    .setAttribute("shine", new Float32BufferAttribute(shines, 4));
  const material = new ShaderMaterial({
    vertexShader: STAR_VERTEX,
    fragmentShader: STAR_FRAGMENT,
    uniforms: { toPlanet: { value: TO_PLANET } },
    blending: AdditiveBlending,
    transparent: true,
    depthWrite: false,
  });
  return Object.assign(new Points(geometry, material), { frustumCulled: false, renderOrder: -1 });
}
