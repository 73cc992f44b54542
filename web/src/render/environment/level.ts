// A project's imported level: its model, and a grid of its triangles for camera ray casts.

import { BackSide, Box3, DoubleSide, Group, MeshStandardMaterial, type Object3D, Ray, Vector3 } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import type { LevelModel } from "../../wire";
import { disposeTree, materialsOf, meshesOf } from "../util/scene-graph";

const CELL_M = 4;
/** A triangle that covers more cells is tried by every ray instead. */
const MAX_CELLS = 256;
const [ray, hit, bounds] = [new Ray(), new Vector3(), new Box3()];
const corners = [new Vector3(), new Vector3(), new Vector3()];

export class Level {
  readonly root = new Group();
  private name: string | null = null;
  private loading: Promise<void> = Promise.resolve();
  private gridKey = "";
  private points: number[] = [];
  private cells = new Map<number, number[]>();
  private large: number[] = [];

  constructor(private readonly url: (path: string) => string) {}

  async set(level: LevelModel | null): Promise<void> {
    this.root.position.fromArray(level?.offset ?? [0, 0, 0]);
    this.root.rotation.y = level?.yaw ?? 0;
    this.root.scale.setScalar(level?.scale ?? 1);
    const name = level?.model ?? null;
    if (name !== this.name) {
      this.name = name;
      for (const child of [...this.root.children]) disposeTree(child);
      this.loading = name === null ? Promise.resolve() : this.load(name);
    }
    await this.loading;
    this.root.updateMatrixWorld(true);
    const key = JSON.stringify([this.root.children[0]?.id, this.root.matrix.elements]);
    if (key !== this.gridKey) this.buildGrid();
    this.gridKey = key;
  }

  /** How far it is from one point toward another to the first triangle between them, or Infinity. */
  distance(from: Vector3, to: Vector3): number {
    if (this.points.length === 0) return Infinity;
    ray.origin.copy(from);
    ray.lookAt(to);
    const keys = cellsOf(bounds.setFromPoints([from, to]));
    const lists = keys ? keys.map((key) => this.cells.get(key) ?? []) : [...this.cells.values()];
    let nearest = Infinity;
    for (const list of [this.large, ...lists]) {
      for (const at of list) {
        for (let index = 0; index < 3; index++) corners[index].fromArray(this.points, at + 3 * index);
        if (ray.intersectTriangle(corners[0], corners[1], corners[2], false, hit)) {
          nearest = Math.min(nearest, hit.distanceTo(from));
        }
      }
    }
    return nearest <= from.distanceTo(to) ? nearest : Infinity;
  }

  private async load(name: string): Promise<void> {
    try {
      const { scene } = await new GLTFLoader().loadAsync(this.url(`/models/${encodeURIComponent(name)}.glb`));
      if (name === this.name && this.root.children.length === 0) this.root.add(prepareMaterials(scene));
    } catch (error) {
      console.warn("The level's model could not be loaded, so it is not drawn.", error);
    }
  }

  private buildGrid(): void {
    [this.points, this.cells, this.large] = [[], new Map(), []];
    for (const { geometry, matrixWorld } of meshesOf(this.root)) {
      const { index, attributes } = geometry;
      for (let first = 0; index && first < index.count; first += 3) {
        const at = this.points.length;
        for (const [offset, corner] of corners.entries()) {
          corner.fromBufferAttribute(attributes.position, index.getX(first + offset));
          corner.applyMatrix4(matrixWorld).toArray(this.points, this.points.length);
        }
        const keys = cellsOf(bounds.setFromPoints(corners));
        if (!keys) this.large.push(at);
        for (const key of keys ?? []) {
          if (!this.cells.get(key)?.push(at)) this.cells.set(key, [at]);
        }
      }
    }
  }
}

function prepareMaterials(model: Object3D): Object3D {
  for (const mesh of meshesOf(model)) {
    mesh.castShadow = mesh.receiveShadow = true;
    for (const material of materialsOf(mesh)) {
      // Triangles collide from both sides, so none may be an invisible wall from behind.
      material.shadowSide = material.side === DoubleSide ? null : BackSide;
      material.side = DoubleSide;
      // The level has no environment map, and without one bare metal, which is glTF's default, is black.
      if (material instanceof MeshStandardMaterial) material.metalness = Math.min(material.metalness, 0.2);
    }
  }
  return model;
}

/** The cells under a box, or null if they are too many. */
function cellsOf({ min, max }: Box3): number[] | null {
  const [west, north, east, south] = [min.x, min.z, max.x, max.z].map((side) => Math.floor(side / CELL_M));
  if ((east - west + 1) * (south - north + 1) > MAX_CELLS) return null;
  const keys = [];
  for (let x = west; x <= east; x++) for (let z = north; z <= south; z++) keys.push(x * 2 ** 24 + z);
  return keys;
}
