// The deck plan: a cell is one unit square, and the bow is at the top.

import { button, changeDetector, el, setData, setStyle, setText, svg, withLabel } from "../dom";
import { humanize } from "../format";
import type { EngineeringView, NodeView, TeamView } from "../wire";

const ZOOMS = [1, 2, 4, 8];
/** A plan is drawn at least this many cells across, so that a fighter's rooms are not huge. */
const MIN_SPAN = 9;
const MARGIN = 0.5;
/** On a plan more cells across than this, teams are drawn larger than a cell, to stay readable. */
const TEAM_SPAN = 12;
const FLAME = "M.5.1C.56.3.8.42.8.62a.3.28 0 0 1-.6 0C.2.5.28.42.34.34.37.42.4.46.45.47.44.34.42.22.5.1z";
/** Marks that tell the tiers apart without colour. */
const MARKS: Record<string, string | undefined> = {
  damaged: "M.3.3l.4.4M.7.3l-.4.4",
  worn: "M.24.58l.17-.16.18.16.17-.16",
  tuned: "M.28.6l.22-.24.22.24",
};
const ARROWS: Record<string, [number, number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const roomName = ({ room }: NodeView) => room.replace(/[-_]+/g, " ");
export const tierName = ({ tier = "nominal" }: NodeView) => (tier === "damaged" ? "Broken" : humanize(tier));
export const jobName = ({ wanted, tier }: NodeView) =>
  wanted === "repair" ? "Repair" : tier === "worn" ? "Maintain" : "Tune";

export class DeckPlan {
  readonly element = el("div", "deck");
  private readonly hull = svg("path", { class: "hull" });
  private readonly floor = svg("path", { class: "floor" });
  private readonly rooms = svg("g", {});
  private readonly fires = svg("g", { class: "fires" });
  private readonly teams = svg("g", { class: "crew" });
  private readonly cursor = svg("rect", { class: "cursor", width: 1.08, height: 1.08, rx: 0.16 });
  private readonly plan = svg("svg", { role: "listbox", tabindex: 0, "aria-label": "Deck plan" });
  private readonly closer = button("+", () => this.zoomBy(1));
  private readonly farther = button("−", () => this.zoomBy(-1));
  private readonly shapeChanged = changeDetector();
  private readonly firesChanged = changeDetector();
  private nodes: NodeView[] = [];
  private chosen: NodeView | undefined;
  private zoom = 0;
  private teamSize = 1;

  constructor(private readonly choose: (node: string, clicked: boolean) => void) {
    this.plan.append(this.hull, this.floor, this.rooms, this.fires, this.cursor, this.teams);
    // With the focus, the plan would take the arrow keys from the pilot. Only Tab gives it that.
    this.plan.addEventListener("mousedown", (event) => event.preventDefault());
    this.plan.addEventListener("keydown", (event) => this.move(event));
    const legend = ["damaged", "worn", "tuned"].map((tier) => {
      const sample = cell({ id: "", room: "", x: 0, y: 0 });
      paint(sample, { id: "", room: "", x: 0, y: 0, tier });
      const picture = svg("svg", { viewBox: "0 0 1 1", "aria-hidden": "true" }, sample);
      return el("li", "", picture, tier === "damaged" ? "Broken" : humanize(tier));
    });
    this.element.append(
      el("div", "deck-window", this.plan),
      el("ul", "legend", ...legend),
      el("div", "zoom", withLabel(this.farther, "Zoom out"), withLabel(this.closer, "Zoom in")),
    );
    this.zoomBy(0);
  }

  show(view: EngineeringView, chosen: string | null): void {
    const { ship, nodes, corridors, fires, teams } = view;
    this.nodes = nodes;
    this.chosen = nodes.find(({ id }) => id === chosen);
    const shape = nodes.map(({ id, x, y, system }) => [id, x, y, system]).join();
    if (this.shapeChanged(ship, shape, corridors.join())) this.build(view);
    nodes.forEach((node, index) => {
      const drawn = this.rooms.children[index] as SVGElement;
      paint(drawn, node);
      drawn.ariaSelected = String(node === this.chosen);
    });
    setStyle(this.cursor, "visibility", this.chosen ? "visible" : "hidden");
    this.cursor.setAttribute("x", String((this.chosen?.x ?? 0) - 0.04));
    this.cursor.setAttribute("y", String((this.chosen?.y ?? 0) - 0.04));
    if (this.firesChanged(fires.join()))
      this.fires.replaceChildren(
        ...fires.map(([x, y]) => svg("path", { d: FLAME, transform: `translate(${x} ${y})` })),
      );
    if (this.teams.children.length !== teams.length) this.teams.replaceChildren(...teams.map(teamMarker));
    teams.forEach((team, index) => {
      this.place(this.teams.children[index] as SVGElement, team, teams);
    });
  }

  /** Scroll a zoomed plan to the chosen node. */
  reveal(): void {
    if (this.zoom > 0 && this.chosen) this.cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  private build({ nodes, corridors }: EngineeringView): void {
    const cells = [...nodes.map(({ x, y }): [number, number] => [x, y]), ...corridors];
    const [left, width] = span(cells.map(([x]) => x));
    const [top, height] = span(cells.map(([, y]) => y));
    this.plan.setAttribute("viewBox", `${left} ${top} ${width} ${height}`);
    this.teamSize = Math.max(1, Math.max(width, height) / TEAM_SPAN);
    this.zoomBy(0);
    this.hull.setAttribute("d", cells.map(([x, y]) => `M${x} ${y}h1v1h-1z`).join(""));
    this.floor.setAttribute("d", corridors.map(([x, y]) => `M${x + 0.5} ${y + 0.5}h0`).join(""));
    this.teams.replaceChildren();
    this.rooms.replaceChildren(
      ...nodes.map((node) => {
        const drawn = cell(node);
        drawn.role = "option";
        drawn.dataset.node = node.id;
        drawn.addEventListener("click", () => this.choose(node.id, true));
        return drawn;
      }),
    );
  }

  /** A team stands in a corner of its cell, to leave the room's mark in sight. Teams in one cell fan out. */
  private place(drawn: SVGElement, team: TeamView, teams: TeamView[]): void {
    const before = teams.slice(0, teams.indexOf(team));
    const rank = before.filter(({ x, y, hp }) => hp > 0 && x === team.x && y === team.y).length;
    setStyle(
      drawn,
      "translate",
      `calc(${team.x + 0.85}px - ${0.7 * rank}px * var(--size)) ${team.y + 0.85}px`,
    );
    setStyle(drawn, "--life", team.hp / team.maxHp);
    setStyle(drawn, "visibility", team.hp > 0 ? "visible" : "hidden");
  }

  private zoomBy(steps: number): void {
    this.zoom += steps;
    this.farther.disabled = this.zoom === 0;
    this.closer.disabled = this.zoom === ZOOMS.length - 1;
    setStyle(this.plan, "--zoom", ZOOMS[this.zoom] ?? 1);
    setStyle(this.teams, "--size", Math.max(1, this.teamSize / (ZOOMS[this.zoom] ?? 1)));
    if (steps) (this.chosen ? this.cursor : this.hull).scrollIntoView({ block: "center", inline: "center" });
  }

  private move(event: KeyboardEvent): void {
    const [dx, dy] = ARROWS[event.code] ?? [0, 0];
    if (!dx && !dy) return;
    event.preventDefault();
    event.stopPropagation();
    const from = this.chosen;
    const ahead = ({ x, y }: NodeView) => (from ? (x - from.x) * dx + (y - from.y) * dy : 1);
    const aside = ({ x, y }: NodeView) => (from ? Math.abs((x - from.x) * dy + (y - from.y) * dx) : 0);
    const cost = (node: NodeView) => ahead(node) + 3 * aside(node);
    const [next] = this.nodes.filter((node) => ahead(node) > 0).sort((a, b) => cost(a) - cost(b));
    if (next) this.choose(next.id, false);
    this.reveal();
  }
}

function span(places: number[]): [start: number, length: number] {
  const [first, last] = [Math.min(...places), Math.max(...places) + 1];
  const length = Math.max(MIN_SPAN, last - first + 2 * MARGIN);
  return [(first + last - length) / 2, length];
}

function cell({ x, y, system }: NodeView): SVGElement {
  return svg(
    "g",
    { class: "node", transform: `translate(${x} ${y})`, "data-system": system ?? "" },
    svg("title", {}),
    svg("path", { class: "reach", d: "M0 0h1v1H0z" }),
    svg("rect", { x: 0.06, y: 0.06, width: 0.88, height: 0.88, rx: 0.12 }),
    svg("path", { class: "mark" }),
  );
}

function paint(drawn: SVGElement, node: NodeView): void {
  const { tier = "nominal", order } = node;
  if (drawn.dataset.tier !== tier) drawn.lastElementChild?.setAttribute("d", MARKS[tier] ?? "");
  setData(drawn, "tier", tier);
  setData(drawn, "order", order?.kind ?? "");
  if (drawn.firstElementChild) setText(drawn.firstElementChild, `${roomName(node)}: ${tierName(node)}`);
}

function teamMarker(_: TeamView, index: number): SVGElement {
  return svg(
    "g",
    {},
    svg("circle", { r: 0.44 }),
    svg("circle", { class: "life", r: 0.37, pathLength: 1, transform: "rotate(-90)" }),
    svg("text", { transform: "scale(0.04)", y: 4.4 }, document.createTextNode(String(index + 1))),
  );
}
