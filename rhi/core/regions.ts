/** Checks the part of a texture that a write, a read or a copy names. */

import type { TextureRegion } from "../descriptors.ts";
import { type Action, alignUp, checkAligned, checkInteger, refuse } from "./check.ts";
import type { Region, Resource } from "./resource.ts";
import { mipExtent } from "./textures.ts";

/** Checks a region for copying. At a mip's edge, a compressed region grows to whole blocks. */
export function checkRegion(
  action: Action,
  texture: Resource<"texture">,
  region: TextureRegion = {},
): Region {
  const { info } = texture;
  const { blockEdge, blockBytes, sampleType } = info.traits;
  const { mip = 0, layer = 0, x = 0, y = 0 } = region;
  if (info.samples > 1) {
    refuse("unsupported", action, `${texture} is multisampled; resolve it first`);
  }
  // Building the texture's name costs more than copying a small one, so it is done only for an
  // error.
  const isBelow = (value: number, end: number): boolean =>
    Number.isInteger(value) && value >= 0 && value < end;
  if (!isBelow(mip, info.mipLevels) || !isBelow(layer, info.layers)) {
    checkInteger(action, `the mip of ${texture}`, mip, 0, info.mipLevels - 1);
    checkInteger(action, `the layer of ${texture}`, layer, 0, info.layers - 1);
  }

  const checkSpan = (
    names: [string, string],
    start: number,
    length: number | undefined,
    full: number,
  ): number => {
    const extent = mipExtent(full, mip);
    if (start === 0 && length === undefined) return alignUp(extent, blockEdge);
    const [startName, lengthName] = names.map((name) => `${name} in mip ${mip} of ${texture}`);
    checkInteger(action, startName, start, 0, extent - 1);
    checkAligned(action, startName, start, blockEdge);
    const span = checkInteger(
      action,
      lengthName,
      length ?? extent - start,
      1,
      alignUp(extent, blockEdge) - start,
    );
    if (start + span < extent) checkAligned(action, lengthName, span, blockEdge);
    if (sampleType === "depth" && span !== extent) {
      refuse(
        "unsupported",
        action,
        `${texture} holds depth, which is copied a whole mip at a time`,
      );
    }
    return alignUp(span, blockEdge);
  };
  const width = checkSpan(["x", "width"], x, region.width, info.width);
  const height = checkSpan(["y", "height"], y, region.height, info.height);
  return {
    texture,
    mip,
    layer,
    x,
    y,
    width,
    height,
    rowBytes: width / blockEdge * blockBytes,
    rows: height / blockEdge,
  };
}

export function checkColorRegion(
  action: Action,
  texture: Resource<"texture">,
  region?: TextureRegion,
): Region {
  if (texture.info.traits.sampleType === "depth") {
    refuse(
      "unsupported",
      action,
      `${texture} holds depth; fill it with a pass, and read it with readTexture`,
    );
  }
  return checkRegion(action, texture, region);
}
