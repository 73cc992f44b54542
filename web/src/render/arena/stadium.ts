// Grandstands, floodlights and fences. Each is built at the current origin, with the arena toward its -z.

import {
  BoxGeometry,
  CircleGeometry,
  CylinderGeometry,
  DoubleSide,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
  PlaneGeometry,
} from "three";
import { signBoard } from "../environment/signs";
import { signMaterial } from "../environment/solids";
import { MeshBuilder } from "../util/mesh-builder";
import { SeededRandom } from "../util/random";
import { clock, patchShader } from "../util/shaders";
import { canvasTexture, fill, sharedTexture } from "../util/textures";
import { buildSpectators } from "./spectators";

const [STEEL, CONCRETE, CREAM] = ["#5b626d", "#a39d94", "#f4ecda"];
const BRIGHTS = ["#d8321f", "#f5bd1f", "#1f66c2", CREAM, "#17977a"];
const ROW = { count: 7, rise: 0.62, depth: 0.95, seat: 0.72 };
export const STAND_DEPTH_M = ROW.count * ROW.depth;
const FENCE_M = 2.6;
const TOWER_M = 19;

export class StadiumBuilder {
  private readonly solid = new MeshBuilder();
  private readonly signs = new MeshBuilder();
  private readonly lamps = new MeshBuilder();
  private readonly cloth = new MeshBuilder();
  private readonly netting = new MeshBuilder();
  private readonly seats: Matrix4[] = [];
  private readonly rng = new SeededRandom(2);

  setOrigin(x: number, y: number, z: number, yaw: number): void {
    for (const shapes of [this.solid, this.signs, this.lamps, this.cloth, this.netting])
      shapes.setOrigin(x, y, z, yaw);
  }

  /** `base` is the height of the front row. */
  grandstand(width: number, base: number, index: number): void {
    const { solid, rng } = this;
    const colour = BRIGHTS[index % 2 ? 0 : 2];
    for (let row = 0; row < ROW.count; row++) {
      const [floor, z] = [base + row * ROW.rise, (row + 0.5) * ROW.depth];
      solid.box([width, floor + 2, ROW.depth], row % 2 ? CONCRETE : "#8a857e", [0, floor / 2 - 1, z]);
      for (let x = 0.5 - width / 2; x < width / 2 - 0.3; x += ROW.seat) {
        if (Math.abs(x) < 0.6 || rng.chance(0.13)) continue;
        const seat = new Matrix4().makeScale(1, rng.between(0.82, 1.05), 1);
        this.seats.push(
          seat.setPosition(x + rng.spread(0.14), floor, z + rng.spread(0.25)).premultiply(solid.frame),
        );
      }
    }
    const eaves = base + ROW.count * ROW.rise + 2.6;
    solid.box([width, eaves - 0.8, 0.2], "#39414f", [0, eaves / 2 - 1.4, STAND_DEPTH_M]);
    solid.box([width, 0.7, 0.12], colour, [0, base + 0.2, -0.05]);
    for (const x of [-width / 2, 0, width / 2]) {
      solid.beam([x, 0, STAND_DEPTH_M], [x, eaves, STAND_DEPTH_M], 0.22, STEEL);
      solid.beam([x, eaves - 2, STAND_DEPTH_M], [x, eaves + 0.6, 2], 0.14, STEEL);
    }
    const strips = 10;
    for (let strip = 0; strip < strips; strip++) {
      const [x, canvas] = [((strip + 0.5) / strips - 0.5) * width, strip % 2 ? CREAM : colour];
      solid.add(new BoxGeometry(width / strips, 0.08, 6).rotateX(0.16), canvas, [
        x,
        eaves + 0.45,
        STAND_DEPTH_M - 2.7,
      ]);
      solid.add(new CircleGeometry(width / strips / 2, 5, Math.PI, Math.PI), canvas, [
        x,
        eaves + 0.93,
        STAND_DEPTH_M - 5.66,
      ]);
    }
    if (index % 3 === 0) this.signs.add(signBoard(index / 3, 8, 2), "#fff", [0, eaves + 2, 1.2]);
    for (const x of [-0.42 * width, 0.42 * width]) this.flag(x, eaves + 0.8, 1.4);
  }

