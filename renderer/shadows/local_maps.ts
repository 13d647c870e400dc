import type { Rectangle } from "../../rhi/mod.ts";
import { boundsCenter, boundsExtent } from "../../scene/bounds.ts";
import type { LightState } from "../../scene/mod.ts";
import {
  cross,
  dot,
  length,
  perpendicular,
  scale,
  subtract,
  type Vec3,
} from "../../scene/vector.ts";
import { ARRANGEMENTS } from "../shading/shadow_structs.ts";
import { isSameVector } from "./boxes.ts";
import type { MapStore } from "./map_store.ts";
import type { SceneExtent } from "./scene_extent.ts";
import type { ShadowMap } from "./shadow_map.ts";

/** Depth is reversed, so a tiny near distance costs no precision. */
const NEAR = 1e-5;
/** Half the angle of the widest single map. Beyond it the faces of a cube are about as sharp. */
const MAX_ANGLE = 65 * Math.PI / 180;
const MIN_ANGLE = 1e-4;
/** A map that follows the casters is this much wider than they are, so that they can move in it. */
const ROOM = 1.25;
/** The texels at a map's edge that only the filter reads. */
const BORDER = 6;
/** A cube's faces share a layer, in rows of this many. */
const FACES_ACROSS = 3;
/** In the order of `cube_face` in shadows.wgsl. */
const FACES: readonly Vec3[] = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
];

interface Cone {
  readonly axis: Vec3;
  /** From the axis to the side. */
  readonly angle: number;
}

/** The maps of a spot or point light: one if a cone holds all its shadows, and otherwise a cube. */
export class LocalMaps {
  light: LightState | undefined;
  readonly maps: ShadowMap[] = [];
  readonly #layer: number;
  #cone: Cone | undefined;

  constructor(private readonly store: MapStore) {
    this.#layer = store.layers.take();
  }

  get arrangement(): number {
    return this.#cone ? ARRANGEMENTS.CONE : ARRANGEMENTS.CUBE;
  }

  /** Whether a light could have the same maps as its own does. */
  suits({ position, range }: LightState): boolean {
    return range === this.light?.range && isSameVector(position, this.light.position);
  }

  fit(light: LightState, extent: SceneExtent): void {
    const beam = light.type === "spot"
      ? { axis: light.direction, angle: light.outerCone }
      : undefined;
    const casters = coneAround(light.position, extent);
    const followsCasters = casters !== undefined &&
      casters.angle * ROOM < (beam?.angle ?? Infinity);
    const needed = followsCasters ? casters : beam;
    const angle = Math.max((needed?.angle ?? Infinity) * (followsCasters ? ROOM : 1), MIN_ANGLE);
    const cone = needed && angle <= MAX_ANGLE ? { axis: needed.axis, angle } : undefined;
    const had = this.#cone;
    const stillHolds = had ? needed && holds(had, needed) && had.angle <= 1.5 * angle : !cone;
    if (!(stillHolds && this.suits(light))) this.#aim(light, cone);
    this.light = light;
  }

  dispose(): void {
    this.#setCount(0);
    this.store.layers.giveBack(this.#layer);
  }

  #aim(light: LightState, cone: Cone | undefined): void {
    const cones = cone ? [cone] : FACES.map((axis) => ({ axis, angle: Math.PI / 4 }));
    const edge = cone ? this.store.edge : Math.floor(this.store.edge / FACES_ACROSS);
    this.#setCount(cones.length);
    this.#cone = cone;
    cones.forEach(({ axis: forward, angle }, index) => {
      const x = edge * (index % FACES_ACROSS);
      const y = edge * Math.floor(index / FACES_ACROSS);
      const tile: Rectangle = { x, y, width: edge, height: edge };
      const half = Math.tan(angle) * edge / (edge - 2 * BORDER);
      const right = perpendicular(forward);
      const shape = {
        eye: light.position,
        right,
        up: cross(right, forward),
        forward,
        orthographic: false,
        near: NEAR,
        far: Infinity,
        halfWidth: half,
        halfHeight: half,
      };
      this.maps[index].aim(shape, this.#layer, tile, light.range);
    });
  }

  #setCount(count: number): void {
    while (this.maps.length > count) this.store.giveBack(this.maps.pop()!);
    while (this.maps.length < count) this.maps.push(this.store.take());
  }
}

/** Undefined if the point is among the casters. */
function coneAround(point: Vec3, { core }: SceneExtent): Cone | undefined {
  const way = subtract(boundsCenter(core), point);
  const distance = length(way);
  const radius = length(boundsExtent(core));
  if (distance <= radius) return undefined;
  return { axis: scale(way, 1 / distance), angle: Math.asin(radius / distance) };
}

function holds(outer: Cone, inner: Cone): boolean {
  const apart = Math.atan2(length(cross(outer.axis, inner.axis)), dot(outer.axis, inner.axis));
  return apart + inner.angle <= outer.angle;
}
