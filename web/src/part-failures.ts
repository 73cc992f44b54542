// Detects newly failed parts by comparing vehicles' conditions between views.

import { humanize } from "./format";
import type { View } from "./view";
import { type Actor, CAR_PART_LABELS, type Condition, MILD_STATES, STATE_LABELS } from "./wire";

export interface PartFailure {
  vehicle: string;
  /** The part's node in the model. */
  node: string;
  state: string;
}

export function severity(state: string | undefined): "sound" | "mild" | "bad" {
  return state === undefined || state === "sound" ? "sound" : MILD_STATES.includes(state) ? "mild" : "bad";
}

/** "Wheel_FL" and "flat" become "Front left tyre flat". */
export function describeFailure({ node, state }: PartFailure, actor?: Actor): string {
  return humanize(
    `${actor?.labels?.[node] ?? CAR_PART_LABELS[node] ?? node} ${STATE_LABELS[state] ?? state}`,
  );
}

export function isBurst({ node, state }: PartFailure): boolean {
  return node.startsWith("Wheel") && state === "flat";
}

export function isShatter({ node, state }: PartFailure): boolean {
  return /^(Glass|Light)/.test(node) && state === "broken";
}

export class PartFailureDetector {
  private before: ReadonlyMap<string, Condition> = new Map();

  detect({ conditions, cut }: View): PartFailure[] {
    const before = this.before;
    this.before = conditions;
    if (cut || before === conditions) return [];
    return [...conditions.values()].flatMap((now) => {
      const old = before.get(now.id);
      if (!old || old === now) return [];
      // A repair passes through milder states on its way.
      const worse = ([node, state]: [string, string]) =>
        state !== old.parts[node] && (severity(state) === "bad" || old.parts[node] === undefined);
      return Object.entries(now.parts)
        .filter(worse)
        .map(([node, state]) => ({ vehicle: now.id, node, state }));
    });
  }
}
