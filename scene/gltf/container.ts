import type { GLTF } from "./library.ts";
import { formatBytes, LIMITS } from "./limits.ts";
import { causeOf, invalid, quote, tooLarge, unsupported } from "./messages.ts";

/** A file's JSON, and the binary chunk that a `.glb` keeps after it. */
export interface Container {
  readonly json: GLTF.IGLTF;
  readonly binary?: Uint8Array;
}

type Warn = (text: string) => void;

const GLB_HEADER_BYTES = 12;
const CHUNK_HEADER_BYTES = 8;
const CONVERT = "export it as glTF 2.0 (.glb or .gltf)";
const COPY_AGAIN = "copy or download it again";

export const LFS_POINTER = /^version https:\/\/git-lfs/;

type Impostor = readonly [start: RegExp, what: string, advice: string];

const FAILED_DOWNLOADS: readonly Impostor[] = [
  [LFS_POINTER, "a Git LFS pointer", "run `git lfs pull` to get the real file"],
  [/^\s*<(!doctype html|html)/i, "a web page", "download the raw file instead"],
];
const ZIP = /^PK\p{Cc}/u;
const FBX = /^(Kaydara FBX|; FBX)/;
const GIVE_IMAGE = "give a PNG, JPEG, WebP or KTX2 file";

/** Other kinds of file that often have a model's or an image's name, by their first bytes. */
const IMPOSTORS: Readonly<Record<"model" | "image", readonly Impostor[]>> = {
  model: [
    ...FAILED_DOWNLOADS,
    [ZIP, "a ZIP archive", "unpack it and open the model inside"],
    [FBX, "an FBX file", CONVERT],
    [/^\s*```/, "text in a Markdown code block", "remove the lines of backticks"],
    [/^\s*\/[/*] /, "text that starts with a comment", "remove the comments, which JSON forbids"],
    [/^(..)?\0?[{\s]\0/su, "UTF-16 text", "save it as UTF-8, which glTF requires"],
  ],
  image: [
    ...FAILED_DOWNLOADS,
    [ZIP, "a ZIP archive", "unpack it and use the image inside"],
    [FBX, "an FBX model", GIVE_IMAGE],
    [/^glTF/, "a glTF model", GIVE_IMAGE],
  ],
};

/** The first bytes of a file, for comparing with signatures. */
export function leadingText(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 64));
}

/** What a file really is and what to do about it, if it is a well-known wrong thing. */
export function recognise(
  bytes: Uint8Array,
  expected: keyof typeof IMPOSTORS = "model",
): { what: string; advice: string } | undefined {
  const found = IMPOSTORS[expected].find(([start]) => start.test(leadingText(bytes)));
  return found && { what: found[1], advice: found[2] };
}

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
  requireLength(GLB_HEADER_BYTES);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const version = view.getUint32(4, true);
  const length = view.getUint32(8, true);
  if (version !== 2) unsupported(`it is binary glTF ${version}`, CONVERT);
  requireLength(length);

  const chunks = new Map<string, Uint8Array>();
  // The JSON comes first and the binary chunk second; later chunks belong to extensions.
  for (let at = GLB_HEADER_BYTES, i = 0; i < 2 && at + CHUNK_HEADER_BYTES <= length; i++) {
    const start = at + CHUNK_HEADER_BYTES;
    const end = start + view.getUint32(at, true);
    requireLength(end);
    chunks.set(leadingText(bytes.subarray(at + 4, start)), bytes.subarray(start, end));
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
