import { decodeBase64 } from "../base64.ts";
import { SceneError } from "../error.ts";
import { meshoptSpan } from "./check_sizes.ts";
import type { Container } from "./container.ts";
import type { Job } from "./job.ts";
import { causeOf, invalid, quote } from "./messages.ts";
import { leadingText, LFS_POINTER, recognise } from "./signatures.ts";

/** The bytes behind a URI. A failure's message completes "... cannot be read: ". */
export async function readUri(uri: string, { options: { readFile } }: Job): Promise<Uint8Array> {
  if (/^data:/i.test(uri)) return decodeDataUri(uri);
  if (/^(?!file:)([a-z][a-z\d+.-]+:)?\/\//i.test(uri)) {
    throw new Error("nothing is fetched from the network");
  }
  if (!readFile) throw new Error("it is a separate file, and no readFile option was given");
  const path = relativePath(percentDecode(uri));
  const literal = relativePath(uri);
  try {
    return await readFile(path);
  } catch (error) {
    // Exporters that encode nothing write "50%25.png" for a file of exactly that name.
    if (literal === path) throw error;
    return await readFile(literal).catch(() => Promise.reject(error));
  }
}

/** A URI as a message shows it. */
export function describeUri(uri: string): string {
  return /^data:/i.test(uri) ? "(a data URI)" : quote(percentDecode(uri));
}

function percentDecode(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** An absolute path describes its author's machine, so only its file name is kept. */
function relativePath(text: string): string {
  const path = text.replaceAll("\\", "/");
  return /^(\/|file:|[a-z]:)/i.test(path) ? path.split(/[/:]/).at(-1)! : path;
}

function decodeDataUri(uri: string): Uint8Array {
  const comma = uri.indexOf(",");
  if (!/;base64$/i.test(uri.slice(0, comma))) throw new Error("it is not in base64");
  const text = uri.slice(comma + 1);
  try {
    return decodeBase64(text.includes("%") ? percentDecode(text) : text);
  } catch {
    throw new Error("its base64 is damaged");
  }
}

/** Every buffer's bytes. One that no view reads, such as meshopt's fallback, stays empty. */
export async function readBuffers({ json, binary }: Container, job: Job): Promise<Uint8Array[]> {
  const { buffers = [], bufferViews = [] } = json;
  const needed = new Set(bufferViews.map((view) => (meshoptSpan(view) ?? view).buffer));
  const contents = buffers.map((): Uint8Array => new Uint8Array());
  let done = 0;
  for (const index of needed) {
    await job.advance("reading", done++ / needed.size);
    const { uri, byteLength } = buffers[index];
    if (!uri && !binary) invalid(`buffer ${index} is missing: it has no URI and no binary chunk`);
    const what = `buffer ${index}${uri ? ` ${describeUri(uri)}` : ""}`;
    const bytes = !uri ? binary! : await readUri(uri, job).catch((error) => {
      if (error instanceof SceneError && error.code === "too-large") {
        throw new SceneError("too-large", `${what} cannot be read: ${error.message}`);
      }
      const advice = /^data:/i.test(uri) ? undefined : "keep the model's files together";
      return invalid(`${what} cannot be read: ${causeOf(error)}`, advice);
    });
    // A Git LFS pointer can be longer than the small buffer that it stands for.
    const impostor = bytes.length < byteLength || (uri && LFS_POINTER.test(leadingText(bytes)))
      ? recognise(bytes)
      : undefined;
    if (impostor) invalid(`${what} is ${impostor.what}`, impostor.advice);
    if (bytes.length < byteLength) {
      invalid(
        `${what} is truncated: it has ${bytes.length} bytes and needs ${byteLength}`,
        "copy or export it again",
      );
    }
    if (uri) job.reserve("geometry", bytes.length);
    contents[index] = bytes;
  }
  return contents;
}
