// Pickups: crates that turn in the air, each under a shaft of light that shows from down the street.

import {
  BoxGeometry,
  Color,
  CylinderGeometry,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  Quaternion,
  Vector3,
} from "three";
import type { Pickup } from "../../../wire";
import { MeshBuilder, UP } from "../../util/mesh-builder";
import { CachedGroup } from "../../util/scene-graph";
import { clock } from "../../util/shaders";

const [CRATE_M, FLOAT_M, SHAFT_M] = [0.7, 0.95, 7];
const [matrix, place, turn, scale] = [new Matrix4(), new Vector3(), new Quaternion(), new Vector3()];

export class Pickups {
  private readonly layer = new CachedGroup();
  readonly root = this.layer.root;
  private pickups: Pickup[] = [];
  private meshes: InstancedMesh[] = [];

  set(pickups: Pickup[]): void {
    this.pickups = pickups;
    this.layer.show(pickups, () => {
      this.meshes = pickups.length > 0 ? buildMeshes(pickups) : [];
      return this.meshes;
    });
  }

  update(taken: readonly string[]): void {
    this.pickups.forEach(({ id, at: [x, y, z] }, index) => {
      turn.setFromAxisAngle(UP, 1.8 * clock.value + index);
      place.set(x, y + FLOAT_M + 0.1 * Math.sin(3 * clock.value + index), z);
      matrix.compose(place, turn, scale.setScalar(taken.includes(id) ? 0 : 1));
      for (const mesh of this.meshes) mesh.setMatrixAt(index, matrix);
    });
    for (const { instanceMatrix } of this.meshes) instanceMatrix.needsUpdate = true;
  }
}

function buildMeshes(pickups: Pickup[]): InstancedMesh[] {
  const crate = new MeshBuilder();
  crate.add(new BoxGeometry(CRATE_M, CRATE_M, CRATE_M));
  for (const axis of [0, 1, 2]) {
    const [x, y, z] = [0, 1, 2].map((side) => CRATE_M * (side === axis ? 0.2 : 1.06));
    crate.box([x, y, z], "#555", [0, 0, 0]);
  }
  const shaft = new CylinderGeometry(0.02, 0.3, SHAFT_M, 8, 1, true).translate(0, SHAFT_M / 2, 0);
  const meshes = [
    new InstancedMesh(
      crate.geometry().rotateX(0.5).rotateZ(0.5),
      new MeshBasicMaterial({ vertexColors: true, toneMapped: false }),
      pickups.length,
    ),
    new InstancedMesh(
      shaft,
      new MeshBasicMaterial({ transparent: true, opacity: 0.4, depthWrite: false, toneMapped: false }),
      pickups.length,
    ),
  ];
  for (const mesh of meshes) {
    mesh.frustumCulled = false;
    for (const [index, { colour }] of pickups.entries()) mesh.setColorAt(index, new Color(colour));
  }
  return meshes;
}
