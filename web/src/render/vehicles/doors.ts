// Intact doors, opened as far as the frame says. `BrokenParts` handles loose and detached ones.

import { type Object3D, Vector3 } from "three";
import type { VehicleBody } from "./body";
import type { PartStates } from "./broken-parts";

export class Doors {
  private readonly hinges = new Map<string, { axis: Vector3; angle: number; amount: number }>();

  constructor(
    model: Object3D,
    private readonly body: VehicleBody,
  ) {
    model.traverse(({ name, userData }) => {
      const { axis, angle } = userData.gf_door ?? {};
      if (Array.isArray(axis) && axis.length === 3 && [...axis, angle].every(Number.isFinite))
        this.hinges.set(name, { axis: new Vector3(...axis).normalize(), angle, amount: 0 });
    });
  }

  get open(): string[] {
    return [...this.hinges].flatMap(([name, { amount }]) => (amount > 0 ? [name] : []));
  }

  update(amounts: Readonly<Record<string, number>> | undefined, states: PartStates): void {
    for (const [name, hinge] of this.hinges) {
      const broken = states[name] === "loose" || states[name] === "detached";
      const amount = broken ? 0 : (amounts?.[name] ?? 0);
      if (amount === hinge.amount) continue;
      hinge.amount = amount;
      this.body.part(name)?.quaternion.setFromAxisAngle(hinge.axis, hinge.angle * amount);
    }
  }
}
