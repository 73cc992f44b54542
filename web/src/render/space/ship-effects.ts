// Ship effects: engine glow, sparks, fires and explosions. With no air, nothing rises or slows.

import { Color, Vector3 } from "three";
import type { Effect } from "../../wire";
import { BOOSTING, WARPING } from "../../wire";
import type { ParticleType } from "../effects/particles";
import { type ParticlePools, STILL, scatter } from "../effects/pools";
import type { Streaks } from "../effects/streaks";
import type { VehicleVisual } from "../vehicles/vehicle";

const WHITE = new Color(1, 1, 1);
const FLASH: ParticleType = {
  lifeS: 0.3,
  size: [3, 7],
  colour: new Color(1, 0.8, 0.55),
  opacity: 1,
  glow: 1,
};
const FIRE: ParticleType = { lifeS: 1.1, size: [2, 6], colour: WHITE, opacity: 1, glow: 0.55, dragPerS: 0.6 };
const SPARK: ParticleType = {
  lifeS: 1.2,
  size: [0.3, 0.15],
  colour: new Color(1, 0.75, 0.4),
  opacity: 1,
  glow: 1,
};
const SHOCKWAVE: ParticleType = {
  lifeS: 0.8,
  size: [4, 70],
  colour: new Color(0.35, 0.6, 1),
  opacity: 0.45,
  glow: 1,
};
const VAPOUR: ParticleType = { lifeS: 1.6, size: [0.8, 4], colour: new Color(0.2, 0.2, 0.24), opacity: 0.45 };
/** Effects are sized for a ship this long. */
const REFERENCE_LENGTH_M = 7;
const LEAKS_BELOW = 0.5;
const [WARP_GLOW, tint] = [new Color(0.7, 0.5, 1), new Color()];
const [spot, tail, aft] = [new Vector3(), new Vector3(), new Vector3()];

export function drawEngines(streaks: Streaks, car: VehicleVisual): void {
  const { gas = 0, flags = 0 } = car.frame ?? {};
  const power = flags & WARPING ? 5 : flags & BOOSTING ? 2 : 0.3 + 0.7 * Math.max(0, gas);
  const scale = Math.sqrt(car.actor.size[2] / REFERENCE_LENGTH_M) * (0.95 + 0.1 * Math.random());
  const colour = flags & WARPING ? WARP_GLOW : tint.set(car.actor.colour).convertLinearToSRGB();
  aft.set(0, 0, -1).applyQuaternion(car.root.quaternion);
  for (const nozzle of car.nozzles) {
    car.toWorld(spot.copy(nozzle));
    streaks.addLine(spot, tail.copy(spot).addScaledVector(aft, 3 * power * scale), 0.5 * scale, colour);
    streaks.addLine(spot, spot, (0.7 + 0.25 * Math.min(2, power)) * scale, colour, 0.45, 1);
  }
}

/** A holed hull trails vapour and flame. */
export function leak(pools: ParticlePools, car: VehicleVisual, seconds: number): void {
  const { health, maxHealth = 1 } = car.condition ?? {};
  if (health == null || health > LEAKS_BELOW * maxHealth) return;
  car.toWorld(spot.copy(car.engine));
  tail.copy(car.velocity).multiplyScalar(0.6);
  pools.repeat(14 * seconds, () => pools.smoke.emit(VAPOUR, spot, scatter(tail, 1.5)));
  pools.repeat(12 * seconds, () => pools.fire.emit(FIRE, spot, scatter(car.velocity, 2), 0.25));
}

export function burst(
  pools: ParticlePools,
  { kind, at, strength = 1, radius = 0 }: Effect,
  car: VehicleVisual | undefined,
): void {
  const drift = tail.copy(car?.velocity ?? STILL).multiplyScalar(kind === "impact" ? 0.8 : 0.3);
  spot.fromArray(at);
  if (kind === "impact") {
    pools.flashes.emit(FLASH, spot, drift, 0.5 + strength);
    pools.repeat(2, () => pools.fire.emit(FIRE, spot, scatter(drift, 2), 0.3 + 0.5 * strength));
    pools.repeat(8 + 20 * strength, () => pools.sparks.emit(SPARK, spot, scatter(drift, 14), 0.7));
  } else if (kind === "explosion") {
    const scale = (radius || REFERENCE_LENGTH_M) / REFERENCE_LENGTH_M;
    pools.flashes.emit({ ...FLASH, lifeS: 0.7 }, spot, drift, 6 * scale);
    pools.shockwaves.emit(SHOCKWAVE, spot, drift, scale);
    pools.repeat(36, () => pools.fire.emit(FIRE, spot, scatter(drift, 11 * scale), 1.7 * scale));
    pools.repeat(130, () => pools.sparks.emit(SPARK, spot, scatter(drift, 42), 1.6));
    pools.repeat(14, () => pools.smoke.emit(VAPOUR, spot, scatter(drift, 7), 4 * scale));
  }
}
