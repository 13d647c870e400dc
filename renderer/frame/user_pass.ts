/** The public types of a user's own passes. */

import type {
  BindGroupHandle,
  BindGroupLayoutHandle,
  BufferHandle,
  Device,
  Encoder,
  Rectangle,
  RenderPass,
  TextureFormat,
  TextureViewHandle,
} from "../../rhi/mod.ts";
import type { Camera, GpuBuffer } from "../../scene/mod.ts";

/** What a pass is set up with. None of it changes until the set-up is called again. */
export interface PassSetup {
  /** What is created through it is released before the next set-up, and when the pass is removed. */
  readonly device: Device;
  /** The frame's width in pixels. */
  readonly width: number;
  /** The frame's height in pixels. */
  readonly height: number;
  /** The format of the colour target. Write linear colours to it. */
  readonly colorFormat: TextureFormat;
  /** The format of the depth. Depth is reversed: 0 is infinitely far, so test with `greater-equal`. */
  readonly depthFormat: TextureFormat;
  /** Samples per pixel of the depth, and of the colour in a `"scene"` pass. */
  readonly samples: 1 | 4;
  /** The layout of {@link PassView.bindGroup}. */
  readonly viewLayout: BindGroupLayoutHandle;
  /** WGSL that declares the variable `view` for that group as group 0. Append it to your shader. */
  readonly viewWgsl: string;
  /** The GPU's copy of a buffer. It keeps its contents through a resize. */
  buffer(buffer: GpuBuffer): BufferHandle;
}

/** What a post pass is set up with. */
export interface PostSetup extends PassSetup {
  /** The tone-mapped picture so far, as a `texture_2d<f32>`. */
  readonly picture: TextureViewHandle;
  /** The views' depth: a `texture_depth_2d`, or with 4 samples a `texture_depth_multisampled_2d`. */
  readonly depth: TextureViewHandle;
}

/** A view, as a pass sees it. Matrices are column-major. */
export interface PassView {
  /** The point of view. */
  readonly camera: Camera;
  /** Its pixels in the frame. */
  readonly viewport: Rectangle;
  /** From world space to clip space. */
  readonly worldToClip: Float64Array;
  /** The same for positions less the camera's, which stay exact far from the origin. */
  readonly relativeToClip: Float64Array;
  /** The inverse of `relativeToClip`. */
  readonly clipToRelative: Float64Array;
  /** All of this and the time, for a shader; see {@link PassSetup.viewWgsl}. */
  readonly bindGroup: BindGroupHandle;
}

/** What a pass gets in each frame. It is valid only during the call. */
export interface PassFrame {
  /** Records into the frame's own submission. */
  readonly encoder: Encoder;
  /** In a `"scene"` pass the view being drawn, and otherwise the first. */
  readonly view: PassView;
  /** The scene's time in seconds. */
  readonly time: number;
  /** By how much it has advanced since the last frame. */
  readonly delta: number;
}

/** What a pass that draws gets in each frame. */
export interface DrawingFrame extends PassFrame {
  /** The colour attachment. */
  readonly color: TextureViewHandle;
  /** The depth attachment of a `"scene"` pass. */
  readonly depth: TextureViewHandle | undefined;
  /** Records a render pass on those attachments. In a `"scene"` pass it is confined to the view. */
  draw(record: (pass: RenderPass) => void): void;
}

/** What any kind of pass may say of itself. */
export interface PassOptions {
  /**
   * Whether it does the same while the scene and the views do. False by default, and then an app that
   * draws on demand draws every frame for it.
   */
  readonly still?: boolean;
}

/** Runs once a frame, before anything is drawn: a simulation, say. */
export interface BeforePass extends PassOptions {
  /** Selects this point of the frame. */
  readonly at: "before";
  /** Makes the pass's resources, and gives what records it. */
  setup(context: PassSetup): (frame: PassFrame) => void;
}

/** Runs for each view, after its objects, with their colour and depth. */
export interface ScenePass extends PassOptions {
  /** Selects this point of the frame. */
  readonly at: "scene";
  /** Makes the pass's resources, and gives what records it. */
  setup(context: PassSetup): (frame: DrawingFrame) => void;
}

/** Runs once a frame, under the overlay. It reads the picture, and must draw all of a new one. */
export interface PostPass extends PassOptions {
  /** Selects this point of the frame. */
  readonly at: "post";
  /** Makes the pass's resources, and gives what records it. */
  setup(context: PostSetup): (frame: DrawingFrame) => void;
}

/**
 * Your own GPU work in a frame. `setup` is called before its first frame, and again whenever the
 * device, the size or a format has changed.
 */
export type Pass = BeforePass | ScenePass | PostPass;
