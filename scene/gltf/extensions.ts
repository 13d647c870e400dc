import type { GLTF } from "./library.ts";
import { LAYER_EXTENSIONS } from "./material_properties.ts";
import { listSome, quote, unsupported } from "./messages.ts";

export const DRACO = "KHR_draco_mesh_compression";
export const MESHOPT = "EXT_meshopt_compression";
export const MESHOPT_KHR = "KHR_meshopt_compression";

/** Extensions that give a texture a better image than its `source`, most preferred first. */
export const IMAGE_EXTENSIONS: readonly string[] = ["EXT_texture_webp", "KHR_texture_basisu"];

const SUPPORTED: ReadonlySet<string> = new Set([
  DRACO,
  MESHOPT,
  MESHOPT_KHR,
  ...IMAGE_EXTENSIONS,
  ...Object.keys(LAYER_EXTENSIONS).filter((name) => name !== "KHR_materials_transmission"),
  "EXT_mesh_gpu_instancing",
  "KHR_animation_pointer",
  "KHR_lights_punctual",
  "KHR_materials_emissive_strength",
  "KHR_materials_pbrSpecularGlossiness",
  "KHR_materials_unlit",
  "KHR_materials_variants",
  "KHR_mesh_quantization",
  "KHR_node_visibility",
  "KHR_texture_transform",
]);

/** The JSON of one extension on one object. */
export function extensionOf<T>(owner: GLTF.IProperty, name: string): T | undefined {
  return owner.extensions?.[name] as T | undefined;
}

function lacking(names: readonly string[] = []): string[] {
  return [...new Set(names)].filter((name) => !SUPPORTED.has(name))
    .map((name) => /^\w{1,80}$/.test(name) ? name : quote(name));
}

export function checkRequiredExtensions(json: GLTF.IGLTF): void {
  const missing = lacking(json.extensionsRequired);
  if (missing.length === 0) return;
  unsupported(
    `it requires ${listSome(missing, 20)}, which Gantry does not support`,
    `export it without ${missing.length === 1 ? "that extension" : "those extensions"}`,
  );
}

/** The one notice that names the optional extensions that are left out. */
export function omissionNotice({ extensionsUsed }: GLTF.IGLTF): string | undefined {
  const names = lacking(extensionsUsed);
  if (names.length === 0) return undefined;
  return `shown without extension${names.length > 1 ? "s" : ""} ${listSome(names, 20)}`;
}
