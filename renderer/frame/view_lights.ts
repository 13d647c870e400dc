import type { Vec3 } from "../../scene/mod.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { scale, subtract } from "../../scene/vector.ts";
import { BindGroup, readable, uniform } from "../gpu/bind_group.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import type { Scope } from "../gpu/scope.ts";
import type { UniformPart } from "../gpu/uniform_buffer.ts";
import { studioBindings } from "../resources/environment.ts";
import { CLUSTER, GRID, LIGHTING } from "../shading/structs.ts";
import type { LightingFeatures } from "../shading/variant.ts";
import type { Frustum } from "../world/frustum.ts";
import { LightList } from "../world/light_list.ts";

const ZERO: Vec3 = [0, 0, 0];
const { at } = LIGHTING;

/** One view's lights: the list, the grid of clusters over it, and the `Lighting` struct. */
export class ViewLights {
  readonly list: LightList;
  readonly clusters: GrowingBuffer;

  constructor(private readonly scope: Scope, readonly uniforms: UniformPart) {
    this.list = new LightList(scope);
    this.clusters = new GrowingBuffer(scope, "light clusters", ["storage"]);
  }

  sync({ lights, environment }: SceneContents, frustum: Frustum): void {
    const { list, uniforms: { floats, integers } } = this;
    list.sync(lights, frustum.eye);
    const { sun, listed } = list;
    floats.set(sun ? scale(sun.direction, -1) : ZERO, at.towards_sun);
    floats.set(sun ? scale(sun.color, sun.intensity) : ZERO, at.sun_color);
    floats[at.environment] = environment;
    integers[at.unbounded_count] = list.unboundedCount;
    integers[at.light_count] = listed.length;
    floats.set(listed.length > 0 ? subtract(list.anchor, frustum.eye) : ZERO, at.anchor);
    if (!list.hasRanged) return;
    this.clusters.reserve(GRID[0] * GRID[1] * GRID[2] * CLUSTER.bytes);
    this.#fitGrid(frustum);
  }

  /** Group 2 of a lit material. */
  createGroup({ environment }: LightingFeatures): BindGroup {
    return new BindGroup(this.scope, "lighting", ["fragment"], () => [
      uniform(this.uniforms.range),
      readable(this.list.buffer.whole),
      readable(this.clusters.whole),
      ...environment ? studioBindings(this.scope.root) : [],
    ]);
  }

  /** The slices span only the depths that ranged lights reach, and thicken with the perspective. */
  #fitGrid(frustum: Frustum): void {
    const { floats } = this.uniforms;
    const { first, span, shortestRange } = this.#depthsReached(frustum);
    const even = 16 * span;
    const unit = frustum.orthographic ? even : Math.min(Math.max(first, shortestRange), even);
    floats.set(frustum.right, at.right);
    floats.set(frustum.up, at.up);
    floats.set([frustum.halfWidth, frustum.halfHeight], at.half_size);
    floats[at.first_depth] = first;
    floats[at.slice_unit] = unit;
    floats[at.slices_per_doubling] = GRID[2] / Math.log2(1 + span / unit);
  }

  /** Of the ranged lights in view. */
  #depthsReached(frustum: Frustum): { first: number; span: number; shortestRange: number } {
    const { listed, unboundedCount } = this.list;
    const { eye, forward, near } = frustum;
    let first = Infinity;
    let last = -Infinity;
    let shortestRange = Infinity;
    for (let index = unboundedCount; index < listed.length; index++) {
      const { position, range } = listed[index];
      const x = position[0] - eye[0];
      const y = position[1] - eye[1];
      const z = position[2] - eye[2];
      if (!frustum.touches(x, y, z, range)) continue;
      const depth = x * forward[0] + y * forward[1] + z * forward[2];
      first = Math.min(first, depth - range);
      last = Math.max(last, depth + range);
      shortestRange = Math.min(shortestRange, range);
    }
    first = Math.max(first, near);
    if (last > first) return { first, span: last - first, shortestRange };
    return { first: near, span: 1, shortestRange: 1 };
  }
}
