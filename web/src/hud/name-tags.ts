// Name tags and health bars over other vehicles and players.

import { el, setShown, setStyle, setText } from "../dom";
import { clamp } from "../maths";
import { type FrameContext, healthShare, standingOf } from "../session";
import type { Renderer } from "../view";
import { healthBar, setHealth } from "./common";

const FULL_SIZE_WITHIN_M = 16;
const MIN_SCALE = 0.7;
const MAX_DISTANCE_M = 75;
/** A label this close to a nearer one, in rem, would be unreadable, and fades. */
const CROWDED_REM = { x: 4.6, y: 1.5 };

interface Label {
  element: HTMLElement;
  name: HTMLElement;
  bar: HTMLElement;
}

export class NameTags {
  readonly element = el("div", "labels");
  private readonly labels = new Map<string, Label>();
  private remPx = 0;

  constructor(private readonly renderer: Renderer) {
    new ResizeObserver(() => {
      this.remPx = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    }).observe(this.element);
  }

  update({ session, view, state, subject }: FrameContext): void {
    const walkers = Object.keys(session.status.names).filter((id) => view.people.has(id));
    const places = [...view.vehicles.keys(), ...walkers]
      .filter((id) => id !== subject && id !== session.status.player && !standingOf(state, id)?.out)
      .filter((id) => !session.actors.get(id)?.plain || id in session.status.names)
      .flatMap((id) => {
        const place = this.renderer.project(id);
        return place && place.distance < MAX_DISTANCE_M ? [{ id, ...place }] : [];
      })
      .sort((a, b) => a.distance - b.distance);
    for (const [id, { element }] of this.labels) {
      setShown(
        element,
        places.some((place) => place.id === id),
      );
      if (!view.vehicles.has(id) && !walkers.includes(id) && this.labels.delete(id)) element.remove();
    }
    const clear: typeof places = [];
    for (const place of places) {
      const { element, name, bar } = this.labels.get(place.id) ?? this.add(place.id);
      const scale = clamp(Math.sqrt(FULL_SIZE_WITHIN_M / place.distance), MIN_SCALE, 1);
      const crowded = clear.some(
        ({ x, y }) =>
          Math.abs(x - place.x) < CROWDED_REM.x * this.remPx * scale &&
          Math.abs(y - place.y) < CROWDED_REM.y * this.remPx * scale,
      );
      if (!crowded) clear.push(place);
      const share = healthShare(view, place.id);
      setText(name, session.nameOf(place.id));
      setShown(bar, share !== null);
      setHealth(bar, share ?? 1);
      element.classList.toggle("crowded", crowded);
      element.classList.toggle("human", place.id in session.status.names);
      const at = `translate(${place.x.toFixed(1)}px, ${place.y.toFixed(1)}px)`;
      setStyle(element, "transform", `${at} scale(${scale.toFixed(2)}) translate(-50%, -100%)`);
    }
  }

  private add(id: string): Label {
    const [name, bar] = [el("bdi"), healthBar()];
    const label = { element: el("div", "label", name, bar), name, bar };
    this.element.append(label.element);
    this.labels.set(id, label);
    return label;
  }
}
