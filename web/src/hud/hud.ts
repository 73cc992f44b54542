// Everything drawn over the picture during play.

import { el } from "../dom";
import type { Bindings } from "../input/bindings";
import type { Knockout } from "../knockouts";
import type { Moment } from "../session";
import type { Picture } from "../view";
import { Alerts } from "./alerts";
import { Banner } from "./banner";
import { MatchClock } from "./clock";
import { Feed } from "./feed";
import { Hints } from "./hints";
import { Hits } from "./hits";
import { Instruments } from "./instruments";
import { Labels } from "./labels";
import { Minimap } from "./minimap";
import { PersonVitals, Prompt } from "./person";
import { Sights } from "./sights";
import { Speedometer } from "./speedometer";
import { Standings } from "./standings";
import { type Run, Watching } from "./toolbar";
import { Vitals } from "./vitals";

interface Widget {
  readonly element: HTMLElement;
  update(moment: Moment, knockouts: readonly Knockout[]): void;
}

export class Hud {
  readonly element: HTMLElement;
  private readonly widgets: Widget[];

  constructor(
    picture: Picture,
    private readonly bindings: Bindings,
    run: Run,
  ) {
    this.widgets = [
      new Sights(picture),
      new Labels(picture),
      new Hits(picture),
      new Standings(),
      new Minimap(),
      new MatchClock(),
      new Feed(),
      new Vitals(),
      new PersonVitals(),
      new Prompt(bindings),
      new Alerts(bindings),
      new Speedometer(),
      new Instruments(),
      new Hints(bindings),
      new Watching(run),
      new Banner(bindings),
    ];
    this.element = el("div", "hud", ...this.widgets.map((widget) => widget.element));
  }

  update(moment: Moment, knockouts: readonly Knockout[]): void {
    this.bindings.inShip = Boolean(moment.view.vehicles.get(moment.subject ?? "")?.ship);
    document.body.classList.toggle("piloting", this.bindings.inShip);
    for (const widget of this.widgets) widget.update(moment, knockouts);
  }
}
