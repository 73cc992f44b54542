// The minimap's static background, drawn once for each scene. Its x runs right and its z runs down.

import { TerrainQuery } from "../render/environment/terrain-query";
import { buildingStyleOf } from "../render/environment/town/buildings";
import type { Scene } from "../wire";

const SIDE_PX = 2048;
const TERRAIN_SAMPLES = 384;
const MARGIN_M = 150;
export const SEA = "#27597d";
export const LAND = "#3f5f43";
const [PAVED, SAND, BUILDING, STREET, REPAIR] = ["#5f666c", "#9a9068", "#232a33", "#dfe2e0", "#2fd27f"];

export interface MapBackground {
  canvas: HTMLCanvasElement;
  /** Its corner and its side, in metres. */
  x: number;
  z: number;
  side: number;
  /** The colour outside it. */
  beyond: string;
}

export function drawBackground(scene: Scene): MapBackground {
  const { water, streets = [], railways = [] } = scene.landscape ?? {};
  const land = new TerrainQuery(scene.terrain);
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE_PX, height: SIDE_PX });
  const flooded = water?.areas.length === 0 && (land.ends || scene.terrain.height < water.level);
  const background = { canvas, ...extent(scene, land), beyond: flooded ? SEA : LAND };
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return background;
  pen.scale(SIDE_PX / background.side, SIDE_PX / background.side);
  pen.translate(-background.x, -background.z);
  const step = background.side / TERRAIN_SAMPLES;
  for (let z = background.z; z < background.z + background.side; z += step) {
    for (let x = background.x; x < background.x + background.side; x += step) {
      const [east, south] = [x + step / 2, z + step / 2];
      const material = land.material(east, south);
      const dry = material === "sand" ? SAND : material === scene.terrain.material ? LAND : PAVED;
      pen.fillStyle = water && land.isUnder(water, east, south) ? SEA : dry;
      pen.fillRect(x, z, 1.3 * step, 1.3 * step);
    }
  }
  const box = (colour: string, x: number, z: number, yaw: number, width: number, length: number) => {
    pen.save();
    pen.translate(x, z);
    pen.rotate(-yaw);
    pen.fillStyle = colour;
    pen.fillRect(-width / 2, -length / 2, width, length);
    pen.restore();
  };
  const stroke = (colour: string, width: number, points: [number, number][], dashes: number[] = []) => {
    Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineJoin: "round" }).beginPath();
    pen.lineCap = dashes.length ? "butt" : "round";
    pen.setLineDash(dashes);
    for (const [x, z] of points) pen.lineTo(x, z);
    pen.stroke();
  };
  for (const solid of scene.solids) {
    const { fixed, at, size, rotation, shape } = solid;
    if (!fixed || Math.max(size[0], size[2]) < 2) continue;
    const colour = shape === "ramp" ? "#f5bd1f" : buildingStyleOf(solid) === "quay" ? PAVED : BUILDING;
    box(colour, at[0], at[2], 2 * Math.atan2(rotation[1], rotation[3]), size[0], size[2]);
  }
  for (const { points, width } of streets) stroke(STREET, width + 2, points);
  for (const { points } of railways) {
    stroke("#14161a", 6, points);
    stroke("#c9ccd0", 2.5, points, [9, 9]);
  }
  for (const { kind, at } of scene.sites ?? []) {
    if (kind !== "repair") continue;
    box(REPAIR, at[0], at[2], 0, 30, 10);
    box(REPAIR, at[0], at[2], 0, 10, 30);
  }
  return background;
}

/** The square that holds the land, the streets and the tracks. */
function extent({ landscape, terrain }: Scene, land: TerrainQuery): { x: number; z: number; side: number } {
  const spots = [...(landscape?.streets ?? []), ...(landscape?.railways ?? [])].flatMap(
    ({ points }) => points,
  );
  const [[east, south], [across, along]] = [terrain.center, terrain.heights.length ? land.halfSize : [0, 0]];
  spots.push([east - across, south - along], [east + across, south + along]);
  const [[x, farX], [z, farZ]] = [0, 1].map((axis) => [
    spots.reduce((min, spot) => Math.min(min, spot[axis]), Infinity) - MARGIN_M,
    spots.reduce((max, spot) => Math.max(max, spot[axis]), -Infinity) + MARGIN_M,
  ]);
  return { x, z, side: Math.max(farX - x, farZ - z) };
}
