/** What `scene.advance` moves on. */
export interface Running {
  /** Adds the users' listeners that are due to `calls`, and says whether it is still running. */
  advance(seconds: number, calls: (() => void)[]): boolean;
}

/** A pose that has changed since its objects were last updated. */
export interface Stale {
  readonly isRemoved: boolean;
  refresh(): void;
}

/** The posed copies of one model in a scene. */
export interface Crowd {
  size: number;
}

/** The queue of stale poses is searched for removed ones only once it is this long. */
const MIN_SWEPT = 1024;

/** A scene's animations that are moving, and its poses that changed. Still ones are in neither. */
export class Timeline {
  readonly running: Set<Running> = new Set();
  /** By their rig. */
  readonly #crowds = new WeakMap<object, Crowd>();
  /** It keeps its length, so that filling it again allocates nothing. */
  #stale: (Stale | undefined)[] = [];
  #staleCount = 0;
  #sweepAt = MIN_SWEPT;

  /** Listeners are called last, so that they see every pose and one that throws stops no other. */
  advance(seconds: number): void {
    if (this.running.size === 0) return;
    const calls: (() => void)[] = [];
    for (const it of this.running) if (!it.advance(seconds, calls)) this.running.delete(it);
    const errors: unknown[] = [];
    for (const call of calls) {
      try {
        call();
      } catch (error) {
        errors.push(error);
      }
    }
    if (errors.length > 0) throw errors[0];
  }

  crowdOf(rig: object): Crowd {
    if (!this.#crowds.has(rig)) this.#crowds.set(rig, { size: 0 });
    return this.#crowds.get(rig)!;
  }

  enqueue(pose: Stale): void {
    this.#stale[this.#staleCount++] = pose;
    if (this.#staleCount < this.#sweepAt) return;
    // A server may never take a snapshot, and its removed models must not pile up here.
    this.#stale = this.#stale.slice(0, this.#staleCount).filter((it) => !it!.isRemoved);
    this.#staleCount = this.#stale.length;
    this.#sweepAt = Math.max(MIN_SWEPT, 2 * this.#staleCount);
  }

  /** A pose that enqueues itself meanwhile is refreshed the next time. */
  refresh(): void {
    const stale = this.#stale;
    const count = this.#staleCount;
    this.#staleCount = 0;
    for (let index = 0; index < count; index++) {
      const pose = stale[index]!;
      stale[index] = undefined;
      pose.refresh();
    }
  }
}
