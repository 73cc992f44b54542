// The match clock, and the shrinking ring's status.

import { el, setShown, setText } from "../dom";
import { clockTime } from "../format";
import { type FrameContext, numberVariable, variable } from "../session";

const HURRY_S = 30;

export class MatchClock {
  private readonly time = el("b", "plate");
  private readonly ring = el("small", "plate");
  readonly element = el("div", "clock", this.time, this.ring);

  update(context: FrameContext): void {
    const left = numberVariable(context, "knockout.timeLeft");
    setShown(this.time, left !== null);
    setText(this.time, clockTime(left ?? 0));
    this.time.classList.toggle("urgent", left !== null && left <= HURRY_S);

    const stage = variable(context, "zone.stage");
    const wait = clockTime(numberVariable(context, "zone.seconds") ?? 0);
    setShown(this.ring, stage === "waiting" || stage === "shrinking");
    setText(this.ring, stage === "shrinking" ? "Ring closing" : `Ring closes in ${wait}`);
    this.ring.classList.toggle("urgent", stage === "shrinking");
  }
}
