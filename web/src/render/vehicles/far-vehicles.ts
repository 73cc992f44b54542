// The low level of detail for distant cars: one instanced shape, in one draw call.

import { BoxGeometry, Color, InstancedMesh, MeshLambertMaterial, Object3D, type Vector3 } from "three";
import type { Actor, VehicleFrame } from "../../wire";
import { MeshBuilder } from "../util/mesh-builder";

const MAX_INSTANCES = 1024;
const [pose, tint] = [new Object3D(), new Color()];

export class FarVehicles {
  readonly root = new InstancedMesh(
    outline(),
    new MeshLambertMaterial({ vertexColors: true }),
    MAX_INSTANCES,
  );

  constructor() {
    this.root.frustumCulled = false;
    this.root.setColorAt(0, tint);
    this.root.count = 0;
  }

  /** Places are kept relative to the eye, because single precision shakes far from the origin. */
  show(cars: readonly { actor: Actor; frame: VehicleFrame; wrecked: boolean }[], eye: Vector3): void {
    const { root } = this;
    root.position.copy(eye);
    root.count = Math.min(MAX_INSTANCES, cars.length);
    for (const [index, { actor, frame, wrecked }] of cars.slice(0, MAX_INSTANCES).entries()) {
      pose.position.fromArray(frame.at).sub(eye);
      pose.quaternion.fromArray(frame.rot).normalize();
      pose.scale.set(actor.size[0], 0.85 * actor.size[0], actor.size[2]);
      pose.updateMatrix();
      root.setMatrixAt(index, pose.matrix);
      root.setColorAt(index, tint.set(wrecked ? "#17130f" : actor.colour));
    }
    root.instanceMatrix.needsUpdate = true;
    if (root.instanceColor) root.instanceColor.needsUpdate = true;
  }
}

/** A car that is one unit each way. */
function outline() {
  const shapes = new MeshBuilder();
  shapes.add(new BoxGeometry(0.96, 0.46, 1), "#fff", [0, 0.41, 0]);
  shapes.add(new BoxGeometry(0.8, 0.3, 0.46), "#26303a", [0, 0.79, -0.06]);
  shapes.add(new BoxGeometry(0.8, 0.06, 0.42), "#fff", [0, 0.97, -0.06]);
  for (const z of [-0.31, 0.31]) shapes.add(new BoxGeometry(1, 0.4, 0.15), "#111", [0, 0.2, z]);
  return shapes.geometry();
}
