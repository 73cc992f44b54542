// The garage's rows and buttons, reused during a visit so that nothing moves under the pointer or focus.

import { button, el, setShown, setText, withLabel } from "../dom";

type Child = HTMLElement | string;

/** Gives `parent` these children. Those that it has already are not touched, as that would cancel a click. */
export function setChildren(parent: HTMLElement, children: HTMLElement[]): void {
  for (const child of [...parent.children]) if (!children.includes(child as HTMLElement)) child.remove();
  for (const [index, child] of children.entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
}

/** Never `disabled`: a gamepad must be able to scroll to it, and it must keep the focus once it is spent. */
export class ActionButton {
  readonly element: HTMLButtonElement;
  private act: (() => void) | null = null;

  constructor(className: string) {
    this.element = button("", () => this.act?.(), className);
  }

  /** Without `act` it does nothing. */
  set(name: string, act: (() => void) | null): void {
    this.act = act;
    this.element.ariaDisabled = String(act === null);
    withLabel(this.element, name);
  }
}

export interface JobState {
  name: string;
  details: HTMLElement[];
  price: Child[];
  /** Why it cannot be done. The button still sends the command, as a hook may lower the cost. */
  problem: string;
  label: string;
  /** Null once it is done. */
  act: (() => void) | null;
  /** Undoes the job. It has a button of its own, so that no second press undoes the first. */
  remove?: () => void;
}

export class JobRow {
  readonly element: HTMLElement;
  private readonly about = el("div", "about");
  private readonly price = el("div", "price");
  private readonly problem = el("small");
  private readonly action = new ActionButton("action");
  private readonly removal = new ActionButton("action removal");

  constructor(private readonly kind: string) {
    setShown(this.removal.element, false);
    const terms = el("div", "terms", this.price, this.problem);
    this.element = el("div", `job ${kind}`, this.about, terms, this.removal.element, this.action.element);
  }

  show({ name, details, price, problem, label, act, remove }: JobState): void {
    this.about.replaceChildren(el("b", "", name), ...details);
    this.price.replaceChildren(...price);
    setText(this.problem, problem);
    this.problem.title = problem;
    this.element.classList.toggle("refused", problem !== "");
    this.element.classList.toggle(this.kind === "repair" ? "sound" : "fitted", act === null);
    setText(this.action.element, label);
    this.action.set(`${label} ${name}`, act);
    this.action.element.classList.toggle("primary", act !== null && !problem);
    const removal = remove ? "Remove" : "Removed";
    setText(this.removal.element, removal);
    this.removal.set(`${removal} ${name}`, remove ?? null);
    setShown(this.removal.element, remove !== undefined || document.activeElement === this.removal.element);
  }
}
