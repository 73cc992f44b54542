// Shows the project's status: a game is being prepared, or a saved edit failed to load.

import { button, changeDetector, el, setShown, withLabel } from "../dom";
import { icon } from "../icons";
import type { Status } from "../wire";

export class ProjectStatus {
  readonly element = el("div", "bulletin");
  private readonly changed = changeDetector();

  constructor() {
    this.element.role = "status";
    this.show(null);
  }

  /** Once closed, it stays closed until the message changes. */
  show(status: Status | null): void {
    const [preparing, problem] = [status?.preparing, status?.problem];
    if (!this.changed(preparing, problem)) return;
    setShown(this.element, Boolean(preparing || problem));
    this.element.classList.toggle("unloaded", !preparing);
    const title = preparing ? `Preparing ${preparing}…` : "Your last save was not loaded";
    const close = withLabel(
      button(icon("close"), () => setShown(this.element, false)),
      "Close this message",
    );
    this.element.replaceChildren(
      el("header", "", el("b", "", title), preparing ? "" : close),
      preparing ? "" : el("p", "", problem ?? ""),
    );
  }
}
