type Branch = Map<unknown, unknown>;

/**
 * A map whose keys are equal when their parts are. `partsOf` must give equal keys the same parts,
 * and no key's parts may be the beginning of another's.
 */
export class KeyedMap<Key, Value> {
  readonly #root: Branch = new Map();

  constructor(private readonly partsOf: (key: Key) => readonly unknown[]) {}

  get(key: Key): Value | undefined {
    let found: unknown = this.#root;
    for (const part of this.partsOf(key)) found = (found as Branch | undefined)?.get(part);
    return found as Value | undefined;
  }

  /** The key's value, which `create` makes if there is none. */
  obtain(key: Key, create: () => Value): Value {
    const known = this.get(key);
    if (known !== undefined) return known;
    const value = create();
    const parts = this.partsOf(key);
    let branch = this.#root;
    for (const part of parts.slice(0, -1)) {
      if (!branch.has(part)) branch.set(part, new Map());
      branch = branch.get(part) as Branch;
    }
    branch.set(parts.at(-1), value);
    return value;
  }

  delete(key: Key): void {
    prune(this.#root, this.partsOf(key));
  }
}

function prune(branch: Branch, [part, ...rest]: readonly unknown[]): void {
  const child = branch.get(part) as Branch | undefined;
  if (child && rest.length > 0) prune(child, rest);
  if (rest.length === 0 || child?.size === 0) branch.delete(part);
}
