// The readings and warnings that the driven vehicle's type asks for.

import { changeDetector, el } from "../dom";
import { type FrameContext, variable } from "../session";
import type { Instrument } from "../wire";

export class Instruments {
  readonly element = el("div", "instruments");
  private readonly changed = changeDetector();

  update(context: FrameContext): void {
    const { session, subject } = context;
    const actor = subject === session.status.vehicle ? session.actors.get(subject ?? "") : undefined;
    const lines = (actor?.manner?.instruments ?? []).flatMap((instrument) => {
      const text = reading(instrument, variable(context, instrument.variable));
      return text === null ? [] : [{ ...instrument, text }];
    });
    if (!this.changed(...lines.flatMap(({ label, text }) => [label, text]))) return;
    this.element.replaceChildren(
      ...lines.map(({ label, text, kind }) =>
        kind === "warning"
          ? el("div", "alert hazard", label)
          : el("div", "alert", el("small", "", label), el("b", "", text)),
      ),
    );
  }
}

function reading({ kind = "number", unit = "" }: Instrument, value: unknown): string | null {
  if (kind === "warning") return value ? "" : null;
  if (typeof value !== "number") return null;
  return kind === "share" ? `${Math.round(100 * value)}%` : `${Math.round(value) || 0} ${unit}`;
}
