// Water effects: a splash on entry, bow spray, and a foam wake.

import { Color, MathUtils, Vector3 } from "three";
import type { VehicleFrame } from "../../wire";
import type { VehicleVisual } from "../vehicles/vehicle";
import type { ParticleType } from "./particles";
import { type ParticlePools, STILL, scatter } from "./pools";

const WHITE = new Color("#f2fbff");
const FOAM: ParticleType = { lifeS: 3.6, size: [1.3, 3.4], colour: WHITE, opacity: 0.7, dragPerS: 0.7 };
const SPRAY: ParticleType = {
  lifeS: 0.7,
  size: [0.3, 1.3],
  colour: WHITE,
  opacity: 0.55,
  dragPerS: 1,
  lift: -9,
};
const PLUME: ParticleType = { ...SPRAY, lifeS: 1.3, size: [0.8, 2.8], opacity: 0.75 };
const RIPPLE: ParticleType = { lifeS: 1.6, size: [1, 5], colour: WHITE, opacity: 0.5 };
const FULL_WAKE_MPS = 12;
const MIN_SPLASH_SPEED_MPS = 1.5;
const ABOVE_SURFACE_M = 0.08;
const [spot, drift] = [new Vector3(), new Vector3()];

export class Wakes {
  private readonly wet = new WeakMap<VehicleVisual, boolean>();

  constructor(private readonly pools: ParticlePools) {}

  follow(car: VehicleVisual, { water = null, gas }: VehicleFrame, seconds: number, jumped: boolean): void {
    const before = this.wet.get(car);
    this.wet.set(car, water !== null);
    if (water === null || car.root.position.y + car.roofHeight < water) return;
    if (before === false && !jumped) this.splash(car, water);
    const { pools } = this;
    const [width, , length] = car.actor.size;
    const pace = MathUtils.smoothstep(car.velocity.length(), 0.3, FULL_WAKE_MPS);
    const from = (left: number, ahead: number, outMps: number) => {
      car.toWorld(spot.set(left * width, 0, ahead * length)).setY(water + ABOVE_SURFACE_M);
      spot.addScaledVector(drift.copy(car.velocity).setY(0), -seconds * Math.random());
      drift.set(outMps, 0, 0).applyQuaternion(car.root.quaternion).setY(0);
    };
    pools.repeat((12 * Math.abs(gas) + 40 * pace) * seconds, () => {
      from(0.5 * (Math.random() - 0.5), -0.5, Math.random() - 0.5);
      pools.foam.emit(FOAM, spot, drift);
    });
    for (const side of [1, -1]) {
      pools.repeat(45 * pace * seconds, () => {
        from(0.42 * side, 0.15, side * (1 + 2.5 * pace));
        pools.foam.emit(FOAM, spot, drift, 0.65);
      });
      pools.repeat(45 * pace ** 2 * seconds, () => {
        from(0.42 * side, 0.22, 4 * side * pace);
        pools.dust.emit(SPRAY, spot, scatter(drift.addScaledVector(car.velocity, 0.5), 0.8, 2.6));
      });
    }
  }

  private splash(car: VehicleVisual, water: number): void {
    const { pools } = this;
    if (-car.velocity.y < MIN_SPLASH_SPEED_MPS) return;
    const strength = Math.min(2, -car.velocity.y / 6) * Math.sqrt(car.actor.size[0] / 2);
    spot.copy(car.root.position).setY(water + ABOVE_SURFACE_M);
    drift.copy(car.velocity).setY(0).multiplyScalar(0.4);
    pools.rings.emit(RIPPLE, spot, STILL, 1 + 2 * strength);
    pools.repeat(45 * strength, () => pools.dust.emit(PLUME, spot, scatter(drift, 5, 3 + 4 * strength)));
    pools.repeat(20 * strength, () => pools.foam.emit(FOAM, spot, scatter(drift, 5).setY(0), 1.4));
  }
}
