// A ship's radar, with its shields as arcs round the rim.

import type { Scan } from "./contacts";
import { CONTACT_COLOURS } from "./contacts";

const SHIELD_ARC_RAD = 1.3;

export function drawRadar(pen: CanvasRenderingContext2D, { ship, contacts }: Scan, radius: number): void {
  const range = Math.max(1, ship.sight);
  const arc = (size: number, from = 0, to = 2 * Math.PI) => {
    pen.beginPath();
    pen.arc(0, 0, size, from, to);
  };
  pen.fillStyle = "rgb(6 14 26 / 72%)";
  arc(radius);
  pen.fill();
  pen.strokeStyle = "rgb(120 190 255 / 28%)";
  pen.lineWidth = 1;
  for (const share of [1, 0.66, 0.33]) {
    arc(share * radius);
    pen.stroke();
  }
  pen.stroke(new Path2D(`M${-0.64 * radius} ${-0.77 * radius}L0 0L${0.64 * radius} ${-0.77 * radius}`));
  for (const { side, localPosition } of contacts) {
    // A square-root scale magnifies the centre, where the fighting is.
    const scale =
      (0.94 * radius * Math.sqrt(Math.min(1, localPosition.length() / range))) /
      (localPosition.length() || 1);
    const [x, y, rise] = [-localPosition.x * scale, -localPosition.z * scale, 0.4 * localPosition.y * scale];
    const dot = radius * (side === "dock" ? 0.055 : 0.04);
    pen.fillStyle = pen.strokeStyle = CONTACT_COLOURS[side];
    pen.stroke(new Path2D(`M${x} ${y}v${-rise}`));
    pen.fillRect(x - dot, y - rise - dot, 2 * dot, 2 * dot);
  }
  pen.fillStyle = CONTACT_COLOURS.sight;
  pen.fill(new Path2D(`M0 ${-0.08 * radius}l${0.055 * radius} ${0.14 * radius}h${-0.11 * radius}z`));
  pen.lineWidth = 0.09 * radius;
  for (const [label, share, side] of [
    ["FORE", ship.fore, -1],
    ["AFT", ship.aft, 1],
  ] as const) {
    const stroke = (ink: string, part: number) => {
      pen.strokeStyle = ink;
      arc(
        1.12 * radius,
        (side * Math.PI) / 2 - SHIELD_ARC_RAD * part,
        (side * Math.PI) / 2 + SHIELD_ARC_RAD * part,
      );
      pen.stroke();
    };
    stroke(share > 0 ? "rgb(255 255 255 / 14%)" : "rgb(255 70 55 / 45%)", 1);
    stroke(share > 0.25 ? CONTACT_COLOURS.friend : CONTACT_COLOURS.enemy, share);
    pen.fillText(`${label} ${Math.round(100 * share)}%`, 0, side * 1.33 * radius);
  }
}
