// Keyboard, gamepad and touch, read as one set of controls.

import { isFormField } from "../dom";
import { type Bindings, PAD_SLOT } from "./bindings";
import { readGamepads } from "./gamepad";
import { MouseStick } from "./mouse";
import { TouchControls } from "./touch";

/** An analogue input counts as a press past this. */
export const PRESSED = 0.5;
/** Gamepads send no events, and a press may be shorter than a slow frame. */
const POLL_MS = 8;

export interface DeviceListener {
  /** A key or a gamepad input went down. Returns whether it was consumed, and so must not drive. */
  pressed(input: string, fromPad: boolean): boolean;
  changed(): void;
}

export class Devices {
  readonly touch: TouchControls;
  private readonly mouse: MouseStick;
  private readonly keys = new Set<string>();
  private pad = new Map<string, number>();
  /** Gamepad inputs that were consumed, and are ignored until released. */
  private readonly consumed = new Set<string>();

  constructor(
    private readonly bindings: Bindings,
    private readonly listener: DeviceListener,
  ) {
    this.touch = new TouchControls(() => listener.changed());
    this.mouse = new MouseStick(
      () => bindings.piloting,
      () => listener.changed(),
    );
    addEventListener("keydown", (event) => this.keyDown(event));
    addEventListener("keyup", (event) => {
      if (this.keys.delete(event.code)) listener.changed();
    });
    addEventListener("blur", () => this.release());
    addEventListener("focusin", (event) => isFormField(event.target) && this.release());
    document.addEventListener("visibilitychange", () => this.release());
    setInterval(() => this.poll(), POLL_MS);
  }

  /** From 0 to 1. */
  amount(wanted: string): number {
    const control = this.bindings.resolve(wanted);
    if (!this.bindings.applies(control)) return 0;
    const binding = this.bindings.of(control);
    if (binding.some((input) => this.keys.has(input))) return 1;
    const pad = this.consumed.has(binding[PAD_SLOT]) ? 0 : (this.pad.get(binding[PAD_SLOT]) ?? 0);
    return Math.max(pad, this.touch.amount(control), this.mouse.amount(control));
  }

  private poll(): void {
    const before = this.pad;
    this.pad = document.hasFocus() ? readGamepads() : new Map();
    for (const input of this.consumed) if (!this.pad.has(input)) this.consumed.delete(input);
    for (const [input, amount] of this.pad) {
      const fresh = amount > PRESSED && (before.get(input) ?? 0) <= PRESSED;
      if (fresh && this.listener.pressed(input, true)) this.consumed.add(input);
    }
    if (before.size + this.pad.size > 0) this.listener.changed();
  }

  private keyDown(event: KeyboardEvent): void {
    const shortcut = event.metaKey || this.isChord(event);
    if (shortcut || !event.code || (isFormField(event.target) && event.code !== "Escape")) return;
    if (!event.repeat && this.listener.pressed(event.code, false)) {
      event.preventDefault();
      return;
    }
    const control = this.bindings.controlFor(event.code);
    const onButton = event.target instanceof HTMLButtonElement && ["Space", "Enter"].includes(event.code);
    if (!control || onButton) return;
    event.preventDefault();
    if (/steer|pitch/.test(control)) this.mouse.release();
    this.keys.add(event.code);
    this.listener.changed();
  }

  /** Ctrl or Alt with another key belongs to the browser, unless the player drives with that modifier. */
  private isChord({ code, ctrlKey, altKey }: KeyboardEvent): boolean {
    const ours = [code, ...this.keys].some((key) => /^(Control|Alt)/.test(key));
    return (ctrlKey || altKey) && !ours;
  }

  private release(): void {
    this.keys.clear();
    this.pad = new Map();
    this.touch.release();
    this.mouse.release();
    this.listener.changed();
  }
}
