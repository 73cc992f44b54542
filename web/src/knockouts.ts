// Detects knockouts, and who scored them, by comparing standings between frames.

import type { FrameContext } from "./session";
import type { Standing } from "./wire";

export interface Knockout {
  victim: Standing;
  /** Null if nobody did it, or if several scored at once and it cannot be told who. */
  by: string | null;
  /** Whether the victim was destroyed, rather than pushed out. */
  wrecked: boolean;
}

export class KnockoutDetector {
  private before: readonly Standing[] = [];

  detect({ view, state }: FrameContext): Knockout[] {
    const [before, now] = [this.before, state.match?.standings ?? []];
    this.before = now;
    if (view.cut || before === now) return [];
    const was = (row: Standing) => before.find((old) => old.entity === row.entity) ?? row;
    const victims = now.filter((row) => row.lives < was(row).lives);
    const scorers = now.filter((row) => row.wrecks > was(row).wrecks);
    // Lowering the `lives` setting takes lives from everyone, and knocks out nobody.
    if (victims.length > 2 && scorers.length === 0) return [];
    return victims.map((victim) => {
      const others = scorers.filter((row) => row !== victim);
      const scored = others.length === 1 ? others[0].wrecks - was(others[0]).wrecks : 0;
      const certain = scored >= victims.filter((row) => row !== others[0]).length;
      const wrecked = view.conditions.get(victim.entity)?.stage === "wrecked";
      return { victim, by: certain ? others[0].entity : null, wrecked };
    });
  }
}
