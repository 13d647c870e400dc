import { type LoadTextureOptions, parseTexture } from "../scene/parse_texture.ts";
import type { Texture } from "../scene/texture.ts";
import { readSource, type SourceKind } from "./read_file.ts";

const IMAGE: SourceKind = { code: "invalid-texture", wanted: "a PNG, JPEG, WebP or KTX2 file" };

/**
 * Loads a PNG, JPEG, WebP or KTX2 file as a texture. A file that cannot be used rejects with a
 * `SceneError` that names it and the cause. Nothing is fetched from the network.
 *
 * ```ts ignore
 * import { loadTexture, standardMaterial } from "@gantry/gantry";
 *
 * const bricks = standardMaterial({
 *   baseColorTexture: await loadTexture("bricks.jpg"),
 *   normalTexture: await loadTexture("bricks_normal.png", { colorSpace: "linear" }),
 * });
 * ```
 */
export async function loadTexture(
  source: string | URL,
  options: LoadTextureOptions = {},
): Promise<Texture> {
  const { bytes, name } = await readSource(source, IMAGE, options.signal);
  return await parseTexture(bytes, { ...options, name: options.name ?? name });
}
