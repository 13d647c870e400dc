import type { Device, Encoder, Rectangle, TextureViewHandle } from "../rhi/mod.ts";
import { Mesh, type Snapshot, Texture } from "../scene/mod.ts";
import { contentsOf, type SceneContents } from "../scene/snapshot.ts";
import { Attachments, type TargetShape } from "./attachments.ts";
import { type FrameOptions, viewportOf } from "./frame.ts";
import { GpuCache } from "./gpu_cache.ts";
import { lightingFeatures } from "./lighting/features.ts";
import { SceneMirror } from "./objects/mirror.ts";
import { OverlayPainter } from "./overlay.ts";
import { type PassState, passState, Pipelines } from "./pipelines.ts";
import { ViewState, type ViewWork } from "./view.ts";

/** The options of a {@link Renderer}. */
export interface RendererOptions {
  /** Hears of what was drawn differently than asked; `console.warn` by default. */
  readonly onWarning?: (message: string) => void;
  /** The most texture samples taken along a slanted surface, from 1 to 16; 16 by default. */
  readonly anisotropy?: number;
}

/** A render pass, and the compute work before it. */
interface Stage extends ViewWork {
  /** Undefined for the whole target. */
  readonly viewport?: Rectangle;
}

/**
 * Draws one scene's snapshots on one device. It batches, culls and uploads by itself: a frame costs
 * what changed since the last. After a device is lost, make a new renderer on the new device.
 *
 * ```ts
 * import { Renderer } from "@gantry/gantry/renderer";
 * import { createNullDevice, createNullSurface } from "@gantry/gantry/rhi/null";
 * import { boxMesh, Camera, Scene, standardMaterial } from "@gantry/gantry/scene";
 *
 * await using device = createNullDevice();
 * using target = createNullSurface(device, { width: 640, height: 360 });
 * using renderer = new Renderer(device);
 * const scene = new Scene();
 * scene.add(boxMesh(), standardMaterial(), { position: [0, 0, -3] });
 * renderer.render(scene.snapshot(), { target, views: [{ camera: new Camera() }] });
 * ```
 */
export class Renderer implements Disposable {
  readonly #device: Device;
  readonly #cache: GpuCache;
  readonly #mirror: SceneMirror;
  readonly #pipelines: Pipelines;
  readonly #attachments: Attachments;
  readonly #overlay: OverlayPainter;
  readonly #views: ViewState[] = [];
  #state: PassState | undefined;
  #closed = false;

  /** Makes a renderer, which compiles and uploads nothing until a frame needs it. */
  constructor(device: Device, options: RendererOptions = {}) {
    const { onWarning = console.warn, anisotropy = 16 } = options;
    if (!(Number.isInteger(anisotropy) && anisotropy >= 1 && anisotropy <= 16)) {
      throw new RangeError(`Cannot set the anisotropy to ${anisotropy}: give 1 to 16`);
    }
    this.#device = device;
    this.#cache = new GpuCache(device);
    this.#mirror = new SceneMirror(this.#cache, { onWarning, anisotropy });
    this.#pipelines = new Pipelines(this.#cache);
    this.#attachments = new Attachments(device);
    this.#overlay = new OverlayPainter(this.#cache, this.#mirror.textures);
  }

