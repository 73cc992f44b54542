// Scalar, vector and angle helpers.

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

export function lerp(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function distance(a: readonly number[], b: readonly number[]): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
}

export function groundSpeed(velocity: readonly number[]): number {
  return Math.hypot(velocity[0], velocity[2]);
}

/** The same turn, the short way round. */
export function wrapAngle(angle: number): number {
  return angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
}

/** The yaw of a rotation. */
export function headingOf([x, y, z, w]: readonly number[]): number {
  return Math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y));
}
