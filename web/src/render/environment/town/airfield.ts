// The paint on runways and helipads, which are patches of the ground made of "runway".

import type { Surface } from "../../../wire";
import { TAU } from "../../util/random";
import { circle, type Paving, type Point2, Polyline } from "./paving";
import { PAINT } from "./streets";

export function paintAirfield(paving: Paving, surfaces: Surface[]): void {
  for (const { material, center, size, yaw, round } of surfaces) {
    if (material !== "runway") continue;
    const [width, length] = [Math.min(...size), Math.max(...size)];
    const line = Polyline.through(center, size[0] > size[1] ? yaw + TAU / 4 : yaw, length);
    if (round) paintHelipad(paving, line, center);
    else for (const way of [line, line.reversed()]) paintApproach(paving, way, width);
  }
}

/** One half of a runway, from its threshold. */
function paintApproach(paving: Paving, line: Polyline, width: number): void {
  const half = line.length / 2;
  for (let along = 48; along + 18 < half; along += 32) paving.strip(line, along, along + 18, 0, 0.7, PAINT);
  paving.strip(line, 1, 2.2, 0, 0.94 * width, PAINT);
  for (const side of [-width, width]) {
    paving.strip(line, 1, half, 0.47 * side, 0.6, PAINT);
    for (const key of [0.08, 0.18, 0.28, 0.38])
      paving.strip(line, 6, Math.min(half, 30), key * side, 0.055 * width, PAINT);
    paving.strip(line, 0.36 * half, 0.45 * half, 0.25 * side, 0.13 * width, PAINT);
    for (const mark of [0.2, 0.28])
      paving.strip(line, 0.62 * half, 0.67 * half, mark * side, 0.04 * width, PAINT);
  }
}

function paintHelipad(paving: Paving, line: Polyline, middle: Point2): void {
  const radius = line.length / 2;
  const ring = new Polyline(circle(middle, 0.85 * radius));
  for (let along = 0; along < ring.length; along++)
    paving.strip(ring, along, along + 1, 0, 0.07 * radius, "#f5bd1f");
  for (const side of [-0.28, 0.28])
    paving.strip(line, 0.55 * radius, 1.45 * radius, side * radius, 0.12 * radius, PAINT);
  paving.strip(line, 0.94 * radius, 1.06 * radius, 0, 0.56 * radius, PAINT);
}
