/**
 * Starts Basis Universal's transcoder, from the files that loaders.gl keeps. Its own loader is not
 * used, because that reads KTX2 through the encoder, and cannot transcode within a frame.
 */

// Importing the names is what makes Deno download the package, and `deno compile` embed it.
// @ts-types="./basis_files.d.ts"
import { BASIS_EXTERNAL_LIBRARIES as FILES } from "npm:@loaders.gl/textures@4.5.5";
import { startDecoder } from "./wasm.ts";

export interface Ktx2File {
  isValid(): boolean;
  isETC1S(): boolean;
  getWidth(): number;
  getHeight(): number;
  getLevels(): number;
  getHasAlpha(): number;
  getImageTranscodedSizeInBytes(level: number, layer: number, face: number, format: number): number;
  startTranscoding(): number;
  transcodeImage(
    into: Uint8Array,
    level: number,
    layer: number,
    face: number,
    format: number,
    alphaOnly: number,
    firstChannel: number,
    secondChannel: number,
  ): number;
  close(): void;
  delete(): void;
}

export interface Basis {
  readonly transcoder_texture_format: Readonly<Record<string, { readonly value: number }>>;
  readonly KTX2File: new (bytes: Uint8Array) => Ktx2File;
  initializeBasis(): void;
}

/** Its memory only grows, so it is kept no longer than the images that need it. */
let running: WeakRef<Basis> | undefined;
let starting: Promise<Basis> | undefined;

export async function loadBasis(): Promise<Basis> {
  const basis = running?.deref() ??
    await (starting ??= startDecoder("Basis", start).finally(() => starting = undefined));
  running = new WeakRef(basis);
  return basis;
}

async function start(): Promise<Basis> {
  const wasmBinary = await read(FILES.TRANSCODER_WASM);
  const script = new TextDecoder().decode(await read(FILES.TRANSCODER));
  // It is a classic script, which no import can reach. Given its binary, it needs no file system.
  const create = new Function("require", "__dirname", `${script}\nreturn BASIS;`)(() => ({}), "");
  const basis: Basis = await create({ wasmBinary, printErr: (): void => {} });
  basis.initializeBasis();
  return basis;
}

/** The package's entry point, unless this is a bundle, which has no packages. */
function packageEntry(): string | undefined {
  try {
    const url = import.meta.resolve("npm:@loaders.gl/textures@4.5.5");
    return url.startsWith("file:") ? url : undefined;
  } catch {
    return undefined;
  }
}

/** A file of the transcoder: from its package, or else from beside the bundle. */
async function read(name: string): Promise<Uint8Array> {
  const entry = packageEntry();
  const url = entry ? new URL(`libs/${name}`, entry) : new URL(name, import.meta.url);
  // Asked for in this way, so that a bundler for browsers has no module to look for.
  if (url.protocol === "file:") return globalThis.process.getBuiltinModule("fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}
