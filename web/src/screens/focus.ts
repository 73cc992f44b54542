// Moving through a screen's buttons with the arrow keys or a gamepad.

const STEPS: Record<string, number | undefined> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  button12: -1,
  button14: -1,
  button13: 1,
  button15: 1,
  "axis1-": -1,
  "axis1+": 1,
};
const CONFIRM = "button0";

/** Returns whether the input was handled. */
export function navigate(screen: HTMLElement, input: string): boolean {
  const buttons = [...screen.querySelectorAll<HTMLElement>("button:enabled:not([hidden])")];
  const index = buttons.indexOf(document.activeElement as HTMLElement);
  const step = STEPS[input];
  if (step) buttons.at(index < 0 ? 0 : (index + step) % buttons.length)?.focus();
  else if (input === CONFIRM) buttons[Math.max(0, index)]?.click();
  return step !== undefined || input === CONFIRM;
}
