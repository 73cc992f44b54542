// Lighting: the evening sun, its shadows, and fog.

import { Color, DirectionalLight, FogExp2, Group, HemisphereLight, Matrix4, Vector3 } from "three";
import { UP } from "../util/mesh-builder";

export const TO_SUN = new Vector3(-0.74, 0.44, 0.5).normalize();
export const HAZE = new Color("#f3cfa6");
/** Open country is seen from the air, and has towers whose long shadows would leave its streets dark. */
const ATMOSPHERES = {
  arena: { hazePerM: 0.0023, sunDistanceM: 120, sightM: 2500, biasTexels: 0, sky: "#b4caff", skylight: 1.75 },
  open: {
    hazePerM: 0.00048,
    sunDistanceM: 700,
    sightM: 5000,
    biasTexels: 1.3,
    sky: "#d0dcf5",
    skylight: 2.3,
  },
};
const UNDERWATER = { haze: "#0f4a60", hazePerM: 0.06, sun: "#3a96c0", sky: "#4aa0dc", ground: "#1d5a78" };
const DRY = { haze: HAZE, sun: "#ffd9a8", ground: "#c09a76" };
const SHADOW_BIAS_M = 0.096;

/** How far shadows reach in open country, from so high up. It grows in steps, so that their edges keep still. */
export function openShadowRadius(aboveGroundM: number): number {
  return aboveGroundM < 25 ? 95 : aboveGroundM < 70 ? 240 : 520;
}

export class Daylight {
  readonly root = new Group();
  readonly fog = new FogExp2(HAZE);
  private atmosphere = ATMOSPHERES.arena;
  private readonly sun = new DirectionalLight(DRY.sun, 4);
  private readonly sky = new HemisphereLight(ATMOSPHERES.arena.sky, DRY.ground);
  private readonly fromSun = new Matrix4().lookAt(TO_SUN, new Vector3(), UP);
  private readonly toSun = this.fromSun.clone().invert();

  constructor() {
    this.root.add(this.sun, this.sun.target, this.sky);
    this.sun.shadow.radius = 1.6;
  }

  /** Returns how far one can see, in metres. */
  setAtmosphere(open: boolean): number {
    const { shadow } = this.sun;
    this.atmosphere = open ? ATMOSPHERES.open : ATMOSPHERES.arena;
    this.sky.intensity = this.atmosphere.skylight;
    this.setUnderwater(false);
    shadow.camera.far = 2 * this.atmosphere.sunDistanceM;
    shadow.bias = -SHADOW_BIAS_M / shadow.camera.far;
    return this.atmosphere.sightM;
  }

  /** Under water the light is blue, and fades within some tens of metres. */
  setUnderwater(under: boolean): void {
    const { haze, hazePerM, sun, sky, ground } = under ? UNDERWATER : { ...DRY, ...this.atmosphere };
    this.fog.color.set(haze);
    this.fog.density = hazePerM;
    this.sun.color.set(sun);
    this.sky.color.set(sky);
    this.sky.groundColor.set(ground);
  }

  setShadowMap(texels: number): void {
    this.sun.castShadow = texels > 0;
    if (texels > 0) this.sun.shadow.mapSize.set(texels, texels);
    this.sun.shadow.map?.dispose();
    this.sun.shadow.map = null;
  }

  /** Casts shadows within `radius` metres of a spot. */
  fitShadows(spot: Vector3, radius: number): void {
    const { camera, mapSize } = this.sun.shadow;
    this.sun.shadow.normalBias = Math.max(0.05, (this.atmosphere.biasTexels * 2 * radius) / mapSize.x);
    // A low sun sees the ground foreshortened, so the map needs less height than width.
    const rise = 0.6 * radius;
    Object.assign(camera, {
      left: -radius,
      right: radius,
      top: rise,
      bottom: -rise,
    }).updateProjectionMatrix();
    // Moving by whole texels keeps the shadows' edges from crawling.
    const centre = this.sun.target.position.copy(spot).applyMatrix4(this.toSun);
    const [across, up] = [(2 * radius) / mapSize.x, (2 * rise) / mapSize.y];
    centre.set(Math.round(centre.x / across) * across, Math.round(centre.y / up) * up, centre.z);
    centre.applyMatrix4(this.fromSun);
    this.sun.position.copy(centre).addScaledVector(TO_SUN, this.atmosphere.sunDistanceM);
  }
}
