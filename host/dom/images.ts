/** Images that can be copied to a texture: `<img>`, `ImageBitmap` and `ImageData`. */

import { bitmapPixels } from "../../platform/dom_gpu/bitmap_pixels.ts";
import type { ImagePixels } from "../../platform/dom_gpu/external_image.ts";
import { HTMLElement, type Owner } from "./elements.ts";
import { pageFetch, pageUrl } from "./requests.ts";

const { createImageBitmap: createNativeBitmap } = globalThis;
/** A PNG file starts with this byte, and has its bits per sample at this offset. */
const PNG = { firstByte: 0x89, depthAt: 24 };

/** The bitmaps with 16 bits to a sample. Deno keeps all 16, but does not say that it did. */
const deepBitmaps = new WeakSet<object>();
const bitmapsOfElements = new WeakMap<object, ImageBitmap>();

export class HTMLImageElement extends HTMLElement {
  complete = true;
  naturalWidth = 0;
  naturalHeight = 0;
  width = 0;
  height = 0;
  #src = "";
  #isWatched = false;
  #loading: Promise<ImageBitmap> | undefined;

  constructor(ownerDocument: Owner) {
    super(ownerDocument, "img");
  }

  get src(): string {
    return this.#src;
  }

  set src(src: string) {
    this.#src = src && pageUrl(src);
    this.complete = !src;
    this.#loading = undefined;
    bitmapsOfElements.delete(this);
    if (!src) return;
    const loading = this.#loading = loadBitmap(this.#src);
    const finish = (event: Event, bitmap?: ImageBitmap): void => {
      if (loading !== this.#loading) return;
      if (bitmap) bitmapsOfElements.set(this, bitmap);
      this.width = this.naturalWidth = bitmap?.width ?? 0;
      this.height = this.naturalHeight = bitmap?.height ?? 0;
      this.complete = true;
      this.dispatchEvent(event);
    };
    loading.then((bitmap) => finish(new Event("load"), bitmap), (error: Error) => {
      // Logged because loaders often ignore the error and draw the texture black. An image with no
      // listener was meant for the page, which is not shown, so its error does not matter.
      if (loading === this.#loading && this.#isWatched) console.error("%s", error.message);
      finish(new ErrorEvent("error", { error, message: error.message }));
    });
  }

  override addEventListener(...listener: Parameters<EventTarget["addEventListener"]>): void {
    this.#isWatched = true;
    super.addEventListener(...listener);
  }

  async decode(): Promise<void> {
    if (!this.#loading) throw new DOMException("The image has no src.", "EncodingError");
    await this.#loading;
  }
}

async function loadBitmap(url: string): Promise<ImageBitmap> {
  const response = await pageFetch(url);
  const what = `Cannot load the image ${url.slice(0, 200)}`;
  if (!response.ok) throw new TypeError(`${what}: the server answered ${response.status}.`);
  return await createImageBitmap(await response.blob()).catch(() => {
    throw new DOMException(`${what}: it is damaged, or of an unknown format.`, "EncodingError");
  });
}

/** Deno's own, which also takes an `<img>`. Its bitmaps always keep straight alpha. */
export async function createImageBitmap(image: object, ...rest: unknown[]): Promise<ImageBitmap> {
  const source = bitmapsOfElements.get(image) ?? image;
  const crop = rest.length >= 4 ? rest.slice(0, 4) : [];
  const given = rest[crop.length] as ImageBitmapOptions | undefined;
  const imageOrientation = given?.imageOrientation === "flipY" ? "flipY" : "from-image";
  // For "none", Deno guesses whether the colours are premultiplied, and brightens dark ones.
  const options = { ...given, imageOrientation, premultiplyAlpha: "default" };
  const bitmap = await Reflect.apply(createNativeBitmap, undefined, [source, ...crop, options]);
  const head = source instanceof Blob && await source.slice(0, PNG.depthAt + 1).bytes();
  const isDeep = head
    ? head[0] === PNG.firstByte && head[PNG.depthAt] === 16
    : deepBitmaps.has(source);
  if (isDeep) deepBitmaps.add(bitmap);
  return bitmap;
}

export function pixelsOf(image: unknown): ImagePixels {
  if (image instanceof ImageData && image.data instanceof Uint8ClampedArray) {
    const { width, height, data } = image;
    return { width, height, pixels: new Uint8Array(data.buffer, data.byteOffset, data.length) };
  }
  const bitmap = image instanceof HTMLImageElement ? bitmapsOfElements.get(image) : image;
  if (bitmap instanceof ImageBitmap && bitmap.width > 0) {
    return bitmapPixels(bitmap, deepBitmaps.has(bitmap));
  }
  throw new TypeError(
    "Cannot copy that to a texture: give a loaded image, an open ImageBitmap or 8-bit ImageData.",
  );
}
