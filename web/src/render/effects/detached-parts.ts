// Parts that have come off. They fly, tumble, lie flat for a while and fade.

import { Box3, Group, type Material, Mesh, type Object3D, Quaternion, Vector3 } from "three";
import type { TerrainQuery } from "../environment/terrain-query";
import { UP } from "../util/mesh-builder";
import { disposeTree, materialsOf, meshesOf } from "../util/scene-graph";

const MAX_PIECES = 24;
const [LIFE_S, FADE_S] = [25, 2];
const GRAVITY_MPS2 = 12;
const AIR_DRAG_PER_S = 0.7;
const TUMBLE_RAD_PER_S = 9;
const BOUNCE = { up: 0.38, along: 0.65, minMps: 2.5 };
const [SLIDING_PER_S, SETTLING_PER_S] = [3, 12];
const [axis, normal, turn, flat] = [new Vector3(), new Vector3(), new Quaternion(), new Quaternion()];

interface Piece {
  root: Object3D;
  velocity: Vector3;
  /** Its axis, times radians a second. */
  spin: Vector3;
  /** The axis along which it is thinnest, and half of that thickness. */
  face: Vector3;
  halfThickness: number;
  landed: boolean;
  left: number;
}

export class DetachedParts {
  readonly root = new Group();
  private readonly pieces: Piece[] = [];

  /** Throws a copy of a part, from where the part is. */
  emit(part: Object3D, velocity: Vector3): void {
    const meshes = meshesOf(part).map(
      (mesh) => new Mesh(mesh.geometry.clone(), copyOf(materialsOf(mesh)[0])),
    );
    if (meshes.length === 0) return;
    const root = new Group().add(...meshes);
    const bounds = new Box3().setFromObject(root);
    const [middle, size] = [bounds.getCenter(new Vector3()), bounds.getSize(new Vector3()).toArray()];
    for (const mesh of meshes) Object.assign(mesh, { castShadow: true }).position.sub(middle);
    const [holder] = part.children;
    root.position.copy(holder.localToWorld(middle));
    holder.getWorldQuaternion(root.quaternion);
    const thickness = Math.min(...size);
    this.root.add(root);
    this.pieces.push({
      root,
      velocity: velocity.clone(),
      spin: new Vector3().randomDirection().multiplyScalar(TUMBLE_RAD_PER_S),
      face: new Vector3().setComponent(size.indexOf(thickness), 1),
      halfThickness: thickness / 2,
      landed: false,
      left: LIFE_S,
    });
    this.dropOldest(this.pieces.length - MAX_PIECES);
  }

  advance(seconds: number, land: TerrainQuery): void {
    for (const piece of this.pieces) {
      move(piece, seconds, land);
      piece.left -= seconds;
      if (piece.left > FADE_S) continue;
      for (const material of meshesOf(piece.root).flatMap(materialsOf)) {
        if (!material.transparent) Object.assign(material, { transparent: true, needsUpdate: true });
        material.opacity = Math.min(material.opacity, piece.left / FADE_S);
      }
    }
    this.dropOldest(this.pieces.filter((piece) => piece.left <= 0).length);
  }

  reset(): void {
    this.dropOldest(this.pieces.length);
  }

  private dropOldest(count: number): void {
    for (const piece of this.pieces.splice(0, Math.max(0, count))) disposeTree(piece.root);
  }
}

function move(piece: Piece, seconds: number, land: TerrainQuery): void {
  const { root, velocity, spin } = piece;
  velocity.multiplyScalar(Math.exp(-(piece.landed ? SLIDING_PER_S : AIR_DRAG_PER_S) * seconds));
  const { x, y, z } = root.position.addScaledVector(velocity, seconds);
  const floor = land.has(x, z) ? land.height(x, z) + piece.halfThickness : -Infinity;
  piece.landed &&= land.has(x, z);
  if (piece.landed) {
    root.position.y = floor;
    axis.copy(piece.face).applyQuaternion(root.quaternion);
    if (axis.dot(UP) < 0) axis.negate();
    flat.setFromUnitVectors(axis, land.normal(x, z, normal)).multiply(root.quaternion);
    root.quaternion.slerp(flat, 1 - Math.exp(-SETTLING_PER_S * seconds));
    return;
  }
  velocity.y -= GRAVITY_MPS2 * seconds;
  root.quaternion.premultiply(turn.setFromAxisAngle(axis.copy(spin).normalize(), spin.length() * seconds));
  if (y > floor || velocity.y > 0) return;
  root.position.y = floor;
  piece.landed = -velocity.y < BOUNCE.minMps;
  velocity.set(
    BOUNCE.along * velocity.x,
    piece.landed ? 0 : -BOUNCE.up * velocity.y,
    BOUNCE.along * velocity.z,
  );
  spin.multiplyScalar(BOUNCE.along);
}

/** `clone` would drop a patched shader, and turn the textures in `userData` into text. */
function copyOf(material: Material): Material {
  const { userData, onBeforeCompile, customProgramCacheKey } = material;
  material.userData = {};
  const copy = Object.assign(material.clone(), { onBeforeCompile, customProgramCacheKey });
  material.userData = userData;
  return copy;
}
