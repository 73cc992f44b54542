// The engineering panel. It only draws the server's view and sends commands: every rule is the server's.

import { button, changeDetector, el, setData, setShown, setStyle, setText, withLabel } from "../dom";
import { humanize } from "../format";
import { icon } from "../icons";
import type { Bindings } from "../input/bindings";
import type { Send } from "../net/connection";
import { readStored, writeStored } from "../storage";
import type { EngineeringView, NodeView, TeamView } from "../wire";
import { DeckPlan, jobName, roomName, tierName } from "./engineering-deck";
import { type EngineeringCommand, SystemBoard } from "./engineering-systems";

const KEY_HELP: [keys: string[], what: string][] = [
  [["[", "]"], "Room"],
  [["Enter"], "Order"],
  [["\\"], "Priority"],
  [["Del"], "Cancel"],
  [["1–4"], "System"],
  [["−", "="], "Power"],
  [["9", "0"], "Coolant"],
];
const needsWork = ({ tier }: NodeView) => tier === "damaged" || tier === "worn";
const urgency = (node: NodeView) => (node.tier === "damaged" ? 0 : needsWork(node) ? 1 : node.system ? 2 : 3);

export class EngineeringScreen {
  readonly element = el("div");
  private readonly panel = el("section", "engineering");
  private readonly tab = button("", () => this.toggle(), "engineering-tab plate");
  private readonly tabKey = el("kbd");
  private readonly alarms = [el("span", "alarm"), el("span", "alarm")];
  private readonly deck = new DeckPlan((node, meant) => this.choose(node, meant));
  private readonly board: SystemBoard;
  private readonly teams = el("ol", "teams");
  private readonly about = el("div", "room-about");
  private readonly place = button("", () => this.order(), "action primary");
  private readonly cancel = button("Cancel", () => this.cancelOrder(), "action");
  private readonly priorities = el("div", "choice");
  private readonly prioritiesChanged = changeDetector();
  private readonly roomChanged = changeDetector();
  private view: EngineeringView | null = null;
  private chosen: string | null = null;
  private expanded = readStored("engineering") === true;

  constructor(
    private readonly send: Send,
    private readonly bindings: Bindings,
  ) {
    this.board = new SystemBoard(this.command);
    this.panel.ariaLabel = this.tab.ariaLabel = "Engineering";
    this.about.role = "status";
    this.priorities.role = "group";
    this.priorities.ariaLabel = "Priority";
    const [inTab = "", inHeader = ""] = this.alarms;
    const close = withLabel(
      button(icon("close"), () => this.toggle()),
      "Close engineering",
    );
    const help = KEY_HELP.map(([keys, what]) => el("li", "", ...keys.map((key) => el("kbd", "", key)), what));
    this.tab.append(this.tabKey, "Engineering", inTab);
    this.panel.append(
      el("header", "", el("h2", "", "Engineering"), inHeader, close),
      this.deck.element,
      el("div", "room", this.about, this.place, this.cancel, this.priorities),
      this.teams,
      this.board.element,
      el("ul", "engineering-keys", ...help),
    );
    this.element.append(this.tab, this.panel);
    this.draw();
  }

  get shown(): boolean {
    return !this.panel.hidden;
  }

  show(view: EngineeringView | null): void {
    if (view?.ship !== this.view?.ship) this.chosen = null;
    this.view = view;
    this.draw();
  }

  update(): void {
    if (this.view) setText(this.tabKey, this.bindings.keyName("engineering"));
  }

  toggle(): void {
    if (!this.view) return;
    this.expanded = !this.expanded;
    writeStored("engineering", this.expanded);
    this.draw();
  }

  /** For an unbound key. Returns whether it was handled. */
  press(key: string): boolean {
    if (!this.shown) return false;
    if (key === "BracketLeft" || key === "BracketRight") this.step(key === "BracketLeft" ? -1 : 1);
    else if (key === "Enter" && !(document.activeElement instanceof HTMLButtonElement)) this.order();
    else if (key === "Backslash") this.cyclePriority();
    else if (key === "Delete") this.cancelOrder();
    else return this.board.press(key);
    return true;
  }

