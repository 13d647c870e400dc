/** Reads Radiance `.hdr` files. The header is read here, so that a size is refused before decoding. */

// @ts-types="npm:hdrify@1.2.1"
import { readHdr } from "npm:hdrify@1.2.1/dist/hdr/readHdr.js";
import { checkEnvironmentSize, type EnvironmentOptions } from "./environment.ts";

const MAX_HEADER_BYTES = 2 ** 16;
const SIZE_LINE = /\n *([-+])([XY]) +(\d+) +([-+])[XY] +(\d+) *\r?\n/;

export function decodeRadiance(bytes: Uint8Array): EnvironmentOptions {
  const text = new TextDecoder("latin1").decode(bytes.subarray(0, MAX_HEADER_BYTES));
  const found = SIZE_LINE.exec(text);
  if (!found) throw new Error("its Radiance header gives no size; download or export it again");
  const [line, rowOrder, firstAxis, rows, columnOrder, columns] = found;
  const width = Number(columns);
  const height = Number(rows);
  if (firstAxis === "X" || /^FORMAT=.*xyze/m.test(text.slice(0, found.index))) {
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
  const flat = body.length < 4 * count ? withoutRepeats(body, count) : body.subarray(0, 4 * count);
  return read(1, 1 + count, [new Uint8Array(4), flat]).subarray(4);
}

/**
 * In the format's first kind of run, the pixel (1, 1, 1, n) repeats the one before n times, and each
 * such pixel in a row counts 256 times as much. The library takes white for that mark instead.
 */
function withoutRepeats(body: Uint8Array, count: number): Uint8Array {
  const flat = new Uint8Array(4 * count);
  let worth = 1;
  for (let from = 0, to = 0; to < flat.length; from += 4) {
    if (from + 4 > body.length) throw new Error("the pixels end early");
    const isRepeat = to > 0 && body[from] === 1 && body[from + 1] === 1 && body[from + 2] === 1;
    const end = to + 4 * (isRepeat ? body[from + 3] * worth : 1);
    if (!(end <= flat.length)) throw new Error("a run passes the last pixel");
    for (; to < end; to++) flat[to] = isRepeat ? flat[to - 4] : body[from + to % 4];
    worth = isRepeat ? 256 * worth : 1;
  }
  return flat;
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
