// One-shot particle effects: impacts, explosions, pickups, repairs and respawns.

import { Color, Vector3 } from "three";
import type { Effect } from "../../wire";
import { surfaceStyleOf } from "../environment/surface-styles";
import type { TerrainQuery } from "../environment/terrain-query";
import { TAU } from "../util/random";
import type { VehicleVisual } from "../vehicles/vehicle";
import type { Debris } from "./debris";
import type { ParticleType } from "./particles";
import { type ParticlePools, STILL, scatter } from "./pools";

export const SPARK: ParticleType = {
  lifeS: 0.65,
  size: [0.08, 0.035],
  colour: new Color("#ffd978"),
  opacity: 1,
  glow: 0.45,
  dragPerS: 1.2,
  lift: -13,
};
const EMBER: ParticleType = { ...SPARK, lifeS: 1.5, size: [0.14, 0.05] };
const FLASH: ParticleType = { lifeS: 0.2, size: [3, 4.5], colour: new Color("#ffdca0"), opacity: 1, glow: 1 };
const HOT_METAL: ParticleType = {
  lifeS: 0.5,
  size: [1.8, 0.8],
  colour: new Color("#ff7a1e"),
  opacity: 0.9,
  glow: 1,
  dragPerS: 4,
};
const FIRELIGHT: ParticleType = {
  lifeS: 0.8,
  size: [3.5, 4.5],
  colour: new Color("#ff7a20"),
  opacity: 0.55,
  glow: 1,
};
export const GRIT: ParticleType = {
  lifeS: 1.1,
  size: [0.8, 3],
  colour: new Color(),
  opacity: 0.45,
  dragPerS: 3,
  lift: 0.8,
};
const FIREBALL: ParticleType = {
  lifeS: 0.95,
  size: [1.4, 3.9],
  colour: new Color(),
  opacity: 1,
  glow: 0.12,
  dragPerS: 3.6,
  lift: 9,
};
const BLAST_SMOKE: ParticleType = {
  lifeS: 2.6,
  size: [1.2, 5.5],
  colour: new Color("#3b3532"),
  opacity: 0.75,
  dragPerS: 2,
  lift: 5.5,
};
const SHOCK: ParticleType = {
  lifeS: 0.45,
  size: [0.4, 3.2],
  colour: new Color("#ffe7c0"),
  opacity: 0.5,
  glow: 0.4,
};
const SCORCH: ParticleType = { lifeS: 35, size: [1.25, 1.25], colour: new Color("#120d0a"), opacity: 0.72 };
const SPARKLE: ParticleType = {
  lifeS: 0.7,
  size: [0.12, 0.04],
  colour: new Color(),
  opacity: 1,
  glow: 0.5,
  dragPerS: 1,
  lift: 5,
};
const SPARKLE_COLOURS = {
  pickup: new Color("#ffc23a"),
  repair: new Color("#5dff9a"),
  respawn: new Color("#8fdcff"),
};
/** The radius of the blast that the explosion's sizes are tuned for. */
const REFERENCE_BLAST_M = 6;
const MIN_SPARK_STRENGTH = 0.1;
const SHRAPNEL = ["#1d1c1e", "#8b9096"];

export class Bursts {
  constructor(
    private readonly pools: ParticlePools,
    private readonly debris: Debris,
    private readonly cars: ReadonlyMap<string, VehicleVisual>,
  ) {}

  /** `damage` is whether the effects of damage are switched on. */
  play(effect: Effect, land: TerrainQuery, damage: boolean): void {
    const at = new Vector3(...effect.at);
    const floor = land.has(at.x, at.z) ? at.clone().setY(land.height(at.x, at.z) + 0.07) : null;
    const ground = floor && Math.abs(at.y - floor.y) < 3 ? floor : null;
    const dust = { ...GRIT, colour: new Color(surfaceStyleOf(land.material(at.x, at.z)).dust ?? "#b9b4ac") };
    if (effect.kind === "impact" || effect.kind === "shield") {
      if (damage) this.impact(effect, at, dust);
    } else if (effect.kind === "explosion") {
      if (damage) this.explosion(effect, at, ground, dust);
    } else this.sparkle(effect, SPARKLE_COLOURS[effect.kind], at, ground);
  }

