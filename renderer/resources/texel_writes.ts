/**
 * Writes many images' texels at once. Each write has a high fixed cost, but a copy on the GPU is
 * cheap.
 */

import type { BufferToTextureCopy, Device, TextureHandle } from "../../rhi/mod.ts";
import { alignUp } from "../gpu/struct.ts";

/** The texels of one whole mip level, in unpadded rows of texels or of compressed blocks. */
export interface LevelData {
  readonly to: TextureHandle;
  readonly mip: number;
  readonly bytes: Uint8Array;
  readonly rows: number;
}

const STAGING_BYTES = 4 * 2 ** 20;
/** A level above this is worth a write of its own. */
const MAX_STAGED_LEVEL = 256 * 2 ** 10;
/** GPUs copy a level in one step if its rows, and its start, are at multiples of these. */
const ROW_ALIGNMENT = 256;
const START_ALIGNMENT = 512;

export function writeEach(device: Device, levels: Iterable<LevelData>): void {
  for (const { to, mip, bytes } of levels) device.writeTexture(to, bytes, { mip });
}

/** Packs small levels into a buffer, which takes one write and one submission each time it fills. */
export function writeInBulk(device: Device, levels: Iterable<LevelData>): void {
  const packed = new Uint8Array(STAGING_BYTES);
  const from = device.createBuffer({
    label: "texels",
    size: STAGING_BYTES,
    usage: ["copy-src", "copy-dst"],
  });
  let copies: BufferToTextureCopy[] = [];
  let end = 0;
  const send = (): void => {
    device.writeBuffer(from, 0, packed.subarray(0, end));
    device.submit((encoder) => copies.forEach((copy) => encoder.copyBufferToTexture(copy)));
    copies = [];
    end = 0;
  };
  try {
    for (const level of levels) {
      const { to, mip, bytes, rows } = level;
      const rowBytes = bytes.length / rows;
      const bytesPerRow = alignUp(rowBytes, ROW_ALIGNMENT);
      const size = alignUp(bytesPerRow * rows, START_ALIGNMENT);
      if (size > MAX_STAGED_LEVEL) {
        writeEach(device, [level]);
        continue;
      }
      if (end + size > STAGING_BYTES) send();
      if (bytesPerRow === rowBytes) packed.set(bytes, end);
      else spreadRows(bytes, rowBytes, packed, end, bytesPerRow);
      copies.push({ from, fromOffset: end, bytesPerRow, to, region: { mip } });
      end += size;
    }
    if (copies.length > 0) send();
  } finally {
    if (device.isLive(from)) device.release(from);
  }
}

function spreadRows(
  rows: Uint8Array,
  rowBytes: number,
  into: Uint8Array,
  start: number,
  pitch: number,
): void {
  for (let from = 0, to = start; from < rows.length; from += rowBytes, to += pitch) {
    into.set(rows.subarray(from, from + rowBytes), to);
  }
}
