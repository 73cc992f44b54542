// Seeded random numbers and noise, so that scenery looks the same on every visit and in every tab.

import { MathUtils } from "three";

export const TAU = 2 * Math.PI;

/** From 0 to 1, and always the same for the same whole numbers. */
export function hash(x: number, y = 0, z = 0): number {
  let bits = Math.imul(x, 0x27d4eb2d) ^ Math.imul(y, 0x165667b1) ^ Math.imul(z, 0x2c1b3c6d) ^ 0x5bd1e995;
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export class SeededRandom {
  private draws = 0;

  constructor(private readonly seed: number) {}

  between(low: number, high: number): number {
    return low + (high - low) * hash(this.seed, this.draws++, 7);
  }

  /** From minus `limit` to `limit`. */
  spread(limit: number): number {
    return this.between(-limit, limit);
  }

  chance(share: number): boolean {
    return this.between(0, 1) < share;
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.between(0, choices.length))];
  }
}

/** Smooth noise from 0 to 1 that repeats every `period`. */
export function noise(x: number, y: number, period = 4096): number {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const [across, along] = [MathUtils.smoothstep(x - column, 0, 1), MathUtils.smoothstep(y - row, 0, 1)];
  const corner = (right: number, down: number) =>
    hash((column + right) % period, (row + down) % period, period);
  return MathUtils.lerp(
    MathUtils.lerp(corner(0, 0), corner(1, 0), across),
    MathUtils.lerp(corner(0, 1), corner(1, 1), across),
    along,
  );
}

/** Fractal noise: a sum of octaves. */
export function fractal(x: number, y: number, octaves: number, period = 4096): number {
  let [sum, total] = [0, 0];
  for (let octave = 0; octave < octaves; octave++) {
    const [scale, weight] = [2 ** octave, 0.58 ** octave];
    sum += weight * noise(x * scale, y * scale, period * scale);
    total += weight;
  }
  return sum / total;
}
