// The table of controls, where each can be rebound.

import { button, changeDetector, el, withLabel } from "../dom";
import {
  type Bindings,
  type Control,
  commandControls,
  controlsOf,
  inputName,
  labelOf,
  PAD_SLOT,
} from "../input/bindings";
import { hasUnmappedGamepad } from "../input/gamepad";
import type { ActionInfo } from "../wire";
import { toast } from "./notice";

const SLOTS = ["key", "second key", "gamepad"];
const HELP = "Choose a box, then press its new key or button.";
const UNMAPPED = "The browser does not know this gamepad's layout, so only its main stick is bound.";

interface BindingSlot {
  control: string;
  slot: number;
}

export class ControlsPage {
  readonly element = el("div", "controls");
  private readonly message = el("p");
  private readonly buttons = el("div", "actions");
  private readonly changed = changeDetector();
  private readonly cells: (BindingSlot & { cell: HTMLElement })[] = [];
  private readonly labels = new Map<string, string>();
  private listening: BindingSlot | null = null;

  constructor(private readonly bindings: Bindings) {
    this.message.role = "status";
    bindings.onReload(() => this.listen(this.listening));
    addEventListener("gamepadconnected", () => {
      if (hasUnmappedGamepad() && !bindings.hasRawInputs) toast(`${UNMAPPED} Bind the rest under Controls.`);
    });
  }

  show(actions: readonly ActionInfo[]): void {
    if (!this.changed(JSON.stringify(actions))) return;
    this.cells.length = 0;
    this.element.replaceChildren(
      el(
        "div",
        "control-tables",
        this.table("Driving", controlsOf(actions)),
        this.table("Game", commandControls()),
      ),
      el("div", "actions controls-bar", this.message, this.buttons),
    );
    this.listen(null);
  }

  /** Takes the input if a box is waiting for one. */
  capture(input: string, fromPad: boolean): boolean {
    const box = this.listening;
    if (!box) return false;
    if (fromPad !== (box.slot === PAD_SLOT)) {
      this.listen(null);
    } else if (box.control !== "menu" && !fromPad && this.isOnlyMenuKey(input)) {
      // It is how people back out of a box, and they would be left with no key for the menu.
      this.listen(null);
      this.showMessage(
        `Nothing changed: ${inputName(input)} is the menu's only key. Give the menu another to free it.`,
      );
    } else {
      this.bind(box, input);
    }
    return true;
  }

  listen(box: BindingSlot | null): void {
    this.listening = box;
    for (const { control, slot, cell } of this.cells) {
      const waiting = box?.control === control && box.slot === slot;
      cell.textContent = waiting ? "Press…" : inputName(this.bindings.of(control)[slot]);
      cell.classList.toggle("waiting", waiting);
    }
    if (!box) {
      this.showMessage(hasUnmappedGamepad() ? `${UNMAPPED} ${HELP}` : HELP);
      return;
    }
    this.showMessage(
      `Press a ${box.slot === PAD_SLOT ? "gamepad button" : "key"} for “${this.label(box.control)}”.`,
    );
    this.buttons.replaceChildren(
      button("Clear", () => this.bind(box, ""), "action"),
      button("Cancel", () => this.listen(null), "action"),
    );
  }

  private isOnlyMenuKey(input: string): boolean {
    return this.bindings.of("menu").slice(0, PAD_SLOT).filter(Boolean).join() === input;
  }

  private bind({ control, slot }: BindingSlot, input: string): void {
    const losers = this.bindings.bind(control, slot, input);
    this.listen(null);
    if (losers.length === 0) return;
    const losses = losers.map((loser) => {
      const binding = this.bindings.of(loser);
      const left = slot === PAD_SLOT ? "" : binding[0] || binding[1];
      const none = slot === PAD_SLOT ? "no button" : "no key";
      return `“${this.label(loser)}”, which ${left ? `keeps ${inputName(left)}` : `now has ${none}`}`;
    });
    this.showMessage(`${inputName(input)} was taken from ${losses.join(", and from ")}.`, "warning");
    const undo = () => {
      this.bindings.undo();
      this.listen(null);
    };
    this.buttons.prepend(button("Undo", undo, "action"));
  }

  private showMessage(text: string, tone = ""): void {
    const reset = () => {
      this.bindings.reset();
      this.listen(null);
    };
    Object.assign(this.message, { textContent: text, className: tone });
    if (this.buttons.textContent !== "Reset") this.buttons.replaceChildren(button("Reset", reset, "action"));
  }

  private label(control: string): string {
    return this.labels.get(control) ?? labelOf(control) ?? control;
  }

  private cell(box: BindingSlot, name: string): HTMLElement {
    const cell = withLabel(
      button("", () => this.listen(box), "binding"),
      name,
    );
    cell.addEventListener("keydown", ({ code }) => {
      if (code === "Delete" && !this.listening) this.bind(box, "");
    });
    this.cells.push({ ...box, cell });
    return cell;
  }

  private table(title: string, controls: Control[]): HTMLElement | string {
    if (controls.length === 0) return "";
    const heads = [title, "Key", "Key", "Pad"].map((head) => el("th", "", head));
    const rows = controls.map(({ id: control, label }) => {
      this.labels.set(control, label);
      const boxes = SLOTS.map((name, slot) =>
        el("td", "", this.cell({ control, slot }, `${label}: ${name}`)),
      );
      return el("tr", "", el("td", "", label), ...boxes);
    });
    return el("table", "", el("tr", "", ...heads), ...rows);
  }
}
