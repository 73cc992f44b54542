// DOM helpers. Strings only ever become text nodes, never markup.

type Child = Node | string;

export function el<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className = "",
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: Node[]
): SVGElement {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function button(label: Child, press: () => void, className = ""): HTMLButtonElement {
  const element = el("button", className, label);
  element.type = "button";
  element.addEventListener("click", (event) => {
    // After a mouse click the button must not keep the focus, or the handbrake key would press it again.
    if (event.detail > 0) element.blur();
    press();
  });
  return element;
}

/** Gives an element its name for screen readers and its tooltip. */
export function withLabel<E extends HTMLElement>(element: E, name: string): E {
  element.setAttribute("aria-label", name);
  element.title = name;
  return element;
}

// These are called every frame, and touch the page only when something has changed.

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setShown(element: HTMLElement, shown: boolean): void {
  if (element.hidden === shown) element.hidden = !shown;
}

export function setStyle(element: HTMLElement | SVGElement, property: string, value: string | number): void {
  const text = typeof value === "number" ? value.toFixed(3) : value;
  if (element.style.getPropertyValue(property) !== text) element.style.setProperty(property, text);
}

export function setData(element: HTMLElement | SVGElement, key: string, value: string): void {
  if (element.dataset[key] !== value) element.dataset[key] = value;
}

/** Returns a function that says whether its arguments differ from those of its last call. */
export function changeDetector(): (...values: unknown[]) => boolean {
  let last: unknown[] | null = null;
  return (...values) => {
    const before = last;
    last = values;
    return before?.length !== values.length || values.some((value, index) => value !== before[index]);
  };
}

export function setOptions(select: HTMLSelectElement, options: [value: string, label: string][]): void {
  select.replaceChildren(...options.map(([value, label]) => new Option(label, value)));
}

/** Whether keys pressed here belong to a form field. */
export function isFormField(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("input, textarea, select");
}
