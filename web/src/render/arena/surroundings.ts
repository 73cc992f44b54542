// Lays out the scenery around an arena. None of it is where a car can drive.

import type { Object3D } from "three";
import type { Solid, Venue } from "../../wire";
import { addSeaStack, rockMeshes } from "../environment/cliffs";
import type { TerrainQuery } from "../environment/terrain-query";
import { MeshBuilder } from "../util/mesh-builder";
import { buildBackdrop } from "./hills";
import { perimeterPlacements } from "./perimeter";
import { STAND_DEPTH_M, StadiumBuilder } from "./stadium";
import { addHangar, addTower } from "./test-track-buildings";

const STAND_WIDTH_M = 13;
const MAX_STANDS = 28;
/** The gap between a drop and its stands, which a flying car falls into. */
const MOAT_M = 27;

export function buildSurroundings(
  venue: Venue,
  walls: Solid[],
  land: TerrainQuery,
  testTrack: boolean,
): Object3D[] {
  return venue.edge === "drop"
    ? surroundDrop(venue, land)
    : surroundWalledArena(venue, walls, land, testTrack);
}

function surroundWalledArena(
  venue: Venue,
  walls: Solid[],
  land: TerrainQuery,
  testTrack: boolean,
): Object3D[] {
  const [stadium, buildings] = [new StadiumBuilder(), new MeshBuilder()];
  for (const { at, size, rotation } of walls) {
    const yaw = 2 * Math.atan2(rotation[1], rotation[3]);
    const bays = Math.min(40, Math.max(1, Math.round(size[0] / 7)));
    for (let bay = 0; bay < bays; bay++) {
      const aside = ((bay + 0.5) / bays - 0.5) * size[0];
      stadium.setOrigin(at[0] + aside * Math.cos(yaw), at[1] + size[1], at[2] - aside * Math.sin(yaw), yaw);
      stadium.fence(size[0] / bays);
    }
  }
  const [, height, thickness] = walls[0]?.size ?? [0, 2, 1];
  perimeterPlacements(venue, thickness + 3, STAND_WIDTH_M + 1.2, MAX_STANDS).forEach(
    ({ x, z, yaw, span }, index) => {
      if (!land.has(x, z)) return;
      stadium.setOrigin(x, land.height(x, z), z, yaw);
      if (testTrack) {
        buildings.setOrigin(x, land.height(x, z), z, yaw);
        const plot = index % 7;
        if (plot === 3) addTower(buildings);
        else if (plot === 1 || plot === 5) stadium.floodlight();
        else addHangar(buildings, Math.min(span - 3, 1.3 * STAND_WIDTH_M));
        return;
      }
      // Gaps between the stands let the country show.
      if (index % 5 !== 2) {
        stadium.grandstand(Math.min(span - 0.6, 1.3 * STAND_WIDTH_M), Math.min(height, 6), index);
        return;
      }
      stadium.floodlight();
      for (const aside of [-5, -3.8, -2.6, 2.6, 3.8, 5]) {
        stadium.setOrigin(x + aside * Math.cos(yaw), land.height(x, z), z - aside * Math.sin(yaw), yaw);
        stadium.tyreStack();
      }
    },
  );
  const corner = venue.shape === "circle" ? 1 : Math.SQRT2;
  const clearing = corner * (venue.radius + thickness + 3) + STAND_DEPTH_M + 6;
  return [
    ...stadium.finish(),
    ...buildings.meshes(),
    ...(land.ends ? [] : buildBackdrop(venue.center, clearing, land, false)),
  ];
}

function surroundDrop(venue: Venue, land: TerrainQuery): Object3D[] {
  const [stadium, rocks] = [new StadiumBuilder(), new MeshBuilder()];
  const level = land.terrain.height - 1.5;
  perimeterPlacements(venue, MOAT_M, 2 * STAND_WIDTH_M, MAX_STANDS).forEach(({ x, z, yaw }, index) => {
    const stand = index % 3 !== 1;
    const behind = stand ? STAND_DEPTH_M / 2 : 0;
    addSeaStack(rocks, [x + behind * Math.sin(yaw), level, z + behind * Math.cos(yaw)], stand ? 9 : 2.6, 0.3);
    stadium.setOrigin(x, level, z, yaw);
    if (stand) stadium.grandstand(STAND_WIDTH_M, 1, index);
    else stadium.floodlight();
  });
  return [
    ...stadium.finish(),
    ...rockMeshes(rocks),
    ...buildBackdrop(venue.center, venue.radius + 130, land, true),
  ];
}
