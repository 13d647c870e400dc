/** What is wrong with a stage: the importer's warnings, and those that the renderer has given. */

import { type Model, printable, type Scene, SceneError } from "../common_api.ts";
import { counted, warningLines } from "./words.ts";

/** A model that `strict` refuses. Its code is `"invalid-model"`. */
export class StrictError extends SceneError {
  /** What is wrong with it. */
  readonly warnings: readonly string[];

  /** Makes an error whose message names the model and lists the warnings. */
  constructor(name: string, warnings: readonly string[]) {
    const count = counted(warnings.length, "warning");
    const head = `Cannot show "${printable(name)}" strictly: it has ${count}.`;
    super("invalid-model", [head, ...warningLines(warnings)].join("\n"));
    this.warnings = warnings;
  }
}

/** They stay with the scene, since the renderer gives some only once and a page may change GPU. */
const fromRenderer = new WeakMap<Scene, readonly string[]>();

export function recordWarning(scene: Scene, message: string): void {
  const known = fromRenderer.get(scene) ?? [];
  if (!known.includes(message)) fromRenderer.set(scene, [...known, message]);
}

export function warningsOf({ model, scene }: { model?: Model; scene: Scene }): readonly string[] {
  return [...model?.warnings ?? [], ...fromRenderer.get(scene) ?? []];
}

export function refuseWarnings(name: string, warnings: readonly string[]): void {
  if (warnings.length > 0) throw new StrictError(name, warnings);
}
