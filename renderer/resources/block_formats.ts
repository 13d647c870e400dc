/** Which compressed format, if any, keeps an image as it is on a device. */

import type { Device, Feature, TextureFormat } from "../../rhi/mod.ts";
import type { BlockCodec, TextureImage } from "../../scene/texture_image.ts";

export const BLOCK_EDGE = 4;

interface BlockFormat {
  readonly codec: BlockCodec;
  readonly format: TextureFormat;
}

const CODECS = {
  bc7: { feature: "texture-compression-bc", format: "bc7-rgba-unorm" },
  astc: { feature: "texture-compression-astc", format: "astc-4x4-unorm" },
  etc2: { feature: "texture-compression-etc2", format: "etc2-rgb8unorm" },
  etc2Alpha: { feature: "texture-compression-etc2", format: "etc2-rgba8unorm" },
} as const satisfies Record<BlockCodec, { feature: Feature; format: TextureFormat }>;

export function blockFormatFor(
  { features, limits }: Device,
  { width, height, colorSpace, compressed }: TextureImage,
  needsMipmaps: boolean,
): BlockFormat | undefined {
  if (!compressed || Math.max(width, height) > limits.maxTextureDimension2D) return undefined;
  // Mipmaps cannot be drawn in a compressed format, so the file's must go down to one block.
  const smallestEdge = Math.max(width, height) >> (compressed.levelCount - 1);
  if (needsMipmaps && smallestEdge > BLOCK_EDGE) return undefined;
  const etc2 = compressed.hasAlpha ? "etc2Alpha" : "etc2";
  // BC comes first, since desktop drivers that offer the others may only imitate them.
  const liked: BlockCodec[] = compressed.isEtc1s ? ["bc7", etc2, "astc"] : ["bc7", "astc", etc2];
  const codec = liked.find((codec) => features.has(CODECS[codec].feature));
  if (!codec) return undefined;
  const { format } = CODECS[codec];
  return { codec, format: colorSpace === "srgb" ? `${format}-srgb` : format };
}
