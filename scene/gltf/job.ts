import { formatBytes } from "../error.ts";
import { LIMITS } from "./limits.ts";
import { printable, tooLarge } from "./messages.ts";
import type { LoadStage, ParseOptions } from "./options.ts";

/** The part of the progress bar that each stage fills. */
const SPANS: Record<LoadStage, readonly [from: number, to: number]> = {
  reading: [0, 0.1],
  decoding: [0.1, 0.3],
  textures: [0.3, 0.8],
  meshes: [0.8, 1],
};

/** Each pause may cost a whole frame of the caller's, so work runs for a few frames' time. */
const SLICE_MS = 40;
const MAX_WARNINGS = 20;

/** What the steps of one load share: its progress, its warnings and its memory allowance. */
export class Job {
  readonly #warnings = new Set<string>();
  readonly #spent = { geometry: 0, texture: 0 };
  readonly #callbackFailure = new AbortController();
  #overspent = false;
  #stage: LoadStage | undefined;
  #sliceStart = performance.now();

  constructor(readonly options: ParseOptions) {}

  /** Whether it is time to yield to the event loop. Tight loops ask before they await `advance`. */
  get overdue(): boolean {
    return performance.now() - this.#sliceStart > SLICE_MS;
  }

  /** Whether `reserve` has refused the file. */
  get overspent(): boolean {
    return this.#overspent;
  }

  /** Throws the error of the caller's signal or callback, if one of them ended the load. */
  throwIfStopped(): void {
    this.options.signal?.throwIfAborted();
    this.#callbackFailure.signal.throwIfAborted();
  }

  /** Reports that `done` (0 to 1) of a stage is finished, and lets other tasks run if it is time. */
  async advance(stage: LoadStage, done: number): Promise<void> {
    const { onProgress } = this.options;
    const [from, to] = SPANS[stage];
    this.throwIfStopped();
    try {
      onProgress?.({ stage, fraction: from * (1 - done) + to * done });
    } catch (error) {
      this.#callbackFailure.abort(error);
    }
    // Decoding is one long step, so its start is always given a chance to be drawn.
    if (this.overdue || (stage === "decoding" && stage !== this.#stage && onProgress)) {
      await new Promise((resolve) => setTimeout(resolve));
      this.#sliceStart = performance.now();
    }
    this.#stage = stage;
    this.throwIfStopped();
  }

  /** Counts memory that is about to be taken, and refuses the file if it passes the limit. */
  reserve(kind: "geometry" | "texture", bytes: number): void {
    const limit = LIMITS[`${kind}Bytes`];
    const total = this.#spent[kind] += bytes;
    if (total <= limit) return;
    this.#overspent = true;
    tooLarge(`its ${kind} data needs at least ${formatBytes(total)}`, formatBytes(limit));
  }

  warn(text: string): void {
    this.#warnings.add(text);
  }

  get warnings(): string[] {
    const shown = [...this.#warnings].slice(0, MAX_WARNINGS);
    const rest = this.#warnings.size - shown.length;
    if (rest > 0) shown.push(`${rest} more warnings are not listed`);
    return shown.map((text) => printable(`${this.options.name}: ${text}`));
  }
}
