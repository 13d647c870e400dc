/** The images behind textures. Several textures may sample one, each in its own way. */
import { EditLog } from "./edits.ts";
import { isViewOf, markShared, writable } from "./private_copies.ts";

/** A part of an image, in pixels from its top left corner. */
export interface TextureRectangle {
  /** The first column. */
  readonly x: number;
  /** The first row. */
  readonly y: number;
  /** How many columns. */
  readonly width: number;
  /** How many rows. */
  readonly height: number;
}

/** RGBA bytes, top row first, not premultiplied. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

/** How a GPU may be given a compressed image, in blocks of 4x4 texels. */
export type BlockCodec = "bc7" | "astc" | "etc2" | "etc2Alpha";

/** An image that can become any of the GPUs' compressed formats. */
export interface CompressedImage {
  readonly levelCount: number;
  readonly hasAlpha: boolean;
  /** Whether ETC2 holds it without loss. Otherwise ASTC does. */
  readonly isEtc1s: boolean;
  /** The blocks of each mip level. */
  transcode(codec: BlockCodec): Uint8Array[];
}

/** A file's image. If it is compressed, reading `pixels` decodes it, so avoid that. */
export interface DecodedImage extends Pixels {
  readonly compressed?: CompressedImage;
}

/** What a renderer uploads. Its members are always current; only a whole edit changes its size. */
export interface TextureImage extends DecodedImage {
  readonly colorSpace: "srgb" | "linear";
  /** An edit drops it. */
  compressed?: CompressedImage;
}

/** A rectangle may lie outside an image that a later edit made smaller. */
export const imageEdits = new EditLog<TextureImage, TextureRectangle>();

const imagesByArray = new WeakMap<Uint8Array, TextureImage[]>();

/** The image that has this array, size and colour space, or else `wanted` as a new one. */
export function findImage(wanted: TextureImage): TextureImage {
  const known = imagesByArray.get(wanted.pixels)?.find(({ width, colorSpace }) =>
    width === wanted.width && colorSpace === wanted.colorSpace
  );
  if (known) {
    // The program may have changed the array, and be making a new texture in order to show that.
    recordWhole(known);
    return known;
  }
  markShared(wanted.pixels);
  register(wanted);
  return wanted;
}

const imagesByFile = new WeakMap<DecodedImage, TextureImage[]>();

/** The image of a compressed file in a colour space. It is found by its array once it has one. */
export function findCompressedImage(
  file: DecodedImage,
  colorSpace: TextureImage["colorSpace"],
): TextureImage {
  const siblings = imagesByFile.get(file) ?? [];
  const known = siblings.find((image) => image.colorSpace === colorSpace);
  if (known) return known;
  const { width, height, compressed } = file;
  const image: TextureImage = {
    width,
    height,
    colorSpace,
    compressed,
    get pixels(): Uint8Array {
      register(Object.defineProperty(image, "pixels", { value: file.pixels, writable: true }));
      return image.pixels;
    },
  };
  imagesByFile.set(file, [...siblings, image]);
  return image;
}

export function replacePixels(image: TextureImage, next: Pixels): void {
  if (next.pixels !== image.pixels) markShared(next.pixels);
  assign(image, next);
  recordWhole(image);
}

/** `source` holds the rectangle alone, or a whole image to take it from. */
export function overwriteRectangle(
  image: TextureImage,
  { x, y, width, height }: TextureRectangle,
  source: Uint8Array,
): void {
  if (width * height === 0) return;
  const isWhole = source.length === image.pixels.byteLength;
  const changedInPlace = isWhole && isViewOf(source, image.pixels, 0);
  if (!changedInPlace) {
    const pixels = writable(image.pixels);
    // Rows that come from the image itself must not be overwritten before they are read.
    const rows = source.buffer === pixels.buffer ? new Uint8Array(source) : source;
    for (let row = 0; row < height; row++) {
      const to = ((y + row) * image.width + x) * 4;
      const from = isWhole ? to : row * width * 4;
      pixels.set(rows.subarray(from, from + width * 4), to);
    }
    assign(image, { ...image, pixels });
  }
  record(image, { x, y, width, height });
}

function assign(image: TextureImage, { width, height, pixels }: Pixels): void {
  const others = imagesByArray.get(image.pixels)!.filter((other) => other !== image);
  imagesByArray.set(image.pixels, others);
  register(Object.assign(image, { width, height, pixels }));
}

function register(image: TextureImage): void {
  imagesByArray.set(image.pixels, [...imagesByArray.get(image.pixels) ?? [], image]);
}

function recordWhole(image: TextureImage): void {
  record(image, { x: 0, y: 0, width: image.width, height: image.height });
}

function record(image: TextureImage, edit: TextureRectangle): void {
  if (image.compressed) image.compressed = undefined;
  imageEdits.record(image, edit);
}
