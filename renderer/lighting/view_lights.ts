import type { Rectangle } from "../../rhi/mod.ts";
import type { LightState } from "../../scene/mod.ts";
import type { SceneContents } from "../../scene/snapshot.ts";
import { scale } from "../../scene/vector.ts";
import type { Frustum } from "../frustum.ts";
import type { GpuCache, Group } from "../gpu_cache.ts";
import { GrowingBuffer } from "../growing_buffer.ts";
import type { ComputeStep } from "../objects/scatter.ts";
import cluster from "../shaders/cluster.wgsl" with { type: "text" };
import lights from "../shaders/lights.wgsl" with { type: "text" };
import records from "../shaders/records.wgsl" with { type: "text" };
import type { ViewUniforms } from "../view_uniforms.ts";
import { environmentSlots } from "./environment.ts";
import type { LightingFeatures } from "./features.ts";

// These match lights.wgsl and cluster.wgsl.
const LIGHT_WORDS = 16;
const GRID = [32, 18, 32] as const, CLUSTER_BYTES = 256, WORKGROUP = [32, 2] as const;
const CLUSTER_CODE = records + lights + cluster;

/** One view's lights, relative to its camera. */
export class ViewLights {
  readonly #list: GrowingBuffer;
  readonly #clusters: GrowingBuffer;
  #source: readonly LightState[] | undefined;
  /** Every light but the sun; those without a range come first. */
  #listed: LightState[] = [];
  #unboundedCount = 0;
  #words = new Float32Array(0);
  #positions = new Float64Array(0);
  #uploadedFor: Frustum["eye"] | undefined;

  constructor(
    private readonly cache: GpuCache,
    private readonly name: string,
    private readonly uniforms: ViewUniforms,
  ) {
    this.#list = new GrowingBuffer(cache, `${name} lights`, ["storage"]);
    this.#clusters = new GrowingBuffer(cache, `${name} light clusters`, ["storage"]);
  }

  get hasRanged(): boolean {
    return this.#listed.length > this.#unboundedCount;
  }

