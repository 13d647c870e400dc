import { formatBytes } from "../error.ts";
import type { GLTF } from "./library.ts";
import { LIMITS } from "./limits.ts";
import { causeOf, invalid, quote, tooLarge, unsupported } from "./messages.ts";
import { CONVERT, leadingText, recognise } from "./signatures.ts";

/** A file's JSON, and the binary chunk that a `.glb` keeps after it. */
export interface Container {
  readonly json: GLTF.IGLTF;
  readonly binary?: Uint8Array;
}

type Warn = (text: string) => void;

/** The byte offsets in a `.glb` file, and in each of its chunks. */
const GLB = { version: 4, length: 8, firstChunk: 12 } as const;
const CHUNK = { length: 0, type: 4, data: 8 } as const;

const COPY_AGAIN = "copy or download it again";

/** Opens either form of glTF 2.0, going by the content and never by the file's name. */
export function openContainer(bytes: Uint8Array, warn: Warn): Container {
  if (bytes.length === 0) invalid("the file is empty", COPY_AGAIN);
  if (bytes.length > LIMITS.fileBytes) {
    tooLarge(`it is ${formatBytes(bytes.length)}`, formatBytes(LIMITS.fileBytes));
  }
  if (leadingText(bytes).startsWith("glTF")) return openBinary(bytes, warn);
  const impostor = recognise(bytes);
  if (impostor) invalid(`it is ${impostor.what}, not glTF`, impostor.advice);
  if (!/^\s*(\{|$)/.test(new TextDecoder().decode(bytes.subarray(0, 1024)))) {
    invalid("it is not a glTF file", CONVERT);
  }
  return { json: parseJson(bytes, warn) };
}

function openBinary(bytes: Uint8Array, warn: Warn): Container {
  const requireLength = (length: number): void => {
    if (length <= bytes.length) return;
    invalid(`it is truncated: it has ${bytes.length} bytes and needs ${length}`, COPY_AGAIN);
  };
  requireLength(GLB.firstChunk);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(GLB.version, true);
  const length = view.getUint32(GLB.length, true);
  if (version !== 2) unsupported(`it is binary glTF ${version}`, CONVERT);
  requireLength(length);

  const chunks = new Map<string, Uint8Array>();
  // The JSON comes first and the binary chunk second; later chunks belong to extensions.
  let at: number = GLB.firstChunk;
  for (let i = 0; i < 2 && at + CHUNK.data <= length; i++) {
    const start = at + CHUNK.data;
    const end = start + view.getUint32(at + CHUNK.length, true);
    requireLength(end);
    chunks.set(leadingText(bytes.subarray(at + CHUNK.type, start)), bytes.subarray(start, end));
    at = end;
  }
  const text = chunks.get("JSON") ?? invalid("it has no JSON chunk");
  // Some exporters pad the JSON with zeros in place of spaces.
  const unpadded = text.subarray(0, text.findLastIndex((byte) => byte !== 0) + 1);
  return { json: parseJson(unpadded, warn), binary: chunks.get("BIN\0") };
}

/** Python writes NaN and Infinity into JSON, often as bounds or extras that nothing here reads. */
function parseWithNonFinite(text: string, warn: Warn): GLTF.IGLTF | null {
  try {
    return JSON.parse(text);
  } catch (error) {
    const stringOrWord = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\b(?:NaN|Infinity)\b/g;
    const mended = text.replace(stringOrWord, (found) => found[0] === '"' ? found : "null");
    if (mended === text) throw error;
    warn("its JSON has NaN or Infinity, which is read as null");
    return JSON.parse(mended);
  }
}

function parseJson(bytes: Uint8Array, warn: Warn): GLTF.IGLTF {
  if (bytes.length > LIMITS.jsonBytes) {
    tooLarge(`its JSON is ${formatBytes(bytes.length)}`, formatBytes(LIMITS.jsonBytes));
  }
  let json: GLTF.IGLTF | null;
  try {
    json = parseWithNonFinite(new TextDecoder().decode(bytes), warn);
  } catch (error) {
    invalid(`its JSON is truncated or damaged (${causeOf(error)})`, "copy or export it again");
  }
  const version = json?.asset?.version;
  if (!json || version === undefined) {
    invalid("it is JSON but not glTF: it has no asset.version", CONVERT);
  }
  // A later 2.x file stays readable unless its minVersion says otherwise.
  const needed = json.asset.minVersion ?? version;
  if (parseInt(version) !== 2 || parseFloat(json.asset.minVersion ?? "2") > 2) {
    unsupported(`it is glTF version ${quote(needed)}`, CONVERT);
  }
  return json;
}
