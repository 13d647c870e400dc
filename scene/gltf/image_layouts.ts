/** Where image files keep what is read of them before they are decoded. Offsets are in bytes. */

/** Big-endian. The first chunk is always the header, so its fields have fixed places. */
export const PNG = { firstChunk: 8, width: 16, height: 20, bitDepth: 24 } as const;
export const PNG_CHUNK = { length: 0, type: 4, data: 8, checksumBytes: 4 } as const;

/** Big-endian. A segment's length counts from its own place, so it leaves out the marker. */
export const JPEG = { firstSegment: 2 } as const;
export const JPEG_SEGMENT = { marker: 0, code: 1, length: 2, data: 4 } as const;
/** Within the segment that starts a frame. */
export const JPEG_FRAME = { height: 5, width: 7 } as const;

/** Little-endian. `kind` is the last letter of the first chunk's type; only "VP8X" has `flags`. */
export const WEBP = { firstChunk: 12, kind: 15, flags: 20 } as const;
export const WEBP_CHUNK = { type: 0, length: 4, data: 8 } as const;

/** Each kind of WebP packs its size into bits of the 32-bit words at `at`, and some store 1 less. */
export const WEBP_SIZES = {
  extended: { width: { at: 24, shift: 0 }, height: { at: 26, shift: 8 }, bits: 24, plus: 1 },
  lossless: { width: { at: 21, shift: 0 }, height: { at: 21, shift: 14 }, bits: 14, plus: 1 },
  lossy: { width: { at: 26, shift: 0 }, height: { at: 26, shift: 16 }, bits: 14, plus: 0 },
} as const;

/** Little-endian. */
export const KTX2 = { width: 20, height: 24 } as const;

/** Where to look for a JPEG marker after the one at `at`. Bytes of padding are passed one by one. */
export function nextJpegSegment(view: DataView, at: number): number {
  const marker = view.getUint16(at + JPEG_SEGMENT.marker);
  const isPadding = marker <= 0xff00 || marker === 0xffff;
  const lengthAt = at + JPEG_SEGMENT.length;
  return isPadding ? at + 1 : lengthAt + view.getUint16(lengthAt);
}
