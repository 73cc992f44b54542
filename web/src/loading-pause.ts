// Pauses the world while the scene loads, or a slow machine would miss the countdown.

import type { Send } from "./net/connection";
import type { Session } from "./session";
import { readStored, writeStored } from "./storage";

/** The first frames compile shaders, and can take seconds. */
const WARM_UP_FRAMES = 4;

export class LoadingPause {
  private state: "idle" | "paused" | "resuming" = "idle";
  private frames = 0;

  constructor(private readonly send: Send) {}

  begin({ status, alone }: Session): void {
    // A page that was reloaded while it loaded finds its own pause still in force.
    const ours = readStored("loading", "sessionStorage") === true;
    if (!status.host || (!ours && (status.paused || !alone))) return;
    this.frames = 0;
    this.pause(true);
  }

  /** Call it after each drawn frame. Returns whether the game is ready to be seen. */
  drawn({ status }: Session): boolean {
    if (this.state === "paused" && ++this.frames >= WARM_UP_FRAMES) this.pause(false);
    else if (this.state === "resuming" && (!status.paused || ++this.frames > 3 * WARM_UP_FRAMES))
      this.state = "idle";
    return this.state === "idle";
  }

  private pause(paused: boolean): void {
    this.state = paused ? "paused" : "resuming";
    writeStored("loading", paused, "sessionStorage");
    this.send({ type: "pause", paused });
  }
}
