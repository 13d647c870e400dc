/** What the command line shows: a built-in scene or a model, from the moment it starts to load. */

import type { LoadOptions } from "../../scene/mod.ts";
import { printable } from "../../select/text.ts";
import type { Progress } from "../app/types.ts";
import { logToStderr } from "../log.ts";
import type { Stage } from "../viewer/mod.ts";
import type { Command } from "./command.ts";
import { CommandError } from "./error.ts";
import type { Look } from "./look.ts";
import { surroundingsOf } from "./surroundings.ts";

/** A quicker load shows no progress, which would only flash. */
const QUIET_MS = 1000;
/** The terminal gets a line for each such part of a slow load. */
const LOGGED_FRACTION = 0.2;

/** A larger file may keep the thread busy for long enough to hold up the opening of a window. */
const QUICK_FILE_BYTES = 2 ** 18;

export class Subject {
  readonly loaded: Promise<Stage>;
  isLoading = true;
  readonly #started = performance.now();
  readonly #cancel = new AbortController();
  #fraction = 0;
  #logged = -Infinity;

  /** `window` settles when there is one to show the progress in. */
  static of({ model, scene, count, flags, look }: Command, window?: Promise<unknown>): Subject {
    if (model !== undefined) {
      const name = printable(model.replace(/.*[\\/]/s, ""));
      return new Subject(name, (options) => loadStage(model, look, options, window), look);
    }
    return new Subject(scene, async () => {
      const demo = scene === "triangles"
        ? (await import("../scenes/triangles.ts")).trianglesScene()
        : (await import("../scenes/cubes.ts")).cubesScene({ count, moving: flags.has("moving") });
      if (look.ground) demo.scene.addGround({ bounds: demo.bounds });
      return demo;
    }, look);
  }

  constructor(
    private readonly name: string,
    load: (options: LoadOptions) => Promise<Stage>,
    look: Look = {},
  ) {
    const { signal } = this.#cancel;
    const loading = load({ signal, onProgress: ({ fraction }) => this.#advance(fraction) });
    this.loaded = Promise.all([loading, surroundingsOf(look)])
      .then(([stage]) => stage)
      .finally(() => this.isLoading = false);
  }

  /** Undefined until the load has proved slow. */
  get progress(): Progress | undefined {
    if (performance.now() - this.#started < QUIET_MS) return undefined;
    return { label: `Loading ${this.name}`, fraction: this.#fraction };
  }

  cancel(): void {
    this.#cancel.abort();
  }

  #advance(fraction: number): void {
    this.#fraction = fraction;
    const { progress } = this;
    if (!progress || fraction < this.#logged + LOGGED_FRACTION) return;
    this.#logged = fraction;
    logToStderr(`${progress.label}: ${Math.floor(fraction * 100)}%`);
  }
}

/** A model that may be slow waits for `window` and the panel's code, which show its progress. */
export async function loadStage(
  typed: string,
  look: Look,
  options: LoadOptions,
  window?: Promise<unknown>,
): Promise<Stage> {
  const [{ loadModel }, { stageModel }, { statOf, userPath }] = await Promise.all([
    import("../load_model.ts"),
    import("../viewer/mod.ts"),
    import("./paths.ts"),
  ]);
  const path = userPath(typed);
  const file = statOf(path);
  if (file?.isDirectory) {
    const advice = "name a model in it, or add --output FOLDER for a picture of each";
    throw new CommandError(printable(`Cannot load "${path}": it is a folder; ${advice}.`));
  }
  if (window && (file?.size ?? 0) > QUICK_FILE_BYTES) {
    await Promise.all([window, import("../hud/mod.ts")]);
  }
  const model = await loadModel(path, { ...options, approximate: true });
  const { variant, time, ground, strict } = look;
  if (look.animation === undefined && time !== undefined && !look.playsFirstClip) {
    const { listNames } = await import("../../scene/animation/names.ts");
    const clips = listNames(model.animations?.map(({ name }) => name) ?? []);
    const offer = `${printable(model.name)} has ${clips}`;
    logToStderr(`Warning: --time does nothing without a clip from --animation; ${offer}.`);
  }
  const animation = playsNoClip(look) ? undefined : look.animation;
  return stageModel(model, { variant, animation, time, ground, strict });
}

export function playsNoClip({ animation }: Look): boolean {
  return animation?.trim().toLowerCase() === "none";
}

export function warningLines(warnings: readonly string[]): string[] {
  return warnings.map((warning) => `Warning: ${printable(warning)}`);
}
