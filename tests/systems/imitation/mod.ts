/**
 * A Mac or a Windows PC, imitated on lavapipe and X11. The program runs unchanged, and takes its
 * paths for that system; what is imitated is in `macos.ts`, `windows.ts` and `adapters.ts`.
 */

import { join } from "node:path";
import { needLinux } from "../../support/left_out.ts";
import { type DenoOptions, temporaryFolder } from "../../support/process.ts";
import { FOLDER_VARIABLE, type Setting } from "./setting.ts";

export type { Card } from "./setting.ts";

export class Imitation implements Disposable {
  readonly #folder: ReturnType<typeof temporaryFolder>;

  constructor(setting: Setting) {
    needLinux("lavapipe");
    this.#folder = temporaryFolder();
    this.change(setting);
    this.clearLog();
  }

  /** The options that run a program on this system, with more variables. */
  options(env: DenoOptions["env"] = {}): DenoOptions {
    return {
      denoFlags: [`--preload=${import.meta.resolve("./preload.ts")}`],
      env: {
        [FOLDER_VARIABLE]: this.#folder.path,
        GANTRY_SDL2: Deno.env.get("GANTRY_SDL2") ?? "libSDL2-2.0.so.0",
        GANTRY_DRIVER_TIMEOUT_MS: "30000",
        ...env,
        LOCALAPPDATA: this.#file("cache"),
        XDG_CACHE_HOME: this.#file("cache"),
      },
    };
  }

  /** Changes the machine for later runs. */
  change(setting: Setting): void {
    Deno.writeTextFileSync(this.#file("setting.json"), JSON.stringify(setting));
  }

  /** Puts another window over the program's. */
  cover(): void {
    Deno.writeTextFileSync(this.#file("covered"), "");
  }

  uncover(): void {
    Deno.removeSync(this.#file("covered"));
  }

  /** How often the log has a line, such as "child start" or "app rebuild". */
  count(line: string): number {
    return Deno.readTextFileSync(this.#file("log")).split("\n").filter((it) => it === line).length;
  }

  clearLog(): void {
    Deno.writeTextFileSync(this.#file("log"), "");
  }

  [Symbol.dispose](): void {
    this.#folder[Symbol.dispose]();
  }

  #file(name: string): string {
    return join(this.#folder.path, name);
  }
}
