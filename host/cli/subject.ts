/** What the command line shows: a built-in scene or a model, from the moment it starts to load. */

import type { Model } from "../../scene/mod.ts";
import { printable } from "../../select/text.ts";
import type { Progress } from "../app/types.ts";
import { logToStderr } from "../log.ts";
import type { Command } from "./command.ts";
import type { Content } from "./content.ts";
import type { Look } from "./look.ts";
import { surroundingsOf } from "./surroundings.ts";

/** A quicker load shows no progress, which would only flash. */
const QUIET_MS = 1000;
/** The terminal gets a line for each such part of a slow load. */
const LOGGED_FRACTION = 0.2;

/** A larger file may keep the thread busy for long enough to hold up the opening of a window. */
const QUICK_FILE_BYTES = 2 ** 18;

export class Subject {
  readonly loaded: Promise<Content>;
  isLoading = true;
  readonly #started = performance.now();
  readonly #cancel = new AbortController();
  #fraction = 0;
  #logged = -Infinity;

  /** A model that may be slow waits for `window` and the panel's code, which show its progress. */
  static of({ model, scene, count, flags, look }: Command, window?: Promise<unknown>): Subject {
    if (model !== undefined) return Subject.model(model, look, window);
    return new Subject(
      scene,
      async () =>
        scene === "triangles"
          ? (await import("../scenes/triangles.ts")).trianglesScene()
          : (await import("../scenes/cubes.ts")).cubesScene({ count, moving: flags.has("moving") }),
      look,
    );
  }

  static model(typed: string, look: Look, window?: Promise<unknown>): Subject {
    return new Subject(printable(typed.replace(/.*[\\/]/s, "")), async (subject) => {
      const [{ loadModel }, { stageModel }, { statOf, userPath }] = await Promise.all([
        import("../load_model.ts"),
        import("./staging.ts"),
        import("./paths.ts"),
      ]);
      const path = userPath(typed);
      if (window && (statOf(path)?.size ?? 0) > QUICK_FILE_BYTES) {
        await Promise.all([window, import("../hud/mod.ts")]);
      }
      const model = await loadModel(path, {
        approximate: true,
        signal: subject.#cancel.signal,
        onProgress: ({ fraction }) => subject.#advance(fraction),
      });
      for (const warning of model.warnings) logToStderr(`Warning: ${printable(warning)}`);
      const content = stageModel(model, !(await surroundingsOf(look)).environmentMap);
      if (look.variant !== undefined) content.placed!.variant = variantMeant(model, look.variant);
      if ((look.animation ?? look.time) !== undefined) {
        (await import("./playing.ts")).playNamed(content, look);
      }
      return content;
    }, look);
  }

  constructor(
    readonly name: string,
    load: (subject: Subject) => Promise<Content>,
    readonly look: Look = {},
  ) {
    this.loaded = Promise.all([load(this), surroundingsOf(look)]).then(
      ([content, surroundings]) => {
        Object.assign(content.scene, surroundings);
        const bounds = look.ground && (content.bounds ?? content.scene.bounds());
        if (bounds) content.scene.addGround({ bounds });
        return content;
      },
    ).finally(() => this.isLoading = false);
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

/** A name may be typed in any letter case. One that the model lacks is left for it to refuse. */
function variantMeant({ variants = [] }: Model, typed: string): string {
  if (variants.includes(typed)) return typed;
  return variants.find((name) => name.toLowerCase() === typed.toLowerCase()) ?? typed;
}
