// Everything in the picture but the vehicles and their effects.

import { Group, type Vector3 } from "three";
import type { View } from "../../view";
import type { Scene } from "../../wire";
import { Layer } from "../craft/layer";
import { dress } from "../venue/dressing";
import { buildCliffs } from "./cliffs";
import { buildGround, keepUnder } from "./ground";
import type { Land } from "./land";
import { trialsOf } from "./lanes";
import { Level } from "./level";
import { Pads } from "./pads";
import { Props } from "./props";
import { Ring } from "./ring";
import { buildSites } from "./sites";
import { buildSky } from "./sky";
import { buildSolids, isArenaWall } from "./solids";
import { styleOf } from "./town/buildings";
import { isOpenCountry, Town } from "./town/town";

/** The shore of a country with no sea. A pond has no beach. */
const NO_SHORE_M = -1e8;

export class Place {
  readonly root = new Group();
  readonly level: Level;
  readonly sky = buildSky();
  private readonly ground = new Layer();
  private readonly solids = new Layer();
  private readonly dressing = new Layer();
  private readonly sites = new Layer();
  private readonly pads = new Pads();
  private readonly ring = new Ring();
  private readonly props = new Props();
  private readonly town = new Town();

  constructor(url: (path: string) => string) {
    this.level = new Level(url);
    this.root.add(
      this.sky,
      this.ground.root,
      this.solids.root,
      this.props.root,
      this.dressing.root,
      this.sites.root,
      this.pads.root,
      this.ring.root,
      this.town.root,
      this.level.root,
    );
  }

  set(scene: Scene, land: Land): void {
    const fixed = scene.solids.filter((solid) => solid.fixed && !styleOf(solid));
    const { terrain, venue, sites = [] } = scene;
    const trials = trialsOf(scene);
    const testTrack = trials !== null;
    const walls = fixed.filter(isArenaWall);
    const water = scene.landscape?.water;
    const inOpenSea = water?.areas.length === 0;
    const shore = isOpenCountry(scene) ? (inOpenSea ? water.level : NO_SHORE_M) : null;
    this.ground.show([terrain, venue, trials, shore, inOpenSea], () => [
      ...buildGround(land, venue, trials, shore),
      ...buildCliffs(land, !inOpenSea),
    ]);
    this.town.set(scene, land);
    this.dressing.show([terrain, venue, testTrack, walls.map((wall) => [wall.at, wall.size])], () =>
      venue ? dress(venue, walls, land, testTrack) : [],
    );
    this.pads.set(scene.pads);
    this.solids.show([fixed, testTrack], () => buildSolids(fixed, testTrack));
    this.sites.show([terrain, sites], () => buildSites(sites, land));
    this.props.set(scene.solids.filter((solid) => !solid.fixed));
  }

  update(view: View, eye: Vector3, land: Land): void {
    keepUnder(eye, this.ground.root, land);
    this.town.update(view, eye);
    this.props.update(view.props);
    this.pads.update(view.spentPads, land);
    this.ring.update(view.ring, land);
  }
}
