/** The contents of buffers and textures. Memory is taken only when it is first touched. */

import type { TextureRegion } from "../descriptors.ts";
import type { Region, Resource } from "../core/resource.ts";
import { mipExtent } from "../core/textures.ts";

export function bytesOf(buffer: Resource<"buffer">): Uint8Array {
  return (buffer.native ??= new Uint8Array(buffer.info.size)) as Uint8Array;
}

/** The region's rows, as windows onto the texture's memory. */
function rowsOf({ texture, mip, layer, x, y, rowBytes, rows }: Region): Uint8Array[] {
  const { width, height, mipLevels, traits: { blockEdge, blockBytes } } = texture.info;
  const images = (texture.native ??= []) as Uint8Array[];
  // Depth of no defined layout can be copied but never read, so it takes no bytes.
  const pitch = Math.ceil(mipExtent(width, mip) / blockEdge) * blockBytes;
  const image = images[layer * mipLevels + mip] ??= new Uint8Array(
    pitch * Math.ceil(mipExtent(height, mip) / blockEdge),
  );
  return Array.from({ length: rows }, (_, row) => {
    const start = (y / blockEdge + row) * pitch + x / blockEdge * blockBytes;
    return image.subarray(start, start + rowBytes);
  });
}

export function readRegion(region: Region): Uint8Array {
  const data = new Uint8Array(region.rowBytes * region.rows);
  rowsOf(region).forEach((row, index) => data.set(row, index * row.length));
  return data;
}

export function writeRegion(region: Region, data: Uint8Array, pitch = region.rowBytes): void {
  rowsOf(region).forEach((row, index) =>
    row.set(data.subarray(index * pitch, index * pitch + row.length))
  );
}

export function plainRegion({ mip, layer, x, y, width, height }: Region): Required<TextureRegion> {
  return { mip, layer, x, y, width, height };
}
