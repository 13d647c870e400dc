/** Values that exist for as long as something uses them. */
export class Counted<Key, Value> {
  readonly #entries = new Map<Key, { value: Value; users: number }>();

  get(key: Key): Value | undefined {
    return this.#entries.get(key)?.value;
  }

  keys(): Iterable<Key> {
    return this.#entries.keys();
  }

  acquire(key: Key, create: () => Value): Value {
    const entry = this.#entries.get(key) ?? { value: create(), users: 0 };
    if (entry.users++ === 0) this.#entries.set(key, entry);
    return entry.value;
  }

  /** Calls `destroy` if that was the last user. */
  release(key: Key, destroy: (value: Value) => void): void {
    const entry = this.#entries.get(key)!;
    if (--entry.users > 0) return;
    this.#entries.delete(key);
    destroy(entry.value);
  }
}

const ids = new WeakMap<object, number>();
let lastId = 0;

/** A number that stands for an object in a string key. */
export function idOf(object: object): number {
  if (!ids.has(object)) ids.set(object, ++lastId);
  return ids.get(object)!;
}
