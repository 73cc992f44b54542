// The garage's inventory grid. A stack keeps its slot when another is removed.

import { el, setText } from "../dom";
import { humanize } from "../format";
import type { BagView, Goods } from "../wire";
import { itemIcon } from "./garage-items";
import { ActionButton, setChildren } from "./garage-rows";

const MAX_EMPTY_SLOTS = 24;

export class BagGrid {
  private readonly heading = el("h3", "eyebrow");
  private readonly grid = el("div", "slots");
  readonly element = el("div", "", this.heading, this.grid);
  private readonly buttons: ActionButton[] = [];
  private held: (Goods | undefined)[] = [];

  constructor(private readonly send: (command: string, item: string) => void) {}

  /** `command` is what pressing a stack does, if there is another bag to move it to. */
  show({ label, slots, stacks }: BagView, command: "stow" | "fetch" | null): void {
    this.arrange(stacks);
    setText(this.heading, `${label} ${stacks.length}/${slots}`);
    const length = Math.max(this.held.length, Math.min(slots, stacks.length + MAX_EMPTY_SLOTS));
    setChildren(
      this.grid,
      Array.from({ length }, (_, index) => this.slot(index, command)),
    );
  }

  private arrange(stacks: Goods[]): void {
    const unplaced = [...stacks];
    const kept = this.held.map((old) => {
      const index = unplaced.findIndex(({ item }) => item === old?.item);
      return index < 0 ? undefined : unplaced.splice(index, 1)[0];
    });
    this.held = [...kept.map((goods) => goods ?? unplaced.shift()), ...unplaced];
  }

  private slot(index: number, command: string | null): HTMLElement {
    const goods = this.held[index];
    const content = goods
      ? [itemIcon(goods.colour), el("b", "", String(goods.count)), el("bdi", "", goods.name)]
      : [];
    if (!command || index >= this.held.length) return el("div", goods ? "slot" : "slot empty", ...content);
    this.buttons[index] ??= new ActionButton("slot");
    const press = this.buttons[index];
    if (press.element.textContent !== content.map((one) => one.textContent).join(""))
      press.element.replaceChildren(...content);
    press.element.classList.toggle("empty", !goods);
    if (goods) press.set(`${humanize(command)} ${goods.name}`, () => this.send(command, goods.item));
    else press.set("Empty slot", null);
    return press.element;
  }
}
