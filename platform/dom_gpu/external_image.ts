/** `copyExternalImageToTexture`, which Deno lacks, on top of `writeTexture`. */

/** Rows of RGBA bytes from the top, with straight alpha. */
export interface ImagePixels {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

interface Source {
  readonly source: unknown;
  readonly origin?: readonly number[] | { readonly x?: number; readonly y?: number };
  readonly flipY?: boolean;
}

type Destination = GPUTexelCopyTextureInfo & { readonly premultipliedAlpha?: boolean };

/** A format's channels, and the type of each. */
const FORMAT = /^(r|rg|rgba|bgra)(8unorm|16float|32float)(-srgb)?$/;
const SAMPLE_ARRAYS = { "8unorm": Uint8Array, "16float": Float16Array, "32float": Float32Array };

/** `read` gives the pixels of a source, or throws for one that is no image. */
export function addExternalImageCopy(
  queue: GPUQueue,
  read: (source: unknown) => ImagePixels,
): void {
  function copyExternalImageToTexture(from: Source, to: Destination, size: GPUExtent3D): void {
    const [width, height = 1] = Symbol.iterator in size ? size : [size.width, size.height];
    const { origin = [], flipY = false } = from;
    const [x = 0, y = 0] = Symbol.iterator in origin ? origin : [origin.x, origin.y];
    const image = read(from.source);
    if (x + width > image.width || y + height > image.height) {
      const message = `Cannot copy ${width}x${height} pixels at ${x},${y} from an image of ` +
        `${image.width}x${image.height}.`;
      throw new DOMException(message, "OperationError");
    }
    // Deno panics on a write of nothing.
    if (width === 0 || height === 0) return;
    const pixels = new Uint8Array(width * height * 4);
    for (let row = 0; row < height; row++) {
      const start = ((y + (flipY ? height - 1 - row : row)) * image.width + x) * 4;
      pixels.set(image.pixels.subarray(start, start + width * 4), row * width * 4);
    }
    const data = convert(pixels, to.texture.format, to.premultipliedAlpha ?? false);
    queue.writeTexture(to, data, { bytesPerRow: data.byteLength / height }, [width, height]);
  }
  Object.assign(queue, { copyExternalImageToTexture });
}

/**
 * Deno has no video frames, and refuses a shader that so much as names their type. Babylon.js makes
 * one as it starts, in case it is needed.
 */
export function acceptExternalTextures(device: GPUDevice): void {
  device.createShaderModule = (descriptor): GPUShaderModule => {
    const code = descriptor.code.replace(/\btexture_external\b/g, "texture_2d<f32>");
    return GPUDevice.prototype.createShaderModule.call(device, { ...descriptor, code });
  };
}

/** Repacks RGBA bytes for a format. The values stay sRGB-encoded, in float formats too. */
function convert(
  pixels: Uint8Array<ArrayBuffer>,
  format: GPUTextureFormat,
  premultiply: boolean,
): Uint8Array<ArrayBuffer> {
  const [, layout, sample] = FORMAT.exec(format) ?? [];
  if (!layout) {
    throw new TypeError(
      `Cannot copy an image to a ${format} texture: use a format of 8unorm, 16float or 32float.`,
    );
  }
  if (layout === "rgba" && sample === "8unorm" && !premultiply) return pixels;
  const channels = Array.from(layout, (name) => "rgba".indexOf(name));
  const Samples = SAMPLE_ARRAYS[sample as keyof typeof SAMPLE_ARRAYS];
  const samples = new Samples(pixels.length / 4 * channels.length);
  let to = 0;
  for (let from = 0; from < pixels.length; from += 4) {
    const alpha = premultiply ? pixels[from + 3] / 255 : 1;
    for (const channel of channels) {
      const level = pixels[from + channel] * (channel === 3 ? 1 : alpha);
      samples[to++] = sample === "8unorm" ? Math.round(level) : level / 255;
    }
  }
  return new Uint8Array(samples.buffer);
}
