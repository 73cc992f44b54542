// A spatial hash that tests whether a point is near any of many polylines.

import { Line3, Vector3 } from "three";

export interface Corridor {
  points: readonly (readonly [x: number, z: number])[];
  /** To each side, in metres. */
  halfWidth: number;
}

const CELL_M = 64;
const [spot, nearest] = [new Vector3(), new Vector3()];

export class Corridors {
  private readonly cells = new Map<string, { segment: Line3; halfWidth: number }[]>();

  constructor(corridors: Corridor[]) {
    for (const { points, halfWidth } of corridors) {
      const corners = points.map(([x, z]) => new Vector3(x, 0, z));
      for (let index = 1; index < corners.length; index++)
        this.insert(new Line3(corners[index - 1], corners[index]), halfWidth);
    }
  }

  contains(x: number, z: number): boolean {
    if (this.cells.size === 0) return false;
    spot.set(x, 0, z);
    const segments = this.cells.get(`${Math.floor(x / CELL_M)} ${Math.floor(z / CELL_M)}`) ?? [];
    return segments.some(
      ({ segment, halfWidth }) =>
        segment.closestPointToPoint(spot, true, nearest).distanceTo(spot) <= halfWidth,
    );
  }

  private insert(segment: Line3, halfWidth: number): void {
    const first = segment.start.clone().min(segment.end).subScalar(halfWidth).divideScalar(CELL_M).floor();
    const last = segment.start.clone().max(segment.end).addScalar(halfWidth).divideScalar(CELL_M).floor();
    for (let column = first.x; column <= last.x; column++) {
      for (let row = first.z; row <= last.z; row++) {
        const key = `${column} ${row}`;
        this.cells.set(key, [...(this.cells.get(key) ?? []), { segment, halfWidth }]);
      }
    }
  }
}
