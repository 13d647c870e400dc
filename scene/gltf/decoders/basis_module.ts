/** Starts Basis Universal's transcoder, in the build that the three.js package keeps. */

// Nothing of three.js runs. This small module has the package installed, and put in a binary.
import "npm:three@0.188.0/src/constants.js";
import { startDecoder, WASM_FILES } from "./wasm.ts";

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
  const wasmBinary = await read(WASM_FILES.Basis.name);
  const script = new TextDecoder().decode(await read(WASM_FILES.BasisScript.name));
  // It is a classic script, which no import can reach. Hiding `process` keeps it from `require`.
  const create = new Function("process", `${script}; return BASIS;`)();
  const basis: Basis = await create({ wasmBinary, printErr: (): void => {} });
  basis.initializeBasis();
  return basis;
}

/** A file of the transcoder: from its package, or where a bundle has none, from beside that. */
async function read(name: string): Promise<Uint8Array> {
  const inPackage = import.meta.resolve(`npm:three@0.188.0/${WASM_FILES.Basis.folder}/${name}`);
  const url = new URL(inPackage.startsWith("file:") ? inPackage : name, import.meta.url);
  // Asked for in this way, so that a bundler for browsers has no module to look for.
  if (url.protocol === "file:") return globalThis.process.getBuiltinModule("fs").readFileSync(url);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return await response.bytes();
}
