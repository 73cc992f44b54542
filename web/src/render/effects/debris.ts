// Shards that fly, bounce, lie for a while and shrink away.

import {
  Color,
  type ColorRepresentation,
  InstancedMesh,
  MeshLambertMaterial,
  Object3D,
  TetrahedronGeometry,
  Vector3,
} from "three";
import type { TerrainQuery } from "../environment/terrain-query";
import { rebaseOrigin } from "../util/floating-origin";

const MAX_SHARDS = 160;
const LIFE_S = 7;
const GRAVITY_MPS2 = 15;
const BOUNCE = 0.35;
const [tint, local] = [new Color(), new Vector3()];

export class Debris {
  readonly root = new InstancedMesh(
    new TetrahedronGeometry().scale(1, 0.25, 0.7),
    new MeshLambertMaterial(),
    MAX_SHARDS,
  );
  private readonly shards = Array.from({ length: MAX_SHARDS }, () => ({
    pose: new Object3D(),
    velocity: new Vector3(),
    size: 0,
    left: 0,
  }));
  private next = 0;

  constructor() {
    this.root.frustumCulled = false;
    this.root.setColorAt(0, tint);
  }

  emit(at: Vector3, velocity: Vector3, size: number, colour: ColorRepresentation): void {
    if (rebaseOrigin(this.root, at)) this.reset();
    const shard = Object.assign(this.shards[this.next], { size: size * (0.4 + Math.random()), left: LIFE_S });
    shard.pose.position.copy(at);
    shard.pose.quaternion.random();
    shard.velocity.copy(velocity);
    this.root.setColorAt(this.next, tint.set(colour));
    if (this.root.instanceColor) this.root.instanceColor.needsUpdate = true;
    this.next = (this.next + 1) % MAX_SHARDS;
  }

  advance(seconds: number, land: TerrainQuery): void {
    this.shards.forEach((shard, index) => {
      const { pose, velocity } = shard;
      shard.left = Math.max(0, shard.left - seconds);
      if (shard.left > 0 && velocity.lengthSq() > 0) fly(pose, velocity, seconds, land);
      pose.scale.setScalar(shard.size * Math.min(1, shard.left));
      pose.updateMatrix();
      this.root.setMatrixAt(
        index,
        pose.matrix.setPosition(local.subVectors(pose.position, this.root.position)),
      );
    });
    this.root.instanceMatrix.needsUpdate = true;
  }

  reset(): void {
    for (const shard of this.shards) shard.left = 0;
  }
}

function fly(pose: Object3D, velocity: Vector3, seconds: number, land: TerrainQuery): void {
  velocity.y -= GRAVITY_MPS2 * seconds;
  const { x, y, z } = pose.position.addScaledVector(velocity, seconds);
  pose.rotateX(11 * seconds).rotateZ(7 * seconds);
  const floor = land.height(x, z) + 0.03;
  if (y > floor || !land.has(x, z)) return;
  pose.position.y = floor;
  velocity.multiplyScalar(BOUNCE).y *= -1;
  if (velocity.y > 0.8) return;
  velocity.setScalar(0);
  pose.rotation.set(0, 9 * x, 0);
}
