// Each surface material's texture, dust colour and skid mark colour.

import { Color, SRGBColorSpace, type Texture } from "three";
import { fractal, hash, SeededRandom } from "../util/random";
import { type Canvas2D, canvasTexture, disc, fill, fillPixels, sharedTexture } from "../util/textures";

export interface SurfaceStyle {
  dark: string;
  light: string;
  /** How lumpy it looks, and how many loose stones lie on a tile. */
  relief: number;
  stones: number;
  /** Joints across a tile, each way. */
  joints?: [number, number];
  /** What a wheel throws up from loose ground. Hard ground gives only tyre smoke. */
  dust?: string;
  /** The colour of a skid mark. */
  mark: string;
  shiny?: boolean;
}

export const TILE_M = 6;
const TILE_PX = 512;
const RUBBER = "#141416";

const SURFACE_STYLES: Record<string, SurfaceStyle> = {
  asphalt: { dark: "#626466", light: "#7f8182", relief: 0.45, stones: 900, mark: RUBBER },
  runway: { dark: "#515358", light: "#696b6e", relief: 0.3, stones: 300, mark: RUBBER },
  concrete: { dark: "#8d8c8a", light: "#b0aeaa", relief: 0.25, stones: 60, joints: [1, 1], mark: RUBBER },
  wood: { dark: "#8f6a42", light: "#c39a64", relief: 0.3, stones: 0, joints: [1, 16], mark: RUBBER },
  metal: {
    dark: "#6d757e",
    light: "#959ea6",
    relief: 0.1,
    stones: 0,
    joints: [4, 4],
    mark: RUBBER,
    shiny: true,
  },
  dirt: { dark: "#8c6f57", light: "#bd9e7e", relief: 1, stones: 700, dust: "#e6c8a2", mark: "#46301f" },
  gravel: { dark: "#6f6a63", light: "#a39c90", relief: 1.3, stones: 7000, dust: "#c4bcae", mark: "#403b35" },
  grass: { dark: "#567642", light: "#8ba35c", relief: 0.9, stones: 0, dust: "#94935a", mark: "#3a3319" },
  sand: { dark: "#c2a46e", light: "#e0c794", relief: 0.6, stones: 60, dust: "#ecd7a8", mark: "#8a6f42" },
  snow: { dark: "#c4d0e2", light: "#e6ecf5", relief: 0.4, stones: 0, dust: "#ffffff", mark: "#8496b3" },
  ice: { dark: "#7fb2d4", light: "#c3e2f2", relief: 0.15, stones: 0, mark: "#f2faff", shiny: true },
};

/** A project's own material gets a colour hashed from its name. */
export function surfaceStyleOf(material: string): SurfaceStyle {
  if (Object.hasOwn(SURFACE_STYLES, material)) return SURFACE_STYLES[material];
  const hue = Math.round(360 * [...material].reduce((sum, one) => hash(1e6 * sum, one.charCodeAt(0)), 0));
  return {
    dark: `hsl(${hue}, 18%, 36%)`,
    light: `hsl(${hue}, 18%, 52%)`,
    relief: 0.6,
    stones: 100,
    mark: RUBBER,
  };
}

export function surfaceTexture(material: string): Texture {
  return sharedTexture(`finish ${material}`, () =>
    canvasTexture(TILE_PX, TILE_PX, (pen) => drawSurface(pen, surfaceStyleOf(material))),
  );
}

function drawSurface(pen: Canvas2D, style: SurfaceStyle): void {
  const [dark, light] = [style.dark, style.light].map((css) =>
    new Color(css).getRGB(new Color(), SRGBColorSpace),
  );
  let behind = 0.5;
  fillPixels(pen, (u, v) => {
    // The slope of the lumps along a row stands in for the low sun on them.
    const lump = fractal(20 * u, 20 * v, 4, 20);
    const slope = u === 0 ? 0 : lump - behind;
    behind = lump;
    const lit = 1 + 1.1 * style.relief * slope + 0.13 * (hash(u * TILE_PX, v * TILE_PX) - 0.5);
    const mixed = (low: number, high: number) => (low + (high - low) * lump) * lit;
    return [mixed(dark.r, light.r), mixed(dark.g, light.g), mixed(dark.b, light.b), 1];
  });
  const rng = new SeededRandom(3);
  for (let stone = 0; stone < style.stones; stone++) {
    const [x, y] = [rng.between(4, TILE_PX - 4), rng.between(4, TILE_PX - 4)];
    const radius = 0.6 + 2.2 * style.relief * rng.between(0, 1) ** 4;
    disc(pen, "#0005", x + radius, y - radius / 2, radius);
    disc(pen, style.light, x, y, radius);
    disc(pen, "#fff2", x, y, radius);
  }
  const [columns, rows] = style.joints ?? [0, 0];
  for (let joint = 0; joint < columns; joint++)
    fill(pen, "#0006", (joint * TILE_PX) / columns, 0, 2, TILE_PX);
  for (let joint = 0; joint < rows; joint++) {
    fill(pen, `rgba(0,0,0,${rng.between(0, 0.14)})`, 0, (joint * TILE_PX) / rows, TILE_PX, TILE_PX / rows);
    fill(pen, "#0006", 0, (joint * TILE_PX) / rows, TILE_PX, 2);
  }
}
