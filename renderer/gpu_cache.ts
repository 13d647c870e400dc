import type {
  AnyHandle,
  BindGroupDescriptor,
  BindGroupHandle,
  BindGroupLayoutDescriptor,
  BindGroupLayoutHandle,
  BundleHandle,
  ComputePipelineHandle,
  Device,
  ShaderHandle,
} from "../rhi/mod.ts";

type LayoutEntry = BindGroupLayoutDescriptor["entries"][number];
type GroupEntry = BindGroupDescriptor["entries"][number];

/** A resource that can be bound, and the kind of binding that it goes in. */
export type Slot = [layout: Omit<LayoutEntry, "binding" | "stages">, resource: Resource];
type Resource = GroupEntry extends infer Entry ? Entry extends unknown ? Omit<Entry, "binding">
  : never
  : never;

/** A bind group, with the layout that a pipeline needs to use it. */
export interface Group {
  readonly layout: BindGroupLayoutHandle;
  readonly handle: BindGroupHandle;
}

/**
 * Whatever the renderer can make again on demand. Bundles hold bind groups, and those hold buffers
 * and textures, so whoever replaces a resource first drops what may hold it.
 */
export class GpuCache {
  /** Goes up whenever a bundle or a bind group may have been dropped. */
  generation = 0;
  readonly #lasting = new Map<string, AnyHandle>();
  readonly #groups = new Map<object | string, Group>();
  readonly #bundles = new Map<number, Map<string, BundleHandle>>();

  constructor(readonly device: Device) {}

  /** An object that is made once and lasts as long as the renderer. */
  once<Handle extends AnyHandle>(key: string, create: () => Handle): Handle {
    if (!this.#lasting.has(key)) this.#lasting.set(key, create());
    return this.#lasting.get(key) as Handle;
  }

  shader(label: string, code: string): ShaderHandle {
    return this.once(
      code,
      () => this.device.createShader({ label, source: { kind: "wgsl", code } }),
    );
  }

  computePipeline(
    label: string,
    code: string,
    groups: readonly Group[],
    entry = "compute_main",
  ): ComputePipelineHandle {
    return this.once(`${label} ${entry}`, () => {
      const layouts = groups.map(({ layout }) => layout);
      return this.device.createComputePipeline({
        label,
        shader: this.shader(label, code),
        entry,
        layouts,
      });
    });
  }

  /** A bind group that is kept under `key`. A slot's index is its binding; gaps are allowed. */
  group(
    key: object | string,
    stages: LayoutEntry["stages"],
    slots: () => readonly (Slot | undefined)[],
  ): Group {
    let group = this.#groups.get(key);
    if (!group) {
      group = this.createGroup(typeof key === "string" ? key : "material", stages, slots());
      this.#groups.set(key, group);
    }
    return group;
  }

  /** A bind group that the caller releases. */
  createGroup(
    label: string,
    stages: LayoutEntry["stages"],
    slots: readonly (Slot | undefined)[],
  ): Group {
    const kinds = slots.flatMap((slot, binding) => slot ? [{ ...slot[0], binding, stages }] : []);
    const layout = this.once(
      JSON.stringify(kinds),
      () => this.device.createBindGroupLayout({ label, entries: kinds }),
    );
    const entries = slots.flatMap((slot, binding) => slot ? [{ ...slot[1], binding }] : []);
    return { layout, handle: this.device.createBindGroup({ label, layout, entries }) };
  }

  /** A bundle that draws one chunk of the batches. */
  bundle(chunk: number, key: string, create: () => BundleHandle): BundleHandle {
    const bundles = this.#bundles.get(chunk) ?? new Map<string, BundleHandle>();
    if (!bundles.has(key)) this.#bundles.set(chunk, bundles.set(key, create()));
    return bundles.get(key)!;
  }

  dropChunk(chunk: number): void {
    this.generation++;
    for (const bundle of this.#bundles.get(chunk)?.values() ?? []) this.device.release(bundle);
    this.#bundles.delete(chunk);
  }

  dropBundles(): void {
    this.generation++;
    for (const chunk of this.#bundles.keys()) this.dropChunk(chunk);
  }

  /** Drops a group that no bundle holds. */
  dropGroup(key: object | string): void {
    const group = this.#groups.get(key);
    if (group) this.device.release(group.handle);
    this.#groups.delete(key);
  }

  dropGroups(): void {
    this.dropBundles();
    for (const key of this.#groups.keys()) this.dropGroup(key);
  }

  dispose(): void {
    this.dropGroups();
    // Newest first, so that pipelines go before the shaders and layouts that they hold.
    for (const handle of [...this.#lasting.values()].reverse()) this.device.release(handle);
    this.#lasting.clear();
  }
}
