import { crc32, deflateSync } from "node:zlib";
import type { WindowSize } from "../../platform/window/mod.ts";

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
/** 8 bits a channel, RGBA, and the one compression, filter and row order that every reader has. */
const RGBA8 = [8, 6, 0, 0, 0];

/** Wraps RGBA rows as a PNG file. */
export function encodePng({ width, height }: WindowSize, pixels: Uint8Array): Promise<Uint8Array> {
  // Each row starts with a zero, which says that it is not filtered.
  const stride = width * 4, rows = new Uint8Array((stride + 1) * height);
  for (let y = 0; y < height; y++) {
    rows.set(pixels.subarray(y * stride, (y + 1) * stride), y * (stride + 1) + 1);
  }
  return new Blob([
    Uint8Array.from(SIGNATURE),
    ...chunk("IHDR", Uint8Array.of(...bigEndian(width), ...bigEndian(height), ...RGBA8)),
    ...chunk("IDAT", new Uint8Array(deflateSync(rows))),
    ...chunk("IEND", new Uint8Array()),
  ]).bytes();
}

function chunk(type: string, data: Uint8Array<ArrayBuffer>): BlobPart[] {
  return [bigEndian(data.length), type, data, bigEndian(crc32(data, crc32(type)))];
}

function bigEndian(value: number): Uint8Array<ArrayBuffer> {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}
