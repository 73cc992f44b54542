// Short lines over the health panel: what just broke, hazards, and what has taken the controls.

import { type Breakage, BreakageWatch, describe, severity } from "../breakages";
import { changes, el } from "../dom";
import { words } from "../format";
import type { Bindings } from "../input/bindings";
import { type Moment, numberVariable, variable } from "../session";

type Line = [tone: string, text: string];

const MOST_BREAKAGES = 2;
const SHOWN_S = 4;
/** A stall is not announced while it may still be only a jump. */
const STALL_WARNING_S = 6;
/** The parts that change how a car drives come before its trim. */
const VITAL = /^(Wheel|Engine|Fuel|Suspension|Wing|Rotor|Propeller|Hull|Bogie)/;
const REACTIONS: Record<string, string> = {
  burst_tyre: "Blowout! Hold on",
  overturned: "Overturned",
};

export class Alerts {
  readonly element = el("ul", "alerts");
  private readonly watch = new BreakageWatch();
  private readonly changed = changes();
  private recent: (Breakage & { tick: number })[] = [];

  constructor(private readonly bindings: Bindings) {}

  update(moment: Moment): void {
    const lines = [...this.breakages(moment), ...troubles(moment, this.bindings)];
    if (!this.changed(...lines.flat())) return;
    this.element.replaceChildren(...lines.map(([tone, text]) => el("li", `alert ${tone}`, text)));
  }

  private breakages({ view, subject, session }: Moment): Line[] {
    // A leak or a fire has its line as a hazard.
    const fresh = this.watch
      .take(view)
      .filter(({ node, state }) => node !== "Fuel" || state === "empty")
      .map((one) => ({ ...one, tick: view.tick }));
    const condition = view.conditions.get(subject ?? "");
    this.recent = [...fresh, ...(view.cut || condition?.stage === "wrecked" ? [] : this.recent)].filter(
      ({ vehicle, node, state, tick }) =>
        vehicle === subject &&
        condition?.parts[node] === state &&
        view.tick - tick < SHOWN_S * session.scene.hz,
    );
    const rank = ({ node, state }: Breakage) => 2 * +VITAL.test(node) + +(severity(state) === "bad");
    return [...this.recent]
      .sort((a, b) => rank(b) - rank(a))
      .slice(0, MOST_BREAKAGES)
      .map((one) => [severity(one.state), describe(one, session.actors.get(one.vehicle))]);
  }
}

/** Variables are a player's own, so there are none to show of another's car. */
function troubles(moment: Moment, bindings: Bindings): Line[] {
  if (moment.subject !== moment.session.status.vehicle) return [];
  const names = (name: string) => {
    const value = variable(moment, name);
    return Array.isArray(value) ? value.map(String) : [];
  };
  const [stall, tow] = [numberVariable(moment, "knockout.stallLeft"), numberVariable(moment, "sites.towIn")];
  const lines = names("vehicle.hazards").map((hazard): Line => ["hazard", words(hazard)]);
  for (const name of names("vehicle.reactions")) {
    if (name !== "driver_failure") lines.push(["reaction", REACTIONS[name] ?? words(name)]);
  }
  if (variable(moment, "vehicle.driverFailed") === true) {
    lines.push(["hazard", "The driver has failed"]);
    const how = document.body.classList.contains("touching")
      ? "Menu, Repair and return,"
      : bindings.keyName("recover");
    if (moment.session.roaming && !moment.session.replaying)
      lines.push(["reaction", `${how} to drive again`]);
  }
  if (stall !== null && stall <= STALL_WARNING_S)
    lines.push(["hazard", `Counted out in ${Math.ceil(stall)}`]);
  if (tow !== null) lines.push(["reaction", `Tow to the repair bay in ${Math.ceil(tow)}`]);
  const bill = variable(moment, "garage.bill");
  if (typeof bill === "string") lines.push(["reaction", bill]);
  return lines;
}
