interface Hole {
  readonly start: number;
  readonly length: number;
  /** Its place in its size class. */
  position: number;
}

function sizeClass(length: number): number {
  return 31 - Math.clz32(length);
}

/** Hands out runs of consecutive indices, and never moves one. Neighbouring holes merge. */
export class RunAllocator {
  capacity = 0;
  /** Every index from here on is free. */
  top = 0;
  /** The length of each run, at its first index. It grows with use, not with capacity. */
  #lengths = new Uint32Array(64);
  /** Holes by the floor of the log2 of their length. */
  readonly #classes: Hole[][] = Array.from({ length: 32 }, () => []);
  /** Each hole, at its first and last index. A Map would slow down as one key came and went. */
  readonly #edges: (Hole | undefined)[] = [];

  canAllocate(count: number): boolean {
    return this.top + count <= this.capacity || this.#findHole(count) !== undefined;
  }

  /** Returns the run's first index, or undefined if there is no room. */
  allocate(count: number): number | undefined {
    const hole = this.#findHole(count);
    let start = this.top;
    if (hole !== undefined) {
      start = hole.start;
      this.#removeHole(hole);
      if (hole.length > count) this.#addHole(start + count, hole.length - count);
    } else if (start + count <= this.capacity) this.top += count;
    else return undefined;

    if (start >= this.#lengths.length) {
      const lengths = new Uint32Array(Math.min(start * 2, this.capacity));
      lengths.set(this.#lengths);
      this.#lengths = lengths;
    }
    this.#lengths[start] = count;
    return start;
  }

  /** Returns whether a run started there. */
  free(start: number): boolean {
    const length = this.#lengths[start];
    if (!length) return false;
    this.#lengths[start] = 0;
    const before = start > 0 ? this.#edges[start - 1] : undefined;
    const after = this.#edges[start + length];
    if (before !== undefined) this.#removeHole(before);
    if (after !== undefined) this.#removeHole(after);
    const first = before?.start ?? start;
    const end = start + length + (after?.length ?? 0);
    if (end === this.top) this.top = first;
    else this.#addHole(first, end - first);
    return true;
  }

  #findHole(count: number): Hole | undefined {
    if (this.#edges.length === 0 || count > this.top) return undefined;
    const own = sizeClass(count);
    for (let index = own; index < this.#classes.length; index++) {
      const hole = this.#classes[index].at(-1);
      if (hole !== undefined && hole.length >= count) return hole;
    }
    // Only a hole in the run's own size class could still fit. That needs a search, so it comes
    // last.
    if (this.top + count <= this.capacity) return undefined;
    return this.#classes[own].find((hole) => hole.length >= count);
  }

  #addHole(start: number, length: number): void {
    const holes = this.#classes[sizeClass(length)];
    const hole = { start, length, position: holes.length };
    holes.push(hole);
    this.#edges[start] = hole;
    this.#edges[start + length - 1] = hole;
  }

  #removeHole(hole: Hole): void {
    const holes = this.#classes[sizeClass(hole.length)];
    const last = holes.pop()!;
    if (last !== hole) {
      last.position = hole.position;
      holes[last.position] = last;
    }
    this.#edges[hole.start] = undefined;
    this.#edges[hole.start + hole.length - 1] = undefined;
  }
}
