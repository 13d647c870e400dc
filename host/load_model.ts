import { type LoadOptions, parseModel } from "../scene/gltf/mod.ts";
import type { Model } from "../scene/model.ts";
import { warnOfUnknown } from "../scene/options.ts";
import { readOrdinaryFile, readSource, type SourceKind } from "./read_file.ts";

const MODEL: SourceKind = { code: "invalid-model", wanted: "a .glb or .gltf file" };

/**
 * Loads a `.glb` or `.gltf` file, with the buffers and images that it names, in its default pose.
 * A file that cannot be used rejects with a `SceneError` that names it and the cause; lesser faults
 * become the model's warnings. Nothing is fetched from the network.
 *
 * ```ts ignore
 * import { loadModel } from "@gantry/gantry";
 * import { Scene } from "@gantry/gantry/scene";
 *
 * const model = await loadModel("robot.glb", { onProgress: (p) => console.log(p.fraction) });
 * new Scene().addModel(model);
 * ```
 */
export async function loadModel(source: string | URL, options: LoadOptions = {}): Promise<Model> {
  warnOfUnknown("loadModel", options, ["onProgress", "signal", "approximate"]);
  const { signal, onProgress, approximate } = options;
  onProgress?.({ stage: "reading", fraction: 0 });
  const { bytes, name, folder } = await readSource(source, MODEL, signal);
  const readFile = async (relative: string): Promise<Uint8Array> =>
    await readOrdinaryFile(await findFile(folder, relative), signal);
  return await parseModel(bytes, { name, readFile, signal, onProgress, approximate });
}

/** Models made on Windows or macOS may spell a name in another case or Unicode form. */
async function findFile(folder: string, relative: string): Promise<string> {
  const exact = folder + relative;
  if (await Deno.lstat(exact).catch(() => false)) return exact;
  const fold = (name: string): string => name.normalize().toLowerCase();
  let path = folder;
  for (const step of relative.split("/")) {
    const entries = await Array.fromAsync(Deno.readDir(path)).catch(() => []);
    const names = entries.map(({ name }) => name).filter((name) => fold(name) === fold(step));
    path += `${names.length === 1 ? names[0] : step}/`;
  }
  return path.slice(0, -1);
}
