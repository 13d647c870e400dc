import { type Action, refuse } from "./check.ts";
import type { Access, Resource, Use, ViewInfo } from "./resource.ts";

/**
 * Ways to use a resource. Within one scope it may have many reads, or many storage writes, but no
 * other mix.
 */
export const ACCESS = { read: 0, storage: 1, attachment: 2 } as const satisfies Record<
  string,
  Access
>;

/** By access. */
const PHRASES = ["read", "written as storage", "drawn to"];

/** A scope's stamp plus an access marks a resource, so stamps lie further apart than accesses do. */
const STAMP_STEP = 4;
let lastStamp = 0;

/**
 * The resources that one render pass, bundle or dispatch uses. The GPU does not order accesses
 * within one, so they must not conflict. Resources that no pass can write are not tracked.
 */
export class UsageScope {
  /** Keyed by buffer or texture. */
  readonly #uses = new Map<Resource, Use[]>();
  readonly #stamp = lastStamp += STAMP_STEP;

  constructor(readonly name: string) {}

  add(action: Action, resource: Use["resource"], access: Access): void {
    if (!resource.info.writable) return;
    if (resource.stamp === this.#stamp + access && access !== ACCESS.attachment) return;
    this.#check(action, resource, access);
    this.#insert(resource, access);
  }

  /** Adds all the uses of a bind group or bundle, or none. */
  merge(action: Action, source: Resource<"bindGroup" | "bundle">): void {
    if (source.info.uses.length > 0 && source.stamp !== this.#stamp) this.#mergeNew(action, source);
  }

  list(): Use[] {
    return [...this.#uses.values()].flat();
  }

  #mergeNew(action: Action, source: Resource<"bindGroup" | "bundle">): void {
    const { uses } = source.info;
    for (const { resource, access } of uses) {
      if (resource.stamp !== this.#stamp + access) this.#check(action, resource, access);
    }
    for (const { resource, access } of uses) {
      if (resource.stamp !== this.#stamp + access) this.#insert(resource, access);
    }
    source.stamp = this.#stamp;
  }

  #check(action: Action, resource: Use["resource"], access: Access): void {
    const memory = memoryOf(resource);
    for (const earlier of this.#uses.get(memory) ?? []) {
      if (earlier.access === access && access !== ACCESS.attachment) continue;
      if (areApart(resource, earlier.resource)) continue;
      const clash = access === earlier.access
        ? "drawn to twice"
        : `both ${PHRASES[earlier.access]} and ${PHRASES[access]}`;
      refuse(
        "usage-conflict",
        action,
        `${memory} would be ${clash} in one ${this.name}; use two, or a copy`,
      );
    }
  }

  #insert(resource: Use["resource"], access: Access): void {
    const memory = memoryOf(resource);
    const uses = this.#uses.get(memory);
    if (uses === undefined) this.#uses.set(memory, [{ resource, access }]);
    else uses.push({ resource, access });
    resource.stamp = this.#stamp + access;
  }
}

function memoryOf(resource: Resource): Resource {
  return resource.is("textureView") ? resource.info.texture : resource;
}

/** Whether two views of one texture share no mip and layer. */
function areApart(a: Resource, b: Resource): boolean {
  return a.is("textureView") && b.is("textureView") && !overlap(a.info, b.info);
}

function overlap(a: ViewInfo, b: ViewInfo): boolean {
  return a.baseMip < b.baseMip + b.mipCount && b.baseMip < a.baseMip + a.mipCount &&
    a.baseLayer < b.baseLayer + b.layerCount && b.baseLayer < a.baseLayer + a.layerCount;
}