  /** Fills in the `Lighting` struct, and uploads the list if a light changed or the camera moved. */
  update({ lights, environment }: SceneContents, frustum: Frustum, viewport: Rectangle): void {
    if (lights !== this.#source) this.#sort(lights);
    this.uniforms.lighting.floats[3] = environment;
    if (this.#listed.length > 0) this.#upload(frustum);
    if (this.hasRanged) this.#fitGrid(frustum, viewport);
  }

  /** Group 2 of a lit material. */
  group({ listed, environment }: LightingFeatures): Group {
    return this.cache.group(`${this.name} lighting ${listed} ${environment}`, ["fragment"], () => [
      this.uniforms.lightingSlot,
      listed ? [{ kind: "read-only-storage" }, { buffer: this.#list.handle }] : undefined,
      listed ? [{ kind: "read-only-storage" }, { buffer: this.#clusters.handle }] : undefined,
      ...environment ? environmentSlots(this.cache) : [],
    ]);
  }

  clusterStep(view: Group): ComputeStep {
    const group = this.cache.group(`${this.name} clustering`, ["compute"], () => [
      this.uniforms.lightingSlot,
      [{ kind: "read-only-storage" }, { buffer: this.#list.handle }],
      [{ kind: "storage" }, { buffer: this.#clusters.handle }],
    ]);
    const pipeline = this.cache.computePipeline("cluster lights", CLUSTER_CODE, [view, group]);
    return (pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, view.handle);
      pass.setBindGroup(1, group.handle);
      pass.dispatch(GRID[0] / WORKGROUP[0], GRID[1] / WORKGROUP[1], GRID[2]);
    };
  }

  dispose(): void {
    this.#list.dispose();
    this.#clusters.dispose();
  }

  #sort(lights: readonly LightState[]): void {
    const sun = lights.find(({ type }) => type === "directional");
    const unbounded = lights.filter((light) => light !== sun && !isRanged(light));
    this.#listed = [...unbounded, ...lights.filter(isRanged)];
    this.#unboundedCount = unbounded.length;
    this.#words = new Float32Array(this.#listed.length * LIGHT_WORDS);
    this.#listed.forEach((light, index) => encodeLight(light, this.#words, index * LIGHT_WORDS));
    this.#positions = new Float64Array(this.#listed.flatMap(({ position }) => position));
    const { floats, words } = this.uniforms.lighting;
    floats.set(sun ? scale(sun.direction, -1) : [0, 0, 0], 0);
    floats.set(sun ? scale(sun.color, sun.intensity) : [0, 0, 0], 4);
    words[7] = this.#unboundedCount;
    words[11] = this.#listed.length;
    this.#source = lights;
    this.#uploadedFor = undefined;
  }

  #upload({ eye }: Frustum): void {
    if (this.#uploadedFor?.every((at, axis) => at === eye[axis])) return;
    const words = this.#words, positions = this.#positions;
    for (let from = 0, to = 0; from < positions.length; from += 3, to += LIGHT_WORDS) {
      for (let axis = 0; axis < 3; axis++) words[to + axis] = positions[from + axis] - eye[axis];
    }
    this.#list.reserve(words.byteLength);
    this.#list.write(words);
    if (this.hasRanged) this.#clusters.reserve(GRID[0] * GRID[1] * GRID[2] * CLUSTER_BYTES);
    this.#uploadedFor = [...eye];
  }

  /** The slices span only the depths that ranged lights reach, and thicken with the perspective. */
  #fitGrid(frustum: Frustum, { x, y, width, height }: Rectangle): void {
    const [first, span, finest] = this.#depthRange(frustum), { floats } = this.uniforms.lighting;
    const even = 16 * span;
    const unit = frustum.orthographic ? even : Math.min(Math.max(first, finest), even);
    floats.set(frustum.right, 8);
    floats.set(frustum.up, 12);
    floats[15] = first;
    floats.set([frustum.halfWidth, frustum.halfHeight], 16);
    floats.set([unit, GRID[2] / Math.log2(1 + span / unit), x, y, width, height], 18);
  }

  /** Of the ranged lights in view: the depths that they reach, and the shortest range. */
  #depthRange(frustum: Frustum): [first: number, span: number, finest: number] {
    const words = this.#words, { forward, near } = frustum;
    let first = Infinity, last = -Infinity, finest = Infinity;
    for (let index = this.#unboundedCount; index < this.#listed.length; index++) {
      const at = index * LIGHT_WORDS, { range } = this.#listed[index];
      const x = words[at], y = words[at + 1], z = words[at + 2];
      if (!frustum.touches(x, y, z, range)) continue;
      const depth = x * forward[0] + y * forward[1] + z * forward[2];
      first = Math.min(first, depth - range);
      last = Math.max(last, depth + range);
      finest = Math.min(finest, range);
    }
    first = Math.max(first, near);
    return last > first ? [first, last - first, finest] : [near, 1, 1];
  }
}

/** Past this a range changes nothing that can be seen, and its square would overflow an f32. */
const LONGEST_RANGE = 1e15;

function isRanged({ type, range }: LightState): boolean {
  return type !== "directional" && range < LONGEST_RANGE;
}

function encodeLight(light: LightState, out: Float32Array, at: number): void {
  const spot = light.type === "spot", edge = Math.cos(light.outerCone);
  const coneScale = spot ? 1 / Math.max(1e-6, Math.cos(light.innerCone) - edge) : 0;
  out[at + 3] = isRanged(light) ? 1 / Math.max(light.range ** 2, 1e-20) : 0;
  out.set(scale(light.color, light.intensity), at + 4);
  out[at + 7] = coneScale;
  out.set(light.direction, at + 8);
  out[at + 11] = spot ? -edge * coneScale : 1;
  out[at + 12] = Number(light.type === "directional");
}
