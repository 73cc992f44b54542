// The 3D picture: a place, the vehicles in it, their effects, and a camera.

import {
  Scene as Graph,
  LinearMipmapLinearFilter,
  LinearMipmapNearestFilter,
  NeutralToneMapping,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import type { Framing, Located, Measurements, Picture, Quality, View } from "../view";
import type { Scene } from "../wire";
import { Director } from "./camera/director";
import { Fleet } from "./cars/fleet";
import { Garage } from "./cars/garage";
import { deepest } from "./cars/sheet";
import { materialsOf, meshesOf, texturesOf } from "./craft/layer";
import { clock } from "./craft/shaders";
import { Effects } from "./effects/effects";
import { Tracers } from "./effects/tracers";
import { People } from "./people/people";
import { Daylight, openReach } from "./place/daylight";
import { Land } from "./place/land";
import { Place } from "./place/place";
import { skyReflection } from "./place/sky";
import { isOpenCountry } from "./place/town/town";
import { BUDGETS, rendersInSoftware } from "./quality";
import { Space } from "./space/space";

const LONGEST_STEP_S = 0.25;
const LABEL_ABOVE_ROOF_M = 0.55;
const PERSON_M = 1.6;
const [spot, size] = [new Vector3(), new Vector2()];

export class Stage implements Picture {
  private readonly renderer: WebGLRenderer;
  private readonly software = rendersInSoftware();
  private readonly graph = new Graph();
  private readonly daylight = new Daylight();
  private readonly place: Place;
  private readonly director = new Director();
  private readonly fleet: Fleet;
  private readonly people: People;
  private readonly effects: Effects;
  private readonly tracers: Tracers;
  private readonly garage: Garage;
  /** Built when a scene first needs it. */
  private space: Space | null = null;
  /** The canvas's size in CSS pixels. */
  private readonly window = new Vector2();
  private budget = BUDGETS.high;
  private shown: { scene: Scene; land: Land } | null = null;
  private lastClock: number | null = null;

  /** Throws if the browser has no WebGL. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    url: (path: string) => string,
  ) {
    this.renderer = new WebGLRenderer({
      canvas,
      antialias: !this.software,
      powerPreference: "high-performance",
    });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.place = new Place(url);
    this.garage = new Garage(url);
    this.fleet = new Fleet(this.garage, skyReflection(this.renderer));
    this.people = new People(url);
    this.effects = new Effects(this.fleet.cars, url);
    this.tracers = new Tracers(this.fleet.cars);
    this.graph.add(this.tracers.root);
    this.graph.add(this.daylight.root, this.place.root, this.fleet.root, this.people.root, this.effects.root);
    this.setQuality("high");
  }

  async setScene(scene: Scene): Promise<void> {
    const land = new Land(scene.terrain, scene.landscape?.streets);
    this.shown = { scene, land };
    this.showSpace(scene.space ?? false);
    if (!scene.space) this.place.set(scene, land);
    this.director.camera.far = this.daylight.setAir(scene.space || isOpenCountry(scene));
    this.director.setScene(scene, land, this.place.level);
    this.sharpenTextures();
    await Promise.all([
      this.fleet.set(scene.actors),
      scene.space && this.space?.set(scene),
      this.place.level.set(scene.landscape?.level ?? null).then(() => this.sharpenTextures()),
      this.effects.pools.setFlipbooks(scene.look.flipbooks ?? {}),
    ]);
  }

  setQuality(quality: Quality): void {
    this.budget = BUDGETS[quality];
    this.effects.pools.density = this.budget.particles;
    this.daylight.setShadowMap(this.budget.shadowMap);
    this.sharpenTextures();
  }

  /** `clockSeconds` is a reading of a steady clock, such as `performance.now() / 1000`. */
  draw(view: View, framing: Framing, clockSeconds: number): void {
    if (!this.shown) return;
    const { scene, land } = this.shown;
    const { camera } = this.director;
    const seconds = Math.max(0, Math.min(LONGEST_STEP_S, clockSeconds - (this.lastClock ?? clockSeconds)));
    this.lastClock = clockSeconds;
    clock.value += seconds;
    this.fitCanvas();
    this.fleet.update(view, scene.look, camera.position);
    this.people.update(view, this.fleet.cars);
    this.tracers.update(view, scene.hz);
    this.director.update(view, framing, seconds);
    if (scene.space) this.space?.update(view, camera.position, framing.follow);
    else this.updateLand(view, framing, scene, land);
    this.renderer.render(this.graph, camera);
  }

  private showSpace(shown: boolean): void {
    if (shown && !this.space) {
      this.space = new Space(this.renderer, this.garage, this.fleet.cars, this.effects.pools);
      this.graph.add(this.space.root);
    }
    if (this.space) this.space.root.visible = shown;
    this.daylight.root.visible = this.place.root.visible = !shown;
    for (const layer of this.effects.root.children)
      layer.visible = !shown || layer === this.effects.pools.root;
    this.showUnderwater(false);
    this.graph.fog = shown ? null : this.daylight.fog;
  }

  private showUnderwater(under: boolean): void {
    this.daylight.setUnderwater(under);
    this.place.sky.visible = !under;
    this.graph.background = under ? this.daylight.fog.color : null;
  }

  private updateLand(view: View, framing: Framing, scene: Scene, land: Land): void {
    const { camera, subject } = this.director;
    this.effects.update(view, scene.look, land);
    this.place.update(view, camera.position, land);
    const [water, eye] = [scene.landscape?.water, camera.position];
    this.showUnderwater(Boolean(water && eye.y < water.level && land.isUnder(water, eye.x, eye.z)));
    const ground = land.height(subject.x, subject.z);
    const reach = isOpenCountry(scene) ? openReach(subject.y - ground) : this.director.reach;
    this.daylight.cover(
      camera
        .getWorldDirection(spot)
        .setY(0)
        .multiplyScalar(framing.follow ? reach / 2 : 0)
        .add(subject),
      reach,
    );
  }

  locate(point: { x: number; y: number; z: number }): Located {
    const { matrixWorldInverse, projectionMatrix } = this.director.camera;
    const { x, y, z } = spot.copy(point).applyMatrix4(matrixWorldInverse);
    const pixelsPerM = (projectionMatrix.elements[5] * this.window.y) / 2 / Math.max(1e-3, Math.abs(z));
    return {
      x: this.window.x / 2 + x * pixelsPerM,
      y: this.window.y / 2 - y * pixelsPerM,
      ahead: z < 0,
      pixelsPerM,
    };
  }

  project(vehicle: string): { x: number; y: number; distance: number } | null {
    const car = this.fleet.cars.get(vehicle);
    const root = car?.frame ? car.root : this.people.figures.get(vehicle)?.root;
    if (!root) return null;
    spot.copy(root.position).y += (car?.roofHeight ?? PERSON_M) + LABEL_ABOVE_ROOF_M;
    const distance = spot.distanceTo(this.director.camera.position);
    const { x, y, z } = spot.project(this.director.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return null;
    return { x: ((1 + x) / 2) * this.window.x, y: ((1 - y) / 2) * this.window.y, distance };
  }

  measure(vehicle: string): Measurements | null {
    const car = this.fleet.cars.get(vehicle);
    if (!car?.frame) return null;
    const dent = deepest(car.body.sheets);
    return {
      model: car.model,
      at: car.root.position.toArray(),
      deepestDent: dent.depth,
      deepestWheelDent: deepest(meshesOf(car.wheels.root)).depth,
      dentAt: dent.at,
      looseParts: car.faults.loose,
      missingParts: car.faults.missing,
      scarredParts: car.scars.names,
      openDoors: car.doors.open,
      flatTyres: car.wheels.flat,
      bareRims: car.wheels.bare,
      fuelTrail: this.effects.breakage.spilt.get(vehicle) ?? 0,
      smoking: false,
      burning: false,
      ...this.effects.fumes.get(vehicle),
    };
  }

  private fitCanvas(): void {
    const { x, y } = this.window.set(this.canvas.clientWidth || 1, this.canvas.clientHeight || 1);
    const ratio = Math.min(devicePixelRatio, this.budget.pixelRatio, Math.sqrt(this.budget.pixels / (x * y)));
    if (this.renderer.getSize(size).equals(this.window) && this.renderer.getPixelRatio() === ratio) return;
    this.renderer.setDrawingBufferSize(x, y, ratio);
    this.director.camera.aspect = x / y;
  }

  private sharpenTextures(): void {
    const anisotropy = this.software ? 1 : this.budget.anisotropy;
    const minFilter = this.budget.blendsMipmaps ? LinearMipmapLinearFilter : LinearMipmapNearestFilter;
    for (const texture of meshesOf(this.place.root).flatMap(materialsOf).flatMap(texturesOf)) {
      if (texture.anisotropy === anisotropy && texture.minFilter === minFilter) continue;
      Object.assign(texture, { anisotropy, minFilter, needsUpdate: true });
    }
  }
}
