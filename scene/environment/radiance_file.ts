/** Reads Radiance `.hdr` files. The header is read here, so that a size is refused before decoding. */

// @ts-types="npm:hdrify@1.2.1"
import { readHdr } from "npm:hdrify@1.2.1/dist/hdr/readHdr.js";
import { checkEnvironmentSize, type EnvironmentOptions } from "./environment.ts";

const MOST_HEADER_BYTES = 2 ** 16;
const SIZE_LINE = /\n *([-+])([XY]) +(\d+) +([-+])[XY] +(\d+) *\r?\n/;

export function decodeRadiance(bytes: Uint8Array): EnvironmentOptions {
  const text = new TextDecoder("latin1").decode(bytes.subarray(0, MOST_HEADER_BYTES));
  const found = SIZE_LINE.exec(text);
  if (!found) throw new Error("its Radiance header gives no size; download or export it again");
  const [line, rowOrder, firstAxis, rows, columnOrder, columns] = found;
  const width = Number(columns);
  const height = Number(rows);
  if (firstAxis === "X" || /FORMAT=.*xyze/.test(text.slice(0, found.index))) {
    const how = firstAxis === "X" ? "column by column" : "as XYZ";
    throw new Error(`its pixels are stored ${how}; export it again as RGBE, row by row`);
  }
  if (width * height === 0) throw new Error("its Radiance header gives it no pixels");
  checkEnvironmentSize(width, height);
  const pixels = decodePixels(bytes.subarray(found.index + line.length), width, height);
  if (rowOrder === "+") reverse(pixels, 4 * width);
  for (let row = 0; columnOrder === "-" && row < height; row++) {
    reverse(pixels.subarray(4 * width * row, 4 * width * (row + 1)), 4);
  }
  return { width, height, pixels };
}

function decodePixels(body: Uint8Array, width: number, height: number): Float32Array {
  const hasRuns = width >= 8 && body[0] === 2 && body[1] === 2 && body[2] < 128;
  try {
    return hasRuns ? decodeRuns(body, width, height) : decodeFlat(body, width * height);
  } catch (cause) {
    throw new Error("its pixels are cut short or damaged; download or export it again", { cause });
  }
}

/** The library would leave the end of a short file black. This padding shows up in its place. */
function decodeRuns(body: Uint8Array, width: number, height: number): Float32Array {
  const pixels = read(width, height, [body, new Uint8Array(256).fill(255)]);
  if (pixels.at(-2)! > 1e35) throw new Error("the last pixel has the padding's exponent");
  return pixels;
}

/** The library drops leading bytes that look like line feeds, so an extra pixel goes first. */
function decodeFlat(body: Uint8Array, count: number): Float32Array {
  return read(1, 1 + count, [new Uint8Array(4), body.subarray(0, 4 * count)]).subarray(4);
}

function read(width: number, height: number, parts: readonly Uint8Array[]): Float32Array {
  const header = `#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y ${height} +X ${width}\n`;
  const file = new Uint8Array(parts.reduce((sum, { length }) => sum + length, header.length));
  let end = 0;
  for (const part of [new TextEncoder().encode(header), ...parts]) {
    file.set(part, end);
    end += part.length;
  }
  return readHdr(file).data;
}

/** Reverses the order of items that are each `stride` numbers long. */
function reverse(values: Float32Array, stride: number): void {
  for (let low = 0, high = values.length - stride; low < high; low += stride, high -= stride) {
    const first = values.slice(low, low + stride);
    values.copyWithin(low, high, high + stride);
    values.set(first, high);
  }
}
