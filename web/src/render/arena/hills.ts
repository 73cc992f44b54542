// Wooded hills around an arena, or islands around a drop.

import {
  BufferAttribute,
  Color,
  MathUtils,
  Mesh,
  MeshLambertMaterial,
  type Object3D,
  RingGeometry,
} from "three";
import { seaLevel } from "../environment/cliffs";
import type { TerrainQuery } from "../environment/terrain-query";
import { fractal, SeededRandom, TAU } from "../util/random";
import { Pines } from "./pines";

const DEPTH_M = 420;
const TREES = 520;
const [MEADOW, STRAW] = [new Color("#4f7546"), new Color("#9a9c5c")];

type HeightFunction = (x: number, z: number) => number;

export function buildBackdrop(
  [east, south]: [number, number],
  clearing: number,
  land: TerrainQuery,
  islands: boolean,
): Object3D[] {
  const floor: HeightFunction = (x, z) => (islands ? seaLevel(land) : land.height(east + x, south + z));
  const rise: HeightFunction = (x, z) => {
    const out = Math.hypot(x, z) - clearing;
    const shore =
      MathUtils.smoothstep(out, 0, islands ? 70 : 170) * (1 - MathUtils.smoothstep(out, 300, DEPTH_M));
    const lumps = fractal(x / 130 + 50, z / 130 + 50, 3);
    return islands ? shore * 170 * (lumps - 0.42) - 3 : shore * 85 * lumps ** 2 + 0.12;
  };
  const pieces = [buildHills(clearing, floor, rise), buildTrees(clearing, floor, rise)];
  for (const piece of pieces) piece.position.set(east, 0, south);
  return pieces;
}

function buildHills(clearing: number, floor: HeightFunction, rise: HeightFunction): Mesh {
  const hills = new RingGeometry(clearing, clearing + DEPTH_M, 72, 18).rotateX(-Math.PI / 2);
  const { position } = hills.attributes;
  const [colours, colour] = [new BufferAttribute(new Float32Array(3 * position.count), 3), new Color()];
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, z] = [position.getX(vertex), position.getZ(vertex)];
    position.setY(vertex, floor(x, z) + rise(x, z));
    colour.lerpColors(MEADOW, STRAW, MathUtils.smoothstep(fractal(x / 60 + 99, z / 60 + 99, 2), 0.35, 0.75));
    colours.setXYZ(vertex, colour.r, colour.g, colour.b);
  }
  hills.setAttribute("color", colours).computeVertexNormals();
  return Object.assign(new Mesh(hills, new MeshLambertMaterial({ vertexColors: true })), { renderOrder: 4 });
}

function buildTrees(clearing: number, floor: HeightFunction, rise: HeightFunction): Mesh {
  const [pines, rng] = [new Pines(TREES), new SeededRandom(8)];
  for (let tries = 0; tries < 6 * TREES && !pines.full; tries++) {
    const [angle, out] = [rng.between(0, TAU), clearing + 4 + 230 * rng.between(0, 1) ** 1.5];
    const [x, z, height] = [out * Math.sin(angle), out * Math.cos(angle), rng.between(8, 15)];
    if (rise(x, z) < 0 || fractal(x / 45 + 70, z / 45 + 70, 1) < 0.45) continue;
    pines.plant(x, floor(x, z) + rise(x, z), z, height, rng);
  }
  return pines.mesh;
}
