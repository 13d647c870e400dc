/** Reading the files that models, textures and fonts come from. */
import { formatBytes, SceneError } from "../scene/error.ts";
import { LIMITS } from "../scene/gltf/limits.ts";
import { causeOf, printable, tooLarge } from "../scene/gltf/messages.ts";

/** How much is read between looks at the signal. */
const READ_BYTES = 2 ** 24;

/** The file that a user named. */
export interface SourceFile {
  readonly bytes: Uint8Array;
  /** Without its folder. */
  readonly name: string;
  /** Ends with a separator. */
  readonly folder: string;
}

/** What to say when a file cannot be read. */
export interface SourceKind {
  readonly code: "invalid-model" | "invalid-texture" | "invalid-value";
  /** Completes "give the path of ...". */
  readonly wanted: string;
}

/** Reads a path or a file URL. A failure is a `SceneError` that names it and the cause. */
export async function readSource(
  source: string | URL,
  { code, wanted }: SourceKind,
  signal?: AbortSignal,
): Promise<SourceFile> {
  let path = String(source);
  try {
    path = await toPath(source);
    const bytes = await readOrdinaryFile(path, signal);
    const name = path.split(Deno.build.os === "windows" ? /[\\/]/ : "/").at(-1)!;
    return { bytes, name, folder: path.slice(0, -name.length) || "./" };
  } catch (error) {
    signal?.throwIfAborted();
    const isExplained = error instanceof SceneError || error instanceof Deno.errors.NotCapable;
    const advice = isExplained ? "" : `; give the path of ${wanted}`;
    const message = printable(`Cannot load "${path}": ${causeOf(error)}${advice}`);
    throw new SceneError(error instanceof SceneError ? error.code : code, message, {
      cause: error,
    });
  }
}

async function toPath(source: string | URL): Promise<string> {
  if (typeof source === "string" && !/^(file|https?):\/\//i.test(source)) return source;
  if (new URL(source).protocol === "file:") return (await import("node:url")).fileURLToPath(source);
  throw new Error("nothing is fetched from the network");
}

/** Reads no more than a file's stated size, and never opens a device or a pipe. */
export async function readOrdinaryFile(path: string, signal?: AbortSignal): Promise<Uint8Array> {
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
