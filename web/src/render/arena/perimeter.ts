// Evenly spaced placements around a round or square arena.

import type { Venue } from "../../wire";
import { TAU } from "../util/random";

/** Something standing here with this yaw has the arena toward its -z, and `span` metres to itself. */
export interface Placement {
  x: number;
  z: number;
  yaw: number;
  span: number;
}

/** Placements `beyond` metres outside the edge and about `spacing` apart, or farther if that makes too many. */
export function perimeterPlacements(
  { shape, center, radius }: Venue,
  beyond: number,
  spacing: number,
  maxCount: number,
): Placement[] {
  const distance = radius + beyond;
  const round = shape === "circle";
  const perSide = Math.max(1, Math.round(Math.min(maxCount, ((round ? TAU : 8) * distance) / spacing) / 4));
  const span = round ? 2 * distance * Math.tan(Math.PI / (4 * perSide)) : (2 * distance) / perSide;
  return Array.from({ length: 4 * perSide }, (_, index) => {
    const yaw = round ? (TAU * index) / (4 * perSide) : (TAU * Math.floor(index / perSide)) / 4;
    const aside = round ? 0 : ((index % perSide) + 0.5) * span - distance;
    const [sin, cos] = [Math.sin(yaw), Math.cos(yaw)];
    return {
      x: center[0] + distance * sin + aside * cos,
      z: center[1] + distance * cos - aside * sin,
      yaw,
      span,
    };
  });
}