  private impact({ entity, other, material, strength = 1 }: Effect, at: Vector3, dust: ParticleType): void {
    const { pools } = this;
    const cars = [this.cars.get(entity), this.cars.get(other ?? "")].filter((car) => car !== undefined);
    const drift = new Vector3();
    for (const car of cars) drift.addScaledVector(car.velocity, 0.6 / cars.length);
    pools.repeat(2 + 9 * strength, () =>
      pools.dust.emit(dust, at, scatter(drift, 6, 0.6), 0.5 + 0.6 * strength),
    );
    if (strength < MIN_SPARK_STRENGTH) return;
    const wooden = material === "wood";
    const colours = wooden
      ? [surfaceStyleOf("wood").light]
      : [...cars.map((car) => car.actor.colour), ...SHRAPNEL];
    pools.repeat(18 * strength, () => this.debris.emit(at, scatter(drift, 7, 4.5), 0.13, anyOf(colours)));
    if (wooden) return;
    pools.repeat(12 + 100 * strength, () =>
      pools.sparks.emit(SPARK, at, scatter(drift, 6 + 11 * strength, 3.5)),
    );
    pools.flashes.emit(FLASH, at, drift, 0.4 + strength);
    pools.flashes.emit(HOT_METAL, at, drift, 0.6 + strength);
  }

  private explosion(
    { entity, radius }: Effect,
    at: Vector3,
    ground: Vector3 | null,
    dust: ParticleType,
  ): void {
    const { pools } = this;
    const scale = Math.min(2.5, Math.max(0.5, (radius || REFERENCE_BLAST_M) / REFERENCE_BLAST_M));
    const centre = at.clone().setY(at.y + 0.6);
    const colours = [this.cars.get(entity)?.actor.colour ?? SHRAPNEL[0], ...SHRAPNEL];
    pools.flashes.emit(FLASH, centre, STILL, 3.5 * scale);
    pools.repeat(18, () => pools.smoke.emit(BLAST_SMOKE, centre, scatter(STILL, 7 * scale, 4.5), scale));
    pools.repeat(32, () => pools.fire.emit(FIREBALL, centre, scatter(STILL, 10 * scale, 4.5), scale));
    pools.repeat(90, () => pools.sparks.emit(EMBER, centre, scatter(STILL, 22 * scale, 9)));
    pools.repeat(26, () => this.debris.emit(centre, scatter(STILL, 11, 9), 0.24, anyOf(colours)));
    if (!ground) return;
    pools.rings.emit(SHOCK, ground, STILL, REFERENCE_BLAST_M * scale);
    pools.groundLight.emit(FIRELIGHT, ground, STILL, REFERENCE_BLAST_M * scale);
    pools.stains.emit(SCORCH, ground, STILL, REFERENCE_BLAST_M * scale);
    pools.repeat(16, () => pools.dust.emit(dust, ground, randomHorizontal(17 * scale).setY(1), scale));
  }

  private sparkle(
    { entity, kind, strength = 1 }: Effect,
    colour: Color,
    at: Vector3,
    ground: Vector3 | null,
  ): void {
    const { pools } = this;
    const drift = this.cars.get(entity)?.velocity ?? STILL;
    const particle = { ...SPARKLE, colour };
    pools.repeat(14 + 30 * strength, () =>
      pools.sparks.emit(
        particle,
        randomHorizontal(1.7).add(at),
        scatter(drift, 2, kind === "respawn" ? 6 : 3),
      ),
    );
    if (!ground) return;
    pools.rings.emit({ ...SHOCK, colour }, ground, STILL, 1.5 + 1.3 * strength);
    pools.groundLight.emit({ ...FIRELIGHT, lifeS: 0.5, colour }, ground, STILL, 1 + strength);
  }
}

/** A horizontal vector of this length, in a random direction. */
function randomHorizontal(length: number): Vector3 {
  return new Vector3().setFromCylindricalCoords(length, TAU * Math.random(), 0);
}

function anyOf(colours: string[]): string {
  return colours[Math.floor(Math.random() * colours.length)];
}
