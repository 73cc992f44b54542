// The shrinking ring: a curtain of light, and a stain on the ground outside it.

import { CylinderGeometry, DoubleSide, type IUniform, Mesh, MeshBasicMaterial, Vector3 } from "three";
import type { RingState } from "../../wire";
import { clock, patchShader } from "../util/shaders";
import type { TerrainQuery } from "./terrain-query";

const HEIGHT_M = 3.2;
const NO_RING_M = 1e9;

/** The ring's x, z and radius, which the ground's shader reads. */
export const ringUniform: IUniform<Vector3> = { value: new Vector3(0, 0, NO_RING_M) };

export class Ring {
  readonly root: Mesh;

  constructor() {
    const material = new MeshBasicMaterial({
      color: "#ff3d5e",
      transparent: true,
      depthWrite: false,
      side: DoubleSide,
      forceSinglePass: true,
      toneMapped: false,
    });
    patchShader(material, {
      uniforms: { clock, ring: ringUniform },
      vertex: { head: "varying vec2 spot;", begin_vertex: "spot = uv;" },
      fragment: {
        head: "varying vec2 spot; uniform float clock; uniform vec3 ring;",
        map_fragment: `
          float bars = smoothstep(0.2, 0.3, abs(fract(spot.x * 4.0 * ceil(ring.z) + spot.y - 0.5 * clock) - 0.5));
          float foot = smoothstep(0.07, 0.0, spot.y);
          diffuseColor.rgb += 0.5 * foot;
          diffuseColor.a = pow(max(1.0 - spot.y, 0.0), 2.2) * (0.3 + 0.3 * bars) + 0.4 * foot;`,
      },
    });
    this.root = new Mesh(new CylinderGeometry(1, 1, 1, 128, 1, true), material);
    this.root.frustumCulled = false;
  }

  update(ring: RingState | null, land: TerrainQuery): void {
    this.root.visible = ring !== null && ring.radius > 0;
    const { center, radius } = ring ?? { center: [0, 0], radius: NO_RING_M };
    ringUniform.value.set(center[0], center[1], radius);
    if (!ring) return;
    const { position, uv } = this.root.geometry.attributes;
    for (let vertex = 0; vertex < position.count; vertex++) {
      const angle = 2 * Math.PI * uv.getX(vertex);
      const [x, z] = [center[0] + radius * Math.sin(angle), center[1] + radius * Math.cos(angle)];
      position.setXYZ(vertex, x, land.height(x, z) + HEIGHT_M * uv.getY(vertex), z);
    }
    position.needsUpdate = true;
  }
}
