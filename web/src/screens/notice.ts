// Full-screen notices for loading and errors, and toasts.

import { button, el, setShown } from "../dom";

const TOAST_MS = 4000;

export function logo(): HTMLElement {
  return el("div", "logo", "Crumple");
}

export class Notice {
  readonly element = el("div", "notice");

  constructor() {
    this.element.role = "alert";
  }

  wait(title: string, detail = ""): void {
    this.show(title, detail, el("div", "spinner"));
  }

  fail(title: string, detail: string): void {
    this.show(
      title,
      detail,
      button("Try again", () => location.reload(), "action primary"),
    );
  }

  hide(): void {
    setShown(this.element, false);
  }

  private show(title: string, detail: string, last: HTMLElement): void {
    this.element.replaceChildren(logo(), el("h1", "", title), el("p", "", detail), last);
    setShown(this.element, true);
  }
}

export function toast(text: string): void {
  document.querySelector(".toast")?.remove();
  const line = el("div", "toast plate", text);
  line.role = "status";
  document.body.append(line);
  setTimeout(() => line.remove(), TOAST_MS);
}
