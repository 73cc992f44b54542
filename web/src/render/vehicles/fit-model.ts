// Fits a copy of a model to a vehicle.

import { Box3, Group, type Object3D, Vector3 } from "three";
import { clone } from "three/addons/utils/SkeletonUtils.js";
import type { Actor } from "../../wire";

/** A model that states its size keeps its origin. Any other is measured, centred and stood on the ground. */
export function fitModel(model: Object3D, { size: [width, , length] }: Actor): Object3D {
  const copy = clone(model);
  const holder = new Group().add(copy);
  let size = statedSize(copy);
  if (!size) {
    const bounds = new Box3().setFromObject(holder);
    size = bounds.getSize(new Vector3()).addScalar(1e-6);
    copy.position.sub(bounds.getCenter(new Vector3()).setY(bounds.min.y));
  }
  const keepsShape = copy.children.some(({ userData }) => userData.keepShape);
  const across = keepsShape ? length / size.z : width / size.x;
  holder.scale.set(across, across, length / size.z);
  return holder;
}

export function statedSize(model: Object3D): Vector3 | null {
  for (const { userData } of [model, ...model.children]) {
    const { size } = userData;
    if (Array.isArray(size) && size.length === 3 && size.every((side) => side > 0))
      return new Vector3(...size);
  }
  return null;
}
