// Procedural particle textures.

import { MathUtils, type Texture } from "three";
import { fractal } from "../util/random";
import { canvasTexture, fillPixels, sharedTexture } from "../util/textures";

const { smoothstep } = MathUtils;

/** Two by two billowing puffs, lit from above. */
export function puffSprite(): Texture {
  return sharedTexture("puff", () =>
    canvasTexture(256, 256, (pen) =>
      fillPixels(pen, (u, v) => {
        const [x, y] = [((2 * u) % 1) * 2 - 1, ((2 * v) % 1) * 2 - 1];
        const billow = fractal(9 * u + 3, 9 * v + 3, 4);
        const density = 1 - smoothstep(Math.hypot(x, y) + 0.95 * (0.55 - billow), 0.2, 0.88);
        const lit = 0.78 - 0.2 * y + 1.1 * (billow - fractal(9 * u + 2.9, 9 * v + 2.8, 4));
        return [lit, lit, lit, density * (1 - smoothstep(Math.hypot(x, y), 0.8, 0.98))];
      }),
    ),
  );
}

export function ringSprite(): Texture {
  return sharedTexture("ring", () =>
    canvasTexture(128, 128, (pen) =>
      fillPixels(pen, (u, v) => {
        const out = 2 * Math.hypot(u - 0.5, v - 0.5);
        return [1, 1, 1, smoothstep(out, 0.55, 0.93) ** 3 * (1 - smoothstep(out, 0.93, 1))];
      }),
    ),
  );
}

export function sparkSprite(): Texture {
  return sharedTexture("spark", () =>
    canvasTexture(32, 32, (pen) =>
      fillPixels(pen, (u, v) => [1, 1, 1, 1 - smoothstep(Math.hypot(u - 0.5, v - 0.5), 0.15, 0.48)]),
    ),
  );
}
