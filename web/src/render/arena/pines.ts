// Many pines in one draw call.

import { Color, ConeGeometry, InstancedMesh, Matrix4, MeshLambertMaterial } from "three";
import { MeshBuilder } from "../util/mesh-builder";
import type { SeededRandom } from "../util/random";

const SUNK_M = 0.6;
const [matrix, colour] = [new Matrix4(), new Color()];

export class Pines {
  readonly mesh: InstancedMesh;

  constructor(private readonly capacity: number) {
    const pine = new MeshBuilder();
    pine.add(new ConeGeometry(0.05, 0.8, 3, 1, true), "#a8603a", [0, 0.2, 0]);
    for (const tier of [0, 1, 2])
      pine.add(new ConeGeometry(0.27 - 0.06 * tier, 0.42, 6, 1, true), "#fff", [0, 0.35 + 0.22 * tier, 0]);
    this.mesh = new InstancedMesh(pine.geometry(), new MeshLambertMaterial({ vertexColors: true }), capacity);
    this.mesh.count = 0;
  }

  get full(): boolean {
    return this.mesh.count === this.capacity;
  }

  plant(x: number, y: number, z: number, height: number, rng: SeededRandom): void {
    const index = this.mesh.count++;
    this.mesh.setMatrixAt(index, matrix.makeScale(height, height, height).setPosition(x, y - SUNK_M, z));
    this.mesh.setColorAt(index, colour.setHSL(rng.between(0.2, 0.36), 0.55, rng.between(0.05, 0.11)));
  }
}
