// The tick being shown. It runs on the page's clock, a little behind the newest frame. Frames arrive unevenly,
// so it never follows them directly: it runs slightly fast or slow until the worst recent arrival is just in time.

import { clamp } from "../maths";

const START_BEHIND_TICKS = 2;
const SPARE_TICKS = 0.75;
const JITTER_WINDOW_S = 1.5;
const TRIM_PER_TICK = 0.02;
const MIN_TRIM = -0.1;
const MAX_TRIM = 0.25;
const TRIM_RESPONSE_S = 0.25;
/** Further behind than this, it skips ahead instead of speeding up. */
const MAX_LAG_S = 0.5;

export class Playhead {
  tick = 0;
  private trim = 0;
  /** Ticks that an untrimmed clock would have counted. */
  private steady = 0;
  /** How far the newest frame was ahead of `steady`, at each recent sample. */
  private leads: { at: number; lead: number }[] = [];

  restartAt(newest: number): void {
    this.tick = newest - START_BEHIND_TICKS;
    this.reset();
  }

  advance(seconds: number, newest: number, hz: number, speed: number): void {
    const step = seconds * hz * speed;
    const ticksPerSecond = hz * Math.max(1, speed);
    this.steady += step;
    this.tick = Math.min(newest, this.tick + step * (1 + this.trim));
    if (newest - this.tick > MAX_LAG_S * ticksPerSecond) this.restartAt(newest);

    this.leads.push({ at: this.steady, lead: newest - this.steady });
    while (this.leads[0].at < this.steady - JITTER_WINDOW_S * ticksPerSecond) this.leads.shift();
    const worst = this.leads.reduce((min, sample) => Math.min(min, sample.lead), Infinity);
    const spare = this.steady + worst - this.tick;
    const wanted = clamp((spare - SPARE_TICKS) * TRIM_PER_TICK, MIN_TRIM, MAX_TRIM);
    this.trim += (wanted - this.trim) * Math.min(1, seconds / TRIM_RESPONSE_S);
  }

  /** While paused: plays out the frames that have arrived, and stops on the last. */
  settle(seconds: number, newest: number, hz: number): void {
    this.tick = Math.min(newest, Math.max(this.tick + seconds * hz, newest - MAX_LAG_S * hz));
    this.reset();
  }

  private reset(): void {
    this.leads = [];
    this.trim = 0;
  }
}
