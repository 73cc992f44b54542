// The inspector's read-only pages: Explain, Events, Taps and Timings.

import { el, setStyle } from "../dom";
import { formatValue, humanize, isObject } from "../format";
import type { Inspection, LoggedEvent } from "../wire";

/** Updated in place, so that its details stay open or shut. */
export class ExplainPage {
  private readonly summary = el("div", "summary");
  private readonly facts = el("div");
  readonly element = el("div", "", this.summary, el("details", "", el("summary", "", "Details"), this.facts));

  show({ explain: { summary, ...facts } }: Inspection): void {
    const paragraphs = formatValue(summary).split("\n");
    this.summary.replaceChildren(...paragraphs.map((text) => el("p", "", text)));
    this.facts.replaceChildren(...tree(facts));
  }
}

function tree(facts: Record<string, unknown>): HTMLElement[] {
  const entries = Object.entries(facts);
  const isBranch = (value: unknown): value is Record<string, unknown> =>
    isObject(value) && Object.keys(value).length > 0;
  const leaves = entries
    .filter(([, value]) => !isBranch(value))
    .map(([key, value]) =>
      el("div", "fact", el("span", "", humanize(key)), el("code", "", formatValue(value) || "none")),
    );
  const branches = entries.flatMap(([key, value]) =>
    isBranch(value) ? [el("div", "branch", el("h3", "", humanize(key)), ...tree(value))] : [],
  );
  return [...leaves, ...branches];
}

export function log(events: LoggedEvent[], whenEmpty: string): HTMLElement[] {
  if (events.length === 0) return [el("p", "note", whenEmpty)];
  return events
    .map(({ tick, topic, fields }) =>
      el(
        "div",
        "event",
        el("b", "", topic),
        el("span", "", `tick ${tick}`),
        el("code", "", formatValue(fields)),
      ),
    )
    .reverse();
}

export function timings({ timings = {} }: Inspection, hz: number): HTMLElement[] {
  const systems = Object.entries(timings);
  if (systems.length === 0) return [el("p", "note", "No ticks have been timed.")];
  const total = systems.reduce((sum, [, ms]) => sum + ms, 0);
  const longest = Math.max(...systems.map(([, ms]) => ms), Number.EPSILON);
  const rows = systems.map(([system, ms]) => {
    const row = el("div", "fact timing", el("span", "", system), el("code", "", `${ms.toFixed(3)} ms`));
    setStyle(row, "--share", ms / longest);
    return row;
  });
  return [
    el("p", "summary", `A tick takes ${total.toFixed(2)} ms of the ${(1000 / hz).toFixed(1)} ms it has.`),
    ...rows,
  ];
}
