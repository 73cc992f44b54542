// On-foot camera input: a mouse or touch drag, keys or a stick.

import { wrapAngle } from "../maths";
import type { Bindings } from "./bindings";
import type { LookAngles } from "./look";

const DRAG_RAD_PER_PX = 0.006;
const TURN_RAD_PER_S = { across: 2.6, down: 1.4 };

export class LookInput {
  constructor(
    private readonly look: LookAngles,
    private readonly bindings: Bindings,
    private readonly held: (control: string) => number,
  ) {
    let last: PointerEvent | null = null;
    addEventListener("pointerdown", (event) => {
      if (event.target instanceof HTMLCanvasElement) last = event;
    });
    addEventListener("pointermove", (event) => {
      if (event.pointerId !== last?.pointerId || !event.buttons || !this.onFoot) return;
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      look.turn(DRAG_RAD_PER_PX * x, DRAG_RAD_PER_PX * y);
      last = event;
    });
    addEventListener("pointerup", (event) => {
      if (event.pointerId === last?.pointerId) last = null;
    });
  }

  private get onFoot(): boolean {
    return this.bindings.role === "walk";
  }

  /** As `Devices.amount`, with the camera's heading as one more control. */
  amount(control: string): number {
    if (control !== "character.heading+") return this.held(control);
    return this.onFoot ? wrapAngle(this.look.heading) / Math.PI : 0;
  }

  update(seconds: number): void {
    const { held } = this;
    this.look.turn(
      TURN_RAD_PER_S.across * seconds * (held("look.right") - held("look.left")),
      TURN_RAD_PER_S.down * seconds * (held("look.down") - held("look.up")),
    );
  }
}
