/**
 * How the Draco and Basis decoders find their WebAssembly. Each looks in its npm package, whether
 * that is in Deno's cache, in `node_modules` or in a compiled binary, or else beside the bundle that
 * it has become part of. So whoever bundles Gantry copies {@link WASM_FILES} into the bundle's
 * folder, and no other form of shipping needs anything.
 *
 * @module
 */
import { causeOf, unsupported } from "../messages.ts";

const BASIS_FOLDER = "dist/libs";

/** The decoders' files: each one's npm package, and its folder and name there. */
export const WASM_FILES = {
  Draco: { package: "draco3dgltf", folder: ".", name: "draco_decoder_gltf.wasm" },
  Basis: { package: "@loaders.gl/textures", folder: BASIS_FOLDER, name: "basis_transcoder.wasm" },
  BasisScript: {
    package: "@loaders.gl/textures",
    folder: BASIS_FOLDER,
    name: "basis_transcoder.js",
  },
} as const;

/** Starts a decoder. `start` is given the address that its file has beside a bundle. */
export async function startDecoder<T>(
  decoder: "Draco" | "Basis",
  start: (besideBundle: string) => Promise<T>,
): Promise<T> {
  const { name, package: source } = WASM_FILES[decoder];
  try {
    return await start(new URL(name, import.meta.url).href);
  } catch (error) {
    // Emscripten wraps the cause in advice for its own developers.
    const cause = causeOf(error).replace(/^Aborted\((.*)\)\. Build with.*/s, "$1");
    const files = decoder === "Basis" ? `${WASM_FILES.BasisScript.name} and ${name}` : name;
    const place = "Deno" in globalThis
      ? `readable in the npm package ${source} or, for a bundle, beside it`
      : "served beside the page's script";
    unsupported(`the ${decoder} decoder cannot start (${cause})`, `${files} must be ${place}`);
  }
}

/**
 * Runs CommonJS code that reads `__dirname` straight away. In its package it has its own, which
 * hides this one; a bundler leaves it with none.
 */
export function withDirname<T>(run: () => T): T {
  if ("__dirname" in globalThis) return run();
  Reflect.set(globalThis, "__dirname", import.meta.dirname);
  try {
    return run();
  } finally {
    Reflect.deleteProperty(globalThis, "__dirname");
  }
}
