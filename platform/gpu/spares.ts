/** Each spare holds a block of GPU memory and a swapchain. */
const MAX_SPARES = 4;

/**
 * Deno never frees a device that has had a window. So on closing both are kept, hidden and empty,
 * for the next caller that asks the same of the GPU. `key` is that request as text.
 */
export class Spares<Spare> {
  /** The oldest comes first. */
  readonly #kept: { readonly key: string; readonly spare: Spare }[] = [];
  readonly #discard: (spare: Spare) => void;

  constructor(discard: (spare: Spare) => void) {
    this.#discard = discard;
  }

  keep(key: string, spare: Spare): void {
    this.#kept.push({ key, spare });
    if (this.#kept.length > MAX_SPARES) this.#discard(this.#kept.shift()!.spare);
  }

  take(key: string | undefined): Spare | undefined {
    const index = this.#kept.findLastIndex((kept) => kept.key === key);
    return index < 0 ? undefined : this.#kept.splice(index, 1)[0].spare;
  }
}
