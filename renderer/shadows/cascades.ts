import type { LightState } from "../../scene/mod.ts";
import { cross, perpendicular, type Vec3 } from "../../scene/vector.ts";
import { ARRANGEMENTS } from "../shading/shadow_structs.ts";
import type { Frustum } from "../world/frustum.ts";
import { boxIn, isSameVector, pointOutOf, type Space } from "./boxes.ts";
import { type CascadeFit, fitCascades } from "./cascade_fit.ts";
import type { Casters } from "./casters.ts";
import type { MapStore } from "./map_store.ts";
import type { ShadowMap } from "./shadow_map.ts";

/** How far a cascade sees towards its light, in metres, when a caster may be anywhere. */
const ENDLESS = 2 ** 40;
/** The texels at a map's edge that only the filter reads. */
const BORDER = 4;

interface Cascade {
  readonly map: ShadowMap;
  readonly width: number;
  /** The middle of its far plane, in the light's space. */
  readonly middle: Vec3;
  /** Where along the light its near plane is. */
  readonly nearest: number;
}

/** The maps of one directional light for one camera. */
export class Cascades {
  readonly arrangement = ARRANGEMENTS.CASCADES;
  light: LightState | undefined;
  #cascades: Cascade[] = [];
  #space: Space | undefined;

  constructor(private readonly store: MapStore) {}

  get maps(): ShadowMap[] {
    return this.#cascades.map(({ map }) => map);
  }

  /** Whether a light would have the same maps as its own does. */
  suits({ direction }: LightState): boolean {
    return this.#space !== undefined && isSameVector(direction, this.#space.axes[2]);
  }

  fit(light: LightState, camera: Frustum, { extent, anchor }: Casters, most: number): void {
    const lastWidth = this.#cascades.at(-1)?.width;
    this.light = light;
    if (!extent) return this.dispose();
    if (!this.suits(light)) {
      this.dispose();
      this.#space = spaceOf(light.direction, anchor!);
    }
    const fits = fitCascades({ space: this.#space!, camera, extent, most, lastWidth });
    const nearest = extent.isBounded ? boxIn(this.#space!, extent.whole).min[2] : -ENDLESS;
    const kept = fits.map((fit) =>
      this.#cascades.find((it) => it.nearest <= nearest && this.#holds(it, fit))
    );
    this.#keepOnly(kept);
    this.#cascades = fits.map((fit, index) => kept[index] ?? this.#create(fit, nearest));
    this.#cascades.forEach(({ map }, index) => map.reach = fits[index].reach);
  }

  dispose(): void {
    this.#keepOnly([]);
  }

  #keepOnly(kept: readonly (Cascade | undefined)[]): void {
    for (const { map } of this.#cascades.filter((it) => !kept.includes(it))) {
      this.store.layers.giveBack(map.layer);
      this.store.giveBack(map);
    }
    this.#cascades = this.#cascades.filter((it) => kept.includes(it));
  }

  #holds({ width, middle }: Cascade, fit: CascadeFit): boolean {
    const { min, max } = fit.box;
    const half = width * (0.5 - BORDER / this.store.edge);
    const beyond = middle[2] - max[2];
    return width === fit.width && beyond >= 0 && beyond <= width &&
      [0, 1].every((axis) => min[axis] >= middle[axis] - half && max[axis] <= middle[axis] + half);
  }

  /** It stands on whole texels, so every cascade of a width has its texels in the same places. */
  #create({ width, box: { min, max } }: CascadeFit, nearestCaster: number): Cascade {
    const { store } = this;
    const texel = width / store.edge;
    const snapped = (axis: number): number =>
      Math.round((min[axis] + max[axis]) / 2 / texel) * texel;
    const middle: Vec3 = [snapped(0), snapped(1), max[2] + width / 8];
    const [right, up, forward] = this.#space!.axes;
    // A GPU skips hidden tiles by coarse depths, which need the casters to fill much of the range.
    const depth = 2 * Math.max(middle[2] - nearestCaster, width);
    const map = store.take();
    map.aim(
      {
        eye: pointOutOf(this.#space!, middle),
        right,
        up,
        forward,
        orthographic: true,
        near: -depth,
        far: 0,
        halfWidth: width / 2,
        halfHeight: width / 2,
      },
      store.layers.take(),
      { x: 0, y: 0, width: store.edge, height: store.edge },
    );
    return { map, width, middle, nearest: middle[2] - depth };
  }
}

function spaceOf(forward: Vec3, origin: Vec3): Space {
  const right = perpendicular(forward);
  return { origin, axes: [right, cross(right, forward), forward] };
}
