import { SceneError } from "../scene/error.ts";
import { formatBytes, LIMITS } from "../scene/gltf/limits.ts";
import { causeOf, loadFailure, tooLarge } from "../scene/gltf/messages.ts";
import { type LoadOptions, parseModel } from "../scene/gltf/mod.ts";
import type { Model } from "../scene/model.ts";

/** How much is read between looks at the signal. */
const READ_BYTES = 2 ** 24;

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
  const { signal, onProgress } = options;
  onProgress?.({ stage: "reading", fraction: 0 });
  let path = String(source), bytes: Uint8Array;
  try {
    path = await toPath(source);
    bytes = await readOrdinaryFile(path, signal);
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof SceneError) throw loadFailure(path, error);
    if (error instanceof Deno.errors.NotCapable) {
      throw loadFailure(path, new SceneError("invalid-model", causeOf(error), { cause: error }));
    }
    const cause = `${causeOf(error)}; give the path of a .glb or .gltf file`;
    throw loadFailure(path, new SceneError("invalid-model", cause, { cause: error }));
  }
  const name = path.split(Deno.build.os === "windows" ? /[\\/]/ : "/").at(-1)!;
  const folder = path.slice(0, -name.length) || "./";
  const readFile = async (relative: string): Promise<Uint8Array> =>
    await readOrdinaryFile(await findFile(folder, relative), signal);
  return await parseModel(bytes, { name, readFile, signal, onProgress });
}

async function toPath(source: string | URL): Promise<string> {
  if (typeof source === "string" && !/^(file|https?):\/\//i.test(source)) return source;
  if (new URL(source).protocol === "file:") return (await import("node:url")).fileURLToPath(source);
  throw new Error("nothing is fetched from the network");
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

/** Reads no more than a file's stated size, and never opens a device or a pipe. */
async function readOrdinaryFile(path: string, signal?: AbortSignal): Promise<Uint8Array> {
  const { isFile, isDirectory, size } = await Deno.stat(path).catch(explain);
  if (isDirectory) throw new Error("it is a folder");
  if (!isFile) throw new Error("it is a device or a pipe, not an ordinary file");
  if (size > LIMITS.fileBytes) {
    tooLarge(`it is ${formatBytes(size)}`, formatBytes(LIMITS.fileBytes));
  }
  using file = await Deno.open(path).catch(explain);
  const bytes = new Uint8Array(size);
  let filled = 0;
  while (filled < size) {
    signal?.throwIfAborted();
    const count = await file.read(bytes.subarray(filled, filled + READ_BYTES));
    if (count === null) break;
    filled += count;
  }
  return bytes.subarray(0, filled);
}

function explain(error: unknown): never {
  const { NotFound, NotADirectory, PermissionDenied } = Deno.errors;
  if (error instanceof NotFound || error instanceof NotADirectory) {
    throw new Error("there is no such file");
  }
  throw error instanceof PermissionDenied ? new Error("permission to read it is denied") : error;
}
