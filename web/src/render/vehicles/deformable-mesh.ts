// A mesh that can be dented, merged from pieces with one material, in the vehicle's axes.

import { BufferAttribute, BufferGeometry, type Material, type Matrix4, Mesh, Triangle, Vector3 } from "three";
import { mergeGeometries } from "three/addons/utils/BufferGeometryUtils.js";
import type { Dent } from "../../wire";
import { dentOffset } from "./dents";

const [point, shift, facet, triangle] = [new Vector3(), new Vector3(), new Vector3(), new Triangle()];

export class DeformableMesh extends Mesh<BufferGeometry, Material> {
  private readonly restNormals: BufferAttribute;

  /** Takes pieces from `toTriangleSoup`. */
  constructor(pieces: BufferGeometry[], material: Material) {
    super(mergeGeometries(pieces), material);
    const { position, normal } = this.geometry.attributes;
    this.restNormals = normal.clone();
    this.geometry.setAttribute("rest", position.clone());
    this.geometry.setAttribute("battered", new BufferAttribute(new Float32Array(position.count), 1));
    this.castShadow = !/light|chrome/.test(material.name);
    this.receiveShadow = true;
  }

  dent(dents: readonly Dent[], maxDent: number): void {
    const { position, normal, rest, battered } = this.geometry.attributes;
    for (let vertex = 0; vertex < position.count; vertex++) {
      battered.setX(vertex, dentOffset(point.fromBufferAttribute(rest, vertex), dents, maxDent, shift));
      point.add(shift);
      position.setXYZ(vertex, point.x, point.y, point.z);
    }
    // Bent metal is lit facet by facet, and intact metal stays as smooth as it was modelled.
    for (let vertex = 0; vertex < position.count; vertex++) {
      if (vertex % 3 === 0)
        triangle.setFromAttributeAndIndices(position, vertex, vertex + 1, vertex + 2).getNormal(facet);
      const creased = maxDent > 0 ? Math.min(0.95, 4 * battered.getX(vertex)) : 0;
      point.fromBufferAttribute(this.restNormals, vertex).lerp(facet, creased).normalize();
      normal.setXYZ(vertex, point.x, point.y, point.z);
    }
    for (const attribute of [position, normal, battered]) attribute.needsUpdate = true;
    this.geometry.computeBoundingSphere();
  }
}

/** A non-indexed copy with a fixed set of attributes, so that any two can be merged. */
export function toTriangleSoup(source: BufferGeometry, transform: Matrix4): BufferGeometry {
  const count = source.index?.count ?? source.attributes.position.count;
  const mirrored = transform.determinant() < 0;
  const copy = new BufferGeometry();
  for (const [name, size] of Object.entries({ position: 3, normal: 3, uv: 2, color: 3 })) {
    const [from, values] = [source.attributes[name], new Float32Array(size * count).fill(1)];
    for (let corner = 0; from && corner < count; corner++) {
      const wound = mirrored ? corner + 2 - 2 * (corner % 3) : corner;
      const vertex = source.index?.getX(wound) ?? wound;
      for (let axis = 0; axis < size; axis++) values[size * corner + axis] = from.getComponent(vertex, axis);
    }
    copy.setAttribute(name, new BufferAttribute(values, size));
  }
  if (!source.attributes.normal) copy.computeVertexNormals();
  return copy.applyMatrix4(transform);
}

/** The farthest that any vertex of these meshes lies from its rest position, and that position. */
export function maxDisplacement(meshes: Mesh[]): { depth: number; at: [number, number, number] | null } {
  let found: ReturnType<typeof maxDisplacement> = { depth: 0, at: null };
  for (const { geometry } of meshes) {
    const { position, rest } = geometry.attributes;
    for (let vertex = 0; rest && vertex < rest.count; vertex++) {
      const depth = shift
        .fromBufferAttribute(position, vertex)
        .distanceTo(point.fromBufferAttribute(rest, vertex));
      if (depth > found.depth) found = { depth, at: point.toArray() };
    }
  }
  return found;
}