  /** Draws a frame and returns true, or skips it and returns false when the target has no size. */
  render(snapshot: Snapshot, frame: FrameOptions): boolean {
    if (this.#closed) throw new TypeError("Cannot draw with a renderer that was closed");
    const scene = contentsOf(snapshot), { target, samples = 4 } = frame, device = this.#device;
    const isTexture = typeof target === "number";
    const { width, height, format } = isTexture ? device.describeTexture(target) : target;
    const viewports = frame.views.map((view) => viewportOf(view, width, height));
    if (width === 0 || height === 0) return false;
    const shape = { width, height, format, samples };
    // First, so that a surface fault leaves the scene's changes for the next frame.
    const output = isTexture ? device.createTextureView(target, { mipCount: 1 }) : target.acquire();
    try {
      const stages = this.#prepare(scene, frame, shape, viewports);
      device.submit((encoder) => this.#encode(encoder, stages, scene, frame, shape, output));
      this.#mirror.commit(scene);
    } finally {
      if (isTexture) device.release(output);
      else target.present();
    }
    return true;
  }

  /** Frees the GPU's copy of a mesh or a texture. It returns by itself when a frame needs it. */
  evict(resource: Mesh | Texture): void {
    if (resource instanceof Texture) this.#mirror.textures.evict(resource);
    else if (resource instanceof Mesh) this.#mirror.meshes.evict(resource);
    else throw new TypeError("Cannot evict that: give a Mesh or a Texture");
  }

  /** Releases everything that it made on the device. */
  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#cache.dropGroups();
    const parts = [
      ...this.#views,
      this.#overlay,
      this.#attachments,
      this.#mirror,
      this.#pipelines,
      this.#cache,
    ];
    for (const part of parts) part.dispose();
  }

  /** Calls {@link close}. */
  [Symbol.dispose](): void {
    this.close();
  }

  /** Uploads all, then plans all: an upload may replace a buffer that a plan would have bound. */
  #prepare(
    scene: SceneContents,
    { views, overlay, culling = true }: FrameOptions,
    shape: TargetShape,
    viewports: Rectangle[],
  ): Stage[] {
    const scattered = this.#mirror.update(scene);
    this.#pipelines.sweep(this.#mirror.batches.byId);
    const shown: number[] = [];
    viewports.forEach((viewport, index) => {
      if (viewport.width === 0 || viewport.height === 0) return;
      this.#view(index).update(scene, views[index].camera, viewport, culling);
      shown.push(index);
    });
    if (overlay) this.#overlay.update(overlay, shape);

    const state = this.#state = passState(shape, lightingFeatures(scene), this.#state);
    const stages = shown.map((index): Stage => {
      const { compute, draw } = this.#view(index).plan(state);
      return { compute, draw, viewport: views[index].area && viewports[index] };
    });
    if (stages.length === 0) stages.push({ compute: [], draw: () => {} });
    if (scattered > 0) stages[0].compute.unshift(this.#mirror.scatter.step(scattered));
    return stages;
  }

  #view(index: number): ViewState {
    const views = this.#views;
    while (views.length <= index) {
      views.push(new ViewState(this.#cache, this.#mirror, this.#pipelines, `view ${views.length}`));
    }
    return views[index];
  }

  #encode(
    encoder: Encoder,
    stages: Stage[],
    { background }: SceneContents,
    { target, overlay, timestamps: set }: FrameOptions,
    shape: TargetShape,
    output: TextureViewHandle,
  ): void {
    const { depth, multisampled } = this.#attachments.for(target, shape);
    const drawOverlay = overlay?.quads.length ? this.#overlay.plan(overlay, shape) : undefined;
    stages.forEach(({ compute, draw, viewport }, index) => {
      const first = index === 0, last = index === stages.length - 1;
      const stamps = (begins: boolean, ends: boolean) =>
        set !== undefined && (begins || ends)
          ? { set, begin: begins ? 0 : undefined, end: ends ? 1 : undefined }
          : undefined;
      if (compute.length > 0) {
        encoder.computePass({ label: "prepare view", timestamps: stamps(first, false) }, (pass) => {
          for (const step of compute) step(pass);
        });
      }
      const resolves = last && multisampled !== undefined;
      encoder.renderPass({
        label: "view",
        colors: [{
          view: multisampled ?? output,
          resolve: resolves ? output : undefined,
          clear: first ? [...background, 1] : undefined,
          store: !resolves,
        }],
        depth: { view: depth, clear: 0, store: false },
        timestamps: stamps(first && compute.length === 0, last),
      }, (pass) => {
        if (viewport) {
          pass.setViewport(viewport);
          pass.setScissor(viewport);
        }
        draw(pass);
        if (last) drawOverlay?.(pass);
      });
    });
  }
}
