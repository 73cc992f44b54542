// Power, coolant and heat for each system, and the coefficients that come of them.

import { changeDetector, el, setData, setStyle, setText } from "../dom";
import { humanize } from "../format";
import type { EngineeringView, SystemView } from "../wire";

export type EngineeringCommand = (command: string, target: string, value?: number) => void;

const POWER_STEP = 0.25;
/** How long a slider shows what was asked for, before it goes back to what the server says. */
const PENDING_MS = 700;
const NUDGES: Record<string, ["power" | "coolant", number] | undefined> = {
  Minus: ["power", -1],
  Equal: ["power", 1],
  Digit9: ["coolant", -1],
  Digit0: ["coolant", 1],
};
const ARROWS: Record<string, number | undefined> = {
  ArrowLeft: -1,
  ArrowDown: -1,
  ArrowRight: 1,
  ArrowUp: 1,
};
const percent = (share: number) => `${Math.round(100 * share)}%`;

/** Not an `input`, which would take the keys from the pilot as soon as it was touched. */
class Slider {
  readonly element: HTMLElement;
  private readonly label = el("b");
  private actual = 0;
  private pending: number | null = null;
  private pendingTimer = 0;
  private max = 1;
  private allowed = 1;

  constructor(
    name: string,
    className: string,
    private readonly step: number,
    private readonly text: (value: number) => string,
    private readonly request: (value: number) => void,
  ) {
    const track = el("div", "track", el("i"));
    const element = el("div", `slider ${className}`, track, this.label);
    this.element = Object.assign(element, {
      role: "slider",
      ariaLabel: name,
      ariaValueMin: "0",
      tabIndex: 0,
    });
    const drag = ({ clientX }: PointerEvent) => {
      const { left, width } = track.getBoundingClientRect();
      this.set(((clientX - left) / width) * this.max);
    };
    element.addEventListener("mousedown", (event) => event.preventDefault());
    track.addEventListener("pointerdown", (event) => {
      track.setPointerCapture(event.pointerId);
      drag(event);
    });
    track.addEventListener("pointermove", (event) => track.hasPointerCapture(event.pointerId) && drag(event));
    element.addEventListener("keydown", (event) => {
      const steps = ARROWS[event.code];
      if (!steps) return;
      event.preventDefault();
      event.stopPropagation();
      this.nudge(steps);
    });
  }

  show(value: number, max: number, allowed = max): void {
    [this.actual, this.max, this.allowed] = [value, max, allowed];
    this.draw();
  }

  nudge(steps: number): void {
    this.set((this.pending ?? this.actual) + steps * this.step);
  }

  private set(wanted: number): void {
    const value = Math.max(0, Math.min(this.allowed, Math.round(wanted / this.step) * this.step));
    if (value === (this.pending ?? this.actual)) return;
    this.pending = value;
    this.request(value);
    this.draw();
    clearTimeout(this.pendingTimer);
    this.pendingTimer = setTimeout(() => {
      this.pending = null;
      this.draw();
    }, PENDING_MS);
  }

  private draw(): void {
    const value = this.pending ?? this.actual;
    setStyle(this.element, "--share", value / (this.max || 1));
    setStyle(this.element, "--unit", 1 / (this.max || 1));
    setText(this.label, this.text(value));
    this.element.ariaValueNow = String(value);
    this.element.ariaValueMax = String(this.max);
  }
}

class SystemRow {
  readonly element: HTMLElement;
  readonly power: Slider;
  readonly coolant: Slider;
  private readonly heat = el("div", "bar", el("i", "bar-fill"));

  constructor(name: string, command: EngineeringCommand) {
    const title = humanize(name);
    this.power = new Slider(`${title} power`, "power", POWER_STEP, percent, (to) =>
      command("power", name, to),
    );
    this.coolant = new Slider(`${title} coolant`, "coolant", 1, String, (to) => command("coolant", name, to));
    Object.assign(this.heat, { role: "meter", ariaLabel: `${title} heat` });
    this.element = el(
      "div",
      "system",
      el("b", "", title),
      this.power.element,
      this.coolant.element,
      this.heat,
    );
    this.element.dataset.system = name;
  }

  show({ power, coolant, heat }: SystemView, view: EngineeringView, spare: number): void {
    this.power.show(power, view.mostPower);
    this.coolant.show(coolant, view.coolant, coolant + spare);
    setStyle(this.heat, "--share", heat);
    setData(this.heat, "level", heat < 0.5 ? "good" : heat < 0.8 ? "fair" : "low");
    this.heat.ariaValueNow = String(Math.round(100 * heat));
  }
}

export class SystemBoard {
  readonly element = el("div", "systems");
  private readonly spare = el("span");
  private readonly list = el("div");
  private readonly coefficients = el("ul", "coefficients");
  private readonly changed = changeDetector();
  private rows: SystemRow[] = [];
  private chosen = 0;

  constructor(private readonly command: EngineeringCommand) {
    const headings = [el("span"), el("span", "", "Power"), this.spare, el("span", "", "Heat")];
    this.element.append(el("div", "system headings", ...headings), this.list, this.coefficients);
  }

  show(view: EngineeringView): void {
    const { systems, coefficients, coolant } = view;
    if (this.changed(systems.map(({ name }) => name).join())) {
      this.rows = systems.map(({ name }) => new SystemRow(name, this.command));
      this.list.replaceChildren(...this.rows.map((row) => row.element));
    }
    const spare = systems.reduce((left, system) => left - system.coolant, coolant);
    setText(this.spare, `Coolant · ${+spare.toFixed(1)} free`);
    systems.forEach((system, index) => {
      this.rows[index]?.show(system, view, spare);
    });
    this.coefficients.replaceChildren(...Object.entries(coefficients).map(coefficient));
  }

  press(key: string): boolean {
    const [nudge, row] = [NUDGES[key], Number(/^Digit([1-8])$/.exec(key)?.[1]) - 1];
    if (nudge) this.rows[this.chosen]?.[nudge[0]].nudge(nudge[1]);
    else if (this.rows[row]) this.chosen = row;
    else return false;
    this.rows.forEach(({ element }, index) => {
      element.classList.toggle("chosen", index === this.chosen);
    });
    return true;
  }
}

function coefficient([name, value]: [string, number]): HTMLElement {
  const bar = el("div", "bar", el("i", "bar-fill"));
  setStyle(bar, "--share", Math.min(1, value));
  bar.dataset.level = value > 1 ? "tuned" : value === 1 ? "good" : value > 0.5 ? "fair" : "low";
  const label = humanize(name).replace("Forward", "Fwd");
  return el("li", "", el("span", "", label), el("b", "", percent(value)), bar);
}
