// The hangars and control tower that surround a test track instead of grandstands.

import { CylinderGeometry } from "three";
import type { MeshBuilder } from "../util/mesh-builder";

const [CLADDING, ROOF, BLUE, YELLOW, GLAZING] = ["#dfe2e4", "#8794a0", "#1f5fa8", "#f5bd1f", "#22384a"];
const HANGAR_M = { height: 7, depth: 10 };
const TOWER_M = 15;

/** Its doors face -z. */
export function addHangar(shapes: MeshBuilder, width: number): void {
  const { height, depth } = HANGAR_M;
  shapes.box([width, height, depth], CLADDING, [0, height / 2, depth / 2]);
  const vault = new CylinderGeometry(
    width / 2 + 0.3,
    width / 2 + 0.3,
    depth + 0.6,
    12,
    1,
    false,
    Math.PI / 2,
    Math.PI,
  );
  shapes.add(vault.rotateX(Math.PI / 2).scale(1, 0.35, 1), ROOF, [0, height, depth / 2]);
  shapes.box([width + 0.1, 0.6, depth + 0.1], YELLOW, [0, height - 0.3, depth / 2]);
  for (const x of [-0.23 * width, 0.23 * width]) {
    shapes.box([0.36 * width, 5.6, 0.2], BLUE, [x, 2.8, 0]);
    shapes.box([0.3 * width, 0.6, 0.3], GLAZING, [x, 4.6, 0]);
  }
}

export function addTower(shapes: MeshBuilder): void {
  const drum = (top: number, bottom: number, height: number, colour: string, y: number) =>
    shapes.add(new CylinderGeometry(top, bottom, height, 8), colour, [0, y + height / 2, 4]);
  drum(1.8, 2.3, TOWER_M, CLADDING, 0);
  drum(4, 2, 1.4, BLUE, TOWER_M - 1.4);
  drum(4.4, 3.8, 2.4, GLAZING, TOWER_M);
  drum(4, 4.8, 0.6, CLADDING, TOWER_M + 2.4);
  drum(0.06, 0.14, 5, "#cf2e22", TOWER_M + 3);
}
