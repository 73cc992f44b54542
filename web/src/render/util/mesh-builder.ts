// Merges many small coloured shapes into one mesh, for one draw call.

import {
  BoxGeometry,
  BufferAttribute,
  type BufferGeometry,
  Color,
  type ColorRepresentation,
  type Material,
  Matrix4,
  Mesh,
  MeshLambertMaterial,
  Quaternion,
  Vector3,
} from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";

export type Triple = readonly [number, number, number];
export const UP = new Vector3(0, 1, 0);

export class MeshBuilder {
  /** The transform applied to the shapes that are added next. */
  readonly frame = new Matrix4();
  private readonly pieces: BufferGeometry[] = [];

  setOrigin(x: number, y: number, z: number, yaw = 0): void {
    this.frame.makeRotationY(yaw).setPosition(x, y, z);
  }

  /** Takes ownership of the geometry. */
  add(geometry: BufferGeometry, colour: ColorRepresentation = "#fff", at: Triple = [0, 0, 0]): void {
    const piece = geometry.index ? geometry.toNonIndexed() : geometry;
    const { count } = piece.attributes.position;
    const [colours, tint] = [new Float32Array(3 * count), new Color(colour)];
    for (let vertex = 0; vertex < count; vertex++) tint.toArray(colours, 3 * vertex);
    piece.setAttribute("color", new BufferAttribute(colours, 3));
    this.pieces.push(piece.translate(...at).applyMatrix4(this.frame));
  }

  box(size: Triple, colour: ColorRepresentation, centre: Triple): void {
    this.add(new BoxGeometry(...size), colour, centre);
  }

  beam(from: Triple, to: Triple, thickness: number, colour: ColorRepresentation): void {
    const span = new Vector3(...to).sub(new Vector3(...from));
    const length = span.length();
    const bar = new BoxGeometry(thickness, length, thickness).translate(0, length / 2, 0);
    this.add(bar.applyQuaternion(new Quaternion().setFromUnitVectors(UP, span.normalize())), colour, from);
  }

  geometry(): BufferGeometry {
    return mergeGeometries(this.pieces);
  }

  /** One mesh, or none if nothing was added. */
  meshes(material: Material = new MeshLambertMaterial(), shadows = false): Mesh[] {
    if (this.pieces.length === 0) return [];
    material.vertexColors = true;
    const mesh = new Mesh(this.geometry(), material);
    mesh.castShadow = mesh.receiveShadow = shadows;
    return [mesh];
  }
}

/** Lays a texture on each face from the nearest axis, one tile every so many metres. */
export function boxMapUvs(geometry: BufferGeometry, metres: number): BufferGeometry {
  const { position, normal } = geometry.attributes;
  const uv = new BufferAttribute(new Float32Array(2 * position.count), 2);
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, y, z] = [position.getX(vertex), position.getY(vertex), position.getZ(vertex)];
    if (Math.abs(normal.getY(vertex)) > 0.5) uv.setXY(vertex, x / metres, z / metres);
    else uv.setXY(vertex, (Math.abs(normal.getX(vertex)) > 0.5 ? z : x) / metres, y / metres);
  }
  return geometry.setAttribute("uv", uv);
}
