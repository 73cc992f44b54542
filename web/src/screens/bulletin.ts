// What the server has to say about the project: that a game is being prepared, or why a save was not loaded.

import { button, changes, el, named, setShown } from "../dom";
import { icon } from "../icons";
import type { Status } from "../wire";

export class Bulletin {
  readonly element = el("div", "bulletin");
  private readonly changed = changes();

  constructor() {
    this.element.role = "status";
    this.show(null);
  }

  /** Once closed, it stays so until there is something else to say. */
  show(status: Status | null): void {
    const [preparing, problem] = [status?.preparing, status?.problem];
    if (!this.changed(preparing, problem)) return;
    setShown(this.element, Boolean(preparing || problem));
    this.element.classList.toggle("unloaded", !preparing);
    const title = preparing ? `Preparing ${preparing}…` : "Your last save was not loaded";
    const close = named(
      button(icon("close"), () => setShown(this.element, false)),
      "Close this message",
    );
    this.element.replaceChildren(
      el("header", "", el("b", "", title), preparing ? "" : close),
      preparing ? "" : el("p", "", problem ?? ""),
    );
  }
}
