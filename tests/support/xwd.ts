import type { Image } from "./image.ts";

/** Positions of the big-endian 32-bit fields of an X window dump's header. */
const XWD = { headerSize: 0, width: 4, height: 5, bitsPerPixel: 11, bytesPerLine: 12, colors: 19 };
const XWD_COLOR_SIZE = 12;

/** Reads the dump of a 24-bit screen, whose pixels are blue, green, red and perhaps padding. */
export function decodeXwd(bytes: Uint8Array): Image {
  const header = new DataView(bytes.buffer, bytes.byteOffset);
  const field = (name: keyof typeof XWD): number => header.getUint32(XWD[name] * 4);
  const width = field("width");
  const height = field("height");
  const stride = field("bytesPerLine");
  const start = field("headerSize") + field("colors") * XWD_COLOR_SIZE;
  const step = field("bitsPerPixel") / 8;
  const data = new Uint8Array(width * height * 4).fill(255);
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0, from = start + y * stride; x < width; x++, from += step, to += 4) {
      data[to] = bytes[from + 2];
      data[to + 1] = bytes[from + 1];
      data[to + 2] = bytes[from];
    }
  }
  return { width, height, data };
}
