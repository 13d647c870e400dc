import type { WindowSize } from "../../platform/window/mod.ts";
import { FeatureLoader } from "../../renderer/features/loader.ts";
import type { Pass } from "../../renderer/mod.ts";
import { isOutOfMemory } from "../../rhi/out_of_memory.ts";
import { ShaderRefusedError } from "../../rhi/shader_refused.ts";
import type { Scene } from "../../scene/mod.ts";
import type { LastingGpu } from "../loop/lasting_gpu.ts";
import { checkedSize } from "../sources/source.ts";
import { AppRenderer, type DrawnFrame, type FrameExtras, type Picture } from "./app_renderer.ts";
import type { AppOptions } from "./types.ts";

/** What it asks of its app. */
interface Owner {
  warn(message: string, scene?: Scene): void;
  /** The main camera's view, without the layer or passes. */
  plainPicture(): Picture;
}

/** An app's renderer, which outlasts a lost device, a full GPU and a refused shader. */
export class LastingRenderer {
  /** The renderer on the present device. */
  current: AppRenderer;
  /** The end of the latest upload of a scene, while it is under way. It never rejects. */
  uploading: Promise<unknown> | undefined;
  readonly #options: AppOptions["renderer"];
  readonly #features: FeatureLoader;
  #lastSize: WindowSize;

  constructor(
    private readonly gpu: LastingGpu,
    private readonly owner: Owner,
    options: AppOptions,
  ) {
    this.#options = options.renderer;
    this.#features = new FeatureLoader(options.renderer);
    this.current = this.#create();
    this.#lastSize = checkedSize(options.size);
  }

  /** The size of a frame now, or of the last one while there are none. */
  get size(): WindowSize {
    const { screen, device } = this.gpu;
    const limit = device.limits.maxTextureDimension2D;
    const { width, height } = screen?.size ?? (device.isLost ? this.#lastSize : this.gpu.surface);
    if (width === 0 || height === 0) return this.#lastSize;
    return { width: Math.min(width, limit), height: Math.min(height, limit) };
  }

  /** The renderer's code that a picture still lacks. Wait for it, and then ask again. */
  loadFor(scene: Scene, picture: Picture): Promise<unknown> | undefined {
    return this.#features.loadFor(scene.snapshot(), picture);
  }

  /** After this, no picture lacks any code. */
  loadAll(): Promise<void> {
    return this.#features.loadAll();
  }

  /** Draws and presents a frame that lacks no code. Undefined if it was skipped. */
  async draw(
    scene: Scene,
    picture: Picture,
    size: WindowSize,
    extras: FrameExtras,
  ): Promise<DrawnFrame | undefined> {
    const { gpu } = this;
    this.#lastSize = size;
    try {
      const drawn = this.current.draw(scene, picture, gpu.surface, extras);
      // Deno has the pixels by now, unless the device is lost: then the frame is drawn again.
      if (drawn?.pixels && !gpu.source.runtime.reportsErrorsLate) await drawn.pixels;
      return drawn;
    } catch (error) {
      return await this.#fail(error, scene);
    }
  }

  /** Draws such a frame off screen, and gives its RGBA rows as an image file has them. */
  capture(scene: Scene, picture: Picture, size: WindowSize): Promise<Uint8Array> {
    return this.current.capture(scene, picture, size).catch((error) => this.#fail(error, scene));
  }

  /** Puts a scene on the GPU. `onUploaded` is called before any frame can be drawn. */
  async upload(scene: Scene, passes: () => readonly Pass[], onUploaded: () => void): Promise<void> {
    const work = async (): Promise<void> => {
      try {
        await this.#makeRoomFor(scene, passes);
        onUploaded();
      } catch (error) {
        // What was uploaded of the refused scene must not crowd out the one that stays.
        await this.#fail(error, scene).finally(() => isOutOfMemory(error) && this.renew());
      }
    };
    // An earlier upload may be waiting for code, and the scene asked for last must come last.
    const upload = this.uploading?.then(() => this.gpu.persist(work)) ?? this.gpu.persist(work);
    // A browser reports running out of memory only later. Frames wait for the upload, or one of
    // them would get its error.
    const settled = this.uploading = upload.catch(() => {}).then(() => {
      if (this.uploading === settled) this.uploading = undefined;
    });
    await upload;
  }

  /** Frees all that the app has on the GPU. The next frame uploads what it needs. */
  renew(): void {
    this.current.close();
    this.current = this.#create();
  }

  /** Uploads a scene beside the one that is shown if there is room, or else in its place. */
  async #makeRoomFor(scene: Scene, passes: () => readonly Pass[]): Promise<void> {
    const { gpu } = this;
    const attempt = async (): Promise<void> => {
      // A pass that is left out of a frame loses what its shaders keep in buffers.
      const picture = { ...this.owner.plainPicture(), passes: passes() };
      const loading = this.loadFor(scene, picture);
      if (loading) return await loading.then(() => gpu.persist(attempt));
      this.current.upload(scene, picture);
      if (gpu.source.runtime.reportsErrorsLate) await gpu.device.flush();
    };
    const { device } = gpu;
    try {
      await attempt();
    } catch (error) {
      if (!isOutOfMemory(error) || device.isLost) throw error;
      this.renew();
      await attempt();
    }
  }

  /**
   * Throws an error from drawing a scene. One for lack of memory gains the scene's size. A refused
   * shader first moves to another adapter, where the work is then repeated.
   */
  async #fail(error: unknown, scene: Scene): Promise<never> {
    if (error instanceof ShaderRefusedError) {
      const { causeOfRefusal } = await import("./refused_shader.ts");
      await this.gpu.abandon(await causeOfRefusal(error));
    }
    if (!isOutOfMemory(error)) throw error;
    const { device } = this.gpu;
    const { bufferBytes, textureBytes } = device.stats();
    const heldBytes = bufferBytes + textureBytes;
    const picture = this.owner.plainPicture();
    const attempt = { device, scene, picture, size: this.size, heldBytes };
    const { explainOutOfMemory } = await import("./scene_memory.ts");
    throw await explainOutOfMemory(error, attempt);
  }

  #create(): AppRenderer {
    const { device, selection } = this.gpu;
    return new AppRenderer(
      device,
      this.#features.loaded,
      selection.software,
      this.owner.warn,
      this.#options,
    );
  }
}
