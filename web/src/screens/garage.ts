// The garage screen. It only draws the server's view and sends commands: every rule is the server's.

import { button, el, setShown, setStyle } from "../dom";
import { humanize } from "../format";
import type { Send } from "../net/connection";
import type { GarageView, Goods, ModuleView, RepairView, TuneView, VehicleView } from "../wire";
import { BagGrid } from "./garage-bag";
import { itemChips } from "./garage-items";
import { JobRow, type JobState, setChildren } from "./garage-rows";
import { ignoreRepeatedPresses } from "./repeat-guard";

type GarageCommand = (command: string, target: string | null) => void;

const STAT_NAMES: Record<string, string | undefined> = { steer: "Steering", brake: "Brakes" };
const statName = (stat: string) => STAT_NAMES[stat] ?? humanize(stat);
const change = (factor: number) => `${factor < 1 ? "−" : "+"}${Math.abs(Math.round(100 * (factor - 1)))}%`;
const trend = (factor: number) => (factor > 1 ? "up" : factor < 1 ? "down" : "level");
/** A standard vehicle fills half a bar. */
const statShare = (factor: number) => Math.min(1, factor / 2);
const priceOf = (cost: Goods[]) => (cost.length > 0 ? itemChips(cost) : ["Free"]);

export class GarageScreen {
  readonly element = el("section", "workshop");
  private readonly title = el("h1");
  private readonly done = button("Done", () => this.close(), "action primary");
  private readonly header = el("header", "", this.title, this.done);
  private content: GarageContent | null = null;

  constructor(private readonly send: Send) {
    this.element.role = "dialog";
    this.element.ariaLabel = "Garage";
    ignoreRepeatedPresses(this.element);
    this.show(null, "");
  }

  get shown(): boolean {
    return !this.element.hidden;
  }

  /** `name` is what the game calls the vehicle, if it has more to say than the view. */
  show(view: GarageView | null, name: string): void {
    setShown(this.element, view !== null);
    if (!view) {
      this.content = null;
      return;
    }
    this.title.textContent = humanize(view.station);
    if (!this.content) {
      this.content = new GarageContent(this.command);
      this.element.replaceChildren(this.header, this.content.shelves, this.content.summary);
      this.done.focus();
    }
    this.content.show(view, name);
  }

  close(): void {
    this.command("close", null);
  }

  private readonly command: GarageCommand = (command, target) =>
    this.send({ type: "panel", panel: "garage", command, target });
}

class GarageContent {
  readonly summary = el("div", "workshop-summary");
  readonly shelves = el("div", "workshop-shelves");
  private readonly vehicleStats = el("div");
  private readonly bag: BagGrid;
  private readonly cargo: BagGrid;
  private readonly headings = new Map<string, HTMLElement>();
  private readonly rows = new Map<string, JobRow>();
  /** The label of each part that has needed a repair during the visit. Its row stays once it is repaired. */
  private readonly damaged = new Map<string, string>();
  private readonly noModules = el("p", "", "There are no modules for this vehicle.");

  constructor(private readonly command: GarageCommand) {
    this.bag = new BagGrid(command);
    this.cargo = new BagGrid(command);
  }

  show({ vehicle, bag, modules }: GarageView, name: string): void {
    this.vehicleStats.replaceChildren(
      ...(vehicle ? vehicleStats(vehicle, name) : [el("p", "", "Park a vehicle here to work on it.")]),
    );
    this.bag.show(bag, vehicle?.cargo ? "stow" : null);
    if (vehicle?.cargo) this.cargo.show(vehicle.cargo, "fetch");
    setChildren(this.summary, [
      this.vehicleStats,
      this.bag.element,
      ...(vehicle?.cargo ? [this.cargo.element] : []),
    ]);

    const repairs = vehicle?.repairs ?? [];
    for (const { part, label } of repairs) if (part !== null) this.damaged.set(part, label);
    const slots = [...new Set(modules.map(({ slot }) => slot))];
    // Single parts come last, as theirs is the one list that can grow.
    setChildren(this.shelves, [
      ...this.section("repairs", "Repairs", vehicle ? [this.repair(null, "Everything", repairs)] : []),
      ...slots.flatMap((slot) =>
        this.section(
          `slot ${slot}`,
          humanize(slot),
          modules.filter((one) => one.slot === slot).map((one) => this.module(one)),
        ),
      ),
      ...(slots.length === 0 ? [this.noModules] : []),
      ...this.section("condition", "Condition", vehicle?.parts?.map((part) => this.tuning(part)) ?? []),
      ...this.section(
        "parts",
        "Repair one part",
        [...this.damaged].map(([part, label]) => this.repair(part, label, repairs)),
      ),
    ]);
  }

