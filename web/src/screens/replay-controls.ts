// A replay's controls: play, scrub, speed and whom to watch.

import { button, changeDetector, el, setOptions, setShown, setText, withLabel } from "../dom";
import { clockTime } from "../format";
import type { RunCommand } from "../hud/toolbar";
import { icon } from "../icons";
import { clamp } from "../maths";
import type { Send } from "../net/connection";
import type { FrameContext } from "../session";

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4];
const SEEK_GAP_S = 0.08;
/** After a seek the bar keeps its place this long, while the frames of the old place run out. */
const SEEK_SETTLES_S = 0.4;
/** Seconds to skip, by key or by the gamepad's stick. */
const SKIPS_S: Record<string, number | undefined> = {
  ArrowLeft: -5,
  ArrowRight: 5,
  ArrowDown: -1,
  ArrowUp: 1,
  PageDown: -30,
  PageUp: 30,
  Home: -Infinity,
  End: Infinity,
  "axis0-": -5,
  "axis0+": 5,
};

export class ReplayControls {
  readonly element: HTMLElement;
  private readonly play: HTMLButtonElement;
  private readonly bar = withLabel(el("input"), "Position");
  private readonly time = el("span", "time");
  private readonly speeds: HTMLButtonElement[];
  private readonly car = withLabel(el("select"), "Car to watch");
  private readonly changed = changeDetector();
  private wanted: number | null = null;
  private lastSeekAt = -Infinity;
  private dragging = false;
  private hz = 0;

  constructor(
    private readonly send: Send,
    run: RunCommand,
    watch: (vehicle: string) => void,
  ) {
    this.play = button("", () => run("pause"), "play");
    this.bar.type = "range";
    this.bar.addEventListener("input", () => {
      this.wanted = this.bar.valueAsNumber;
    });
    // A focused field keeps its keys from the page, and by itself would move by one tick.
    this.bar.addEventListener("keydown", (event) => {
      if (!(event.ctrlKey || event.altKey || event.metaKey) && this.press(event.code)) event.preventDefault();
    });
    this.bar.addEventListener("pointerdown", () => {
      this.dragging = true;
    });
    for (const ending of ["pointerup", "pointercancel"]) {
      addEventListener(ending, () => {
        if (this.dragging) this.bar.blur();
        this.dragging = false;
      });
    }
    this.speeds = SPEEDS.map((speed) => button(`${speed}×`, () => send({ type: "pace", speed })));
    this.car.addEventListener("change", () => {
      watch(this.car.value);
      this.car.blur();
    });
    const speeds = el("div", "choice", ...this.speeds);
    this.element = el("div", "transport", this.play, this.time, this.bar, speeds, this.car);
    setShown(this.element, false);
  }

  /** Space plays and pauses, and the rest skip. Returns whether the input was one of them. */
  press(input: string): boolean {
    if (this.element.hidden || this.bar.disabled) return false;
    const skip = SKIPS_S[input];
    if (skip !== undefined) {
      const tick = (this.wanted ?? this.bar.valueAsNumber) + skip * this.hz;
      this.wanted = clamp(tick, Number(this.bar.min), Number(this.bar.max));
      return true;
    }
    // Space belongs to a button that has the focus.
    const playing = input === "Space" && !(document.activeElement instanceof HTMLButtonElement);
    if (playing) this.play.click();
    return playing;
  }

  update({ session, view, subject, now }: FrameContext): void {
    const { span, paused, speed, host } = session.status;
    setShown(this.element, span !== null);
    if (!span) return;
    this.hz = session.scene.hz;
    if (this.changed(session)) {
      Object.assign(this.bar, { min: span[0], max: span[1] });
      withLabel(this.play, paused ? "Play" : "Pause").replaceChildren(icon(paused ? "play" : "pause"));
      for (const [index, one] of this.speeds.entries()) one.ariaPressed = String(SPEEDS[index] === speed);
      for (const control of [this.play, this.bar, ...this.speeds]) control.disabled = !host;
      setOptions(
        this.car,
        [...session.actors.keys()].map((id) => [id, session.nameOf(id)]),
      );
    }
    if (this.wanted !== null && now - this.lastSeekAt > SEEK_GAP_S) {
      this.send({ type: "seek", tick: this.wanted });
      this.bar.valueAsNumber = this.wanted;
      this.wanted = null;
      this.lastSeekAt = now;
    }
    const seeking = this.dragging || this.wanted !== null || now - this.lastSeekAt < SEEK_SETTLES_S;
    if (!seeking) this.bar.valueAsNumber = Math.round(view.tick);
    if (document.activeElement !== this.car) this.car.value = subject ?? "";
    const [elapsed, length] = [view.tick, span[1]].map((tick) => Math.floor((tick - span[0]) / this.hz));
    setText(this.time, `${clockTime(elapsed)} / ${clockTime(length)}`);
    this.bar.ariaValueText = this.time.textContent;
  }
}
