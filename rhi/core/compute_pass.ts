import type { ComputePass } from "../encoder.ts";
import type { BindGroupHandle, BufferHandle, ComputePipelineHandle } from "../handles.ts";
import type { BackendComputePass } from "./backend.ts";
import { Binder } from "./binder.ts";
import { checkRange, getBuffer } from "./buffers.ts";
import { checkInteger, refuse, refuseEnded } from "./check.ts";
import type { Registry } from "./registry.ts";
import type { Resource } from "./resource.ts";
import { ACCESS, UsageScope } from "./usage_scope.ts";

const DISPATCH = "dispatch";
/** The arguments of an indirect dispatch are three 32-bit integers. */
const ARGUMENT_BYTES = 3 * 4;

type Group = Resource<"bindGroup">;

/** What a compute pass has recorded, kept out of the callback's reach. */
interface DispatchState {
  open: boolean;
  dispatches: number;
}

export class CheckedComputePass implements ComputePass {
  readonly #registry: Registry;
  readonly #state: DispatchState;
  readonly #backend: BackendComputePass;
  readonly #binder: Binder;
  #pipeline: Resource<"computePipeline"> | undefined;

  constructor(registry: Registry, state: DispatchState, backend: BackendComputePass) {
    this.#registry = registry;
    this.#state = state;
    this.#backend = backend;
    this.#binder = new Binder(registry);
  }

  setPipeline(handle: ComputePipelineHandle): void {
    if (!this.#state.open) refuseEnded("set a pipeline");
    this.#pipeline = this.#registry.get("set a pipeline", handle, "computePipeline");
    this.#backend.setPipeline(this.#pipeline);
  }

  setBindGroup(index: number, handle: BindGroupHandle, offsets?: ArrayLike<number>): void {
    if (!this.#state.open) refuseEnded("set a bind group");
    const group = this.#binder.resolve(index, handle, offsets);
    this.#binder.groups[index] = group;
    this.#backend.setBindGroup(index, group, offsets);
  }

  dispatch(x: number, y = 1, z = 1): void {
    checkConflicts(this.#prepare());
    const limit = this.#registry.limits.maxComputeWorkgroupsPerDimension;
    checkInteger(DISPATCH, "x", x, 0, limit, "limit-exceeded");
    checkInteger(DISPATCH, "y", y, 0, limit, "limit-exceeded");
    checkInteger(DISPATCH, "z", z, 0, limit, "limit-exceeded");
    this.#state.dispatches++;
    this.#backend.dispatch(x, y, z);
  }

  dispatchIndirect(handle: BufferHandle, offset: number): void {
    const scope = scopeOf(this.#prepare());
    const buffer = getBuffer(this.#registry, DISPATCH, handle, "indirect");
    checkRange(DISPATCH, buffer, offset, ARGUMENT_BYTES, 4);
    scope.add(DISPATCH, buffer, ACCESS.read);
    this.#state.dispatches++;
    this.#backend.dispatchIndirect(buffer, offset);
  }

  /** The bind groups that a dispatch would use. */
  #prepare(): Group[] {
    if (!this.#state.open) refuseEnded(DISPATCH);
    const pipeline = this.#pipeline ??
      refuse("missing-binding", DISPATCH, "no pipeline is set; call setPipeline first");
    this.#binder.check(DISPATCH, pipeline);
    return this.#binder.groups.slice(0, pipeline.info.layouts.length) as Group[];
  }
}

/** What the groups use together. It refuses them if they conflict. */
function scopeOf(groups: readonly Group[]): UsageScope {
  const scope = new UsageScope("dispatch");
  for (const group of groups) scope.merge(DISPATCH, group);
  return scope;
}

/**
 * The sets of groups that have no conflict: the latest one for each group that comes last in a set.
 * Groups never change, so the same set need not be checked again.
 */
const passed = new WeakMap<Group, readonly Group[]>();

function checkConflicts(groups: readonly Group[]): void {
  const last = groups.at(-1);
  const known = last && passed.get(last);
  if (!last || (known && groups.every((group, index) => group === known[index]))) return;
  scopeOf(groups);
  passed.set(last, groups);
}
