// The camera behind a ship. With no horizon to keep level, it follows the ship's whole attitude.

import { MathUtils, type PerspectiveCamera, Quaternion, Vector3 } from "three";
import type { Framing, View } from "../../view";
import type { VehicleFrame } from "../../wire";
import { BOOSTING, WARPING } from "../../wire";
import { UP } from "../util/mesh-builder";

const EASE_PER_S = { turn: 7, extraFov: 3, swing: 2.5 };
const FOV = { still: 58, fromBoost: 9, fromWarp: 26 };
/** It looks at the line of fire this far ahead, so that the sights are near the middle of the screen. */
const LOOKS_AHEAD_M = 70;
const ORBIT_RAD_PER_S = 0.25;
const INTRO_RAD = 2.4;
const OVERHEAD = { distance: 3, height: 16 };
const [wanted, swung, aim] = [new Quaternion(), new Quaternion(), new Vector3()];

export class FlightCamera {
  private readonly attitude = new Quaternion();
  private swing = 0;
  private extraFov = 0;
  private following = "";

  place(
    camera: PerspectiveCamera,
    ship: VehicleFrame,
    view: View,
    framing: Framing,
    seconds: number,
    reducedMotion: boolean,
  ) {
    const { mode, lookBack } = framing;
    const cut = view.cut || ship.id !== this.following;
    this.following = ship.id;
    wanted.fromArray(ship.rot).normalize();
    // A wreck tumbles, and the camera must not.
    if (cut || mode !== "orbit")
      this.attitude.slerp(wanted, cut ? 1 : 1 - Math.exp(-EASE_PER_S.turn * seconds));
    if (cut) this.swing = mode === "intro" && !reducedMotion ? INTRO_RAD : 0;
    if (mode === "orbit") this.swing += ORBIT_RAD_PER_S * seconds;
    else
      this.swing = MathUtils.damp(this.swing, 0, EASE_PER_S.swing / (mode === "intro" ? 2 : 1), view.seconds);
    const extraFov = ship.flags & WARPING ? FOV.fromWarp : ship.flags & BOOSTING ? FOV.fromBoost : 0;
    this.extraFov = MathUtils.damp(this.extraFov, reducedMotion ? 0 : extraFov, EASE_PER_S.extraFov, seconds);

    const far = mode === "overhead" ? OVERHEAD : { distance: 1, height: 1 };
    swung.setFromAxisAngle(UP, this.swing + (lookBack ? Math.PI : 0)).premultiply(this.attitude);
    const ahead = mode === "overhead" ? 0 : LOOKS_AHEAD_M * Math.exp(-4 * this.swing);
    aim.set(0, framing.aim, ahead).applyQuaternion(swung);
    camera.position
      .set(0, framing.height * far.height, -framing.distance * far.distance)
      .applyQuaternion(swung);
    for (const point of [aim, camera.position]) point.add({ x: ship.at[0], y: ship.at[1], z: ship.at[2] });
    camera.up.copy(UP).applyQuaternion(this.attitude);
    camera.lookAt(aim);
    camera.up.copy(UP);
    camera.fov = FOV.still + this.extraFov;
    camera.updateProjectionMatrix();
  }
}
