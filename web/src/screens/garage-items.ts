// Item icons and chips, and the toast for picked-up items.

import { el, setStyle } from "../dom";
import { isObject } from "../format";
import type { Goods } from "../wire";
import { toast } from "./notice";

export function itemIcon(colour: string): HTMLElement {
  const element = el("i", "gem");
  setStyle(element, "--gem", colour);
  return element;
}

export function itemChips(goods: Goods[]): HTMLElement[] {
  return goods.map(({ name, colour, count, short }) =>
    el("span", short ? "goods short" : "goods", itemIcon(colour), el("bdi", "", `${count} ${name}`)),
  );
}

/** Shows a toast for items added to the bag. */
export class PickupNotifier {
  private held: Record<string, unknown> | null = null;

  /** `bag` is the variable `inventory.bag`. While `quiet`, changes are only noted. */
  update(bag: unknown, quiet: boolean): void {
    const before = this.held;
    this.held = isObject(bag) ? bag : null;
    if (quiet || !before || !this.held || before === this.held) return;
    const had = new Map(Object.entries(before));
    const gains = Object.entries(this.held)
      .map(([name, count]) => ({ name, count, more: Number(count) - Number(had.get(name) ?? 0) }))
      .filter(({ more }) => more > 0);
    if (gains.length > 0)
      toast(gains.map(({ name, count, more }) => `+${more} ${name} (${count})`).join(", "));
  }
}
