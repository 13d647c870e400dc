/** An independent account of a device's lifetimes, and the dice that drive random calls. */

import {
  type AnyHandle,
  type Device,
  type Handle,
  type ResourceKind,
  RhiError,
} from "../../rhi/mod.ts";
import { assert } from "../support/assert.ts";

/** Seeded choices that are usually sensible, so that sequences get deep before going wrong. */
export class Dice {
  #state = 1;

  seed(seed: number) {
    this.#state = seed;
  }

  below(bound: number) {
    this.#state = Math.imul(this.#state, 1664525) + 1013904223 >>> 0;
    return Math.floor(
      (Math.imul(this.#state ^ this.#state >>> 15, 0x2c1b3c6d) >>> 0) / 2 ** 32 * bound,
    );
  }

  chance(percent: number) {
    return this.below(100) < percent;
  }

  pick<const T>(...choices: T[]): T {
    return choices[this.below(choices.length)];
  }

  some<const T>(percent: number, ...choices: T[]): T[] {
    return choices.filter(() => this.chance(percent));
  }

  maybe<T>(percent: number, make: () => T): T | undefined {
    return this.chance(percent) ? make() : undefined;
  }

  list<T>(most: number, make: (index: number) => T): T[] {
    return Array.from({ length: this.below(most + 1) }, (_, index) => make(index));
  }

  /** One of `usual`, or now and then a number at some boundary. */
  number(...usual: number[]) {
    return this.chance(96)
      ? this.pick(...usual)
      : this.pick(0, 1, 2, 3, 5, 6, 255, -1, 0.5, NaN, Infinity, 2 ** 32);
  }
}

export interface Entry<Kind extends ResourceKind = ResourceKind, Note = unknown> {
  readonly handle: Handle<Kind>;
  readonly kind: Kind;
  readonly label: string;
  /** What the generator wants to remember, to make later calls fit. */
  readonly note: Note;
  readonly holds: Entry[];
  live: boolean;
}

export class Model {
  readonly entries: Entry[] = [];
  /** Each call's name and outcome, in order. */
  readonly trace: string[] = [];
  /** The entries whose handles the call being made was given. */
  #touched: Entry[] = [];

  constructor(readonly device: Device, readonly dice: Dice) {}

  /** Usually a live entry that fits; sometimes any of the kind, released ones included. */
  choose<Kind extends ResourceKind, Note>(
    kind: Kind,
    fits: (note: Note) => boolean = () => true,
  ): Entry<Kind, Note> {
    const all = this.entries.filter((entry) => entry.kind === kind) as Entry<Kind, Note>[];
    const fitting = all.filter((entry) => entry.live && fits(entry.note));
    return this.use(
      this.dice.pick(...(fitting.length > 0 && this.dice.chance(93) ? fitting : all)),
    );
  }

  use<E extends Entry>(entry: E): E {
    this.#touched.push(entry);
    return entry;
  }

  /** Runs `body` without counting its choices as arguments of the call being made. */
  aside<T>(body: () => T): T {
    const outer = this.#touched;
    this.#touched = [];
    try {
      return body();
    } finally {
      this.#touched = outer;
    }
  }

  /** Makes a call, and returns the entries that it used if it was accepted. */
  attempt(name: string, call: () => void): Entry[] | undefined {
    const outer = this.#touched;
    const touched = this.#touched = [] as Entry[];
    try {
      call();
    } catch (error) {
      // An error with a cause came from WebGPU: validation should have refused the call first.
      if (!(error instanceof RhiError) || error.cause !== undefined) throw error;
      this.trace.push(`${name} ${error.code}`);
      return undefined;
    } finally {
      this.#touched = outer;
    }
    this.trace.push(`${name} accepted`);
    assert.ok(touched.every((entry) => entry.live), `${name} accepted a released handle`);
    return touched;
  }

  /** `make` returns the handle and its note. The new resource holds every entry that it chose. */
  create<Kind extends ResourceKind>(kind: Kind, make: (label: string) => [Handle<Kind>, unknown]) {
    const label = `${kind} ${this.entries.length}`;
    let made!: [Handle<Kind>, unknown];
    const holds = this.attempt(`create-${kind}`, () => made = make(label));
    if (holds) {
      this.entries.push({ kind, label, handle: made[0], note: made[1], holds, live: true });
    }
  }

  release(entry: Entry) {
    const held = this.entries.some((other) => other.live && other.holds.includes(entry));
    const expected = !entry.live ? "stale-handle" : held ? "in-use" : "accepted";
    if (this.attempt("release", () => this.device.release(entry.handle as AnyHandle))) {
      entry.live = false;
    }
    assert.equal(this.trace.at(-1), `release ${expected}`);
  }

  checkCounts() {
    for (const [kind, count] of Object.entries(this.device.stats().live)) {
      assert.equal(
        count,
        this.entries.filter((entry) => entry.live && entry.kind === kind).length,
        kind,
      );
    }
  }
}
