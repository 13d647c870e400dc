import type { Job } from "./job.ts";
import type { GLTF } from "./library.ts";
import { LAYER_EXTENSIONS } from "./material_properties.ts";
import { listSome, quote, unsupported } from "./messages.ts";

export const ANIMATION_POINTER = "KHR_animation_pointer";
export const DRACO = "KHR_draco_mesh_compression";
export const MESHOPT = "EXT_meshopt_compression";
export const MESHOPT_KHR = "KHR_meshopt_compression";

/** Extensions that give a texture a better image than its `source`, most preferred first. */
export const IMAGE_EXTENSIONS: readonly string[] = ["EXT_texture_webp", "KHR_texture_basisu"];

const SUPPORTED: ReadonlySet<string> = new Set([
  ANIMATION_POINTER,
  DRACO,
  MESHOPT,
  MESHOPT_KHR,
  ...IMAGE_EXTENSIONS,
  ...Object.keys(LAYER_EXTENSIONS),
  "EXT_mesh_gpu_instancing",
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

/**
 * Extensions are named VENDOR_scope_feature. With these scopes, the shapes can be read and placed
 * without them.
 */
const LOOK_SCOPES = [
  ..."materials material techniques technique blend lights light texture packing lod".split(" "),
  ..."environment animation xmp audio physics implicit interactivity".split(" "),
  ..."node_selectability node_hoverability primitive_outline".split(" "),
];

function changesOnlyLook(name: string): boolean {
  const rest = `${name.slice(name.indexOf("_") + 1)}_`;
  return LOOK_SCOPES.some((scope) => rest.startsWith(`${scope}_`));
}

export function checkRequiredExtensions(json: GLTF.IGLTF, job: Job): void {
  const missing = lacking(json.extensionsRequired);
  if (missing.length === 0) return;
  const cause = (names: string[]): string =>
    `it requires ${listSome(names, 20)}, which Gantry does not support`;
  const essential = missing.filter((name) => !changesOnlyLook(name));
  const { approximate } = job.options;
  const refused = approximate ? essential : missing;
  if (refused.length === 0) return job.warn(`${cause(missing)}, so it may not look as intended`);
  unsupported(
    cause(refused),
    `export it without ${refused.length === 1 ? "that extension" : "those extensions"}` +
      (essential.length === 0 ? ", or load it with approximate: true" : ""),
  );
}

/** The one notice that names the optional extensions that are left out. */
export function omissionNotice(json: GLTF.IGLTF): string | undefined {
  const required = new Set(json.extensionsRequired);
  const names = lacking(json.extensionsUsed?.filter((name) => !required.has(name)));
  if (names.length === 0) return undefined;
  return `shown without extension${names.length > 1 ? "s" : ""} ${listSome(names, 20)}`;
}
