import type { Device } from "../rhi/mod.ts";
import type { Mesh, Snapshot, Texture } from "../scene/mod.ts";
import { RendererCore, type RendererOptions } from "./core.ts";
import { ALL_FEATURES } from "./features/all.ts";
import type { FrameOptions } from "./frame/options.ts";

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
  readonly #core: RendererCore;

  /** Makes a renderer, which compiles and uploads nothing until a frame needs it. */
  constructor(device: Device, options: RendererOptions = {}) {
    // Its `render` cannot wait for a feature to load.
    this.#core = new RendererCore(device, ALL_FEATURES, options);
  }

  /**
   * Draws a frame and returns true. It skips the frame and returns false when the target has no size,
   * or with `onlyIfChanged` when nothing has.
   */
  render(snapshot: Snapshot, frame: FrameOptions): boolean {
    return this.#core.render(snapshot, frame);
  }

  /** Has the next frame drawn even with `onlyIfChanged`: for a target that lost its picture, say. */
  invalidate(): void {
    this.#core.invalidate();
  }

  /** Whether {@link settled} has nothing to wait for. */
  get isSettled(): boolean {
    return this.#core.isSettled;
  }

  /**
   * Resolves once the levels of detail that earlier frames asked for are built. No frame waits for
   * them, so await this between frames if a sequence of frames must repeat exactly.
   */
  settled(): Promise<void> {
    return this.#core.settled();
  }

  /** Frees the GPU's copy of a mesh or a texture. It is uploaded again when a frame needs it. */
  evict(resource: Mesh | Texture): void {
    this.#core.evict(resource);
  }

  /** Releases everything that it made on the device. */
  close(): void {
    this.#core.close();
  }

  /** Calls {@link close}. */
  [Symbol.dispose](): void {
    this.close();
  }
}
