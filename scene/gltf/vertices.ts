import type { Indices } from "../geometry.ts";
import { readFloats } from "./accessors.ts";
import { compact, listIndices, MODES } from "./indices.ts";
import type { Accessor, Primitive } from "./library.ts";
import { invalid } from "./messages.ts";

/** A primitive or one of its morph targets. */
interface AttributeOwner {
  getAttribute(semantic: string): Accessor | null;
}

/** Reads the attributes of the vertices that one primitive draws. */
export class Vertices {
  /** A plain list into the arrays that `read` gives. */
  readonly indices: Indices;
  readonly count: number;
  readonly #storedCount: number;
  readonly #kept: Uint32Array | undefined;

  /** `label` names the primitive in messages. */
  constructor(readonly primitive: Primitive, readonly label: string) {
    const count = primitive.getAttribute("POSITION")?.getCount() ?? 0;
    this.#storedCount = count;
    const stored = count > 0 ? primitive.getIndices()?.getArray() ?? undefined : undefined;
    if (stored) this.#checkIndices(stored);
    this.indices = listIndices(MODES[primitive.getMode()], stored, count);
    this.count = count;
    // Some exporters give every primitive the whole model's vertices. Taking only a primitive's own
    // keeps the time and the GPU's memory linear in the size of the file.
    if (this.indices.length < count) {
      ({ indices: this.indices, vertices: this.#kept } = compact(this.indices));
      this.count = this.#kept.length;
    }
  }

  /** An attribute with one of `widths` components. The array may be shared: copy it to change it. */
  read(
    semantic: string,
    widths: readonly number[],
    owner: AttributeOwner = this.primitive,
  ): Float32Array | undefined {
    const accessor = owner.getAttribute(semantic);
    if (!accessor) return undefined;
    const width = accessor.getElementSize();
    const count = accessor.getCount();
    if (!widths.includes(width)) {
      invalid(`${semantic} of ${this.label} has ${width} components, not ${widths.join(" or ")}`);
    }
    if (count < this.#storedCount) {
      invalid(`${this.label} has ${this.#storedCount} vertices, but ${semantic} for only ${count}`);
    }
    const all = readFloats(accessor);
    const kept = this.#kept;
    if (!kept) return count === this.count ? all : all.subarray(0, this.count * width);
    const values = new Float32Array(kept.length * width);
    for (let vertex = 0, to = 0; vertex < kept.length; vertex++) {
      for (let i = 0; i < width; i++) values[to++] = all[kept[vertex] * width + i];
    }
    return values;
  }

  /** The number that the file gives to a vertex. */
  storedNumber(vertex: number): number {
    return this.#kept?.[vertex] ?? vertex;
  }

  #checkIndices(stored: ArrayLike<number>): void {
    const count = this.#storedCount;
    for (let i = 0; i < stored.length; i++) {
      const index = stored[i];
      if (index >>> 0 === index && index < count) continue;
      invalid(`index ${i} of ${this.label} is ${index}, out of range for its ${count} vertices`);
    }
  }
}
