/** The slots that changed since the last snapshot, each listed once. Marking allocates nothing. */
export class ChangeList {
  #marked = new Uint8Array(0);
  #slots = new Uint32Array(0);
  /** The list that the last snapshot holds, which must survive the next round of marking. */
  #taken = new Uint32Array(0);
  #count = 0;

  get isEmpty(): boolean {
    return this.#count === 0;
  }

  /** Sets the number of slots, which must exceed every marked one. */
  resize(capacity: number): void {
    const listed = this.#slots.subarray(0, this.#count);
    this.#marked = new Uint8Array(capacity);
    this.#slots = new Uint32Array(capacity);
    this.#taken = new Uint32Array(capacity);
    this.#count = 0;
    for (let i = 0; i < listed.length; i++) this.mark(listed[i]);
  }

  mark(slot: number): void {
    if (this.#marked[slot] !== 0) return;
    this.#marked[slot] = 1;
    this.#slots[this.#count++] = slot;
  }

  /** Empties the list. What it returns is good until the call after next. */
  take(): Uint32Array {
    const slots = this.#slots.subarray(0, this.#count), marked = this.#marked;
    if (slots.length > marked.length / 32) marked.fill(0);
    else for (let i = 0; i < slots.length; i++) marked[slots[i]] = 0;
    [this.#slots, this.#taken] = [this.#taken, this.#slots];
    this.#count = 0;
    return slots;
  }
}

type NumberArray = Uint8Array | Uint32Array | Int32Array | Float32Array | Float64Array;

/** A longer copy of a typed array. */
export function enlarged<T extends NumberArray>(array: T, length: number): T {
  const larger = new (array.constructor as new (length: number) => T)(length);
  larger.set(array);
  return larger;
}
