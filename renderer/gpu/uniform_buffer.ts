import type { BufferHandle, BufferRange } from "../../rhi/mod.ts";
import type { Scope } from "./scope.ts";
import { alignUp, type Struct, Words } from "./struct.ts";

/** Every device lets a uniform binding start at a multiple of this. */
const BINDING_WORDS = 64;

/** One struct of a {@link UniformBuffer}: where to fill it in, and what to bind. */
export class UniformPart extends Words {
  constructor(integers: Uint32Array, readonly range: BufferRange) {
    super(integers);
  }
}

/** Structs that share a buffer, so that they cost one write, and none when nothing changed. */
export class UniformBuffer {
  readonly parts: readonly UniformPart[];
  readonly #buffer: BufferHandle;
  readonly #words: Uint32Array;
  readonly #uploaded: Uint32Array;

  constructor(private readonly scope: Scope, label: string, structs: readonly Struct[]) {
    let end = 0;
    const starts = structs.map(({ words }) => {
      const start = alignUp(end, BINDING_WORDS);
      end = start + words;
      return start;
    });
    this.#words = new Uint32Array(end);
    this.#uploaded = new Uint32Array(end);
    const buffer = this.#buffer = scope.createBuffer({ label, usage: ["uniform"], size: end * 4 });
    this.parts = structs.map(({ words, bytes }, index) => {
      const start = starts[index];
      const range = { buffer, offset: start * 4, size: bytes };
      return new UniformPart(this.#words.subarray(start, start + words), range);
    });
  }

  /** Writes the buffer if anything differs. */
  upload(): void {
    const words = this.#words;
    let same = 0;
    while (same < words.length && words[same] === this.#uploaded[same]) same++;
    if (same === words.length) return;
    this.scope.device.writeBuffer(this.#buffer, 0, words);
    this.#uploaded.set(words);
  }
}
