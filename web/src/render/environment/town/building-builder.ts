// Primitives for buildings, merged into one mesh for each kind of wall.

import {
  BoxGeometry,
  CylinderGeometry,
  type Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
} from "three";
import type { Solid } from "../../../wire";
import { boxMapUvs, MeshBuilder, type Triple } from "../../util/mesh-builder";
import { SeededRandom } from "../../util/random";
import { canvasTexture, drawText, fill, sharedTexture } from "../../util/textures";
import { alignToSolid } from "../solids";
import { surfaceTexture, TILE_M } from "../surface-styles";
import { CELLS, type Facade, facadeTexture } from "./facades";

const STOREY_M = 3.2;
const BAY_M: Record<Facade, number> = { sash: 3, balcony: 3.4, ribbon: 3.6, glass: 3.6, shops: 5.5, ribs: 3 };

export class BuildingBuilder {
  /** Everything without a texture. */
  readonly plain = new MeshBuilder();
  private readonly concrete = new MeshBuilder();
  private readonly signs = new MeshBuilder();
  rng = new SeededRandom(0);
  private readonly facades = new Map<Facade, MeshBuilder>();

  /** What is built next stands on this solid, and is seeded by its position. */
  begin(solid: Solid): void {
    alignToSolid(this.plain, solid);
    this.rng = new SeededRandom(Math.round(131 * solid.at[0] + 7919 * solid.at[2]));
  }

  /** Four walls from the height `base`, with whole windows on each. */
  walls(facade: Facade, colour: string, [width, height, length]: Triple, base = 0): void {
    const shapes = this.facades.get(facade) ?? new MeshBuilder();
    this.facades.set(facade, shapes);
    shapes.frame.copy(this.plain.frame);
    const storeys = Math.max(1, Math.round(height / STOREY_M));
    for (let side = 0; side < 4; side++) {
      const [across, out] = side % 2 ? [length, width] : [width, length];
      const bays = Math.max(1, Math.round(across / BAY_M[facade]));
      const [column, row] = [0, 0].map(() => Math.floor(this.rng.between(0, CELLS)));
      const wall = new PlaneGeometry(across, height).translate(0, base + height / 2, out / 2);
      const { uv } = wall.attributes;
      for (let corner = 0; corner < uv.count; corner++)
        uv.setXY(
          corner,
          (column + bays * uv.getX(corner)) / CELLS,
          (row + storeys * uv.getY(corner)) / CELLS,
        );
      shapes.add(wall.rotateY((side * Math.PI) / 2), colour);
    }
  }

  /** A box that stands on `base`. */
  block(size: Triple, colour: string, base: number, x = 0, z = 0): void {
    this.plain.box(size, colour, [x, base + size[1] / 2, z]);
  }

  slab(size: Triple): void {
    this.concrete.frame.copy(this.plain.frame);
    this.concrete.add(boxMapUvs(new BoxGeometry(...size), TILE_M), "#fff", [0, size[1] / 2, 0]);
  }

  /** It faces away from the middle. */
  garageSign(width: number, height: number, base: number, z: number): void {
    this.signs.frame.copy(this.plain.frame);
    const board = new PlaneGeometry(width, height).rotateY(z > 0 ? 0 : Math.PI);
    this.signs.add(board, "#fff", [0, base + height / 2, z]);
  }

  drum(top: number, bottom: number, height: number, colour: string, base: number): void {
    this.plain.add(new CylinderGeometry(top, bottom, height, 10), colour, [0, base + height / 2, 0]);
  }

  /** A pitched roof with its ridge along the longer side, and gables of the walls' colour. */
  gable([width, rise, length]: Triple, base: number, roof: string, wall: string): void {
    const [span, ridge] = [Math.min(width, length), Math.max(width, length)];
    const prism = (across: number, height: number, along: number, open: boolean) => {
      const shape = new CylinderGeometry(1, 1, along, 3, 1, open).rotateX(-Math.PI / 2).translate(0, 0.5, 0);
      const flat = shape.scale(across / Math.sqrt(3), height / 1.5, 1).toNonIndexed();
      flat.rotateY(width > length ? Math.PI / 2 : 0).computeVertexNormals();
      return flat;
    };
    this.plain.add(prism(span, rise - 0.25, ridge, false), wall, [0, base, 0]);
    this.plain.add(prism(span + 1, rise + 0.1, ridge + 0.7, true), roof, [0, base - 0.1, 0]);
  }

  meshes(): Mesh[] {
    return [
      ...this.plain.meshes(new MeshLambertMaterial(), true),
      ...this.concrete.meshes(new MeshLambertMaterial({ map: surfaceTexture("concrete") }), true),
      ...this.signs.meshes(new MeshBasicMaterial({ map: sharedTexture("garage", garageSignTexture) })),
      ...[...this.facades].flatMap(([facade, shapes]) =>
        shapes.meshes(new MeshLambertMaterial({ map: facadeTexture(facade) }), true),
      ),
    ];
  }
}

function garageSignTexture() {
  return canvasTexture(512, 128, (pen) => {
    fill(pen, "#f5bd1f", 0, 0, 512, 128);
    drawText(pen, "GARAGE", "#202024", 256, 68, 110, 450);
  });
}
