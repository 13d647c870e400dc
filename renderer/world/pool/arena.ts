import { RunAllocator } from "../../../rhi/run_allocator.ts";
import { GrowingBuffer } from "../../gpu/growing_buffer.ts";
import type { Scope } from "../../gpu/scope.ts";
import { alignUp } from "../../gpu/struct.ts";

/** Room is handed out in multiples of this many words. */
const UNIT = 64;
/** A write costs as much as copying 50 kB, so neighbours are gathered, up to this many words. */
const STAGED_WORDS = 2 ** 18;
/** Gaps below this many words are never worth closing. */
const TOLERATED_GAPS = 2 ** 20;

/** Words of the arena that have one owner. */
export interface Region {
  readonly start: number;
  readonly words: number;
}

/** One storage buffer, handed out in regions. It grows as they need, and keeps what it holds. */
export class Arena {
  readonly buffer: GrowingBuffer;
  #allocator: RunAllocator;
  #usedWords = 0;
  #staged: Uint32Array | undefined;
  /** The words of the buffer that `#staged` stands for. */
  #stagedFrom = 0;
  #stagedTo = 0;

  constructor(private readonly scope: Scope) {
    this.buffer = new GrowingBuffer(scope, "pooled meshes", ["storage", "copy-src", "copy-dst"]);
    this.#allocator = this.#createAllocator();
  }

  /** Whether its gaps are larger than what it holds. */
  get isFragmented(): boolean {
    return this.#allocator.top * UNIT > 2 * this.#usedWords + TOLERATED_GAPS;
  }

  /** Undefined if the device could not bind a buffer that large. */
  allocate(words: number): Region | undefined {
    const rounded = alignUp(Math.max(words, 1), UNIT);
    const unit = this.#allocator.allocate(rounded / UNIT);
    if (unit === undefined) return undefined;
    this.#usedWords += rounded;
    return { start: unit * UNIT, words: rounded };
  }

  free({ start, words }: Region): void {
    this.#allocator.free(start / UNIT);
    this.#usedWords -= words;
  }

  /** Frees every region, and the buffer. */
  clear(): void {
    this.buffer.release();
    this.#usedWords = 0;
    this.#allocator = this.#createAllocator();
  }

  /** Makes the buffer as large as the regions need. Call it before writing to a new one. */
  reserve(): void {
    this.buffer.reserveKeeping(this.#allocator.top * UNIT * 4);
  }

  /** Has `fill` write all of a region. The GPU gets it by the next {@link flush}. */
  fill({ start, words }: Region, fill: (memory: Uint32Array) => void): void {
    const fits = start === this.#stagedTo && start + words - this.#stagedFrom <= STAGED_WORDS;
    if (!fits) {
      this.flush();
      this.#stagedFrom = this.#stagedTo = start;
    }
    if (words > STAGED_WORDS) {
      const memory = new Uint32Array(words);
      fill(memory);
      return this.buffer.write(memory, 4 * start);
    }
    this.#staged ??= new Uint32Array(STAGED_WORDS);
    this.#stagedTo += words;
    fill(this.#staged.subarray(start - this.#stagedFrom, this.#stagedTo - this.#stagedFrom));
  }

  flush(): void {
    const from = this.#stagedFrom;
    const words = this.#stagedTo - from;
    this.#stagedFrom = this.#stagedTo;
    if (words > 0) this.buffer.write(this.#staged!.subarray(0, words), 4 * from);
  }

  #createAllocator(): RunAllocator {
    const { maxStorageBufferBindingSize, maxBufferSize } = this.scope.device.limits;
    const allocator = new RunAllocator();
    allocator.capacity = Math.floor(
      Math.min(maxStorageBufferBindingSize, maxBufferSize) / 4 / UNIT,
    );
    return allocator;
  }
}
