// The camera's heading and pitch while the player is on foot. Walking is relative to the heading.

import { clamp, groundSpeed } from "../maths";
import type { PersonFrame } from "../wire";

const PITCH_RAD = { min: -0.25, initial: 0.26, max: 1.2 };
/** Left alone for this long, the camera drifts round behind someone who walks across it. */
const FOLLOWS_AFTER_S = 1.2;
const FOLLOW_RAD_PER_M = 0.2;

export class LookAngles {
  heading = 0;
  /** How far it looks down. */
  pitch = PITCH_RAD.initial;
  private idleS = Infinity;

  startBehind(yaw: number): void {
    [this.heading, this.pitch] = [yaw, PITCH_RAD.initial];
  }

  turn(rightRad: number, downRad: number): void {
    if (rightRad === 0 && downRad === 0) return;
    this.heading -= rightRad;
    this.pitch = clamp(this.pitch + downRad, PITCH_RAD.min, PITCH_RAD.max);
    this.idleS = 0;
  }

  follow({ vel }: PersonFrame, seconds: number): void {
    this.idleS += seconds;
    if (this.idleS < FOLLOWS_AFTER_S) return;
    const across = Math.sin(Math.atan2(vel[0], vel[2]) - this.heading);
    this.heading += FOLLOW_RAD_PER_M * groundSpeed(vel) * across * seconds;
  }
}
