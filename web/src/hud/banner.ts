// The one big message in the middle of the screen.

import { changeDetector, el } from "../dom";
import { ordinalSuffix } from "../format";
import type { Bindings } from "../input/bindings";
import type { Knockout } from "../knockouts";
import { type FrameContext, numberVariable, standingOf, variable } from "../session";
import { livesText } from "./common";

const GO_S = 0.9;
const ANNOUNCEMENT_S = 2;
/** Long enough to read why one is out. */
const CAUSE_S = 5;
/** A warning comes this far inside the ring's edge. */
const RING_MARGIN_M = 2.5;

type Tone = "count" | "good" | "bad" | "warning" | "plain" | "told";
type Message = [tone: Tone, title: string, detail?: string];

/** The number being counted down, or 0. */
export function countdownNumber(context: FrameContext): number {
  if (context.state.match?.phase !== "countdown") return 0;
  return Math.max(1, Math.ceil(numberVariable(context, "knockout.countdown") ?? 0));
}

/** Why a vehicle is a wreck, as the start of a line. */
function causeOf({ view }: FrameContext, vehicle: string | null): string {
  const cause = view.conditions.get(vehicle ?? "")?.cause;
  return cause ? `${cause} · ` : "";
}

export class Banner {
  readonly element = el("div", "banner");
  private readonly changed = changeDetector();
  private announcement: { message: Message; untilTick: number } | null = null;
  private counting = false;

  constructor(private readonly bindings: Bindings) {
    this.element.role = "status";
  }

  update(context: FrameContext, knockouts: readonly Knockout[]): void {
    this.updateAnnouncement(context, knockouts);
    const [tone, title, detail] = this.choose(context) ?? [];
    if (!this.changed(tone, title, detail)) return;
    if (!title) this.element.replaceChildren();
    else this.element.replaceChildren(el("b", tone, title), detail ? el("span", "plate", detail) : "");
  }

  private updateAnnouncement(context: FrameContext, knockouts: readonly Knockout[]): void {
    const { session, view, state, subject } = context;
    const announce = (seconds: number, ...message: Message) => {
      this.announcement = { message, untilTick: view.tick + seconds * session.scene.hz };
    };
    if (view.cut || view.tick > (this.announcement?.untilTick ?? 0)) this.announcement = null;
    if (this.counting && !view.cut && state.match?.phase === "playing") announce(GO_S, "count", "Go!");
    this.counting = state.match?.phase === "countdown";
    for (const { victim, by } of knockouts) {
      if (by === subject && by) announce(ANNOUNCEMENT_S, "good", "Takedown!", session.nameOf(victim.entity));
    }
    const own = knockouts.find(({ victim }) => victim.entity === subject);
    if (own) {
      const { victim, by, wrecked } = own;
      const culprit = by ? `By ${session.nameOf(by)} · ` : "";
      const fate = victim.out
        ? `Finished ${victim.place}${ordinalSuffix(victim.place)}`
        : `${livesText(victim.lives)} left · Respawning`;
      const title = victim.out ? "Knocked out" : wrecked ? "Wrecked" : "Ring out";
      const cause = causeOf(context, subject);
      announce(cause && victim.out ? CAUSE_S : ANNOUNCEMENT_S, "bad", title, cause + culprit + fate);
    } else if (view.effects.some(({ kind, entity }) => kind === "respawn" && entity === subject)) {
      this.announcement = null;
    }
  }

  private choose(context: FrameContext): Message | null {
    const { session, view, state, subject } = context;
    if (state.match?.phase === "finished") {
      const { winner } = state.match;
      return session.replaying
        ? ["good", winner ? session.nameOf(winner) : "Draw", winner ? "Wins" : ""]
        : null;
    }
    if (session.status.paused && !session.replaying) {
      const resume = document.body.classList.contains("touching")
        ? "Open the menu and choose Resume"
        : `Press ${this.bindings.keyName("pause")} to go on`;
      return ["plain", "Paused", session.status.host ? resume : "Waiting for the host"];
    }
    if (this.counting) return ["count", String(countdownNumber(context)), session.scene.description];
    const ruleMessage = variable(context, "rules.ownMessage") ?? variable(context, "rules.message");
    if (typeof ruleMessage === "string" && ruleMessage) return ["told", ruleMessage];
    if (this.announcement) return this.announcement.message;
    if (standingOf(state, subject)?.lives && view.conditions.get(subject ?? "")?.stage === "wrecked") {
      return ["bad", "Wrecked", `${causeOf(context, subject)}Respawning`];
    }
    if (session.roaming && view.conditions.get(session.status.vehicle ?? "")?.stage === "wrecked") {
      const [recover, change] = ["recover", "switch"].map((command) => this.bindings.keyName(command));
      const cause = causeOf(context, session.status.vehicle);
      return ["bad", "Wrecked", `${cause}${recover} to repair it · ${change} for another vehicle`];
    }
    const at = view.vehicles.get(subject ?? "")?.at;
    if (!at || subject !== session.status.vehicle) return null;
    if (variable(context, "zone.outside") === true) return ["warning", "Get back in the ring"];
    if (view.ring) {
      const fromCentre = Math.hypot(at[0] - view.ring.center[0], at[2] - view.ring.center[1]);
      if (Math.abs(view.ring.radius - fromCentre) < RING_MARGIN_M) return ["warning", "Mind the edge"];
    }
    return view.conditions.get(subject ?? "")?.stage === "burning" ? ["warning", "On fire"] : null;
  }
}
