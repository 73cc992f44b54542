// Picks the graphics quality from frame times, unless the player has chosen one.

import type { Quality } from "./view";

export const QUALITY_CHOICES = ["auto", "low", "medium", "high"] as const;
export type QualityChoice = (typeof QUALITY_CHOICES)[number];

const LEVELS: Quality[] = ["low", "medium", "high"];
const SAMPLE_WINDOW_S = 1.5;
const MIN_FRAMES = 5;
/** Above this median frame time, a level steps down. The last step costs most, so it is taken late. */
const TOO_SLOW_S: Record<Quality, number> = { high: 1 / 45, medium: 1 / 27, low: Infinity };
const SMOOTH_S = 1 / 57;
/** Smooth sample windows in a row before the next level up is tried. Each step down doubles it. */
const INITIAL_WINDOWS_TO_RAISE = 6;

export class QualityGovernor {
  private level: Quality = "high";
  private frames: number[] = [];
  private elapsed = 0;
  private smoothWindows = 0;
  private windowsToRaise = INITIAL_WINDOWS_TO_RAISE;

  constructor(
    private readonly apply: (quality: Quality) => void,
    public choice: QualityChoice,
  ) {
    this.choose(choice);
  }

  choose(choice: QualityChoice): void {
    this.choice = choice;
    this.set(choice === "auto" ? this.level : choice);
  }

  measure(seconds: number): void {
    if (this.choice !== "auto") return;
    this.frames.push(seconds);
    this.elapsed += seconds;
    if (this.elapsed < SAMPLE_WINDOW_S || this.frames.length < MIN_FRAMES) return;
    // The median, so that one long frame for loading or a hidden tab is ignored.
    const median = this.frames.sort((a, b) => a - b)[this.frames.length >> 1];
    this.frames = [];
    this.elapsed = 0;
    this.smoothWindows = median < SMOOTH_S ? this.smoothWindows + 1 : 0;
    const index = LEVELS.indexOf(this.level);
    if (median > TOO_SLOW_S[this.level]) {
      this.windowsToRaise *= 2;
      this.set(LEVELS[index - 1]);
    } else if (this.smoothWindows >= this.windowsToRaise && this.level !== "high") {
      this.set(LEVELS[index + 1]);
    }
  }

  private set(level: Quality): void {
    this.level = level;
    this.smoothWindows = 0;
    this.apply(level);
  }
}
