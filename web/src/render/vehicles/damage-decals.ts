// Damage on attached parts: a wing is holed and droops, and an envelope is ripped and sags.

import { CircleGeometry, DoubleSide, Mesh, MeshBasicMaterial, type Object3D, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import { noise } from "../util/random";
import { disposeTree, meshesOf } from "../util/scene-graph";
import type { VehicleBody } from "./body";
import type { PartStates } from "./broken-parts";

/** `size` is a rip's length as a share of the part's, `droop` is in radians, and `girth` is a scale. */
const LOOKS: Record<string, { rips: number; size: number; droop: number; girth: number } | undefined> = {
  damaged: { rips: 12, size: 0.075, droop: 0.09, girth: 1 },
  leaking: { rips: 8, size: 0.025, droop: 0, girth: 0.95 },
  torn: { rips: 16, size: 0.06, droop: 0, girth: 0.8 },
};
const SCARRED = /^(Wing|Tail|Fins|Envelope)/;
const [RIP_CORNERS, ABOVE_SKIN_M] = [12, 0.03];

export class DamageDecals {
  private readonly shown = new Map<string, { state: string | undefined; part: Object3D; rips: Mesh }>();

  constructor(private readonly body: VehicleBody) {}

  get names(): string[] {
    return [...this.shown.keys()].sort();
  }

  show(states: PartStates): void {
    for (const [name, { state, part, rips }] of this.shown) {
      if (states[name] === state) continue;
      disposeTree(rips);
      part.scale.setScalar(1);
      part.quaternion.identity();
      this.shown.delete(name);
    }
    for (const [name, state] of Object.entries(states)) {
      const look = SCARRED.test(name) && !this.shown.has(name) ? LOOKS[state ?? ""] : undefined;
      const part = look && this.body.part(name);
      if (!look || !part) continue;
      const [bounds, holder] = [this.body.bounds(name), part.children[0]];
      const rips = buildRips(holder, look.rips, look.size * bounds.getSize(new Vector3()).length());
      if (!rips) continue;
      holder.add(rips);
      part.scale.set(look.girth, look.girth, 1);
      part.rotation.z = -look.droop * Math.sign(bounds.min.x + bounds.max.x || 1);
      this.shown.set(name, { state, part, rips });
    }
  }
}

/** Jagged dark patches, on faces picked from the larger half of a part's. */
function buildRips(holder: Object3D, count: number, metres: number): Mesh | null {
  const faces = meshesOf(holder)
    .filter((mesh) => mesh.parent === holder)
    .flatMap(({ geometry: { index, attributes } }) =>
      Array.from({ length: (index ?? attributes.position).count / 3 }, (_, face) => {
        const [a, b, c] = [0, 1, 2]
          .map((corner) => index?.getX(3 * face + corner) ?? 3 * face + corner)
          .map((vertex) => new Vector3().fromBufferAttribute(attributes.position, vertex));
        const normal = b.clone().sub(a).cross(c.clone().sub(a));
        return { middle: a.add(b).add(c).divideScalar(3), normal };
      }),
    )
    .sort((a, b) => b.normal.lengthSq() - a.normal.lengthSq());
  if (faces.length === 0) return null;
  const shapes = Array.from({ length: count }, (_, rip) => {
    const { middle, normal } = faces[Math.floor((((0.618 * rip) % 1) * faces.length) / 2)];
    const shape = new CircleGeometry(metres, RIP_CORNERS);
    const corners = shape.attributes.position;
    for (let corner = 1; corner <= RIP_CORNERS + 1; corner++) {
      const radius = (corner % 2 ? 0.7 : 0.25) + 0.5 * noise(7 * (corner % RIP_CORNERS), 5 * rip);
      corners.setXY(corner, corners.getX(corner) * radius, 0.4 * corners.getY(corner) * radius);
    }
    return shape.translate(0, 0, ABOVE_SKIN_M).lookAt(normal).translate(middle.x, middle.y, middle.z);
  });
  return new Mesh(mergeGeometries(shapes), new MeshBasicMaterial({ color: "#121114", side: DoubleSide }));
}
