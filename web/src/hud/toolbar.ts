// The corner toolbar, and the spectator's previous and next buttons.

import { button, changeDetector, el, setShown, withLabel } from "../dom";
import { icon } from "../icons";
import type { Command } from "../input/bindings";
import { type FrameContext, ownPerson } from "../session";
import { driverName } from "./common";

export type RunCommand = (command: Command) => void;

export class Toolbar {
  readonly element: HTMLElement;
  private readonly mute: HTMLElement;
  private readonly changed = changeDetector();

  constructor(run: RunCommand) {
    this.mute = withLabel(
      button("", () => run("mute")),
      "Mute",
    );
    this.element = el(
      "div",
      "toolbar",
      withLabel(
        button(icon("camera"), () => run("camera")),
        "Change camera",
      ),
      this.mute,
      withLabel(
        button(icon("inspector"), () => run("inspector")),
        "Inspector",
      ),
      withLabel(
        button(icon("menu"), () => run("menu")),
        "Menu",
      ),
    );
  }

  update(muted: boolean): void {
    if (!this.changed(muted)) return;
    this.mute.replaceChildren(icon(muted ? "muted" : "sound"));
    this.mute.ariaPressed = String(muted);
  }
}

export class SpectatorBar {
  readonly element: HTMLElement;
  private readonly who = el("div");
  private readonly changed = changeDetector();

  constructor(run: RunCommand) {
    this.element = el(
      "div",
      "watching plate",
      withLabel(
        button(icon("left"), () => run("previous")),
        "Watch previous car",
      ),
      this.who,
      withLabel(
        button(icon("right"), () => run("next")),
        "Watch next car",
      ),
    );
  }

  update({ session, view, subject }: FrameContext): void {
    const person = ownPerson({ session, view });
    const own = [session.status.vehicle, person?.id, person?.vehicle].includes(subject);
    if (!this.changed(session, subject, own)) return;
    setShown(this.element, subject !== null && !own && !session.replaying);
    if (subject) this.who.replaceChildren(el("small", "", "Watching"), driverName(session, subject));
  }
}
