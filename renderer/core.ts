import type { Device } from "../rhi/mod.ts";
import { Mesh, type Snapshot, Texture } from "../scene/mod.ts";
import { contentsOf } from "../scene/snapshot.ts";
import type { Features } from "./features/all.ts";
import { planFrame } from "./frame/frame.ts";
import { areSameInputs, type FrameInputs } from "./frame/frame_inputs.ts";
import { checkPasses, type FrameOptions, viewportOf } from "./frame/options.ts";
import { FrameSync } from "./frame/sync.ts";
import { Scope } from "./gpu/scope.ts";
import type { Optimisations } from "./optimisations.ts";
import { Resources } from "./resources/resources.ts";

/** The options of a `Renderer`. */
export interface RendererOptions extends Optimisations {
  /** Called when something is drawn differently than was asked; `console.warn` by default. */
  readonly onWarning?: (message: string) => void;
  /** The most texture samples taken along a slanted surface, from 1 to 16; 16 by default. */
  readonly anisotropy?: number;
  /** The edge of a shadow map in texels, from 256 up; 2048 by default. */
  readonly shadowMapSize?: number;
}

/** What a `Renderer` does, with only the features that it is given. */
export class RendererCore {
  readonly #scope: Scope;
  readonly #resources: Resources;
  readonly #sync: FrameSync;
  /** What the last frame showed, if it was drawn only because that had changed. */
  #shown: FrameInputs | undefined;

  constructor(device: Device, private readonly features: Features, options: RendererOptions) {
    const { onWarning = console.warn, anisotropy = 16 } = options;
    if (!(Number.isInteger(anisotropy) && anisotropy >= 1 && anisotropy <= 16)) {
      throw new RangeError(`Cannot set the anisotropy to ${anisotropy}: give 1 to 16`);
    }
    const { shadowMapSize = 2048 } = options;
    const largest = device.limits.maxTextureDimension2D;
    if (!(Number.isInteger(shadowMapSize) && shadowMapSize >= 256 && shadowMapSize <= largest)) {
      throw new RangeError(
        `Cannot set the shadow map size to ${shadowMapSize}: give 256 to ${largest}`,
      );
    }
    this.#scope = new Scope(device);
    this.#resources = new Resources(this.#scope, { ...options, onWarning, anisotropy });
    this.#sync = new FrameSync(this.#resources, features, { onWarning, shadowMapSize });
  }

  render(snapshot: Snapshot, frame: FrameOptions): boolean {
    const { device, disposed } = this.#scope;
    if (disposed) throw new TypeError("Cannot draw with a renderer that was closed");
    const scene = contentsOf(snapshot);
    const { target, samples = 4, timestamps } = frame;
    const isTexture = typeof target === "number";
    const { width, height, format } = isTexture ? device.describeTexture(target) : target;
    const viewports = frame.views.map((view) => viewportOf(view, width, height));
    checkPasses(frame.passes ?? []);
    if (width === 0 || height === 0) return false;
    const shown = frame.onlyIfChanged && this.#shown;
    if (shown && areSameInputs(shown, this.#sync.inputsOf(scene, frame))) return false;
    this.#shown = undefined;

    // First, so that a surface fault costs no upload.
    const view = isTexture
      ? device.createTextureView(target, { mipCount: 1 })
      : target.acquire({ transparent: scene.backgroundAlpha < 1 });
    try {
      const shape = { width, height, format, samples };
      const state = this.#sync.begin(scene, frame, { view, shape, viewports });
      planFrame(state, this.features);
      this.#resources.textures.flush();
      device.submit((encoder) => state.commands.record(encoder, timestamps));
      this.#sync.commit(state);
    } finally {
      if (isTexture) device.release(view);
      else target.present();
    }
    if (frame.onlyIfChanged) this.#shown = this.#sync.inputsOf(scene, frame);
    return true;
  }

  invalidate(): void {
    this.#shown = undefined;
  }

  get isSettled(): boolean {
    return this.#resources.levels.isIdle;
  }

  settled(): Promise<void> {
    return this.#resources.levels.idle();
  }

  evict(resource: Mesh | Texture): void {
    const { textures, meshes, wideMeshes } = this.#resources;
    if (resource instanceof Texture) return textures.evict(resource);
    if (!(resource instanceof Mesh)) {
      throw new TypeError("Cannot evict that: give a Mesh or a Texture");
    }
    meshes.evict(resource);
    wideMeshes.evict(resource);
  }

  close(): void {
    if (this.#scope.disposed) return;
    this.#resources.levels.stop();
    this.#sync.dispose();
    this.#scope.dispose();
  }
}
