import { type App, type LoadOptions, printable, SceneError } from "../common_api.ts";
import { fileName } from "./words.ts";

/** A quicker load shows no progress, which would only flash. */
const QUIET_MS = 1000;

/** Runs one load at a time, with a progress bar. A later one cancels the one under way. */
export class LoadSlot {
  #current: AbortController | undefined;

  constructor(private readonly app: App, private readonly onError: (message: string) => void) {}

  /** It never rejects: a failure goes to `onError`. */
  async run(path: string, load: (options: LoadOptions) => Promise<void>): Promise<void> {
    this.cancel();
    const { signal } = this.#current = new AbortController();
    const name = printable(fileName(path));
    const started = performance.now();
    const onProgress: LoadOptions["onProgress"] = ({ fraction }) => {
      if (signal.aborted || performance.now() - started < QUIET_MS) return;
      this.app.progress = { label: `Loading ${name}`, fraction };
    };
    try {
      await load({ signal, onProgress });
    } catch (error) {
      const { message } = error as Error;
      const namesFile = error instanceof SceneError;
      if (!signal.aborted) this.onError(namesFile ? message : `Cannot show ${name}. ${message}`);
    } finally {
      if (!signal.aborted) this.cancel();
    }
  }

  cancel(): void {
    if (!this.#current) return;
    this.#current.abort();
    this.#current = undefined;
    this.app.progress = undefined;
  }
}
