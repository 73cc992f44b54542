// Projectile tracers, and the beams of hitscan weapons.

import { Color, Vector3 } from "three";
import type { View } from "../../view";
import type { Shot } from "../../wire";
import type { VehicleVisual } from "../vehicles/vehicle";
import { Streaks } from "./streaks";

const BOLT = { trailS: 0.07, radiusM: { ship: 0.5, other: 0.14 } };
const TORPEDO = { trailS: 0.35, radiusM: 0.8, colour: new Color(1, 0.7, 0.25) };
const BEAM_S = 0.2;
const MUZZLE_S = 0.06;
const PLAIN = new Color(1, 0.7, 0.25);
const [head, tail, velocity, tint] = [new Vector3(), new Vector3(), new Vector3(), new Color()];

export class Tracers {
  readonly root = new Streaks(4096);
  private beams: Shot[] = [];
  /** A homing shot is sent again as it turns, so its own tick does not say how long its trail is. */
  private firedAt = new Map<number, number>();

  constructor(private readonly cars: ReadonlyMap<string, VehicleVisual>) {}

  update(view: View, hz: number): void {
    this.root.reset();
    const age = (shot: Shot) => Math.max(0, view.tick - shot.tick) / hz;
    this.beams = view.cut ? [] : [...this.beams.filter((beam) => age(beam) < BEAM_S), ...view.beams];
    for (const beam of this.beams) {
      const [radius, colour] = this.styleOf(beam);
      head.fromArray(beam.vel).add(tail.fromArray(beam.at));
      this.root.addLine(head, tail, radius, colour, Math.max(0.2, 1 - age(beam) / BEAM_S), 0.8);
    }
    this.firedAt = new Map([...view.shots].map(([id, { tick }]) => [id, this.firedAt.get(id) ?? tick]));
    for (const shot of view.shots.values()) {
      const flownS = Math.max(0, view.tick - (this.firedAt.get(shot.id) ?? 0)) / hz;
      const torpedo = shot.kind === "torpedo";
      const [radius, colour] = torpedo ? [TORPEDO.radiusM, TORPEDO.colour] : this.styleOf(shot);
      head.fromArray(shot.at).addScaledVector(velocity.fromArray(shot.vel), age(shot));
      const trailS = Math.min(flownS, torpedo ? TORPEDO.trailS : BOLT.trailS);
      this.root.addLine(head, tail.copy(head).addScaledVector(velocity, -trailS), radius, colour, 1, 0.25);
      if (torpedo || flownS < MUZZLE_S) this.root.addLine(head, head, 2.2 * radius, colour, 0.7, 1);
    }
  }

  /** A side's shots are its colour, made as bright as it can be. */
  private styleOf({ by }: Shot): [number, Color] {
    const car = this.cars.get(by ?? "");
    if (!car?.frame?.ship) return [BOLT.radiusM.other, PLAIN];
    tint.set(car.actor.colour).convertLinearToSRGB();
    return [BOLT.radiusM.ship, tint.multiplyScalar(1 / Math.max(tint.r, tint.g, tint.b, 0.01))];
  }
}