  private get node(): NodeView | undefined {
    return this.view?.nodes.find(({ id }) => id === this.chosen);
  }

  private readonly command: EngineeringCommand = (command, target, value) =>
    this.send({ type: "panel", panel: "engineering", command, target, value });

  /** A click on a room that needs work is an order. Tuning an intact one takes a second press. */
  private choose(id: string, clicked: boolean): void {
    this.chosen = id;
    if (clicked && this.node && needsWork(this.node)) this.order();
    this.draw();
  }

  /** Cycles through the nodes, most damaged first. */
  private step(by: number): void {
    const nodes = [...(this.view?.nodes ?? [])].sort((a, b) => urgency(a) - urgency(b));
    const index = nodes.findIndex(({ id }) => id === this.chosen);
    const next = nodes.at(index < 0 ? Math.min(0, by) : (index + by) % nodes.length);
    if (next) this.choose(next.id, false);
    this.deck.reveal();
  }

  private order(): void {
    if (this.node?.wanted && !this.node.order) this.command("order", this.node.id);
  }

  private cancelOrder(): void {
    if (this.node?.order) this.command("cancel", this.node.id);
  }

  private cyclePriority(): void {
    const [node, levels] = [this.node, Object.values(this.view?.priorities ?? {})];
    const now = node?.order?.priority;
    if (node && now !== undefined)
      this.command("order", node.id, levels.find((one) => one > now) ?? levels[0]);
  }

  private draw(): void {
    const { view } = this;
    setShown(this.tab, view !== null && !this.expanded);
    setShown(this.panel, view !== null && this.expanded);
    if (!view) return;
    for (const alarm of this.alarms) setText(alarm, alarmText(view));
    if (!this.expanded) return;
    this.deck.show(view, this.chosen);
    this.board.show(view);
    this.teams.replaceChildren(...view.teams.map(teamCard));
    this.drawRoom(view, this.node);
  }

  private drawRoom({ priorities }: EngineeringView, node: NodeView | undefined): void {
    const levels = Object.entries(priorities);
    if (this.prioritiesChanged(levels.join())) {
      const choices = levels.map(([name, priority]) =>
        button(humanize(name), () => this.chosen && this.command("order", this.chosen, priority)),
      );
      this.priorities.replaceChildren(...choices);
    }
    this.priorities.querySelectorAll("button").forEach((choice, index) => {
      choice.disabled = !node?.wanted;
      choice.ariaPressed = String(node?.order?.priority === levels[index]?.[1]);
    });
    setShown(this.place, Boolean(node?.wanted && !node.order));
    setShown(this.cancel, Boolean(node?.order));
    if (node) setText(this.place, jobName(node));
    if (!this.roomChanged(node?.id, node?.room, node?.tier, node?.order?.kind)) return;
    if (!node) {
      this.about.replaceChildren(el("p", "", "Pick a broken or worn room to send a team."));
      return;
    }
    const state = el("span", "tier", tierName(node), node.order ? ` · ${jobName(node)} ordered` : "");
    setData(state, "tier", node.tier ?? "nominal");
    this.about.replaceChildren(el("bdi", "", roomName(node)), state);
  }
}

function alarmText({ nodes, fires, systems }: EngineeringView): string {
  const broken = nodes.filter(({ tier }) => tier === "damaged").length;
  return [
    broken > 0 && `${broken} broken`,
    fires.length > 0 && `${fires.length} on fire`,
    systems.some(({ heat }) => heat >= 1) && "Overheated",
  ]
    .filter(Boolean)
    .join(" · ");
}

function teamCard({ hp, maxHp, doing, progress }: TeamView, index: number): HTMLElement {
  const bar = el("div", "bar", el("i", "bar-fill"));
  setStyle(bar, "--share", progress);
  const life = el("span", "hearts", icon("life"), `${hp}/${maxHp}`);
  setData(life, "hurt", String(hp < maxHp));
  const task = el("span", "task", humanize(doing));
  return el("li", hp > 0 ? "" : "lost", el("b", "", String(index + 1)), life, task, bar);
}
