import { decodeSrgb } from "../color.ts";
import { SceneError } from "../error.ts";
import { leadingText } from "../gltf/container.ts";
import { decodeImage, probeImage } from "../gltf/images.ts";
import { causeOf, printable } from "../gltf/messages.ts";
import { checkEnvironmentSize, Environment, type EnvironmentOptions } from "./environment.ts";

export async function importEnvironment(
  bytes: Uint8Array,
  name: string,
  signal?: AbortSignal,
): Promise<Environment> {
  try {
    signal?.throwIfAborted();
    const image = await decode(bytes);
    signal?.throwIfAborted();
    return new Environment({ ...image, name });
  } catch (error) {
    signal?.throwIfAborted();
    const isTooLarge = error instanceof SceneError && error.code === "too-large";
    const cause = causeOf(error).replace("it is not PNG", "it is not Radiance HDR, PNG");
    const message = printable(`Cannot load "${name}": ${cause}`);
    throw new SceneError(isTooLarge ? "too-large" : "invalid-texture", message, { cause: error });
  }
}

async function decode(bytes: Uint8Array): Promise<EnvironmentOptions> {
  const start = leadingText(bytes);
  if (start.startsWith("#?")) return (await import("./radiance_file.ts")).decodeRadiance(bytes);
  if (start.startsWith("v/1\x01")) throw new Error("it is OpenEXR; convert it to Radiance .hdr");
  const encoded = probeImage(bytes);
  checkEnvironmentSize(encoded.width, encoded.height);
  const { width, height, pixels: levels } = await decodeImage(encoded);
  const linear = Float32Array.from({ length: 256 }, (_, level) => decodeSrgb(level / 255));
  const pixels = new Float32Array(levels.length);
  for (let at = 0; at < levels.length; at++) pixels[at] = linear[levels[at]];
  return { width, height, pixels };
}
