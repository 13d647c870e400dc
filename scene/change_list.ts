/** The slots that changed since they were last taken, each once. Marking allocates nothing. */
export class ChangeList {
  /** So many have changed that all count as changed, and marking more is not needed. */
  full = false;
  #marked = new Uint8Array(0);
  #slots = new Uint32Array(0);
  /** The list that was last taken, which must survive the next round of marking. */
  #taken = new Uint32Array(0);
  #count = 0;

  /** It lists up to this share of the slots. Copying all beats gathering a third of them. */
  constructor(private readonly share = 1 / 4) {}

  get isEmpty(): boolean {
    return this.#count === 0 && !this.full;
  }

  /** Sets the number of slots. Unless it is full, that must exceed every marked one. */
  resize(capacity: number): void {
    const listed = this.#slots.subarray(0, this.#count), room = Math.ceil(capacity * this.share);
    this.#marked = new Uint8Array(capacity);
    this.#slots = new Uint32Array(room);
    this.#taken = new Uint32Array(room);
    this.#count = 0;
    for (let i = 0; i < listed.length; i++) this.mark(listed[i]);
  }

  mark(slot: number): void {
    if (this.full || this.#marked[slot] !== 0) return;
    if (this.#count === this.#slots.length) this.full = true;
    else {
      this.#marked[slot] = 1;
      this.#slots[this.#count++] = slot;
    }
  }

  /** Empties the list, and gives undefined if it was full. That is good until the call after next. */
  take(): Uint32Array | undefined {
    const slots = this.#slots.subarray(0, this.#count), marked = this.#marked, { full } = this;
    if (slots.length > marked.length / 32) marked.fill(0);
    else for (let i = 0; i < slots.length; i++) marked[slots[i]] = 0;
    [this.#slots, this.#taken] = [this.#taken, this.#slots];
    this.#count = 0;
    this.full = false;
    return full ? undefined : slots;
  }
}
