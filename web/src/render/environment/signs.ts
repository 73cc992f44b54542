// Advertising boards for fictional companies.

import { PlaneGeometry, type Texture } from "three";
import { SeededRandom } from "../util/random";
import { canvasTexture, disc, drawText, fill, sharedTexture } from "../util/textures";

const SIGNS = [
  ["CRUMPLE", "DEMOLITION LEAGUE", "#d42b1e", "#fff6e4"],
  ["BENT AXLE", "PANEL BEATERS", "#f7c21c", "#1c1c22"],
  ["GRIPWORTHY", "TYRES THAT HANG ON", "#1557b0", "#ffffff"],
  ["SLUDGE 40", "THE THICKER OIL", "#f1ebdc", "#c2261b"],
  ["TOW & BEHOLD", "DAY AND NIGHT RECOVERY", "#1d1e24", "#ffb81f"],
  ["FIZZBONNET", "SHAKEN ORANGEADE", "#f0701a", "#ffffff"],
  ["NO CLAIMS", "WE NEVER PAY OUT", "#0f8a72", "#fff6e4"],
  ["SCRAP HEAVEN", "ANY CAR, ANY SHAPE", "#f1ebdc", "#173f8a"],
] as const;
const [WIDTH_PX, HEIGHT_PX] = [1024, 256];
export const SIGN_ASPECT = WIDTH_PX / HEIGHT_PX;

export function signTexture(): Texture {
  return sharedTexture("signs", () =>
    canvasTexture(WIDTH_PX, HEIGHT_PX * SIGNS.length, (pen) => {
      const rng = new SeededRandom(5);
      for (const [name, slogan, paper, ink] of SIGNS) {
        fill(pen, paper, 0, 0, WIDTH_PX, HEIGHT_PX);
        for (let square = 0; square < 24; square++) {
          const [column, row] = [square % 3, Math.floor(square / 3)];
          if ((column + row) % 2) continue;
          for (const left of [0, WIDTH_PX - 96]) fill(pen, ink, left + 32 * column, 32 * row, 32, 32);
        }
        drawText(pen, name, ink, WIDTH_PX / 2 - 6, 104, 150, 740);
        drawText(pen, slogan, ink, WIDTH_PX / 2, 206, 44, 700);
        for (let splash = 0; splash < 260; splash++) {
          const y = HEIGHT_PX - 8 - 170 * rng.between(0, 1) ** 3;
          disc(pen, "#4a332050", rng.between(0, WIDTH_PX), y, rng.between(1, 6));
        }
        pen.translate(0, HEIGHT_PX);
      }
    }),
  );
}

/** A board that faces -z and shows one of the signs. */
export function signBoard(index: number, width: number, height: number): PlaneGeometry {
  const board = new PlaneGeometry(width, height).rotateY(Math.PI);
  const { uv } = board.attributes;
  const row = SIGNS.length - 1 - (index % SIGNS.length);
  for (let corner = 0; corner < uv.count; corner++)
    uv.setY(corner, (row + 0.01 + 0.98 * uv.getY(corner)) / SIGNS.length);
  return board;
}
