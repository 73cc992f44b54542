// Floating origin. The GPU has single precision, so positions are given relative to a nearby point.

import type { Object3D, Vector3 } from "three";

/** At this distance, single precision is still good to half a millimetre. */
const MAX_OFFSET_M = 4000;

/** Moves a pool's origin to `at` if that is too far away. If it returns true, reset the pool. */
export function rebaseOrigin(pool: Object3D, at: Vector3): boolean {
  if (pool.position.distanceTo(at) < MAX_OFFSET_M) return false;
  pool.position.copy(at).round();
  return true;
}
