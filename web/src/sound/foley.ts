// Footstep and door sounds, detected by comparing each view with the last.

import { groundSpeed } from "../maths";
import type { View } from "../view";
import type { SynthNote } from "./mixer";
import { doorLatch, doorSlam, footstep, swimStroke, thud } from "./one-shots";

/** The length of one step: half the distance that each clip covers. */
const STEP_M: Record<string, number | undefined> = { walk: 1, run: 1.7, swim: 1.2 };

export interface SoundEvent {
  sound: SynthNote[];
  at: readonly number[];
}

export class FoleyDetector {
  private steps = new Map<string, number>();
  private last: View | null = null;

  detect(view: View): SoundEvent[] {
    const before = view.cut ? null : this.last;
    this.last = view;
    return before ? [...this.ofPeople(before, view), ...ofDoors(before, view)] : [];
  }

  private ofPeople(before: View, view: View): SoundEvent[] {
    const [sounds, steps]: [SoundEvent[], Map<string, number>] = [[], new Map()];
    for (const { id, at, vel, clip } of view.people.values()) {
      const was = before.people.get(id)?.clip;
      const taken =
        (this.steps.get(id) ?? 0) + (groundSpeed(vel) * view.seconds) / (STEP_M[clip] ?? Infinity);
      steps.set(id, taken % 1);
      if (taken >= 1) sounds.push({ at, sound: clip === "swim" ? swimStroke() : footstep() });
      if (was && was !== clip && (was === "jump" || clip === "down")) sounds.push({ at, sound: thud() });
    }
    this.steps = steps;
    return sounds;
  }
}

function ofDoors(before: View, view: View): SoundEvent[] {
  const onlyIn = (one: View, other: View, makeSound: () => SynthNote[]) =>
    Object.entries(one.doors).flatMap(([vehicle, doors]) => {
      const at = view.vehicles.get(vehicle)?.at;
      const moved = Object.keys(doors).some((door) => other.doors[vehicle]?.[door] === undefined);
      return at && moved ? [{ at, sound: makeSound() }] : [];
    });
  return [...onlyIn(view, before, doorLatch), ...onlyIn(before, view, doorSlam)];
}
