// The inspector: a side panel that explains a vehicle's behaviour and edits the world's settings.

import { button, changeDetector, el, setOptions, setShown, withLabel } from "../dom";
import { icon } from "../icons";
import type { Send } from "../net/connection";
import { choice } from "../screens/options";
import type { FrameContext } from "../session";
import type { Inspection } from "../wire";
import { PartsPage } from "./parts";
import { ExplainPage, log, timings } from "./readouts";
import { SettingsPage } from "./settings";

const PAGES = ["Explain", "Parts", "Events", "Taps", "Timings", "Settings"] as const;
type Page = (typeof PAGES)[number];

export class Inspector {
  readonly element: HTMLElement;
  readonly settings: SettingsPage;
  private readonly parts: PartsPage;
  private readonly explain = new ExplainPage();
  private readonly vehicle = withLabel(el("select"), "Vehicle to inspect");
  private readonly readout = el("div");
  private readonly sessionChanged = changeDetector();
  private page: Page = "Explain";
  /** Null to inspect whichever vehicle the camera follows. */
  private chosen: string | null = null;
  private requested: string | null = null;
  private latest: Inspection | null = null;
  private hz = 0;
  /** Why nothing can be inspected from this tab, if that is so. */
  private unavailableReason = "";

  constructor(private readonly send: Send) {
    this.settings = new SettingsPage(send);
    this.parts = new PartsPage(send);
    this.vehicle.addEventListener("change", () => {
      this.chosen = this.vehicle.value;
      this.vehicle.blur();
    });
    const close = withLabel(
      button(icon("close"), () => this.toggle()),
      "Close the inspector",
    );
    const tabs = choice(
      PAGES.map((page): [Page, string] => [page, page]),
      this.page,
      (page) => {
        this.page = page;
        this.draw();
      },
    );
    this.element = el(
      "aside",
      "inspector",
      el("header", "", el("h2", "", "Inspector"), this.vehicle, close),
      tabs,
      el("div", "inspector-page", this.readout, this.parts.element, this.settings.element),
    );
    setShown(this.element, false);
    this.draw();
  }

  get shown(): boolean {
    return !this.element.hidden;
  }

  toggle(): void {
    setShown(this.element, !this.shown);
  }

  /** A new connection or world has no inspection subscription. */
  resubscribe(): void {
    if (this.shown) this.requested = null;
  }

  update({ session, subject }: FrameContext): void {
    if (this.sessionChanged(session)) {
      setOptions(
        this.vehicle,
        [...session.actors.keys()].map((id) => [id, `${session.nameOf(id)} (${id})`]),
      );
      this.vehicle.value = this.requested ?? "";
      this.settings.setEditable(session.status.host && !session.replaying);
      this.hz = session.scene.hz;
      this.unavailableReason = session.replaying
        ? "A replay holds no world to inspect."
        : session.status.host
          ? ""
          : "Only the host can inspect the world and change its settings.";
      this.vehicle.disabled = this.unavailableReason !== "";
      this.draw();
      if (!session.actors.has(this.chosen ?? "")) this.chosen = null;
    }
    const entity = this.shown && !this.unavailableReason ? (this.chosen ?? subject) : null;
    if (entity === this.requested) return;
    this.requested = entity;
    this.vehicle.value = entity ?? "";
    this.latest = null;
    this.send({ type: "inspect", entity });
    this.draw();
  }

  receive(inspection: Inspection): void {
    if (inspection.entity !== this.requested) return;
    this.latest = inspection;
    this.parts.show(inspection);
    // Redrawing would drop text that is being selected to copy.
    const selection = getSelection();
    if (!selection || selection.isCollapsed || !this.readout.contains(selection.anchorNode)) this.draw();
  }

  private draw(): void {
    setShown(this.settings.element, this.page === "Settings");
    setShown(this.parts.element, this.page === "Parts" && this.latest !== null && !this.unavailableReason);
    const lines = this.lines();
    // Taking an element out of the page would lose a click that has begun on it.
    if (lines[0] !== this.readout.firstChild) this.readout.replaceChildren(...lines);
  }

  private lines(): HTMLElement[] {
    const { latest, page } = this;
    if (page === "Settings") return [];
    if (this.unavailableReason) return [el("p", "note", this.unavailableReason)];
    if (!latest) return [el("p", "note", "Nothing to show yet.")];
    if (page === "Parts") return [];
    if (page === "Explain") {
      this.explain.show(latest);
      return [this.explain.element];
    }
    if (page === "Events") return log(latest.events, "Nothing has happened to this vehicle lately.");
    if (page === "Taps") return log(latest.taps, "No tap has fired lately.");
    return timings(latest, this.hz);
  }
}
