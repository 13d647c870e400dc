import type {
  TextureDescriptor,
  TextureKind,
  TextureUsage,
  TextureViewDescriptor,
} from "../descriptors.ts";
import { type FormatInfo, FORMATS, type TextureFormat } from "../formats.ts";
import { refuseUsage } from "./buffers.ts";
import {
  type Action,
  checkAligned,
  checkChoice,
  checkFlags,
  checkInteger,
  quote,
  refuse,
} from "./check.ts";
import type { Registry } from "./registry.ts";
import { nameOf, Resource } from "./resource.ts";

export const TEXTURE_KINDS: readonly TextureKind[] = ["2d", "2d-array", "cube"];
const USAGES: readonly TextureUsage[] = [
  "sampled",
  "storage",
  "attachment",
  "copy-src",
  "copy-dst",
];

export function mipExtent(extent: number, mip: number): number {
  return Math.max(1, extent >> mip);
}

export function checkFormat(
  registry: Registry,
  action: Action,
  format: TextureFormat | undefined,
): FormatInfo {
  if (format === undefined || !Object.hasOwn(FORMATS, format)) {
    refuse("invalid-argument", action, `${quote(format)} is not a texture format`);
  }
  registry.require(action, FORMATS[format].feature, format);
  return FORMATS[format];
}

/** Checks that a format can be drawn to with this many samples. */
export function checkRenderable(
  registry: Registry,
  action: Action,
  format: TextureFormat,
  samples: number,
): FormatInfo {
  const traits = checkFormat(registry, action, format);
  if (traits.targetBytes === 0 && traits.sampleType !== "depth") {
    refuse("unsupported", action, `${format} cannot be an attachment`);
  }
  registry.require(action, traits.targetFeature, `drawing to ${format}`);
  if (samples > 1 && !traits.multisample) {
    refuse("unsupported", action, `${format} cannot be multisampled`);
  }
  return traits;
}

export function checkTextureUsage(
  action: Action,
  texture: Resource<"texture">,
  usage: TextureUsage,
): void {
  if (!texture.info.usage.includes(usage)) refuseUsage(action, texture, usage);
}

export function defineTexture(
  registry: Registry,
  descriptor: TextureDescriptor,
): Resource<"texture"> {
  const { label = "", kind = "2d", width, height, mipLevels = 1, samples = 1, format, usage } =
    descriptor;
  const { layers = kind === "cube" ? 6 : 1 } = descriptor;
  const { maxTextureDimension2D, maxTextureArrayLayers } = registry.limits;
  const action = (): string => `create ${nameOf("texture", label)}`;
  checkChoice(action, "kind", kind, TEXTURE_KINDS);
  checkFlags(action, "usage", usage, USAGES);
  checkChoice(action, "samples", samples, [1, 4]);
  const traits = checkFormat(registry, action, format);
  checkInteger(action, "width", width, 1, maxTextureDimension2D, "limit-exceeded");
  checkInteger(action, "height", height, 1, maxTextureDimension2D, "limit-exceeded");
  checkInteger(action, "layers", layers, 1, maxTextureArrayLayers, "limit-exceeded");
  checkInteger(action, "mipLevels", mipLevels, 1, 32 - Math.clz32(Math.max(width, height)));
  checkAligned(action, `the width of a ${format} texture`, width, traits.blockEdge);
  checkAligned(action, `the height of a ${format} texture`, height, traits.blockEdge);
  checkShape(action, kind, width, height, layers);
  if (usage.includes("attachment")) checkRenderable(registry, action, format, samples);
  if (usage.includes("storage") && !traits.storage) {
    refuse("unsupported", action, `${format} cannot be a storage texture`);
  }
  if (
    samples > 1 &&
    (kind !== "2d" || mipLevels > 1 || usage.includes("storage") || !usage.includes("attachment"))
  ) {
    refuse(
      "invalid-argument",
      action,
      `a multisampled texture is a "2d" attachment with one mip and no storage usage`,
    );
  }

  let blocks = 0;
  for (let mip = 0; mip < mipLevels; mip++) {
    blocks += Math.ceil(mipExtent(width, mip) / traits.blockEdge) *
      Math.ceil(mipExtent(height, mip) / traits.blockEdge);
  }
  // The size of some depth formats is the driver's choice, and is estimated.
  const blockBytes = traits.blockBytes || (format === "depth32float-stencil8" ? 5 : 4);
  const bytes = blocks * layers * samples * blockBytes;
  const shape = { kind, width, height, layers, mipLevels, samples };
  return new Resource("texture", label, {
    label,
    ...shape,
    format,
    usage: [...usage],
    traits,
    bytes,
  });
}

function checkShape(
  action: Action,
  kind: TextureKind,
  width: number,
  height: number,
  layers: number,
): void {
  if (kind === "2d" && layers !== 1) {
    refuse(
      "invalid-argument",
      action,
      `"2d" has one layer, not ${layers}; use the kind "2d-array"`,
    );
  }
  if (kind === "cube" && (layers !== 6 || width !== height)) {
    refuse(
      "invalid-argument",
      action,
      `a cube has 6 square layers, not ${layers} of ${width}x${height}`,
    );
  }
}

export function defineView(
  texture: Resource<"texture">,
  descriptor: TextureViewDescriptor,
): Resource<"textureView"> {
  const { info } = texture;
  const { label = texture.label, kind = info.kind, baseMip = 0, baseLayer = 0 } = descriptor;
  const { mipCount = info.mipLevels - baseMip } = descriptor;
  const { layerCount = kind === "2d" ? 1 : kind === "cube" ? 6 : info.layers - baseLayer } =
    descriptor;
  const action = (): string => `create a view of ${texture}`;
  checkChoice(action, "kind", kind, TEXTURE_KINDS);
  checkInteger(action, "baseMip", baseMip, 0, info.mipLevels - 1);
  checkInteger(action, "mipCount", mipCount, 1, info.mipLevels - baseMip);
  checkInteger(action, "baseLayer", baseLayer, 0, info.layers - 1);
  checkInteger(action, "layerCount", layerCount, 1, info.layers - baseLayer);
  checkShape(action, kind, info.width, info.height, layerCount);
  if (info.samples > 1 && kind !== "2d") {
    refuse("invalid-argument", action, `a multisampled view must be "2d"`);
  }
  if (info.usage.every((usage) => usage.startsWith("copy"))) {
    refuse(
      "missing-usage",
      action,
      `it can only be copied; add "sampled", "storage" or "attachment" to its usage`,
    );
  }
  const depthOnly = Boolean(descriptor.depthOnly) && info.traits.stencil;
  const writable = info.usage.includes("storage") || info.usage.includes("attachment");
  const view = { texture, kind, baseMip, mipCount, baseLayer, layerCount, depthOnly, writable };
  return new Resource("textureView", label, view, [texture]);
}
