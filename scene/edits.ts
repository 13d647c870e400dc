/**
 * Edits to meshes, images, buffers and materials. Those belong to no scene, so one clock orders
 * them all, and each reader remembers the time at which it last looked.
 */

/** How many of the latest edits are remembered, over all resources. */
const JOURNAL_LENGTH = 4096;

let clock = 0;
/** The resource of the edit at time t is at t % JOURNAL_LENGTH. */
const journal: WeakRef<object>[] = [];

/** The time of the latest edit to anything. */
export function editClock(): number {
  return clock;
}

/** The resources that were edited after `time`, or undefined if that is too long ago to say. */
function editedSince(time: number): Set<object> | undefined {
  if (clock - time > JOURNAL_LENGTH) return undefined;
  const resources = new Set<object>();
  for (let at = time + 1; at <= clock; at++) {
    const resource = journal[at % JOURNAL_LENGTH].deref();
    if (resource) resources.add(resource);
  }
  return resources;
}

interface History<Edit> {
  readonly resource: WeakRef<object>;
  readonly recent: { readonly time: number; readonly edit: Edit }[];
  /** The time of the latest edit that is no longer in `recent`. */
  forgotten: number;
}

/** The recent edits to resources of one kind. A resource that is never edited takes no memory. */
export class EditLog<Resource extends object, Edit = void> {
  readonly #histories = new WeakMap<Resource, History<Edit>>();

  /** It remembers up to `length` edits of each resource. */
  constructor(private readonly length = 256) {}

  record(resource: Resource, edit: Edit): void {
    let history = this.#histories.get(resource);
    if (!history) {
      history = { resource: new WeakRef(resource), recent: [], forgotten: 0 };
      this.#histories.set(resource, history);
    }
    journal[++clock % JOURNAL_LENGTH] = history.resource;
    history.recent.push({ time: clock, edit });
    if (history.recent.length > this.length) history.forgotten = history.recent.shift()!.time;
  }

  /** The time of a resource's latest edit, or 0. */
  version(resource: Resource): number {
    return this.#histories.get(resource)?.recent.at(-1)?.time ?? 0;
  }

  /** The resources that were edited after `time`, or undefined if that is too long ago to say. */
  edited(time: number): Resource[] | undefined {
    const candidates = editedSince(time) as Set<Resource> | undefined;
    return candidates && [...candidates].filter((it) => this.#histories.has(it));
  }

  /** Those keys of a map that were edited after `time`. Its cost follows the edits, not the map. */
  editedAmong(resources: ReadonlyMap<Resource, unknown>, time: number): Resource[] {
    if (time === clock) return [];
    const candidates = (editedSince(time) ?? resources.keys()) as Iterable<Resource>;
    return [...candidates].filter((it) => resources.has(it) && this.version(it) > time);
  }

  /** A resource's edits after `time`, oldest first, or undefined if some have been forgotten. */
  since(resource: Resource, time: number): Edit[] | undefined {
    const history = this.#histories.get(resource);
    if (!history) return [];
    if (time < history.forgotten) return undefined;
    const first = history.recent.findLastIndex((entry) => entry.time <= time) + 1;
    return history.recent.slice(first).map(({ edit }) => edit);
  }
}
