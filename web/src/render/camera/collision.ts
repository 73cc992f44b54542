// Camera collision with solids, arena walls, the level and the ground.

import { Box3, Matrix4, Quaternion, Ray, Vector3 } from "three";
import type { Scene, Venue } from "../../wire";
import type { Level } from "../environment/level";
import { isArenaWall } from "../environment/solids";
import type { TerrainQuery } from "../environment/terrain-query";

const MARGIN_M = 0.35;
const ABOVE_GROUND_M = 0.6;
/** Tags of things so thin that pulling in for each would make the camera jitter. */
const IGNORED_TAGS = ["tree", "lamp"];
const [ray, hit] = [new Ray(), new Vector3()];

export class CameraCollision {
  private readonly boxes: { bounds: Box3; toLocal: Matrix4 }[];
  private readonly walled: Venue | null;

  constructor(
    scene: Scene,
    private readonly land: TerrainQuery,
    private readonly level?: Level,
  ) {
    this.walled = scene.venue?.edge === "wall" ? scene.venue : null;
    this.boxes = scene.solids
      .filter((solid) => solid.fixed && solid.shape === "box" && !isArenaWall(solid))
      .filter(({ tags }) => !tags.some((tag) => IGNORED_TAGS.includes(tag)))
      .map(({ at, rotation, size: [width, height, length] }) => ({
        bounds: new Box3(
          new Vector3(-width / 2, 0, -length / 2),
          new Vector3(width / 2, height, length / 2),
        ).expandByScalar(MARGIN_M),
        toLocal: new Matrix4()
          .makeRotationFromQuaternion(new Quaternion(...rotation))
          .setPosition(...at)
          .invert(),
      }));
  }

  /** The unobstructed fraction of the segment from the subject to the camera. */
  clearShare(subject: Vector3, eye: Vector3): number {
    const length = subject.distanceTo(eye);
    let share = this.insideArena(subject, eye);
    for (const { bounds, toLocal } of this.boxes) {
      ray.origin.copy(subject);
      ray.lookAt(eye).applyMatrix4(toLocal);
      if (!bounds.containsPoint(ray.origin) && ray.intersectBox(bounds, hit)) {
        share = Math.min(share, hit.distanceTo(ray.origin) / length);
      }
    }
    return Math.min(share, this.clearOfLevel(subject, eye));
  }

  /** A level has ceilings, so a camera that has risen may have to come down again. */
  keepInLevel(subject: Vector3, eye: Vector3): void {
    const share = this.clearOfLevel(subject, eye);
    if (share < 1) eye.lerp(subject, 1 - share);
  }

  private clearOfLevel(subject: Vector3, eye: Vector3): number {
    const length = subject.distanceTo(eye);
    if (!this.level || length === 0) return 1;
    const free = this.level.distance(subject, hit.lerpVectors(subject, eye, 1 + MARGIN_M / length));
    return Math.min(1, Math.max(free - MARGIN_M, free / 2) / length);
  }

  /** It stays up beyond a drop too, and watches a car fall. */
  liftAboveGround(eye: Vector3): void {
    eye.y = Math.max(eye.y, this.land.height(eye.x, eye.z) + ABOVE_GROUND_M);
  }

  /** An arena's wall counts as infinitely tall, because a fence and stands rise behind it. */
  private insideArena(subject: Vector3, eye: Vector3): number {
    if (!this.walled) return 1;
    const { center, radius, shape } = this.walled;
    const outside = (share: number) => {
      hit.lerpVectors(subject, eye, share);
      const [x, z] = [Math.abs(hit.x - center[0]), Math.abs(hit.z - center[1])];
      return (shape === "circle" ? Math.hypot(x, z) : Math.max(x, z)) > radius - MARGIN_M;
    };
    if (outside(0) || !outside(1)) return 1;
    let share = 0;
    for (let step = 0.5; step > 0.0005; step /= 2) if (!outside(share + step)) share += step;
    return share;
  }
}
