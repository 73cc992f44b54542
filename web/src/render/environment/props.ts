// Dynamic props: crates, barrels, cones and plain blocks. Identical ones are instanced.

import {
  CylinderGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  MeshPhongMaterial,
  Quaternion,
  Vector3,
} from "three";
import type { Pose, Solid } from "../../wire";
import { boxMapUvs, MeshBuilder } from "../util/mesh-builder";
import { CachedGroup } from "../util/scene-graph";
import { solidShape } from "./solids";
import { surfaceTexture } from "./surface-styles";

const WHOLE = new Vector3(1, 1, 1);
const HIDDEN = new Matrix4().makeScale(0, 0, 0);
const [matrix, place, turn] = [new Matrix4(), new Vector3(), new Quaternion()];

export class Props {
  readonly root = new Group();
  private readonly layer = new CachedGroup();
  private batches: { mesh: InstancedMesh; ids: string[] }[] = [];

  constructor() {
    this.root.add(this.layer.root);
  }

  set(props: Solid[]): void {
    this.layer.show(props, () => {
      const alike = new Map<string, Solid[]>();
      for (const prop of props) {
        const key = JSON.stringify([prop.archetype, prop.tags, prop.material, prop.size]);
        alike.set(key, [...(alike.get(key) ?? []), prop]);
      }
      this.batches = [...alike.values()].map((batch) => ({
        mesh: buildBatch(batch[0], batch.length),
        ids: batch.map((prop) => prop.id),
      }));
      return this.batches.map((batch) => batch.mesh);
    });
  }

  update(poses: ReadonlyMap<string, Pose>): void {
    for (const { mesh, ids } of this.batches) {
      ids.forEach((id, index) => {
        const pose = poses.get(id);
        if (pose) matrix.compose(place.fromArray(pose.at), turn.fromArray(pose.rotation), WHOLE);
        mesh.setMatrixAt(index, pose ? matrix : HIDDEN);
      });
      mesh.instanceMatrix.needsUpdate = true;
    }
  }
}

function buildBatch(prop: Solid, count: number): InstancedMesh {
  const shapes = new MeshBuilder();
  const name = [prop.archetype, ...prop.tags].join(" ");
  const buildShape = /barrel|drum/i.test(name) ? barrel : /cone/i.test(name) ? cone : null;
  if (buildShape) {
    shapes.frame.makeScale(...prop.size);
    buildShape(shapes);
  } else if (prop.material === "wood") crate(shapes, prop);
  else shapes.add(boxMapUvs(solidShape(prop), 3));
  const material = buildShape
    ? new MeshPhongMaterial({ vertexColors: true, shininess: 50, specular: "#555" })
    : new MeshLambertMaterial({ vertexColors: true, map: surfaceTexture(prop.material) });
  const mesh = new InstancedMesh(shapes.geometry(), material, count);
  return Object.assign(mesh, { castShadow: true, receiveShadow: true, frustumCulled: false });
}

function barrel(shapes: MeshBuilder): void {
  ["#1f66c2", "#efe9dc", "#1f66c2"].forEach((colour, band) => {
    shapes.add(new CylinderGeometry(0.48, 0.48, 0.33, 16), colour, [0, (band + 0.5) / 3, 0]);
  });
  for (const y of [0.02, 0.33, 0.67, 0.98])
    shapes.add(new CylinderGeometry(0.51, 0.51, 0.04, 16), "#17467f", [0, y, 0]);
  shapes.add(new CylinderGeometry(0.07, 0.07, 0.03, 8), "#ccc", [0.25, 1, 0]);
}

function cone(shapes: MeshBuilder): void {
  shapes.box([1, 0.06, 1], "#26262a", [0, 0.03, 0]);
  ["#ff5a14", "#f6f2e8", "#ff5a14"].forEach((colour, band) => {
    const foot = 0.4 - 0.11 * band;
    shapes.add(new CylinderGeometry(foot - 0.11, foot, 1 / 3, 12), colour, [0, (band + 0.5) / 3, 0]);
  });
}

function crate(shapes: MeshBuilder, prop: Solid): void {
  const batten = 0.12 * Math.min(...prop.size);
  const [x, y, z] = prop.size.map((side) => (side - batten) / 2);
  const [low, high, colour] = [batten / 2, 2 * y + batten / 2, "#b59a80"];
  shapes.add(boxMapUvs(solidShape({ ...prop, size: [2 * x, 2 * y, 2 * z] }), 3), "#fff", [0, low, 0]);
  const corners = [
    [-x, -z],
    [x, -z],
    [x, z],
    [-x, z],
  ];
  corners.forEach(([fromX, fromZ], corner) => {
    const [toX, toZ] = corners[(corner + 1) % 4];
    shapes.box([1.02 * batten, prop.size[1], 1.02 * batten], colour, [fromX, prop.size[1] / 2, fromZ]);
    for (const level of [low, high]) shapes.beam([fromX, level, fromZ], [toX, level, toZ], batten, colour);
    shapes.beam([fromX, low, fromZ], [toX, high, toZ], 0.8 * batten, colour);
  });
}
