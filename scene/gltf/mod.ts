/**
 * glTF 2.0 import. The parser and each decoder are loaded when a file first needs them.
 *
 * @module
 */
import { SceneError } from "../error.ts";
import type { Model } from "../model.ts";
import { warnOfUnknown } from "../options.ts";
import type { ParseOptions } from "./options.ts";

export type { LoadOptions, LoadProgress, LoadStage, ParseOptions } from "./options.ts";

const OPTIONS = ["name", "readFile", "onProgress", "signal", "approximate"];

/**
 * Turns the bytes of a `.glb` or `.gltf` file into a model in its default pose. A file that cannot
 * be used rejects with a `SceneError` that names it and the cause; lesser faults become warnings.
 *
 * ```ts
 * import { parseModel, Scene } from "@gantry/gantry/scene";
 *
 * const bytes = new TextEncoder().encode('{ "asset": { "version": "2.0" } }');
 * const model = await parseModel(bytes, { name: "empty.gltf" });
 * for (const warning of model.warnings) console.warn(warning);
 * new Scene().addModel(model);
 * ```
 */
export async function parseModel(
  bytes: Uint8Array,
  options: Partial<ParseOptions> = {},
): Promise<Model> {
  if (!(bytes instanceof Uint8Array)) {
    throw new SceneError("invalid-value", "Cannot load a model: give its file as a Uint8Array");
  }
  warnOfUnknown("parseModel", options, OPTIONS);
  const { importModel } = await import("./import.ts");
  return await importModel(bytes, { ...options, name: options?.name ?? "model" });
}
