import { requireKnown, SceneError } from "./error.ts";
import { type Sampling, SAMPLING_OPTIONS, type Texture, textureOf } from "./texture.ts";

/** How to sample an image file's texture, and how to stop its load. */
export interface LoadTextureOptions extends Partial<Sampling> {
  /** Shown in errors and GPU debuggers. */
  readonly name?: string;
  /** `"srgb"` (the default) for colours; `"linear"` for data such as normals and roughness. */
  readonly colorSpace?: "srgb" | "linear";
  /** Stops the load, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const OPTIONS = ["name", "colorSpace", ...SAMPLING_OPTIONS, "signal"];

/**
 * Turns the bytes of a PNG, JPEG, WebP or KTX2 file into a texture. A file that cannot be used
 * rejects with a `SceneError` that names it and the cause.
 *
 * ```ts
 * import { parseTexture, type Texture } from "@gantry/gantry/scene";
 *
 * export async function fetchNormalMap(url: string): Promise<Texture> {
 *   const bytes = new Uint8Array(await (await fetch(url)).arrayBuffer());
 *   return await parseTexture(bytes, { name: url, colorSpace: "linear" });
 * }
 * ```
 */
export async function parseTexture(
  bytes: Uint8Array,
  options: LoadTextureOptions = {},
): Promise<Texture> {
  requireKnown("a texture's load", options, OPTIONS);
  const { signal, name = "texture", ...settings } = options;
  if (!(bytes instanceof Uint8Array)) {
    throw new SceneError("invalid-value", "Cannot load a texture: give its file as a Uint8Array");
  }
  const { importImage } = await import("./gltf/import_image.ts");
  return textureOf(await importImage(bytes, name, signal), { name, ...settings });
}
