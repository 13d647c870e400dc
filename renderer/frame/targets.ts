/** The attachments that a frame draws to. */

import type {
  TextureDescriptor,
  TextureFormat,
  TextureUsage,
  TextureViewHandle,
} from "../../rhi/mod.ts";
import type { TargetFormat } from "../gpu/pipelines.ts";
import type { Scratch, TargetPool } from "./target_pool.ts";

export const DEPTH_FORMAT = "depth32float";
/** Depth is reversed. */
export const FAR_DEPTH = 0;

/** The attachments of a render pass. */
export interface Target {
  readonly width: number;
  readonly height: number;
  readonly format: TargetFormat;
  readonly color: TextureViewHandle | undefined;
  /** The second colour attachment of an HDR target. */
  readonly light?: TextureViewHandle;
  /** Where multisampled colour goes at the end of the last pass. */
  readonly resolve?: TextureViewHandle;
  readonly depth?: TextureViewHandle;
  /** Whether the depth of every view is read after the last pass. */
  readonly keepsDepth?: boolean;
}

export interface OutputShape {
  readonly width: number;
  readonly height: number;
  readonly format: TextureFormat;
  readonly samples: 1 | 4;
}

/** One post pass's input and output. */
export interface PostStage {
  readonly source: TextureViewHandle;
  readonly target: Target;
}

/** The way from the views to an output. */
export interface OutputTargets {
  readonly scene: Target;
  readonly post: readonly PostStage[];
  /** The one that is, or resolves to, the output. */
  readonly last: Target;
}

/** Without post passes the views draw straight to the output, which is the fast path. */
export function outputTargets<Output>(
  pool: TargetPool<Output>,
  output: Output,
  view: TextureViewHandle,
  shape: OutputShape,
  postCount: number,
  readsDepth: boolean,
): OutputTargets {
  const hasPost = postCount > 0;
  const picture = (label: string): TextureDescriptor => colorTexture(label, shape, ["sampled"]);
  const { first, second, ...attachments } = pool.lease(output, {
    ...sceneAttachments(shape, hasPost || readsDepth),
    first: hasPost ? picture("picture") : undefined,
    second: postCount > 1 ? picture("second picture") : undefined,
  });
  const pictures = [first?.view, second?.view];
  const scene = sceneTarget(shape, attachments, pictures[0] ?? view, hasPost || readsDepth);
  const format = { colorFormat: shape.format, depthFormat: undefined, samples: 1 } as const;
  const post = Array.from({ length: postCount }, (_, index): PostStage => {
    const color = index === postCount - 1 ? view : pictures[(index + 1) % 2];
    const target = { width: shape.width, height: shape.height, format, color };
    return { source: pictures[index % 2]!, target };
  });
  return { scene, post, last: post.at(-1)?.target ?? scene };
}

/** A render texture is drawn elsewhere and then copied, so that it can be in its own picture. */
export function textureTarget<Output>(
  pool: TargetPool<Output>,
  output: Output,
  shape: OutputShape,
  readsDepth: boolean,
): { target: Target; picture: Scratch } {
  const { picture, ...attachments } = pool.lease(output, {
    ...sceneAttachments(shape, readsDepth),
    picture: colorTexture("render texture", shape, ["copy-src"]),
  });
  return { target: sceneTarget(shape, attachments, picture!.view, readsDepth), picture: picture! };
}

function colorTexture(
  label: string,
  { width, height, format }: OutputShape,
  usage: readonly TextureUsage[],
): TextureDescriptor {
  return { label, width, height, format, samples: 1, usage: ["attachment", ...usage] };
}

function sceneAttachments(
  shape: OutputShape,
  keepsDepth: boolean,
): Record<"multisampled" | "depth", TextureDescriptor | undefined> {
  const { samples } = shape;
  return {
    multisampled: samples > 1
      ? { ...colorTexture("multisampled colour", shape, []), samples }
      : undefined,
    depth: {
      ...colorTexture("depth", shape, keepsDepth ? ["sampled"] : []),
      format: DEPTH_FORMAT,
      samples,
    },
  };
}

function sceneTarget(
  { width, height, format, samples }: OutputShape,
  { multisampled, depth }: { multisampled?: Scratch; depth?: Scratch },
  result: TextureViewHandle,
  keepsDepth: boolean,
): Target {
  return {
    width,
    height,
    format: { colorFormat: format, depthFormat: DEPTH_FORMAT, samples },
    color: multisampled?.view ?? result,
    resolve: multisampled && result,
    depth: depth!.view,
    keepsDepth,
  };
}
