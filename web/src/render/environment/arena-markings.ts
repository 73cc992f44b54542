// The texture of painted lines and old tyre tracks on an arena's floor.

import type { Texture } from "three";
import type { Venue } from "../../wire";
import { SeededRandom, TAU } from "../util/random";
import { type Canvas2D, canvasTexture, drawText } from "../util/textures";
import type { SurfaceStyle } from "./surface-styles";
import { paintLanes, type TestLane } from "./test-lanes";

const SIDE_PX = 2048;
const HALF_TRACK_M = 0.78;

/** Covers the square around the arena, and is clear wherever the ground shows as it is. */
export function drawMarkings(venue: Venue, style: SurfaceStyle, lanes: TestLane[] | null): Texture {
  const texture = canvasTexture(SIDE_PX, SIDE_PX, (pen) => {
    pen.translate(SIDE_PX / 2, SIDE_PX / 2);
    pen.scale(SIDE_PX / 2 / venue.radius, SIDE_PX / 2 / venue.radius);
    if (lanes) paintLanes(pen, venue, lanes);
    else paintLines(pen, venue, style);
    paintTyreTracks(pen, venue.radius, style);
    if (venue.edge === "drop") paintEdgeWarning(pen, venue.radius);
  });
  texture.flipY = false;
  return texture;
}

function circle(pen: Canvas2D, colour: string, radius: number, width: number): void {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width }).beginPath();
  pen.arc(0, 0, radius, 0, TAU);
  pen.stroke();
}

function paintLines(pen: Canvas2D, { radius }: Venue, style: SurfaceStyle): void {
  const badge = Math.min(6.5, radius / 4);
  pen.globalAlpha = style.dust ? 0.5 : 0.85;
  if (!style.dust) {
    circle(pen, "#b8352a", badge / 2, badge);
    circle(pen, "#27567f", radius * 0.52, radius * 0.07);
    circle(pen, "#f4eee0", radius * 0.76, 0.25);
  }
  circle(pen, "#f4eee0", badge, 0.35);
  pen.save();
  pen.scale(badge / 100, badge / 100);
  drawText(pen, "CRUMPLE", "#f4eee0", 0, 2, 44, 172);
  pen.restore();
}

function paintTyreTracks(pen: Canvas2D, radius: number, style: SurfaceStyle): void {
  const rng = new SeededRandom(11);
  for (let car = 0; car < (style.dust ? 120 : 36); car++) {
    const lapping = car % 3 === 0;
    const bend = lapping ? rng.between(0.62, 0.94) * radius : rng.between(3, Math.min(radius, 30));
    const [x, z] = [0, 0].map(() => rng.spread(lapping ? 2 : 0.75 * radius));
    const [start, sweep, depth] = [rng.between(0, TAU), rng.between(1, 3.6), rng.between(0.03, 0.085)];
    for (const side of [-HALF_TRACK_M, HALF_TRACK_M]) {
      const stroke = (colour: string, alpha: number, width: number, shift: number, trim: number) => {
        Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha, lineWidth: width }).beginPath();
        pen.arc(
          x + shift,
          z - shift,
          Math.abs(bend + side),
          start + trim * sweep,
          start + (1 - trim) * sweep,
        );
        pen.stroke();
      };
      // A rut has a sunlit lip, and deepens toward its middle.
      if (style.dust) stroke(style.dust, 2.2 * depth, 0.16, 0.17, 0.08);
      for (const trim of [0, 0.1, 0.22]) stroke(style.mark, depth, 0.3, 0, trim);
      if (style.dust) pen.setLineDash([0.09, 0.12]);
      stroke(style.mark, 1.3 * depth, 0.24, 0, 0.15);
      pen.setLineDash([]);
    }
  }
}

function paintEdgeWarning(pen: Canvas2D, radius: number): void {
  const stripe = (TAU * (radius - 0.6)) / (2 * Math.round(radius * 2));
  pen.globalAlpha = 0.95;
  circle(pen, "#f5bd1f", radius - 0.6, 1.3);
  pen.setLineDash([stripe, stripe]);
  circle(pen, "#1d1d20", radius - 0.6, 1.3);
}
