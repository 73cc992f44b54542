// Loose parts, simulated as damped hinges that swing as the car moves.

import { type Box3, MathUtils, type Object3D, Vector3 } from "three";

/** What shakes a loose part, in the vehicle's axes. */
export interface BodyMotion {
  acceleration: Vector3;
  forwardMps: number;
}

interface HingeSpec {
  axis: Vector3;
  /** What it turns about, in the vehicle's axes. */
  anchor: Vector3;
  /** In radians: as far as it shuts, where it rests, and as far as it opens. */
  angles: [number, number, number];
  /** How far the wind opens it, in radians. Negative if it blows it shut. */
  blown: number;
}

const STIFFNESS_PER_S2 = 34;
const DAMPING_PER_S = 2.2;
const REBOUND = 0.45;
const FULL_WIND_MPS = 25;
const FLUTTER = { share: 0.22, radPerS: 7 };
const MAX_ACCELERATION_MPS2 = 30;
const STEP_S = 1 / 60;
const MAX_STEP_S = 0.25;
const arm = new Vector3();

export class Hinge {
  private readonly spec: HingeSpec;
  private readonly home: Vector3;
  /** The way that its middle moves as it opens. */
  private readonly opening: Vector3;
  private angle: number;
  private rate = 0;
  private age = 10 * Math.random();

  /** One that is `settled` starts at rest, and any other springs open. */
  constructor(
    name: string,
    private readonly part: Object3D,
    bounds: Box3,
    settled: boolean,
  ) {
    this.home = part.position.clone();
    this.spec = hingeSpecOf(name, this.home, bounds);
    const lever = bounds.getCenter(new Vector3()).sub(this.spec.anchor);
    this.opening = this.spec.axis.clone().cross(lever).normalize();
    this.angle = this.spec.angles[settled ? 1 : 0];
  }

  swing({ acceleration, forwardMps }: BodyMotion, seconds: number): void {
    const { axis, anchor, angles, blown } = this.spec;
    const [shut, rest, open] = angles;
    const wind = Math.min(1, Math.abs(forwardMps) / FULL_WIND_MPS);
    const thrown = MathUtils.clamp(
      -acceleration.dot(this.opening),
      -MAX_ACCELERATION_MPS2,
      MAX_ACCELERATION_MPS2,
    );
    for (let left = Math.min(seconds, MAX_STEP_S); left > 0; left -= STEP_S) {
      const step = Math.min(left, STEP_S);
      this.age += step;
      const gust = Math.sin(FLUTTER.radPerS * this.age) * Math.sin(0.37 * FLUTTER.radPerS * this.age);
      const wanted = rest + wind * (blown * Math.sign(forwardMps) + FLUTTER.share * (open - shut) * gust);
      const pull = STIFFNESS_PER_S2 * (wanted - this.angle) + thrown * (open - shut);
      this.rate += (pull - DAMPING_PER_S * this.rate) * step;
      const free = this.angle + this.rate * step;
      this.angle = MathUtils.clamp(free, shut, open);
      if (this.angle !== free) this.rate *= -REBOUND;
    }
    this.part.quaternion.setFromAxisAngle(axis, this.angle);
    this.part.position
      .copy(anchor)
      .add(arm.subVectors(this.home, anchor).applyQuaternion(this.part.quaternion));
  }

  shut(): void {
    this.part.quaternion.identity();
    this.part.position.copy(this.home);
  }
}

function hingeSpecOf(name: string, pivot: Vector3, bounds: Box3): HingeSpec {
  const middle = bounds.getCenter(new Vector3());
  const [left, ahead] = [Math.sign(middle.x) || 1, Math.sign(middle.z) || 1];
  if (name.startsWith("Door")) {
    const axis = new Vector3(0, -left, -0.1 * left).normalize();
    return { axis, anchor: pivot, angles: [0.08, 0.9, 1.35], blown: -0.25 };
  }
  if (name.startsWith("Bumper")) {
    // One end stays on, and the other drops until it scrapes.
    const anchor = middle.clone().setX(ahead > 0 ? bounds.max.x : bounds.min.x);
    const scraping = Math.min(0.5, (1.5 * bounds.min.y) / (bounds.max.x - bounds.min.x || 1));
    const axis = new Vector3(0, 1, ahead).normalize();
    return { axis, anchor, angles: [0.3 * scraping, 0.9 * scraping, 1.1 * scraping], blown: 0 };
  }
  if (name.startsWith("Panel")) {
    const anchor = middle.clone().setZ(bounds.max.z);
    return { axis: new Vector3(-0.3, -left, 0).normalize(), anchor, angles: [0.1, 0.4, 0.6], blown: -0.08 };
  }
  if (name === "Bonnet")
    return { axis: new Vector3(-1, 0, 0), anchor: pivot, angles: [0.1, 0.6, 1.3], blown: 0.5 };
  const tailgate = middle.y - pivot.y > Math.abs(middle.z - pivot.z);
  if (tailgate) return { axis: new Vector3(-1, 0, 0), anchor: pivot, angles: [0.6, 1.7, 2], blown: 0 };
  return { axis: new Vector3(1, 0, 0), anchor: pivot, angles: [0.1, 0.85, 1.3], blown: -0.15 };
}
