/** Hides EXIF data from decoders. They would turn the image, but a model's UVs follow it as stored. */

import type { EncodedImage } from "./encoded_image.ts";
import {
  JPEG,
  JPEG_SEGMENT,
  nextJpegSegment,
  PNG,
  PNG_CHUNK,
  WEBP,
  WEBP_CHUNK,
} from "./image_layouts.ts";

const JPEG_APP1 = 0xffe1;
const JPEG_COMMENT = 0xfe;
const JPEG_SCAN = 0xffda;
const WEBP_HAS_EXIF = 0x08;

/** The same image, in a copy of its file if that has EXIF data. */
export function withoutExif(image: EncodedImage): EncodedImage {
  const strip = { JPEG: stripJpeg, PNG: stripPng, WebP: stripWebp, KTX2: undefined }[image.format];
  const { buffer, byteOffset, length } = image.bytes;
  const bytes = strip?.(image.bytes, new DataView(buffer, byteOffset, length));
  return bytes ? { ...image, bytes } : image;
}

function textAt(bytes: Uint8Array, at: number): string {
  return String.fromCharCode(...bytes.subarray(at, at + 4));
}

/** Turns each EXIF segment into a comment. */
function stripJpeg(bytes: Uint8Array, view: DataView): Uint8Array | undefined {
  let copy: Uint8Array | undefined;
  let at: number = JPEG.firstSegment;
  while (at + JPEG_SEGMENT.data <= bytes.length) {
    const marker = view.getUint16(at + JPEG_SEGMENT.marker);
    if (marker === JPEG_SCAN) break;
    if (marker === JPEG_APP1 && textAt(bytes, at + JPEG_SEGMENT.data) === "Exif") {
      copy ??= new Uint8Array(bytes);
      copy[at + JPEG_SEGMENT.code] = JPEG_COMMENT;
    }
    at = nextJpegSegment(view, at);
  }
  return copy;
}

/** Cuts the chunk out, since renaming it would break its checksum. */
function stripPng(bytes: Uint8Array, view: DataView): Uint8Array | undefined {
  let at: number = PNG.firstChunk;
  while (at + PNG_CHUNK.data <= bytes.length) {
    const length = view.getUint32(at + PNG_CHUNK.length);
    const end = Math.min(bytes.length, at + PNG_CHUNK.data + length + PNG_CHUNK.checksumBytes);
    if (textAt(bytes, at + PNG_CHUNK.type) === "eXIf") {
      return new Uint8Array(bytes).copyWithin(at, end).subarray(0, bytes.length - (end - at));
    }
    at = end;
  }
}

/** Gives the chunk a type that decoders skip. */
function stripWebp(bytes: Uint8Array, view: DataView): Uint8Array | undefined {
  let at: number = WEBP.firstChunk;
  if (textAt(bytes, at + WEBP_CHUNK.type) !== "VP8X") return undefined;
  while (at + WEBP_CHUNK.data <= bytes.length) {
    if (textAt(bytes, at + WEBP_CHUNK.type) === "EXIF") {
      const copy = new Uint8Array(bytes);
      copy.set(new TextEncoder().encode("JUNK"), at + WEBP_CHUNK.type);
      copy[WEBP.flags] &= ~WEBP_HAS_EXIF;
      return copy;
    }
    const length = view.getUint32(at + WEBP_CHUNK.length, true);
    // Chunks are padded to an even length.
    at += WEBP_CHUNK.data + length + length % 2;
  }
}
