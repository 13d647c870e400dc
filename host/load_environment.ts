import type { Environment } from "../scene/environment/environment.ts";
import {
  type LoadEnvironmentOptions,
  parseEnvironment,
} from "../scene/environment/parse_environment.ts";
import { readSource, type SourceKind } from "./read_file.ts";

const PANORAMA: SourceKind = {
  code: "invalid-texture",
  wanted: "an equirectangular .hdr, PNG, JPEG or WebP file",
};

/**
 * Loads an equirectangular Radiance `.hdr`, PNG, JPEG, WebP or KTX2 file as an environment. A file
 * that cannot be used rejects with a `SceneError` that names it and the cause.
 *
 * ```ts ignore
 * import { loadEnvironment } from "@gantry/gantry";
 *
 * app.scene.environmentMap = await loadEnvironment("sunrise.hdr");
 * app.scene.sky = true;
 * ```
 */
export async function loadEnvironment(
  source: string | URL,
  options: LoadEnvironmentOptions = {},
): Promise<Environment> {
  const { bytes, name } = await readSource(source, PANORAMA, options.signal);
  return await parseEnvironment(bytes, { ...options, name: options.name ?? name });
}
