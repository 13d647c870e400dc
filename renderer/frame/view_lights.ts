import type { Environment, Vec3 } from "../../scene/mod.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { scale, subtract } from "../../scene/vector.ts";
import type { environmentsOf } from "../environment/environments.ts";
import type { Prefiltered } from "../environment/prefilter.ts";
import { BindGroup, type Binding, readable, sampler, texture, uniform } from "../gpu/bind_group.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import { onceFor } from "../gpu/once_for.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import type { UniformPart } from "../gpu/uniform_buffer.ts";
import { CLUSTER, GRID, LIGHTING } from "../shading/structs.ts";
import type { LightingFeatures } from "../shading/variant.ts";
import type { shadowBindings } from "../shadows/view_shadows.ts";
import type { Frustum } from "../world/frustum.ts";
import { LightList } from "../world/light_list.ts";
import type { ViewTextures } from "./view_targets.ts";

const ZERO: Vec3 = [0, 0, 0];
const { at } = LIGHTING;

/** Stands in for a view's textures in frames that lag. As ambient occlusion, it blocks nothing. */
const blankTexture = onceFor((root: Scope) => {
  const shape = { width: 1, height: 1, format: "rgba16float", usage: ["sampled"] } as const;
  return root.createView(root.createTexture({ label: "blank", ...shape }));
});

/** Where transmission.wgsl has the picture behind glass, followed by its sampler. */
const BEHIND_BINDING = 20;

/** The features that add to group 2. Each is loaded before a group needs it. */
export interface LightGroupFeatures {
  readonly lighting?: { readonly environmentsOf: typeof environmentsOf };
  readonly shadows?: { readonly shadowBindings: typeof shadowBindings };
}

/** One view's lights: the list, the grid of clusters over it, and the `Lighting` struct. */
export class ViewLights {
  readonly list: LightList;
  readonly clusters: GrowingBuffer;
  /** Group 2 of a pass that reads only `lighting` and the environment. */
  readonly environmentGroup: BindGroup;
  readonly #groups: BindGroup[] = [];
  #environmentMap: Environment | undefined;
  #textures: ViewTextures = {};

  constructor(
    private readonly scope: Scope,
    readonly uniforms: UniformPart,
    private readonly features: LightGroupFeatures,
  ) {
    this.list = new LightList(scope);
    this.clusters = new GrowingBuffer(scope, "light clusters", ["storage"]);
    this.environmentGroup = this.createGroup({ environment: true, shadows: false });
  }

  /** It is prefiltered when it is first asked for. */
  get environment(): Prefiltered {
    return this.features.lighting!.environmentsOf(this.scope.root).copyOf(this.#environmentMap);
  }

  sync(scene: SceneContents, frustum: Frustum, textures: ViewTextures): void {
    this.#choose(scene.environmentMap, textures);
    const { list, uniforms: { floats, integers } } = this;
    list.sync(scene.lights, frustum.eye);
    const { sun, listed } = list;
    floats.set(sun ? scale(sun.direction, -1) : ZERO, at.towards_sun);
    floats.set(sun ? scale(sun.color, sun.intensity) : ZERO, at.sun_color);
    floats.set(frustum.right, at.right);
    floats.set(frustum.up, at.up);
    floats.set([frustum.halfWidth, frustum.halfHeight], at.half_size);
    this.#syncEnvironment(scene);
    integers[at.unbounded_count] = list.unboundedCount;
    integers[at.light_count] = listed.length;
    floats.set(listed.length > 0 ? subtract(list.anchor, frustum.eye) : ZERO, at.anchor);
    if (!list.hasRanged) return;
    this.clusters.reserve(GRID[0] * GRID[1] * GRID[2] * CLUSTER.bytes);
    this.#fitGrid(frustum);
  }

  /** Group 2 of a lit material. Only on the HDR target can there be glass. */
  createGroup(
    { environment, ambientOcclusion, shadows }: LightingFeatures,
    isHdr = false,
  ): BindGroup {
    const group = new BindGroup(this.scope, "lighting", ["fragment", "compute"], () => {
      const bindings = [
        uniform(this.uniforms.range),
        readable(this.list.buffer.whole),
        readable(this.clusters.whole),
        ...environment ? this.environment.atlas : [],
      ];
      if (ambientOcclusion) {
        const map = this.#textures.ambientOcclusion?.view ?? blankTexture(this.scope.root);
        bindings.push(texture(map, { sampleType: "unfilterable-float" }));
      }
      if (isHdr) [bindings[BEHIND_BINDING], bindings[BEHIND_BINDING + 1]] = this.#behind();
      if (shadows) Object.assign(bindings, this.features.shadows!.shadowBindings(this.scope));
      return bindings;
    });
    this.#groups.push(group);
    return group;
  }

  #behind(): [Binding, Binding] {
    const { scope } = this;
    const filters = { magFilter: "linear", minFilter: "linear", mipFilter: "linear" } as const;
    const edges = { addressU: "clamp-to-edge", addressV: "clamp-to-edge" } as const;
    return [
      // Without glass nothing reads it, so any texture of the kind will do.
      texture(
        (this.#textures.behind ?? this.#textures.developed)?.view ?? blankTexture(scope.root),
      ),
      sampler(sharedSampler(scope, { label: "behind", ...filters, ...edges })),
    ];
  }

  /** Groups that hold other textures are made again. */
  #choose(environmentMap: Environment | undefined, textures: ViewTextures): void {
    const { ambientOcclusion, behind, developed } = this.#textures;
    const isSame = environmentMap === this.#environmentMap &&
      textures.ambientOcclusion === ambientOcclusion &&
      textures.behind === behind && textures.developed === developed;
    if (!isSame) this.#groups.forEach((group) => group.release());
    this.#environmentMap = environmentMap;
    this.#textures = textures;
  }

  #syncEnvironment(scene: SceneContents): void {
    const { floats } = this.uniforms;
    const { environment, environmentRotation: [x, y, z, w] } = scene;
    floats[at.environment] = environment;
    floats.set([-x, -y, -z, w], at.environment_turn);
    floats[at.sky_blur] = scene.skyBlur;
  }

  /** The slices span only the depths that ranged lights reach, and thicken with the perspective. */
  #fitGrid(frustum: Frustum): void {
    const { floats } = this.uniforms;
    const { first, span, shortestRange } = this.#depthsReached(frustum);
    // With a unit this large, the slices are nearly of one thickness.
    const even = 16 * span;
    const unit = frustum.orthographic ? even : Math.min(Math.max(first, shortestRange), even);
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
      if (!frustum.isReachedBy(listed[index])) continue;
      const { position, range } = listed[index];
      const x = position[0] - eye[0];
      const y = position[1] - eye[1];
      const z = position[2] - eye[2];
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
