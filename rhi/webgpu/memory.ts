import type { Action } from "../core/check.ts";
import { isOutOfMemory } from "../out_of_memory.ts";
import type { Monitor } from "./monitor.ts";
import type { Queue } from "./queue.ts";

/** One successful trial allocation covers this many bytes of smaller uploads. */
const TRIAL_BYTES = 4 * 2 ** 20;
/** No allocation takes less. */
const SMALLEST_BYTES = 256;

/** Writes `count` of an upload's rows, starting with row `first`. */
type WriteRows = (first: number, count: number) => void;

/**
 * Keeps an upload to a full GPU from losing the device. wgpu refuses a buffer or a texture that
 * does not fit, but loses the device if it cannot stage an upload. So a trial allocation comes
 * first.
 */
export class Memory {
  readonly #monitor: Monitor;
  readonly #queue: Queue;
  /** What is left of the room that the last trial found. */
  #vouchedBytes = 0;

  constructor(monitor: Monitor, queue: Queue) {
    this.#monitor = monitor;
    this.#queue = queue;
  }

  /** Creates something that takes memory, or throws "out-of-memory". */
  allocate<T>(action: Action, bytes: number, create: () => T): T {
    this.#vouchedBytes -= Math.max(bytes, SMALLEST_BYTES);
    const attempt = (): T => this.#monitor.guard(action, create, "backend-error", bytes);
    try {
      return attempt();
    } catch (error) {
      if (!isOutOfMemory(error) || this.#monitor.lost) throw error;
    }
    // Staged uploads and released resources hold memory until the GPU has finished with them.
    this.#queue.wait();
    return attempt();
  }

  /**
   * Uploads `rows` of `rowBytes` each, or throws "out-of-memory". If there is no room to stage them
   * all, they go a few at a time: a GPU that is nearly full still has gaps in its blocks.
   */
  upload(action: Action, rows: number, rowBytes: number, write: WriteRows): void {
    const bytes = rows * rowBytes;
    const rowsPerPiece = Math.max(1, Math.floor(TRIAL_BYTES / rowBytes));
    try {
      return this.#stage(action, bytes, () => write(0, rows));
    } catch (error) {
      if (!isOutOfMemory(error) || this.#monitor.lost || rows <= rowsPerPiece) throw error;
      if (!this.#hasRoom(TRIAL_BYTES)) throw error;
    }
    for (let first = 0; first < rows; first += rowsPerPiece) {
      const count = Math.min(rowsPerPiece, rows - first);
      this.#stage(action, count * rowBytes, () => write(first, count));
    }
  }

  #stage(action: Action, bytes: number, write: () => void): void {
    const needed = Math.max(bytes, SMALLEST_BYTES);
    if (this.#monitor.immediate && needed > this.#vouchedBytes) {
      this.#tryRoom(action, needed);
      this.#monitor.guard(action, write, "backend-error", bytes);
    } else {
      write();
    }
    this.#vouchedBytes -= needed;
    // This may submit, so it is outside the guard: a loss found there would hide the write's own
    // error.
    this.#queue.noteUpload(bytes);
  }

  #hasRoom(bytes: number): boolean {
    try {
      this.#tryRoom("try the room", bytes);
      return true;
    } catch {
      return false;
    }
  }

  #tryRoom(action: Action, bytes: number): void {
    const { device } = this.#monitor;
    const size = Math.min(Math.max(bytes, TRIAL_BYTES), device.limits.maxBufferSize!);
    const usage = GPUBufferUsage.MAP_WRITE | GPUBufferUsage.COPY_SRC;
    this.allocate(action, size, () => device.createBuffer({ size, usage }).destroy());
    this.#vouchedBytes = size;
  }
}
