import { enlarged } from "./typed_arrays.ts";

export const NO_SLOTS: Uint32Array = new Uint32Array(0);

const MAX_STAMP = 2 ** 31 - 1;
/**
 * When a list has been full several revisions in a row, all slots will likely change again. It then
 * gives up after this share of its room, which saves marking the rest.
 */
const EARLY_SHARE = 1 / 16;
/** It tries its whole room again once in this many revisions, in case fewer slots change by now. */
const RETRY_INTERVAL = 16;

/**
 * The slots that had one kind of change. Each slot is stamped with the revision after which it last
 * changed, so any reader can ask what it missed. The latest changes are also listed, so a reader
 * that is one revision behind need not search. Marking allocates nothing.
 */
export class ChangeList {
  /** So many have changed that all count as changed, and marking more is not needed. */
  full = false;
  #stamps = NO_SLOTS;
  /** Stamps count from this revision, so that they fit 32 bits. */
  #origin: number;
  /** What a slot that changes now is stamped with. */
  #stamp = 1;
  /** The stamps of the latest closed intervals in which any slot changed, and in which all did. */
  #anyStamp = 0;
  #allStamp = 0;
  /** The slots marked in the open interval, which is the time since the latest revision. */
  #open = NO_SLOTS;
  #openCount = 0;
  /** How many slots it lists before it is full. */
  #limit = 0;
  /** How many of the latest intervals in a row were full. */
  #fullRun = 0;
  /** The list of the latest closed interval. It takes turns with `#open`. */
  #closed = NO_SLOTS;
  #closedCount = 0;
  #closedStamp = 0;
  readonly #share: number;

  /** It starts at `revision`, and lists up to `share` of the slots. */
  constructor(revision: number, share: number) {
    this.#origin = revision - 1;
    this.#share = share;
  }

  get isEmpty(): boolean {
    return this.#openCount === 0 && !this.full;
  }

  /** The slots marked since the latest revision, or undefined for all. */
  get pending(): Uint32Array | undefined {
    if (this.full) return undefined;
    return this.#openCount === 0 ? NO_SLOTS : this.#open.subarray(0, this.#openCount);
  }

  grow(capacity: number): void {
    const room = Math.ceil(capacity * this.#share);
    this.#stamps = enlarged(this.#stamps, capacity);
    this.#open = enlarged(this.#open, room);
    this.#closed = enlarged(this.#closed, room);
    this.#limit = room;
  }

  mark(slot: number): void {
    if (this.full || this.#stamps[slot] === this.#stamp) return;
    if (this.#openCount === this.#limit) this.full = true;
    else {
      this.#stamps[slot] = this.#stamp;
      this.#open[this.#openCount++] = slot;
    }
  }

  /** Ends an interval: what was marked so far is part of `revision`. */
  close(revision: number): void {
    if (!this.isEmpty) this.#anyStamp = this.#stamp;
    if (this.full) this.#allStamp = this.#stamp;
    this.#fullRun = this.full ? this.#fullRun + 1 : 0;
    const givesUpEarly = this.#fullRun % RETRY_INTERVAL > 1;
    this.#limit = Math.ceil(this.#open.length * (givesUpEarly ? EARLY_SHARE : 1));
    const spare = this.#closed;
    this.#closed = this.#open;
    this.#closedCount = this.#openCount;
    this.#closedStamp = this.#stamp;
    this.#open = spare;
    this.#openCount = 0;
    this.full = false;
    if (revision - this.#origin > MAX_STAMP) this.#restart(revision);
    this.#stamp = revision - this.#origin;
  }

  /** The slots below `slotCount` that changed after `revision`, or undefined for all. */
  since(revision: number, slotCount: number): Uint32Array | undefined {
    const first = revision - this.#origin;
    if (first <= this.#allStamp) return undefined;
    if (first > this.#anyStamp) return NO_SLOTS;
    if (first === this.#closedStamp) return this.#closed.subarray(0, this.#closedCount);
    const stamps = this.#stamps;
    let count = 0;
    for (let slot = 0; slot < slotCount; slot++) if (stamps[slot] >= first) count++;
    if (count > this.#open.length) return undefined;
    const slots = new Uint32Array(count);
    for (let slot = 0, at = 0; at < count; slot++) if (stamps[slot] >= first) slots[at++] = slot;
    return slots;
  }

  /** After two billion revisions, every reader is told once that all changed. */
  #restart(revision: number): void {
    this.#origin = revision - 1;
    this.#stamps.fill(0);
    this.#anyStamp = 0;
    this.#allStamp = 0;
    this.#closedStamp = 0;
  }
}
