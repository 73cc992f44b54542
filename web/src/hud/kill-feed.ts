// The kill feed: the last few knockouts.

import { el } from "../dom";
import { icon } from "../icons";
import type { Knockout } from "../knockouts";
import type { FrameContext } from "../session";
import { driverName } from "./common";

const MAX_LINES = 4;
const SHOWN_MS = 6000;

export class KillFeed {
  readonly element = el("ul", "feed");

  update({ session, view, subject }: FrameContext, knockouts: readonly Knockout[]): void {
    if (view.cut) this.element.replaceChildren();
    for (const { victim, by } of knockouts) {
      const line = el(
        "li",
        "plate",
        by ? driverName(session, by) : "",
        icon("wreck"),
        driverName(session, victim.entity),
      );
      if (victim.out) line.append(el("small", "", "Out"));
      line.classList.toggle("own", subject !== null && (by === subject || victim.entity === subject));
      this.element.append(line);
      if (this.element.children.length > MAX_LINES) this.element.firstElementChild?.remove();
      setTimeout(() => line.remove(), SHOWN_MS);
    }
  }
}
