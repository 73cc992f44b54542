// Textures drawn on a canvas.

import { CanvasTexture, NoColorSpace, RepeatWrapping, SRGBColorSpace, type Texture } from "three";
import { fractal } from "./random";

export type Canvas2D = CanvasRenderingContext2D;

export function canvasTexture(width: number, height: number, draw: (pen: Canvas2D) => void): Texture {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  // Asking to read it back keeps the canvas off the GPU, where many small strokes are slow.
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) throw new Error("This browser cannot draw on a canvas.");
  draw(pen);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  texture.wrapS = texture.wrapT = RepeatWrapping;
  return texture;
}

/** Sets every pixel to red, green, blue and alpha from 0 to 1, given its place from 0 to 1. */
export function fillPixels(pen: Canvas2D, colourAt: (u: number, v: number) => readonly number[]): void {
  const { width, height } = pen.canvas;
  const image = pen.createImageData(width, height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const colour = colourAt((pixel % width) / width, Math.floor(pixel / width) / height);
    for (let channel = 0; channel < 4; channel++) image.data[4 * pixel + channel] = 255 * colour[channel];
  }
  pen.putImageData(image, 0, 0);
}

export function fill(
  pen: Canvas2D,
  colour: string,
  x: number,
  y: number,
  width: number,
  height: number,
): void {
  pen.fillStyle = colour;
  pen.fillRect(x, y, width, height);
}

export function disc(pen: Canvas2D, colour: string, x: number, y: number, radius: number): void {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/** Heavy slanted capitals, centred on a spot and squeezed to fit a width. */
export function drawText(
  pen: Canvas2D,
  text: string,
  colour: string,
  x: number,
  y: number,
  size: number,
  width: number,
) {
  pen.font = `italic 900 ${size}px "Arial Black", "Helvetica Neue", Arial, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.fillStyle = colour;
  pen.fillText(text, x, y, width);
}

const cache = new Map<string, Texture>();

/** A texture that is made once and outlives whatever uses it. */
export function sharedTexture(name: string, make: () => Texture): Texture {
  let texture = cache.get(name);
  if (!texture) {
    texture = make();
    texture.userData.shared = true;
    cache.set(name, texture);
  }
  return texture;
}

/** Three unrelated cloudy patterns that tile, for shaders to read. */
export function noiseTexture(): Texture {
  return sharedTexture("noise", () => {
    const texture = canvasTexture(256, 256, (pen) =>
      fillPixels(pen, (u, v) => [
        fractal(4 * u, 4 * v, 6, 4),
        fractal(7 * u, 7 * v, 4, 7),
        fractal(19 * u, 19 * v, 3, 19),
        1,
      ]),
    );
    texture.colorSpace = NoColorSpace;
    return texture;
  });
}

/** White, fading out from the middle. */
export function glowTexture(): Texture {
  return sharedTexture("glow", () =>
    canvasTexture(64, 64, (pen) =>
      fillPixels(pen, (u, v) => [1, 1, 1, Math.max(0, 1 - 2 * Math.hypot(u - 0.5, v - 0.5)) ** 2]),
    ),
  );
}
