// The terrain mesh, with its patches of other materials.

import {
  type BufferGeometry,
  CircleGeometry,
  type Material,
  Mesh,
  MeshLambertMaterial,
  MeshPhongMaterial,
  type Object3D,
  PlaneGeometry,
  RingGeometry,
  type Texture,
  Vector3,
} from "three";
import type { Surface, Venue } from "../../wire";
import { patchShader } from "../util/shaders";
import { noiseTexture } from "../util/textures";
import { drawMarkings } from "./arena-markings";
import { ringUniform } from "./ring";
import { surfaceStyleOf, surfaceTexture, TILE_M } from "./surface-styles";
import type { TerrainQuery } from "./terrain-query";
import type { TestLane } from "./test-lanes";

/** An endless plane is drawn this far around the camera, by when the haze has hidden it. */
const HORIZON_M = 1600;
const MAX_CELLS = 400;
const MAX_MARKED_RADIUS_M = 90;
const ENDLESS = "endless";

/** `shore` is the height of the beaches in open country, and null anywhere else. */
export function buildGround(
  land: TerrainQuery,
  venue: Venue | null,
  lanes: TestLane[] | null,
  shore: number | null,
): Mesh[] {
  const { terrain } = land;
  const marked = venue && venue.radius <= MAX_MARKED_RADIUS_M ? venue : null;
  const ground = new Mesh(shapeOf(land), groundMaterial(terrain.material, marked, lanes, shore));
  if (!land.ends) ground.name = ENDLESS;
  const patches = terrain.surfaces.map((surface, index) => {
    const material = groundMaterial(surface.material, null, null);
    Object.assign(material, {
      polygonOffset: true,
      polygonOffsetFactor: -1,
      polygonOffsetUnits: -2,
      depthWrite: false,
    });
    return Object.assign(new Mesh(patchOf(land, surface), material), { renderOrder: 11 + index });
  });
  // What stands on the ground is drawn first, and hides some of the most expensive pixels.
  ground.renderOrder = 5;
  return [ground, ...patches].map((mesh) => Object.assign(mesh, { receiveShadow: true }));
}

/** Slides an endless plane along itself to stay under the camera. Its texture stays where it is. */
export function recentreGround(eye: Vector3, ground: Object3D, land: TerrainQuery): void {
  const [x, z] = [Math.round(eye.x / 100) * 100, Math.round(eye.z / 100) * 100];
  ground.getObjectByName(ENDLESS)?.position.set(x, land.height(x, z) - land.height(0, 0), z);
}

function shapeOf(land: TerrainQuery): BufferGeometry {
  const { heights, radius, center } = land.terrain;
  if (heights.length > 0) {
    const [columns, rows] = [heights[0].length, heights.length].map((count) =>
      Math.min(count - 1, MAX_CELLS),
    );
    return draped(new PlaneGeometry(2 * land.halfSize[0], 2 * land.halfSize[1], columns, rows), land, center);
  }
  if (radius !== null) return draped(new CircleGeometry(radius, 96), land, center);
  return draped(new PlaneGeometry(2 * HORIZON_M, 2 * HORIZON_M, 32, 32), land, [0, 0]);
}

function patchOf(land: TerrainQuery, { size, round, center, yaw }: Surface): BufferGeometry {
  const bumpy = land.terrain.heights.length > 0;
  const cuts = land.ends ? Math.min(96, Math.ceil((2 * Math.max(...size)) / land.terrain.cell)) : 1;
  const unit = round ? new RingGeometry(0, 0.5, 64, cuts) : new PlaneGeometry(1, 1, cuts, cuts);
  const patch = draped(unit.scale(size[0], size[1], 1).rotateZ(yaw), land, center);
  return patch.translate(0, bumpy ? 0.03 : 0.004, 0);
}

/** Lays a flat shape on the land. Whatever overhangs the end of the land is pulled back to the edge. */
function draped(flat: BufferGeometry, land: TerrainQuery, [east, south]: [number, number]): BufferGeometry {
  const { position } = flat.rotateX(-Math.PI / 2).translate(east, 0, south).attributes;
  for (let vertex = 0; vertex < position.count; vertex++) {
    const [x, z] = land.nearest(position.getX(vertex), position.getZ(vertex));
    position.setXYZ(vertex, x, land.height(x, z), z);
  }
  flat.computeVertexNormals();
  return flat;
}

/** Grass gives way to dry meadows, to rock on steep slopes, and to sand by the water. */
const COUNTRY = `
  vec3 region = texture2D(noise, spot / 830.0).rgb;
  float grit = 0.45 + 2.4 * diffuseColor.g;
  diffuseColor.rgb *= mix(vec3(0.7, 0.78, 0.8), vec3(1.25, 1.0, 0.9), smoothstep(0.38, 0.66, region.g));
  diffuseColor.rgb = mix(diffuseColor.rgb, grit * vec3(0.23, 0.2, 0.18), smoothstep(0.8, 0.72, lie.y + 0.25 * (blotch.g - 0.5)));
  diffuseColor.rgb = mix(diffuseColor.rgb, grit * vec3(0.56, 0.45, 0.27), smoothstep(1.35, 1.1, lie.x - shore + 0.5 * (blotch.b - 0.5)));`;

function groundMaterial(
  name: string,
  venue: Venue | null,
  lanes: TestLane[] | null,
  shore: number | null = null,
): Material {
  const style = surfaceStyleOf(name);
  const markings: Texture | null = venue && drawMarkings(venue, style, lanes);
  const material = style.shiny
    ? new MeshPhongMaterial({ shininess: 60, specular: "#777" })
    : new MeshLambertMaterial();
  const grain = surfaceTexture(name);
  material.userData.textures = [grain, markings];
  const marking = `
    vec2 inArena = (spot - arena.xy) / arena.z;
    vec4 mark = texture2D(markings, 0.5 + 0.5 * inArena);
    mark.a *= step(max(abs(inArena.x), abs(inArena.y)), 1.0);
    diffuseColor.rgb = mix(diffuseColor.rgb, mark.rgb * (0.6 + 1.6 * diffuseColor.g), mark.a);`;
  return patchShader(material, {
    uniforms: {
      ring: ringUniform,
      shore: { value: shore ?? 0 },
      grain: { value: grain },
      noise: { value: noiseTexture() },
      markings: { value: markings },
      arena: { value: new Vector3(venue?.center[0], venue?.center[1], venue?.radius) },
    },
    vertex: {
      head: "varying vec2 spot, lie;",
      begin_vertex:
        "vec4 placed = modelMatrix * vec4(position, 1.0); spot = placed.xz; lie = vec2(placed.y, normal.y);",
    },
    fragment: {
      head: "varying vec2 spot, lie; uniform float shore; uniform sampler2D grain, noise, markings; uniform vec3 arena, ring;",
      map_fragment: `
        vec3 blotch = texture2D(noise, spot / 71.0).rgb;
        diffuseColor.rgb = texture2D(grain, spot / ${TILE_M.toFixed(1)}).rgb;
        ${shore !== null && name === "grass" ? COUNTRY : ""}
        ${markings ? marking : ""}
        diffuseColor.rgb *= mix(vec3(1.0), vec3(0.9, 0.38, 0.42), clamp(8.0 * (distance(spot, ring.xy) - ring.z), 0.0, 1.0));
        diffuseColor.rgb *= 1.0 + ${(0.5 + 0.5 * style.relief).toFixed(2)} * (blotch.r + 0.5 * blotch.b - 0.75);`,
    },
  });
}
