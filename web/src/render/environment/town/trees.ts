// Trees. Those in a town are solid. Woods are scenery, so they keep to hillsides, away from every road.

import { CylinderGeometry, IcosahedronGeometry, type Object3D, Vector3 } from "three";
import { Pines } from "../../arena/pines";
import type { MeshBuilder } from "../../util/mesh-builder";
import { fractal, SeededRandom } from "../../util/random";
import type { Corridors } from "../corridors";
import type { TerrainQuery } from "../terrain-query";

const LEAVES = ["#4f7d3a", "#5f8c3c", "#3f6e3c", "#7a9440"];
const WOODS = { trees: 1600, triesEach: 14, minSlope: 0.13, maxSlope: 0.75, aboveWaterM: 4 };

/** Its crown begins above the roof of a van. */
export function addBroadleaf(shapes: MeshBuilder, rng: SeededRandom, trunk: number, height: number): void {
  const [leaves, crown] = [rng.pick(LEAVES), 0.3 * height];
  const stem = new CylinderGeometry(0.6 * trunk, 1.1 * trunk, 0.6 * height, 5, 1, true);
  shapes.add(stem, "#5e4632", [0, 0.3 * height, 0]);
  for (let clump = 0; clump < 4; clump++) {
    const ball = new IcosahedronGeometry(crown * (clump ? 0.7 : 1)).rotateY(rng.spread(3));
    const [out, angle] = [clump ? 0.65 * crown : 0, 2.1 * clump + rng.spread(0.5)];
    shapes.add(ball, leaves, [out * Math.sin(angle), height * (clump ? 0.6 : 0.75), out * Math.cos(angle)]);
  }
}

export function buildWoods(land: TerrainQuery, waterLevel: number, taken: Corridors): Object3D[] {
  const { heights, center } = land.terrain;
  if (heights.length === 0) return [];
  const [rng, normal, [across, along]] = [new SeededRandom(4), new Vector3(), land.halfSize];
  const pines = new Pines(WOODS.trees);
  for (let tries = 0; tries < WOODS.trees * WOODS.triesEach && !pines.full; tries++) {
    const [x, z] = [center[0] + rng.spread(across), center[1] + rng.spread(along)];
    const [y, slope] = [land.height(x, z), Math.hypot(land.normal(x, z, normal).x, normal.z) / normal.y];
    if (y < waterLevel + WOODS.aboveWaterM || slope < WOODS.minSlope || slope > WOODS.maxSlope) continue;
    if (
      fractal(x / 110 + 900, z / 110 + 900, 2) < 0.4 ||
      land.material(x, z) !== "grass" ||
      taken.contains(x, z)
    )
      continue;
    pines.plant(x, y, z, rng.between(9, 17), rng);
  }
  return [pines.mesh];
}
