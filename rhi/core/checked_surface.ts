import type { Surface } from "../device.ts";
import type { TextureFormat } from "../formats.ts";
import type { TextureViewHandle } from "../handles.ts";
import type { BackendSurface } from "./backend.ts";
import { checkInteger, refuse } from "./check.ts";
import type { Lifecycle } from "./lifecycle.ts";
import { nameOf, type Resource } from "./resource.ts";
import { defineTexture, defineView } from "./textures.ts";

/** The surface that callers get: it keeps acquire and present in step, above any backend. */
export class CheckedSurface implements Surface {
  readonly format: TextureFormat;
  readonly notices: readonly string[];
  readonly #life: Lifecycle;
  readonly #label: string;
  readonly #name: string;
  /** Undefined once it is closed, so that a kept surface holds nothing of the GPU. */
  #backend: BackendSurface | undefined;
  #width = 0;
  #height = 0;
  #frame: Resource<"textureView"> | undefined;

  /** `open` runs once the size has been accepted. */
  constructor(
    life: Lifecycle,
    label: string,
    width: number,
    height: number,
    open: () => BackendSurface,
  ) {
    this.#life = life;
    this.#label = label;
    this.#name = nameOf("surface", label);
    this.#setSize(`create ${this.#name}`, width, height);
    this.#backend = open();
    this.format = this.#backend.format;
    this.notices = this.#backend.notices;
    life.surfaces.set(this, label);
  }

  get width(): number {
    return this.#width;
  }

  get height(): number {
    return this.#height;
  }

  get closed(): boolean {
    return !this.#life.surfaces.has(this);
  }

  resize(width: number, height: number): void {
    const action = `resize ${this.#name}`;
    this.#checkOpen(action);
    this.#setSize(action, width, height);
  }

  acquire(options?: { readonly transparent?: boolean }): TextureViewHandle {
    const action = `acquire a frame of ${this.#name}`;
    const { width, height, format } = this;
    const { registry, frames } = this.#life;
    this.#life.checkUsable(action);
    const backend = this.#checkOpen(action);
    if (this.#frame !== undefined) {
      refuse("invalid-state", action, "one is already acquired; present that first");
    }
    if (width === 0 || height === 0) {
      refuse("surface-empty", action, `its size is ${width}x${height}; skip the frame`);
    }
    const label = this.#label || "surface";
    const frame = defineView(
      defineTexture(registry, { label, width, height, format, usage: ["attachment"] }),
      {},
    );
    frame.native = backend.acquire(width, height, options?.transparent ?? false);
    frame.borrowed = true;
    frames.set(frame, false);
    this.#frame = frame;
    return registry.add(frame);
  }

  present(): void {
    const action = `present ${this.#name}`;
    this.#life.checkNotRecording(action);
    try {
      this.#life.checkUsable(action);
      const backend = this.#checkOpen(action);
      const frame = this.#frame ??
        refuse("invalid-state", action, "no frame is acquired; call acquire first");
      backend.present(frame, this.#life.frames.get(frame) === true);
    } finally {
      this.#endFrame();
    }
  }

  close(): void {
    if (this.closed) return;
    this.#life.checkNotRecording(`close ${this.#name}`);
    this.#life.surfaces.delete(this);
    this.#backend?.close();
    this.#backend = undefined;
    this.#endFrame();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  #checkOpen(action: string): BackendSurface {
    return this.#backend ?? refuse("invalid-state", action, "it has been closed");
  }

  #setSize(action: string, width: number, height: number): void {
    const limit = this.#life.registry.limits.maxTextureDimension2D;
    checkInteger(action, "width", width, 0, limit, "limit-exceeded");
    checkInteger(action, "height", height, 0, limit, "limit-exceeded");
    this.#width = width;
    this.#height = height;
  }

  #endFrame(): void {
    if (this.#frame === undefined) return;
    this.#life.frames.delete(this.#frame);
    this.#life.registry.remove(this.#frame);
    this.#frame = undefined;
  }
}
