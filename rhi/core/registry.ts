import type { DeviceLimits, Feature } from "../capabilities.ts";
import type { AnyHandle, Handle, ResourceKind } from "../handles.ts";
import { type Action, quote, refuse } from "./check.ts";
import { nameOf, type Resource, wordsOf } from "./resource.ts";

// A handle is generation * SLOT_COUNT + slot. All devices share the slots, so a handle that outlives
// its device can never name a resource of the next one.
const SLOT_COUNT = 2 ** 22;
const SLOT_MASK = SLOT_COUNT - 1;
/** JavaScript engines pass integers below this without boxing them. */
const SMALL_INTEGERS = 2 ** 30;

/** Slot 0 stays empty, so no handle is falsy. */
const slots: (Resource | undefined)[] = [undefined];
/**
 * The next handle of each vacant slot. Those that would be boxed are used only once no new slot is
 * left.
 */
const smallHandles: number[] = [];
const largeHandles: number[] = [];
/** The handles that were live when their device was lost, so that a message can say so. */
const lostHandles = new Set<number>();
/** Above this, a loss forgets the handles of earlier ones, which then count as released. */
const MAX_LOST_HANDLES = 16_384;

function vacate(handle: number): void {
  const next = handle + SLOT_COUNT;
  (next < SMALL_INTEGERS ? smallHandles : largeHandles).push(next);
  slots[handle & SLOT_MASK] = undefined;
}

/** How many released resources keep their names, for the message about a stale handle. */
const MAX_KEPT_RELEASES = 64;

/** What the checks need to know of a device: its abilities and its live resources. */
export class Registry {
  readonly live = new Set<Resource>();
  readonly #recentReleases: { handle: number; kind: string; label: string }[] = [];
  #releases = 0;
  /** The live resources by handle, once the device is lost and they have left the slots. */
  #stranded: Map<number, Resource> | undefined;

  constructor(readonly limits: DeviceLimits, readonly features: ReadonlySet<Feature>) {}

  add<Kind extends ResourceKind>(resource: Resource<Kind>): Handle<Kind> {
    const handle = smallHandles.pop() ??
      (slots.length < SLOT_COUNT ? slots.length : largeHandles.pop());
    if (handle === undefined) {
      refuse(
        "limit-exceeded",
        `create ${resource}`,
        `${SLOT_MASK} resources are live; release some`,
      );
    }
    slots[handle & SLOT_MASK] = resource;
    resource.handle = handle as Handle<Kind>;
    resource.owner = this;
    for (const held of resource.holds) held.holders++;
    this.live.add(resource);
    if (this.#stranded !== undefined) this.#strand(resource);
    return resource.handle;
  }

  remove(resource: Resource): void {
    const { handle, kind, label } = resource;
    if (this.#stranded === undefined) vacate(handle);
    else this.#stranded.delete(handle);
    resource.owner = undefined;
    for (const held of resource.holds) held.holders--;
    this.live.delete(resource);
    this.#recentReleases[this.#releases++ % MAX_KEPT_RELEASES] = { handle, kind, label };
  }

  find(handle: AnyHandle): Resource | undefined {
    const resource = slots[handle & SLOT_MASK];
    return resource !== undefined && resource.handle === handle && resource.owner === this
      ? resource
      : this.#stranded?.get(handle);
  }

  /**
   * Gives up a lost device's slots, so that its resources are collected with it even if it is never
   * closed.
   */
  abandon(): void {
    if (lostHandles.size > MAX_LOST_HANDLES) lostHandles.clear();
    this.#stranded = new Map();
    for (const resource of this.live) this.#strand(resource);
  }

  get<Kind extends ResourceKind>(action: Action, handle: Handle<Kind>, kind: Kind): Resource<Kind> {
    const resource = this.find(handle);
    if (resource !== undefined && resource.kind === kind) return resource as Resource<Kind>;
    this.reject(action, handle, kind);
  }

  /** Says why a handle cannot be used. */
  reject(action: Action, handle: AnyHandle, wanted?: ResourceKind): never {
    const slot = Number.isSafeInteger(handle) && handle > 0 ? handle & SLOT_MASK : 0;
    const occupant = this.find(handle) ?? slots[slot];
    if (slot === 0 || slot >= slots.length) {
      refuse(
        "invalid-handle",
        action,
        `${quote(handle)} is not a ${wanted ? `${wordsOf(wanted)} ` : ""}handle`,
      );
    }
    if (occupant?.handle === handle) {
      const problem = occupant.owner === this
        ? `is not a ${wordsOf(wanted!)}`
        : "belongs to another device";
      refuse("invalid-handle", action, `${occupant} ${problem}`);
    }
    if (this.#stranded === undefined && lostHandles.has(handle)) {
      const problem = `handle ${handle} belongs to a device that was lost`;
      refuse("device-lost", action, `${problem}; create the resource again on this device`);
    }
    const released = this.#recentReleases.find((entry) => entry.handle === handle);
    const name = released ? nameOf(released.kind, released.label) : `handle ${handle}`;
    refuse("stale-handle", action, `${name} has already been released`);
  }

  holdersOf(resource: Resource): Resource[] {
    if (resource.holders === 0) return [];
    return [...this.live].filter((other) => other.holds.includes(resource));
  }

  require(action: Action, feature: Feature | undefined, purpose: string): void {
    if (feature !== undefined && !this.features.has(feature)) {
      refuse(
        "unsupported",
        action,
        `${purpose} needs the feature "${feature}", which this device was opened without`,
      );
    }
  }

  /** Frees a resource's slot, but lets its lost device still find it. */
  #strand(resource: Resource): void {
    this.#stranded!.set(resource.handle, resource);
    lostHandles.add(resource.handle);
    vacate(resource.handle);
  }
}
