import { decodeSrgb } from "../color.ts";
import { decodeImage, IMAGE_FORMATS, probeImage } from "../gltf/images.ts";
import { loadImageFile } from "../gltf/import_image.ts";
import { leadingText } from "../gltf/signatures.ts";
import { checkEnvironmentSize, Environment, type EnvironmentOptions } from "./environment.ts";

export function importEnvironment(
  bytes: Uint8Array,
  name: string,
  signal?: AbortSignal,
): Promise<Environment> {
  return loadImageFile(name, signal, async () => new Environment({ ...await decode(bytes), name }));
}

async function decode(bytes: Uint8Array): Promise<EnvironmentOptions> {
  const start = leadingText(bytes);
  if (start.startsWith("#?")) return (await import("./radiance_file.ts")).decodeRadiance(bytes);
  if (start.startsWith("v/1\x01")) throw new Error("it is OpenEXR; convert it to Radiance .hdr");
  const encoded = probeImage(bytes, `Radiance HDR, ${IMAGE_FORMATS}`);
  checkEnvironmentSize(encoded.width, encoded.height);
  const { width, height, pixels: levels } = await decodeImage(encoded);
  const linear = Float32Array.from({ length: 256 }, (_, level) => decodeSrgb(level / 255));
  const pixels = new Float32Array(levels.length);
  for (let at = 0; at < levels.length; at++) pixels[at] = linear[levels[at]];
  return { width, height, pixels };
}
