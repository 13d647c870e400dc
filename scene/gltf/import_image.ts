import { SceneError } from "../error.ts";
import type { DecodedImage } from "../texture_image.ts";
import { decodeImage, probeImage } from "./images.ts";
import { causeOf, printable } from "./messages.ts";

/** Decodes an image that is part of no model, so its faults are errors and not warnings. */
export function importImage(
  bytes: Uint8Array,
  name: string,
  signal?: AbortSignal,
): Promise<DecodedImage> {
  return loadImageFile(name, signal, () => decodeImage(probeImage(bytes)));
}

/** Runs `decode` unless the load is stopped, and gives any failure the file's name and a code. */
export async function loadImageFile<Image>(
  name: string,
  signal: AbortSignal | undefined,
  decode: () => Promise<Image>,
): Promise<Image> {
  try {
    signal?.throwIfAborted();
    const image = await decode();
    signal?.throwIfAborted();
    return image;
  } catch (error) {
    signal?.throwIfAborted();
    const isTooLarge = error instanceof SceneError && error.code === "too-large";
    const message = printable(`Cannot load "${name}": ${causeOf(error)}`);
    throw new SceneError(isTooLarge ? "too-large" : "invalid-texture", message, { cause: error });
  }
}
