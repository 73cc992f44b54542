// The walls and roof of a drive-through garage, and the workbench of smaller stations.

import type { Triple } from "../../util/mesh-builder";
import type { BuildingBuilder } from "./building-builder";

const [RED, YELLOW, BLACK, WHITE, STEEL] = ["#cf2e22", "#f5bd1f", "#202024", "#efe9dc", "#4a515b"];

/** A side wall, which runs along its own z. */
export function garageWall(builder: BuildingBuilder, [width, height, length]: Triple): void {
  builder.walls("ribs", "#e8ecee", [width, height, length]);
  builder.block([width + 0.1, 1.2, length + 0.1], RED, 0);
  const stripes = Math.min(40, Math.round(height / 0.6));
  for (const end of [-1, 1]) {
    for (let stripe = 0; stripe < stripes; stripe++) {
      const size: Triple = [width + 0.3, height / stripes, 0.5];
      builder.block(size, stripe % 2 ? BLACK : YELLOW, stripe * size[1], 0, (end * length) / 2);
    }
  }
}

/** A flat roof, with a sign over each open end. */
export function garageRoof(builder: BuildingBuilder, [width, height, length]: Triple): void {
  builder.block([width, height, length], "#c9ccd0", 0);
  builder.block([width + 0.6, height, length + 0.6], RED, 0.1);
  const sign = Math.min(width / 5, 3);
  for (const end of [-1, 1]) {
    builder.block([4 * sign + 0.4, sign + 0.4, 0.3], BLACK, 0.2, 0, end * (length / 2 + 0.3));
    builder.garageSign(4 * sign, sign, 0.4, end * (length / 2 + 0.47));
    for (const x of [-0.25, 0.25])
      builder.block([0.4, 0.1, 0.3 * length], "#fff6dc", -0.1, x * width, 0.22 * end * length);
  }
}

/** A red tool chest under a board of tools. Its front faces its own +z. */
export function workbench(builder: BuildingBuilder, [width, height, length]: Triple): void {
  const top = 0.45 * height;
  builder.block([width, top, length], RED, 0);
  builder.block([width + 0.1, 0.08, length + 0.1], "#b98a55", top);
  for (const x of [-0.25, 0.25]) {
    for (const share of [0.25, 0.5, 0.75])
      builder.block([0.36 * width, 0.04, length + 0.08], WHITE, share * top, x * width);
  }
  builder.block([width, height - top, 0.1], YELLOW, top, 0, 0.05 - length / 2);
  for (let tool = 0; tool < 7; tool++) {
    const [x, long] = [((tool - 3) / 8) * width, builder.rng.between(0.2, 0.35) * height];
    builder.block([0.06, long, 0.18], STEEL, 0.9 * height - long, x, 0.05 - length / 2);
    builder.block([0.18, 0.1, 0.2], STEEL, 0.88 * height, x, 0.05 - length / 2);
  }
}
