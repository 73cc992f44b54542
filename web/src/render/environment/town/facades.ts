// Walls with windows. They are drawn pale, and each building tints its own.

import type { Texture } from "three";
import { SeededRandom } from "../../util/random";
import { type Canvas2D, canvasTexture, drawText, fill, sharedTexture } from "../../util/textures";

export type Facade = "sash" | "balcony" | "ribbon" | "glass" | "shops" | "ribs";

/** A texture holds this many bays and storeys, so that not every window is the same. */
export const CELLS = 4;
const CELL_PX = 128;
const PANES = ["#27384a", "#2f4559", "#1e2c3a", "#3d566b", "#33475a", "#243444"];
const SHOPS = [
  ["BAKERY", "#b5402f"],
  ["SPARES", "#1f5fa8"],
  ["CAFE", "#1c7a5a"],
  ["BOOKS", "#c98a1b"],
  ["FISH", "#1b8a9c"],
  ["BANK", "#33363d"],
  ["TYRES", "#d2561c"],
  ["GROCER", "#5b8a2a"],
] as const;

function window(pen: Canvas2D, rng: SeededRandom, x: number, y: number, width: number, height: number): void {
  fill(pen, "#fff", x - 4, y - 4, width + 8, height + 8);
  fill(pen, rng.chance(0.08) ? "#e8c27a" : rng.pick(PANES), x, y, width, height);
  if (rng.chance(0.4)) fill(pen, "#c9c4b6", x, y, width, height * rng.between(0.15, 0.5));
  fill(pen, "#0005", x, y, width, 5);
  fill(pen, "#f4f4f4", x + width / 2 - 1.5, y, 3, height);
}

const BAYS: Record<Facade, (pen: Canvas2D, rng: SeededRandom, cell: number) => void> = {
  sash(pen, rng) {
    window(pen, rng, 41, 30, 46, 62);
    fill(pen, "#f4f4f4", 41, 54, 46, 3);
    fill(pen, "#0004", 33, 96, 62, 5);
    fill(pen, "#0001", 0, 122, CELL_PX, 6);
  },
  balcony(pen, rng, cell) {
    if (cell % 2) return window(pen, rng, 34, 32, 60, 52);
    window(pen, rng, 24, 24, 80, 86);
    for (let bar = 14; bar <= 112; bar += 7) fill(pen, "#e8e8e8", bar, 78, 2, 36);
    fill(pen, "#fff", 12, 76, 104, 4);
    fill(pen, "#fff", 12, 110, 104, 8);
    fill(pen, "#0004", 12, 118, 104, 8);
  },
  ribbon(pen, rng) {
    for (const x of [0, 64]) fill(pen, rng.pick(PANES), x, 28, 64, 64);
    for (const x of [0, 64]) fill(pen, "#aab", x, 28, 3, 64);
    fill(pen, "#0005", 0, 28, CELL_PX, 6);
  },
  glass(pen, rng) {
    for (const x of [0, 64]) fill(pen, `hsl(207, 34%, ${rng.between(46, 58)}%)`, x, 0, 64, CELL_PX);
    fill(pen, "#12263866", 0, 98, CELL_PX, 30);
    for (const x of [0, 64]) fill(pen, "#d5dde4", x, 0, 3, CELL_PX);
    fill(pen, "#d5dde4", 0, 96, CELL_PX, 3);
  },
  shops(pen, rng, cell) {
    const [name, colour] = SHOPS[(3 * cell) % SHOPS.length];
    fill(pen, colour, 5, 10, 118, 118);
    drawText(pen, name, "#fff6e4", 64, 27, 21, 84);
    fill(pen, "#22303c", 11, 44, 76, 66);
    fill(pen, "#22303c", 94, 44, 22, 82);
    for (let ware = 15; ware < 80; ware += 12) {
      const height = rng.between(8, 26);
      fill(pen, `hsl(${rng.between(0, 360)}, 35%, 52%)`, ware, 108 - height, 8, height);
    }
    for (let stripe = 0; stripe < 14; stripe++)
      fill(pen, stripe % 2 ? colour : "#f4eee0", 8 + 8 * stripe, 42, 8, 14);
  },
  ribs(pen) {
    for (let rib = 0; rib < CELL_PX; rib += 16) fill(pen, "#0003", rib, 0, 5, CELL_PX);
  },
};

export function facadeTexture(facade: Facade): Texture {
  return sharedTexture(`facade ${facade}`, () =>
    canvasTexture(CELLS * CELL_PX, CELLS * CELL_PX, (pen) => {
      const rng = new SeededRandom(21);
      fill(pen, "#e6e3dd", 0, 0, CELLS * CELL_PX, CELLS * CELL_PX);
      for (let cell = 0; cell < CELLS * CELLS; cell++) {
        pen.setTransform(1, 0, 0, 1, (cell % CELLS) * CELL_PX, Math.floor(cell / CELLS) * CELL_PX);
        BAYS[facade](pen, rng, cell);
      }
    }),
  );
}
