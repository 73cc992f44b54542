// A shield shows only where it is hit: a ripple that spreads over a bubble round the ship.

import {
  AdditiveBlending,
  Color,
  DoubleSide,
  Group,
  Mesh,
  ShaderMaterial,
  SphereGeometry,
  Vector3,
} from "three";
import type { VehicleVisual } from "../vehicles/vehicle";

const FLASH_S = 0.55;
const MAX_FLASHES = 12;
const BUBBLE_OVER_HULL = 0.72;
const [STRONG, FAILING] = [new Color(0.2, 0.6, 1), new Color(1, 0.35, 0.15)];

const VERTEX = `
varying vec3 outward, facing, toEye;
void main() {
  vec4 seen = modelViewMatrix * vec4(position, 1.0);
  outward = position;
  facing = normalMatrix * normal;
  toEye = -seen.xyz;
  gl_Position = projectionMatrix * seen;
}`;

const FRAGMENT = `
uniform vec3 struck, colour;
uniform float age;
varying vec3 outward, facing, toEye;
void main() {
  vec3 spot = normalize(outward);
  float away = distance(spot, struck), rim = 1.0 - abs(dot(normalize(facing), normalize(toEye)));
  vec3 waves = abs(sin(16.0 * spot));
  float lattice = 0.55 + 0.8 * smoothstep(0.22, 0.0, min(waves.x, min(waves.y, waves.z)));
  float ripple = 0.6 * exp(-40.0 * pow(away - 1.2 * age, 2.0)), glow = 1.2 * exp(-7.0 * away * away);
  float light = ((ripple + glow) * lattice + rim * rim) * smoothstep(1.5, 0.5, away);
  gl_FragColor = vec4((colour * light + 0.3 * glow * glow) * pow(1.0 - age, 1.5), 1.0);
}`;

interface Flash {
  mesh: Mesh<SphereGeometry, ShaderMaterial>;
  car: VehicleVisual | null;
}

export class Shields {
  readonly root = new Group();
  private readonly flashes: Flash[];
  private next = 0;

  constructor() {
    const bubble = new SphereGeometry(1, 28, 18);
    this.flashes = Array.from({ length: MAX_FLASHES }, () => {
      const material = new ShaderMaterial({
        vertexShader: VERTEX,
        fragmentShader: FRAGMENT,
        uniforms: { struck: { value: new Vector3() }, colour: { value: new Color() }, age: { value: 1 } },
        blending: AdditiveBlending,
        side: DoubleSide,
        transparent: true,
        depthWrite: false,
      });
      const mesh = Object.assign(new Mesh(bubble, material), { renderOrder: 19 });
      this.root.add(mesh);
      return { mesh, car: null };
    });
  }

  strike(car: VehicleVisual, at: Vector3): void {
    const flash = this.flashes[this.next++ % MAX_FLASHES];
    const { struck, colour, age } = flash.mesh.material.uniforms;
    const [width, height, length] = car.actor.size;
    flash.car = car;
    flash.mesh.scale.set(width, Math.max(height, 0.6 * width), length).multiplyScalar(BUBBLE_OVER_HULL);
    car.root.worldToLocal(struck.value.copy(at)).y -= height / 2;
    struck.value.divide(flash.mesh.scale).normalize();
    const left = (struck.value.z > 0 ? car.frame?.ship?.fore : car.frame?.ship?.aft) ?? 1;
    colour.value.copy(left > 0.25 ? STRONG : FAILING);
    age.value = 0;
  }

  advance(seconds: number): void {
    for (const { mesh, car } of this.flashes) {
      const { age } = mesh.material.uniforms;
      mesh.visible = Boolean(car?.frame) && age.value < 1;
      if (!car || !mesh.visible) continue;
      age.value = Math.min(1, age.value + seconds / FLASH_S);
      car.toWorld(mesh.position.set(0, car.actor.size[1] / 2, 0));
      mesh.quaternion.copy(car.root.quaternion);
    }
  }
}
