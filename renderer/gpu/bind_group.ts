import type {
  AnyHandle,
  BindGroupHandle,
  BindGroupLayoutEntry,
  BindGroupLayoutHandle,
  BufferRange,
  SamplerHandle,
  ShaderStage,
  TextureViewHandle,
} from "../../rhi/mod.ts";
import { KeyedMap } from "./keyed_map.ts";
import { onceFor } from "./once_for.ts";
import type { Scope } from "./scope.ts";

type Resource = BufferRange | { view: TextureViewHandle } | { sampler: SamplerHandle };

/** A resource, and how a shader declares it. Without `stages`, it has those of its group. */
export interface Binding extends Partial<Omit<BindGroupLayoutEntry, "binding">> {
  readonly kind: BindGroupLayoutEntry["kind"];
  readonly resource: Resource;
}

/** Bindings at their numbers. Gaps are allowed. */
export type Bindings = readonly (Binding | undefined)[];

export function uniform(resource: BufferRange): Binding {
  return { kind: "uniform", resource };
}

export function readable(resource: BufferRange): Binding {
  return { kind: "read-only-storage", resource };
}

export function writable(resource: BufferRange): Binding {
  return { kind: "storage", resource };
}

export function texture(view: TextureViewHandle, how: Partial<Binding> = {}): Binding {
  return { kind: "texture", ...how, resource: { view } };
}

export function sampler(handle: SamplerHandle, how: Partial<Binding> = {}): Binding {
  return { kind: "sampler", ...how, resource: { sampler: handle } };
}

/** A bind group that is made when it is needed, and again after one of its resources is replaced. */
export class BindGroup {
  #handle: BindGroupHandle | undefined;
  #layout: BindGroupLayoutHandle | undefined;

  constructor(
    private readonly scope: Scope,
    private readonly label: string,
    private readonly stages: readonly ShaderStage[],
    private readonly bindings: () => Bindings,
  ) {}

  get handle(): BindGroupHandle {
    return this.scope.has(this.#handle) ? this.#handle : this.#create();
  }

  /** It is the same handle for all groups with the same kinds of binding. */
  get layout(): BindGroupLayoutHandle {
    if (this.#layout === undefined) this.#create();
    return this.#layout!;
  }

  /** A group with this one's bindings, and those that `add` puts among them. */
  extended(add: (bindings: (Binding | undefined)[]) => void): BindGroup {
    return new BindGroup(this.scope, this.label, this.stages, () => {
      const bindings = [...this.bindings()];
      add(bindings);
      return bindings;
    });
  }

  release(): void {
    this.scope.release(this.#handle);
  }

  #create(): BindGroupHandle {
    const { scope, label, stages } = this;
    const kinds: BindGroupLayoutEntry[] = [];
    const entries: (Resource & { binding: number })[] = [];
    this.bindings().forEach((given, binding) => {
      if (!given) return;
      const { resource, ...kind } = given;
      kinds.push({ stages, ...kind, binding });
      entries.push({ ...resource, binding });
    });
    const layout = this.#layout = layoutOf(scope, label, kinds);
    const handle = scope.device.createBindGroup({ label, layout, entries });
    return this.#handle = scope.own(handle, entries.map(handleOf));
  }
}

/**
 * A pass's bind group for each owner. It is made again when it is given other resources, as it is
 * when an output changes its size.
 */
export function changingGroup<Owner extends { readonly scope: Scope }>(
  label: string,
  stages: readonly ShaderStage[] = ["fragment"],
): (owner: Owner, bindings: Bindings) => BindGroup {
  const stateOf = onceFor((_owner: Owner): { key?: string; group?: BindGroup } => ({}));
  return (owner, bindings) => {
    const state = stateOf(owner);
    const key = JSON.stringify(bindings);
    if (state.key === key) return state.group!;
    state.group?.release();
    state.key = key;
    return state.group = new BindGroup(owner.scope, label, stages, () => bindings);
  };
}

function handleOf(resource: Resource): AnyHandle {
  if ("buffer" in resource) return resource.buffer;
  return "view" in resource ? resource.view : resource.sampler;
}

const layouts = onceFor((_root: Scope) =>
  new KeyedMap<readonly BindGroupLayoutEntry[], BindGroupLayoutHandle>((entries) => [
    entries.length,
    ...entries.flatMap((entry) => [
      entry.binding,
      entry.kind,
      entry.stages.join(),
      entry.viewKind,
      entry.sampleType ?? entry.samplerType ?? entry.format,
      entry.multisampled,
    ]),
  ])
);

export function layoutOf(
  { root }: Scope,
  label: string,
  entries: readonly BindGroupLayoutEntry[],
): BindGroupLayoutHandle {
  const create = (): BindGroupLayoutHandle =>
    root.own(root.device.createBindGroupLayout({ label, entries }));
  return layouts(root).obtain(entries, create);
}
