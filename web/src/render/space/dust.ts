// Space dust: static particles around the camera, stretched by its speed.

import { Color, MathUtils, Vector3 } from "three";
import type { Streaks } from "../effects/streaks";
import { hash } from "../util/random";

const PARTICLE_COUNT = 260;
const CELL_M = 110;
const SMEAR_S = 0.06;
const COLOUR = new Color(0.55, 0.7, 1);
const [head, tail] = [new Vector3(), new Vector3()];

export function drawDust(streaks: Streaks, eye: Vector3, velocity: Vector3): void {
  const wrap = (index: number, axis: number) =>
    MathUtils.euclideanModulo(CELL_M * hash(index, axis) - eye.getComponent(axis), CELL_M) - CELL_M / 2;
  const brightness = MathUtils.clamp(velocity.length() / 150, 0.22, 0.8);
  for (let index = 0; index < PARTICLE_COUNT; index++) {
    const near =
      1 - MathUtils.smoothstep(head.set(wrap(index, 0), wrap(index, 1), wrap(index, 2)).length(), 25, 55);
    if (near === 0) continue;
    tail.copy(head.add(eye)).addScaledVector(velocity, SMEAR_S);
    streaks.addLine(head, tail, 0.06, COLOUR, brightness * near, 0.3);
  }
}