  private section(key: string, title: string, rows: HTMLElement[]): HTMLElement[] {
    const heading = this.headings.get(key) ?? el("h3", "eyebrow", title);
    this.headings.set(key, heading);
    return rows.length > 0 ? [heading, ...rows] : [];
  }

  private row(kind: string, target: string | null, state: JobState): HTMLElement {
    const key = JSON.stringify([kind, target]);
    const row = this.rows.get(key) ?? new JobRow(kind);
    this.rows.set(key, row);
    row.show(state);
    return row.element;
  }

  private repair(part: string | null, name: string, repairs: RepairView[]): HTMLElement {
    const due = repairs.find((one) => one.part === part);
    const parts = repairs.length - 1;
    const whole = parts > 0 ? `Health and ${parts} ${parts === 1 ? "part" : "parts"}` : "Health";
    const detail = !due ? "Nothing to repair" : part === null ? whole : humanize(due.state);
    return this.row("repair", part, {
      name,
      details: [el("p", due ? "down" : "level", detail)],
      price: due ? priceOf(due.cost) : [],
      problem: due?.message ?? "",
      label: due ? "Repair" : "Sound",
      act: due ? () => this.command("repair", part) : null,
    });
  }

  private tuning({ part, label, tier, wear, stats, cost, message }: TuneView): HTMLElement {
    const tuned = tier === "tuned";
    const effect = ` ${Math.round(100 * wear)}% wear · ${stats.map(statName).join(", ")}`;
    return this.row("tune", part, {
      name: label,
      details: [el("p", "level", el("span", `tier ${tier}`, humanize(tier)), effect)],
      price: tuned ? [] : priceOf(cost),
      problem: tuned ? "" : message,
      label: tuned ? "Tuned" : "Tune",
      act: tuned ? null : () => this.command("tune", part),
    });
  }

  private module(module: ModuleView): HTMLElement {
    const { id, name, description, stats, storage, cost, needs, fitted, message } = module;
    const effects = Object.entries(stats).map(([stat, factor]) =>
      el("span", trend(factor), `${statName(stat)} ${change(factor)}`),
    );
    if (storage > 0) effects.push(el("span", "up", `Storage +${storage}`));
    return this.row("module", id, {
      name,
      details: [...effects, ...(description ? [el("p", "", description)] : [])],
      price: [...priceOf(cost), ...itemChips(needs).map((chip) => el("span", "tool", "Tool", chip))],
      problem: fitted ? "" : message,
      label: fitted ? "Fitted" : "Fit",
      act: fitted ? null : () => this.command("fit", id),
      ...(fitted && { remove: () => this.command("remove", id) }),
    });
  }
}

function vehicleStats(vehicle: VehicleView, name: string): HTMLElement[] {
  const { type, health, stats } = vehicle;
  const level = health > 0.5 ? "good" : health > 0.25 ? "fair" : "low";
  return [
    el("h2", "", el("bdi", "", name || vehicle.name || humanize(type))),
    gauge("Health", health, health > 0 ? `${Math.round(100 * health)}%` : "Wreck", level),
    ...Object.entries(stats).map(([stat, factor]) =>
      gauge(statName(stat), statShare(factor), factor === 1 ? "Stock" : change(factor), trend(factor)),
    ),
  ];
}

function gauge(label: string, share: number, value: string, level: string): HTMLElement {
  const bar = el("div", "bar", el("i", "bar-fill"));
  setStyle(bar, "--share", share);
  bar.dataset.level = level;
  return el("div", "stat", el("span", "", label), bar, el("b", level, value));
}
