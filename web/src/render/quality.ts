// Graphics quality presets, and detection of software rendering.

import type { Quality } from "../view";

export interface QualityPreset {
  /** The most pixels drawn for each CSS pixel, along one side. */
  pixelRatio: number;
  /** The most pixels in the whole picture. */
  pixels: number;
  /** The side of the shadow map in texels, or 0 for no cast shadows. */
  shadowMap: number;
  anisotropy: number;
  /** Without it, textures cost half as much to read and sharpen in visible steps. */
  blendsMipmaps: boolean;
  /** The share of particles that are made. */
  particles: number;
}

export const QUALITY_PRESETS: Record<Quality, QualityPreset> = {
  low: {
    pixelRatio: 0.75,
    pixels: 330_000,
    shadowMap: 0,
    anisotropy: 1,
    blendsMipmaps: false,
    particles: 0.4,
  },
  medium: {
    pixelRatio: 1,
    pixels: 2_100_000,
    shadowMap: 1024,
    anisotropy: 2,
    blendsMipmaps: true,
    particles: 0.7,
  },
  high: {
    pixelRatio: 2,
    pixels: 5_000_000,
    shadowMap: 2048,
    anisotropy: 8,
    blendsMipmaps: true,
    particles: 1,
  },
};

/**
 * A software renderer gets no multisampling, which triples its work, and no anisotropic filtering, which can
 * take it minutes for one frame. Multisampling is fixed when a context is made, so this queries a temporary one.
 */
export function rendersInSoftware(): boolean {
  const gl = document.createElement("canvas").getContext("webgl2");
  if (!gl) return false;
  const plain = String(gl.getParameter(gl.RENDERER));
  const unmasked = /webkit/i.test(plain) ? gl.getExtension("WEBGL_debug_renderer_info") : null;
  const name = unmasked ? String(gl.getParameter(unmasked.UNMASKED_RENDERER_WEBGL)) : plain;
  return /llvmpipe|softpipe|swiftshader|software|basic render/i.test(name);
}
