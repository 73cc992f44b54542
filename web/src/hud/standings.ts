// The match standings, and the followed car's position in them.

import { changeDetector, el, setShown } from "../dom";
import { ordinalSuffix } from "../format";
import { type FrameContext, standingOf } from "../session";
import { driverName, hearts } from "./common";

const MAX_ROWS = 8;

export class Standings {
  readonly element = el("div", "standings");
  private readonly changed = changeDetector();

  update({ session, state, subject }: FrameContext): void {
    const all = state.match?.standings ?? [];
    if (!this.changed(session, subject, all.map((row) => `${row.entity} ${row.lives}`).join())) return;
    setShown(this.element, all.length > 0);
    const own = standingOf(state, subject);
    const side = own?.team ? all.filter((row) => row.team === own.team) : all;
    const enemies = all.filter((row) => !row.out && !side.includes(row)).length;
    const rows = side.slice(0, MAX_ROWS);
    if (own && !rows.includes(own)) rows[MAX_ROWS - 1] = own;
    const lines = rows.map((row) => {
      const lives = row.out ? el("small", "", "Out") : hearts(row.lives);
      const line = el(
        "li",
        "",
        el("b", "", own?.team ? "" : String(row.place)),
        driverName(session, row.entity),
        lives,
      );
      line.classList.toggle("own", row === own);
      line.classList.toggle("out", row.out);
      return line;
    });
    const place = own
      ? [el("b", "", String(own.place)), el("sup", "", ordinalSuffix(own.place)), `/ ${all.length}`]
      : [];
    const left = [el("b", "", String(enemies)), enemies === 1 ? "enemy" : "enemies"];
    this.element.replaceChildren(el("div", "place", ...(own?.team ? left : place)), el("ol", "", ...lines));
  }
}
