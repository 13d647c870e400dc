// Import this module lazily: most runs take no screenshot.
import { Buffer } from "node:buffer";
import { crc32, deflateSync } from "node:zlib";
import type { WindowSize } from "../platform/window/mod.ts";

const SIGNATURE = Buffer.from("\x89PNG\r\n\x1a\n", "latin1");
/** Eight bits a channel, RGBA, and the only compression and filter methods, not interlaced. */
const PIXEL_FORMAT = [8, 6, 0, 0, 0];

/**
 * Encodes RGBA rows as a PNG file. The runtime's zlib does the work, since an encoder in JavaScript
 * takes longer than loading and drawing most models.
 */
export function encodePng({ width, height }: WindowSize, pixels: Uint8Array): Uint8Array {
  const stride = 4 * width;
  // Each row starts with its filter, which is 0 for none.
  const rows = new Uint8Array((1 + stride) * height);
  for (let y = 0; y < height; y++) {
    rows.set(pixels.subarray(y * stride, (y + 1) * stride), y * (1 + stride) + 1);
  }
  return new Uint8Array(Buffer.concat([
    SIGNATURE,
    chunk("IHDR", Buffer.concat([word(width), word(height), Buffer.from(PIXEL_FORMAT)])),
    chunk("IDAT", deflateSync(rows, { level: 3 })),
    chunk("IEND", new Uint8Array()),
  ]));
}

function chunk(type: string, data: Uint8Array): Uint8Array {
  const body = Buffer.concat([Buffer.from(type), data]);
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

function word(value: number): Uint8Array {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
