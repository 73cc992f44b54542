// Vertex displacement by dents. It depends only on position, so seams stay closed.

import { MathUtils, Vector3 } from "three";
import type { Dent } from "../../wire";
import { hash } from "../util/random";

/** How far a dent spreads when it is slight, and how much farther when it is as deep as can be. */
const DENT_RADIUS_M = { slight: 0.75, extra: 0.6 };
const FOLD_M = 0.17;
/** How far metal buckles sideways, as a share of how far it is pushed in. */
const BUCKLE = 0.75;
const other = new Vector3();

/** Sets `shift`, which is never longer than `maxDent`, and returns how battered the point is, from 0 to 1. */
export function dentOffset(point: Vector3, dents: readonly Dent[], maxDent: number, shift: Vector3): number {
  shift.setScalar(0);
  let battered = 0;
  for (const dent of dents) {
    const distance = other.fromArray(dent.point).distanceTo(point);
    const nearness =
      1 - MathUtils.smoothstep(distance, 0.1, DENT_RADIUS_M.slight + DENT_RADIUS_M.extra * dent.depth);
    shift.addScaledVector(other.fromArray(dent.direction), nearness * dent.depth);
    battered += nearness * Math.sqrt(dent.depth);
  }
  if (battered === 0) return 0;
  const [x, y, z] = [point.x, point.y, point.z].map((metres) => Math.round(metres / FOLD_M + 0.13));
  const pushed = Math.min(1, shift.length());
  other.set(hash(x, y, z) - 0.5, hash(y, z, x) - 0.35, hash(z, x, y) - 0.5);
  shift.multiplyScalar(0.6 + 0.55 * hash(x + 99, y, z)).addScaledVector(other, BUCKLE * pushed);
  // A hair under the limit, so that rounding to single precision cannot cross it.
  shift.clampLength(0, 0.9999).multiplyScalar(maxDent);
  return Math.min(1, battered);
}
