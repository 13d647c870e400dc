/** The textures that a view needs beside its output's. Most views need none. */

import type { Rectangle, TextureDescriptor, TextureFormat } from "../../rhi/mod.ts";
import type { Camera } from "../../scene/mod.ts";
import { LIGHT_FORMAT } from "../gpu/pipelines.ts";
import { isGlass } from "../world/batch.ts";
import type { World } from "../world/world.ts";
import type { Scratch } from "./target_pool.ts";
import { DEPTH_FORMAT, type Target } from "./targets.ts";

/** The coarsest level of the bloom is at least this many texels high. */
const MIN_BLOOM_HEIGHT = 8;

interface ViewNeeds {
  /** A copy of the opaque picture, for what is seen through glass. */
  readonly behind: boolean;
  readonly bloom: boolean;
  readonly ambientOcclusion: boolean;
}

export interface ViewTextures {
  /** The HDR target: unlit colours, with the coverage of everything in alpha. */
  readonly paint?: Scratch;
  /** The HDR target: exposed light, which is still to be tone mapped. */
  readonly light?: Scratch;
  /** What glass shows of the picture so far. It has the size of the output. */
  readonly behind?: Scratch;
  /** The HDR target after tone mapping. It has the size of the view. */
  readonly developed?: Scratch;
  /** These and the rest have half the size of the view. */
  readonly bloom?: Scratch;
  readonly bloomSums?: Scratch;
  /** The depth that ambient occlusion searches, and its result after the first of two blurs. */
  readonly occluders?: Scratch;
  readonly halfBlurred?: Scratch;
  readonly ambientOcclusion?: Scratch;
}

export function needsOf(world: World, camera: Camera): ViewNeeds {
  return {
    behind: world.listedBlended.some(isGlass),
    bloom: camera.bloom > 0,
    ambientOcclusion: camera.ambientOcclusion && world.scene.environment > 0,
  };
}

export function viewTextures(
  { behind, bloom, ambientOcclusion }: ViewNeeds,
  output: Target,
  viewport: Rectangle,
): Record<keyof ViewTextures, TextureDescriptor | undefined> {
  const { width, height, format: { colorFormat, samples } } = output;
  const half = { width: Math.ceil(viewport.width / 2), height: Math.ceil(viewport.height / 2) };
  const describe = (
    isNeeded: boolean,
    label: string,
    format: TextureFormat,
    shape: Partial<TextureDescriptor>,
  ): TextureDescriptor | undefined =>
    isNeeded
      ? { label, format, width, height, usage: ["attachment", "sampled"], ...shape }
      : undefined;
  const isHdr = behind || bloom;
  const usage = ["storage", "sampled"] as const;
  const pyramid = { ...half, usage, mipLevels: halvings(half.height / MIN_BLOOM_HEIGHT) };
  return {
    paint: describe(isHdr, "HDR paint", colorFormat!, { samples }),
    light: describe(isHdr, "HDR light", LIGHT_FORMAT, { samples }),
    behind: describe(behind, "behind", LIGHT_FORMAT, {
      usage,
      mipLevels: halvings(Math.max(width, height)),
    }),
    developed: describe(isHdr, "developed", LIGHT_FORMAT, {
      width: viewport.width,
      height: viewport.height,
      usage,
    }),
    bloom: describe(bloom, "bloom", LIGHT_FORMAT, pyramid),
    bloomSums: describe(bloom, "sums of bloom", LIGHT_FORMAT, pyramid),
    occluders: describe(ambientOcclusion, "occluders", DEPTH_FORMAT, half),
    halfBlurred: describe(ambientOcclusion, "half-blurred ambient occlusion", "rgba32float", {
      ...half,
      usage,
    }),
    ambientOcclusion: describe(ambientOcclusion, "ambient occlusion", "rgba32float", {
      ...half,
      usage,
    }),
  };
}

/**
 * Where a view's objects are drawn: straight to the output, which is the fast path, or to the HDR
 * target. That has the output's depth. Its colours are in two attachments, so that tone mapping can
 * leave the unlit ones as they are.
 */
export function objectTarget(output: Target, { paint, light }: ViewTextures): Target {
  if (!paint || !light) return output;
  const format = { ...output.format, isHdr: true };
  const attachments = { color: paint.view, light: light.view, resolve: undefined };
  return { ...output, ...attachments, format, keepsDepth: true };
}

/** The mip levels from this edge down to one texel. */
function halvings(edge: number): number {
  return Math.max(1, Math.floor(Math.log2(edge)) + 1);
}