  floodlight(): void {
    const { solid } = this;
    solid.add(new CylinderGeometry(0.2, 0.42, TOWER_M + 2, 6), "#aab0b8", [0, TOWER_M / 2 - 1, 0]);
    solid.add(new BoxGeometry(4.6, 2.5, 0.4).rotateX(-0.35), "#2c3038", [0, TOWER_M, -0.3]);
    for (let lamp = 0; lamp < 8; lamp++) {
      const lens = new CircleGeometry(0.46, 10)
        .rotateY(Math.PI)
        .translate(((lamp % 4) - 1.5) * 1.08, lamp < 4 ? 0.56 : -0.56, -0.24);
      this.lamps.add(lens.rotateX(-0.35), "#fffbe8", [0, TOWER_M, -0.3]);
    }
  }

  /** One bay of catch fence with bunting along its top. */
  fence(span: number): void {
    const { solid } = this;
    solid.beam([-span / 2, -0.2, 0], [-span / 2, FENCE_M, 0], 0.11, STEEL);
    solid.beam([-span / 2, FENCE_M, 0], [-span / 2, FENCE_M + 0.5, -0.45], 0.09, STEEL);
    for (const y of [FENCE_M / 2, FENCE_M]) solid.box([span, 0.04, 0.04], STEEL, [0, y, 0]);
    const net = new PlaneGeometry(span, FENCE_M);
    const { uv, position } = net.attributes;
    for (let corner = 0; corner < uv.count; corner++) {
      const [x, y] = [position.getX(corner), position.getY(corner)];
      uv.setXY(corner, 4 * (x + y), 4 * (x - y));
    }
    this.netting.add(net, "#fff", [0, FENCE_M / 2, 0]);
    const pennants = Math.min(20, Math.round(span / 0.6));
    for (let pennant = 0; pennant < pennants; pennant++) {
      const along = (pennant + 0.5) / pennants;
      const y = FENCE_M + 0.3 - 1.8 * along * (1 - along);
      const shape = new CircleGeometry(0.3, 3, -Math.PI / 2);
      this.cloth.add(shape, BRIGHTS[pennant % BRIGHTS.length], [(along - 0.5) * span, y, -0.45]);
    }
  }

  tyreStack(): void {
    const [tyres, paint] = [Math.round(this.rng.between(3, 7)), this.rng.pick(BRIGHTS)];
    for (let tyre = 0; tyre < tyres; tyre++) {
      const at = [this.rng.spread(0.06), 0.2 + 0.42 * tyre, this.rng.spread(0.06)] as const;
      this.solid.add(new CylinderGeometry(0.55, 0.55, 0.36, 8), tyre % 2 ? paint : "#202023", at);
    }
  }

  finish(): Object3D[] {
    const wind = patchShader(new MeshLambertMaterial({ side: DoubleSide, emissive: "#1c140c" }), {
      uniforms: { clock },
      vertex: {
        head: "uniform float clock;",
        begin_vertex:
          "transformed += vec3(0.09, 0.04, 0.09) * sin(6.0 * clock + dot(position, vec3(2.3, 1.1, 1.9)));",
      },
    });
    const wire = sharedTexture("wire", () =>
      canvasTexture(32, 32, (pen) => {
        fill(pen, "#a8adb5", 0, 0, 32, 2);
        fill(pen, "#a8adb5", 0, 0, 2, 32);
      }),
    );
    const mesh = new MeshBasicMaterial({
      map: wire,
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
    });
    return [
      ...this.solid.meshes(new MeshLambertMaterial({ side: DoubleSide })),
      ...this.signs.meshes(Object.assign(signMaterial(), { side: DoubleSide })),
      ...this.lamps.meshes(new MeshBasicMaterial({ toneMapped: false, fog: false })),
      ...this.cloth.meshes(wind),
      ...this.netting.meshes(mesh),
      ...(this.seats.length > 0 ? [buildSpectators(this.seats)] : []),
    ];
  }

  private flag(x: number, y: number, z: number): void {
    this.solid.beam([x, y, z], [x, y + 3, z], 0.07, CREAM);
    this.cloth.add(new PlaneGeometry(1.7, 1, 4, 1), this.rng.pick(BRIGHTS), [x + 0.85, y + 2.45, z]);
  }
}
