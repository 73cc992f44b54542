// Stations, asteroids and hulks: the solids of a scene in space, each drawn as its model.

import { Group, type Mesh, MeshStandardMaterial, type Object3D, Vector3 } from "three";
import type { View } from "../../view";
import type { Solid } from "../../wire";
import type { ModelCache } from "../util/model-cache";
import { meshesOf } from "../util/scene-graph";
import { statedSize } from "../vehicles/fit-model";

export class SpaceSolids {
  readonly root = new Group();
  readonly objects = new Map<string, Object3D>();
  private wanted: Solid[] = [];

  constructor(private readonly modelCache: ModelCache) {}

  async set(solids: Solid[]): Promise<void> {
    this.wanted = solids;
    const models = await Promise.all(
      solids.map(({ model }) => (model ? this.modelCache.fetch(model) : null)),
    );
    if (this.wanted !== solids) return;
    // The copies share their model's geometry and materials, so there is nothing to free.
    this.root.clear();
    this.objects.clear();
    for (const [index, solid] of solids.entries()) {
      const copy = models[index]?.clone();
      if (!copy) continue;
      for (const mesh of meshesOf(copy)) light(mesh);
      copy.scale.fromArray(solid.size).divide(statedSize(copy) ?? new Vector3(...solid.size));
      copy.position.fromArray(solid.at);
      copy.quaternion.fromArray(solid.rotation);
      copy.visible = solid.fixed;
      this.root.add(copy);
      this.objects.set(solid.id, copy);
    }
  }

  update(poses: View["props"]): void {
    for (const { id, at, rotation } of poses.values()) {
      const object = this.objects.get(id);
      if (!object) continue;
      object.visible = true;
      object.position.fromArray(at);
      object.quaternion.fromArray(rotation).normalize();
    }
  }
}

function light({ material }: Mesh): void {
  if (material instanceof MeshStandardMaterial && material.name.endsWith("light"))
    material.emissiveIntensity = 3;
}
