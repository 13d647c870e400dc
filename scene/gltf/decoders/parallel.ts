/** Decodes a model's images on several threads. Deno's decoders run on the thread that calls them. */

import { TextWorker } from "../../text_worker.ts";
import type { Pixels } from "../../texture_image.ts";
import type { EncodedImage } from "../encoded_image.ts";
import { withoutExif } from "../exif.ts";
import { LIMITS } from "../limits.ts";
import { DENO_BITMAP_OPTIONS, hasDenoBitmaps, SAMPLES } from "./bitmap.ts";
import { toRgba } from "./rgba.ts";

/** Starting a worker takes a fraction of the time that decoding this many pixels does. */
const PIXELS_PER_WORKER = 2 ** 21;
/** Workers start one after another, so more would not finish sooner. */
const MAX_WORKERS = 8;

const PROGRAM = `
const toRgba = ${toRgba};
async function work({ bytes, deep }) {
  const bitmap = await createImageBitmap(new Blob([bytes]), ${JSON.stringify(DENO_BITMAP_OPTIONS)});
  const { width, height } = bitmap;
  const samples = bitmap[Symbol.for("${SAMPLES.description}")]();
  bitmap.close();
  const pixels = toRgba(samples, width * height, deep);
  return { result: { width, height, pixels }, transfer: [pixels.buffer] };
}`;

export class ParallelDecoder {
  readonly #workers: TextWorker<EncodedImage, Pixels>[] = [];
  readonly #results = new Map<EncodedImage, Promise<Pixels | undefined>>();

  /** Starts to decode, if there is enough work to pay for the workers. */
  start(images: readonly EncodedImage[]): void {
    if (!hasDenoBitmaps()) return;
    const bitmaps = images.filter(({ format }) => format !== "KTX2");
    for (const share of shareOut(bitmaps, navigator.hardwareConcurrency)) {
      const worker = new TextWorker<EncodedImage, Pixels>("images", PROGRAM);
      this.#workers.push(worker);
      // All its jobs are sent now, so that it never waits for this thread, which may be busy.
      for (const image of share) {
        const bytes = new Uint8Array(withoutExif(image).bytes);
        this.#results.set(image, worker.run({ ...image, bytes }, [bytes]).catch(() => undefined));
      }
    }
  }

  /** Undefined if no worker decoded it. The caller then does, and so learns of any fault. */
  async pixelsOf(image: EncodedImage): Promise<Pixels | undefined> {
    return await this.#results.get(image);
  }

  close(): void {
    for (const worker of this.#workers.splice(0)) worker.close();
  }
}

/** The images of each worker, largest first and about equal in area. None if one thread will do. */
export function shareOut(images: readonly EncodedImage[], cores: number): EncodedImage[][] {
  if (images.length < 2) return [];
  const sorted = images.toSorted((a, b) => areaOf(b) - areaOf(a));
  const worthwhile = sorted.reduce((sum, image) => sum + areaOf(image), 0) / PIXELS_PER_WORKER;
  // Decoding needs scratch memory. Together, the workers take no more than the largest image may.
  const affordable = LIMITS.imagePixels / areaOf(sorted[0]);
  const count = Math.floor(Math.min(images.length, cores, worthwhile, affordable, MAX_WORKERS));
  if (count < 2) return [];
  const shares = Array.from({ length: count }, () => ({ area: 0, images: [] as EncodedImage[] }));
  for (const image of sorted) {
    const smallest = shares.reduce((a, b) => b.area < a.area ? b : a);
    smallest.area += areaOf(image);
    smallest.images.push(image);
  }
  return shares.map((share) => share.images);
}

function areaOf({ width, height }: EncodedImage): number {
  return width * height;
}
