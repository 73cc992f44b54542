// Ignores accidental repeated presses, on screens where a press spends items.

const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PX = 30;

/** Drops the second half of a double click or tap, even if the first opened the screen, and a held key's repeats. */
export function ignoreRepeatedPresses(screen: HTMLElement): void {
  let lastOutside: PointerEvent | null = null;
  /** The press began outside, or follows one that did. A tap clicks whatever is under it when it ends. */
  let stray = false;
  const pressed = (event: PointerEvent) => {
    const inside = screen.contains(event.target as Node);
    stray = !inside || (lastOutside !== null && isDoubleTap(lastOutside, event));
    lastOutside = inside ? null : event;
  };
  const clicked = (event: MouseEvent) => {
    if (event.detail > 1 || (event.detail === 1 && stray)) event.stopPropagation();
  };
  addEventListener("pointerdown", pressed, { capture: true });
  screen.addEventListener("click", clicked, { capture: true });
  screen.addEventListener(
    "keydown",
    (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
  );
}

function isDoubleTap(first: PointerEvent, second: PointerEvent): boolean {
  const apart = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return second.timeStamp - first.timeStamp < DOUBLE_TAP_MS && apart < DOUBLE_TAP_PX;
}
