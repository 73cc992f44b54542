// Flying with a mouse. After a click on the picture, the ship turns toward the pointer until a key steers it.

import { clamp } from "../maths";
import { mouseButtonOf } from "./bindings";

/** As shares of half the picture's shorter side. */
const STICK_RANGE = { dead: 0.03, full: 0.6 };
const BUTTONS: Record<string, number | undefined> = { left: 1, right: 2 };

export class MouseStick {
  private held: Record<string, number> = {};
  private buttons = 0;
  private steering = false;

  constructor(piloting: () => boolean, changed: () => void) {
    const read = (event: PointerEvent) => {
      if (event.pointerType !== "mouse") return;
      const flying = piloting() && event.target instanceof Element && event.target.matches(".picture");
      if (flying && event.buttons) this.steering = true;
      const [right, up] = offsetFromCentre(event);
      this.held =
        flying && this.steering ? { ...axisAmount("steer", right), ...axisAmount("pitch", up) } : {};
      this.buttons = flying ? event.buttons : 0;
      changed();
    };
    for (const type of ["pointerdown", "pointermove", "pointerup"] as const) addEventListener(type, read);
    document.documentElement.addEventListener("pointerleave", () => this.release());
    addEventListener("contextmenu", (event) => this.steering && piloting() && event.preventDefault());
  }

  amount(control: string): number {
    return this.buttons & (BUTTONS[mouseButtonOf(control) ?? ""] ?? 0) ? 1 : (this.held[control] ?? 0);
  }

  release(): void {
    [this.held, this.buttons, this.steering] = [{}, 0, false];
  }
}

/** A side panel makes the picture narrower than the window. */
function offsetFromCentre({ target, clientX, clientY }: PointerEvent): [number, number] {
  if (!(target instanceof Element)) return [0, 0];
  const { left, top, width, height } = target.getBoundingClientRect();
  const half = Math.max(1, Math.min(width, height) / 2);
  return [(clientX - left - width / 2) / half, (top + height / 2 - clientY) / half];
}

function axisAmount(channel: string, offset: number): Record<string, number> {
  const amount = clamp((Math.abs(offset) - STICK_RANGE.dead) / STICK_RANGE.full, 0, 1);
  return { [`ship:vehicle.${channel}${offset < 0 ? "-" : "+"}`]: amount };
}
