// Elements shared by several HUD widgets: lives, driver names and health bars.

import { el, setData, setStyle, withLabel } from "../dom";
import { icon } from "../icons";
import type { Session } from "../session";

const MAX_HEARTS = 5;
const LOW_HEALTH = 0.3;
const FAIR_HEALTH = 0.6;

export function hearts(lives: number): HTMLElement {
  const shown =
    lives > MAX_HEARTS ? [icon("life"), `${lives}`] : Array.from({ length: lives }, () => icon("life"));
  return withLabel(el("span", "hearts", ...shown), livesText(lives));
}

export function livesText(lives: number): string {
  return lives === 1 ? "1 life" : `${lives} lives`;
}

/** A driver's name, marked with the colour of the car. */
export function driverName(session: Session, vehicle: string): HTMLElement {
  const element = el("span", "driver", el("bdi", "", session.nameOf(vehicle)));
  setStyle(element, "--livery", session.colourOf(vehicle));
  return element;
}

export function healthBar(): HTMLElement {
  return el("div", "bar", el("i", "bar-trail"), el("i", "bar-fill"));
}

export function setHealth(bar: HTMLElement, share: number): void {
  setStyle(bar, "--share", share);
  setData(bar, "level", share < LOW_HEALTH ? "low" : share < FAIR_HEALTH ? "fair" : "good");
}
