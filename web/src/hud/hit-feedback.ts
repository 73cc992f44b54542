// Hit feedback: a red flash when the followed car is damaged, and damage numbers over its victims.

import { el, setStyle } from "../dom";
import { clamp } from "../maths";
import type { FrameContext } from "../session";
import type { Renderer, View } from "../view";

const MIN_SHOWN_DAMAGE = 1;
const FULL_FLASH_DAMAGE = 30;
const MIN_FLASH_OPACITY = 0.25;
const FLASH_MS = 600;
const HEAVY_DAMAGE = 20;
const DAMAGE_NUMBER_MS = 1100;

export class HitFeedback {
  private readonly flash = el("div", "flash");
  readonly element = el("div", "hits", this.flash);
  private before: View["conditions"] = new Map();

  constructor(private readonly renderer: Renderer) {}

  update({ view, subject }: FrameContext): void {
    const before = this.before;
    this.before = view.conditions;
    if (view.cut || !subject || view.effects.length === 0) return;
    const lost = (id: string) => (before.get(id)?.health ?? 0) - (view.conditions.get(id)?.health ?? 0);
    if (lost(subject) >= MIN_SHOWN_DAMAGE) {
      const opacity = clamp(lost(subject) / FULL_FLASH_DAMAGE, MIN_FLASH_OPACITY, 1);
      this.flash.animate({ opacity: [opacity, 0] }, { duration: FLASH_MS, easing: "ease-out" });
    }
    const struck = view.effects
      .filter(({ kind, entity, other }) => kind === "impact" && (entity === subject || other === subject))
      .map(({ entity, other }) => (entity === subject ? (other ?? "") : entity));
    for (const victim of new Set(struck)) {
      if (lost(victim) >= MIN_SHOWN_DAMAGE) this.showDamageNumber(victim, lost(victim));
    }
  }

  private showDamageNumber(victim: string, damage: number): void {
    const place = this.renderer.project(victim);
    if (!place) return;
    const figure = el("b", damage >= HEAVY_DAMAGE ? "figure heavy" : "figure", String(Math.round(damage)));
    setStyle(figure, "left", `${place.x}px`);
    setStyle(figure, "top", `${place.y}px`);
    this.element.append(figure);
    setTimeout(() => figure.remove(), DAMAGE_NUMBER_MS);
  }
}
