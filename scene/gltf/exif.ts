/** Hides EXIF data from decoders. They would turn the image, but a model's UVs follow it as stored. */

import type { EncodedImage } from "./encoded_image.ts";

const JPEG_APP1 = 0xffe1;
const JPEG_COMMENT = 0xfe;
const JPEG_SCAN = 0xffda;
const WEBP_FLAGS = 20;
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

function stripJpeg(bytes: Uint8Array, view: DataView): Uint8Array | undefined {
  let copy: Uint8Array | undefined;
  for (let at = 2; at + 4 <= bytes.length && view.getUint16(at) !== JPEG_SCAN;) {
    const marker = view.getUint16(at);
    if (marker === JPEG_APP1 && textAt(bytes, at + 4) === "Exif") {
      (copy ??= new Uint8Array(bytes))[at + 1] = JPEG_COMMENT;
    }
    const isPadding = marker <= 0xff00 || marker === 0xffff;
    at += isPadding ? 1 : 2 + view.getUint16(at + 2);
  }
  return copy;
}

function stripPng(bytes: Uint8Array, view: DataView): Uint8Array | undefined {
  for (let at = 8, end; at + 8 <= bytes.length; at = end) {
    // A length and a type come before the data, and a checksum after it.
    end = Math.min(bytes.length, at + 12 + view.getUint32(at));
    if (textAt(bytes, at + 4) !== "eXIf") continue;
    return new Uint8Array(bytes).copyWithin(at, end).subarray(0, bytes.length - (end - at));
  }
}

function stripWebp(bytes: Uint8Array, view: DataView): Uint8Array | undefined {
  if (textAt(bytes, 12) !== "VP8X") return undefined;
  for (let at = 12; at + 8 <= bytes.length;) {
    if (textAt(bytes, at) === "EXIF") {
      const copy = new Uint8Array(bytes);
      copy.set(new TextEncoder().encode("JUNK"), at);
      copy[WEBP_FLAGS] &= ~WEBP_HAS_EXIF;
      return copy;
    }
    const size = view.getUint32(at + 4, true);
    at += 8 + size + size % 2;
  }
}
