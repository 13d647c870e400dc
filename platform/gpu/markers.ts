/**
 * A marker is a file that shows that a run is relying on the cache. One that is left behind shows
 * that the run crashed.
 */

import { fileName } from "./drivers.ts";

const byCacheFile = new Map<string, Markers>();

/** The markers beside one cache file. Each run has its own, and holds a lock on it while it lives. */
export class Markers {
  readonly #folder: string;
  readonly #prefix: string;
  #own: { readonly path: string; readonly file: Deno.FsFile } | undefined;

  /** A run has one marker, however many GPUs it opens. */
  static beside(cacheFile: string): Markers {
    if (!byCacheFile.has(cacheFile)) byCacheFile.set(cacheFile, new Markers(cacheFile));
    return byCacheFile.get(cacheFile)!;
  }

  private constructor(cacheFile: string) {
    this.#prefix = `${fileName(cacheFile)}.in-use-`;
    this.#folder = cacheFile.slice(0, -fileName(cacheFile).length);
  }

  /** Leaves this run's marker. Throws if it cannot. */
  leave(): void {
    if (this.#own) return;
    // Process ids repeat, above all in containers that share a home folder.
    const path = this.#folder + this.#prefix + Math.random().toString(36).slice(2);
    const file = Deno.openSync(path, { createNew: true, write: true });
    this.#own = { path, file };
    file.tryLockSync(true);
  }

  /** Takes this run's marker away at an orderly exit. */
  removeAtExit(): void {
    addEventListener("unload", this.#remove);
  }

  /** Whether another run has a marker here: it died, or it still lives and may be stuck. */
  any(): boolean {
    return this.#paths().some((path) => path !== this.#own?.path);
  }

  /** Removes the markers of runs that are over. */
  sweep(): void {
    for (const path of this.#paths()) {
      using file = Deno.openSync(path, { write: true });
      if (file.tryLockSync(true)) Deno.removeSync(path);
    }
  }

  readonly #remove = (): void => {
    const own = this.#own;
    this.#own = undefined;
    try {
      own?.file.close();
      if (own) Deno.removeSync(own.path);
    } catch {
      // A marker that stays only makes the next start slower.
    }
  };

  #paths(): string[] {
    return Array.from(Deno.readDirSync(this.#folder), ({ name }) => name)
      .filter((name) => name.startsWith(this.#prefix))
      .map((name) => this.#folder + name);
  }
}
