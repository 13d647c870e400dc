import type { BackendSurface } from "../core/backend.ts";
import { printable } from "../core/check.ts";
import type { Resource } from "../core/resource.ts";
import { RhiError } from "../errors.ts";
import type { TextureFormat } from "../formats.ts";
import type { WebGpuBackend } from "./backend.ts";
import { guardFrame } from "./frame_guard.ts";
import { native } from "./resources.ts";
import { SeeThroughFrame } from "./see_through.ts";
import { SRGB_RESOLVES, SrgbResolve } from "./srgb_resolve.ts";

/** What a surface draws on: a `Deno.UnsafeWindowSurface`, or a browser's canvas. */
export interface SurfaceCanvas {
  /** Pixels across. The surface sets it. */
  width: number;
  /** Pixels down. The surface sets it. */
  height: number;
  /** Returns its `GPUCanvasContext`. */
  getContext(contextId: "webgpu"): unknown;
  /** Shows the frame. A browser's canvas has none, and shows frames by itself. */
  present?(): void;
}

/** The choices that a driver may refuse. */
interface Setup {
  readonly presentMode: "fifo" | "immediate" | "mailbox";
  readonly usage: GPUTextureUsageFlags;
}

/** wgpu waits a second for a frame; a failure that took this long was a timeout. */
const TIMEOUT_MS = 900;
/** A surface that stays outdated however often it is rebuilt is lost. */
const MAX_OUTDATED_IN_A_ROW = 30;
/** The error with which the picker's canvas says that the window cannot be seen, which is no fault. */
const OUT_OF_SIGHT = "OutOfSightError";

export class WebGpuSurface implements BackendSurface {
  readonly format: TextureFormat;
  readonly notices: string[] = [];
  readonly #backend: WebGpuBackend;
  readonly #canvas: SurfaceCanvas;
  readonly #context: GPUCanvasContext;
  readonly #name: string;
  readonly #storedFormat: GPUTextureFormat;
  /** The setups to try, best first. It shrinks to the one that worked. */
  #setups: Setup[];
  #resolve: SrgbResolve | undefined;
  #seeThrough: SeeThroughFrame | undefined;
  #isTransparent = false;
  #configured: { width: number; height: number } | undefined;
  #frame: GPUTextureView | undefined;
  #frameGuard: Disposable | undefined;
  #outdatedInARow = 0;

  constructor(
    backend: WebGpuBackend,
    canvas: SurfaceCanvas,
    name: string,
    vsync: boolean,
    srgb: boolean,
  ) {
    this.#backend = backend;
    this.#canvas = canvas;
    this.#name = name;
    this.#context = canvas.getContext("webgpu") as GPUCanvasContext;
    if (!this.#context) {
      throw new RhiError(
        "unsupported",
        `Cannot create ${name}: the canvas gives no WebGPU context; use a fresh canvas`,
      );
    }
    this.#storedFormat = canvas.present ? "bgra8unorm" : navigator.gpu.getPreferredCanvasFormat();
    this.format = `${this.#storedFormat}${srgb ? "-srgb" : ""}` as TextureFormat;
    const modes: Setup["presentMode"][] = vsync || !canvas.present
      ? ["fifo"]
      : ["immediate", "mailbox", "fifo"];
    // An sRGB resolve copies to the frame, which Vulkan does not oblige a window to allow.
    const { RENDER_ATTACHMENT, COPY_DST } = GPUTextureUsage;
    const usages = srgb ? [RENDER_ATTACHMENT | COPY_DST, RENDER_ATTACHMENT] : [RENDER_ATTACHMENT];
    this.#setups = modes.flatMap((presentMode) => usages.map((usage) => ({ presentMode, usage })));
    if (!vsync && !canvas.present) {
      this.notices.push("Vsync stays on: a canvas shows frames at the display's rate.");
    }
    if (canvas.width > 0 && canvas.height > 0) this.#configure(canvas.width, canvas.height);
    if (canvas.present) addEventListener("unload", this.#unconfigure);
  }

  acquire(width: number, height: number, transparent: boolean): GPUTextureView {
    const wasTransparent = this.#isTransparent;
    this.#isTransparent = transparent && !this.#canvas.present;
    const current = [this.#configured, this.#canvas].every((size) =>
      size?.width === width && size.height === height
    );
    if (!current || this.#isTransparent !== wasTransparent) this.#configure(width, height);
    if (this.#seeThrough) return this.#frame = this.#seeThrough.createView();
    const started = performance.now();
    try {
      const texture = this.#context.getCurrentTexture();
      if (this.#canvas.present) this.#frameGuard = guardFrame(texture);
      this.#frame = texture.createView({ format: this.format });
      if (this.#resolve !== undefined && texture.format !== this.format) {
        this.#resolve.frame = texture;
        SRGB_RESOLVES.set(this.#frame, this.#resolve);
      }
      this.#outdatedInARow = 0;
      return this.#frame;
    } catch (cause) {
      throw this.#failure(
        `acquire a frame of ${this.#name}`,
        cause as Error,
        performance.now() - started,
      );
    }
  }

  present(view: Resource<"textureView">, drawn: boolean): void {
    if (!drawn) this.#clear(native(view));
    this.#show();
  }

  close(): void {
    if (this.#frame !== undefined && !this.#backend.monitor.checkLost()) {
      // Presenting is the only way to hand a frame back to the display.
      this.#clear(this.#frame);
      try {
        this.#show();
      } catch {
        // The frame has been dropped, which is all that closing asks.
      }
    }
    removeEventListener("unload", this.#unconfigure);
    this.#unconfigure();
  }

  /** Also destroys an acquired frame. Deno panics if a program ends with one left. */
  readonly #unconfigure = (): void => {
    this.#resolve?.destroy();
    this.#seeThrough?.destroy();
    this.#dropFrameGuard();
    this.#configured =
      this.#frame =
      this.#resolve =
      this.#seeThrough =
        undefined;
    this.#context.unconfigure();
  };

  #show(): void {
    this.#backend.monitor.throwIfLost(`present ${this.#name}`);
    try {
      this.#seeThrough?.drawOn(this.#context.getCurrentTexture());
      this.#canvas.present?.();
    } catch (cause) {
      throw this.#failure(`present ${this.#name}`, cause as Error, 0);
    }
    this.#frame = undefined;
    this.#dropFrameGuard();
    if (this.#canvas.present) this.#backend.queue.notePacedFrame();
  }

  #dropFrameGuard(): void {
    this.#frameGuard?.[Symbol.dispose]();
    this.#frameGuard = undefined;
  }

  /** Vulkan may not present an image that nothing has drawn to. */
  #clear(view: GPUTextureView): void {
    const encoder = this.#backend.device.createCommandEncoder();
    encoder.beginRenderPass({
      colorAttachments: [{ view, loadOp: "clear", clearValue: [0, 0, 0, 1], storeOp: "store" }],
    }).end();
    this.#backend.queue.submit([encoder.finish()]);
  }

  #configure(width: number, height: number): void {
    const { device, monitor } = this.#backend;
    const action = `configure ${this.#name} at ${width}x${height}`;
    monitor.throwIfLost(action);
    // Otherwise each setter would rebuild the swapchain.
    this.#unconfigure();
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
    const common = {
      device,
      format: this.#storedFormat,
      viewFormats: [this.format] as GPUTextureFormat[],
      alphaMode: this.#isTransparent ? "premultiplied" : "opaque",
    } as const;
    for (const setup of this.#setups) {
      const configuration = { ...common, ...setup };
      try {
        monitor.guard(action, () => this.#context.configure(configuration), "surface-lost");
      } catch (error) {
        if (setup === this.#setups.at(-1)) throw error;
        continue;
      }
      monitor.throwIfLost(action);
      if (setup.presentMode === "fifo" && this.#setups[0].presentMode !== "fifo") {
        this.notices.push(
          "Vsync stays on: the driver offers this window no present mode without it.",
        );
      }
      this.#setups = [setup];
      if (this.#isTransparent && this.format !== this.#storedFormat) {
        this.#seeThrough = new SeeThroughFrame(device, [width, height], this.#storedFormat);
      } else if (setup.usage & GPUTextureUsage.COPY_DST) {
        this.#resolve = new SrgbResolve(device, this.format);
      }
      this.#configured = { width, height };
      return;
    }
  }

  /**
   * Deno gives one message for outdated, lost and timed out. The surface is configured again before
   * the next frame, which cures an outdated one and fails for a lost one.
   */
  #failure(action: string, cause: Error, elapsedMs: number): RhiError {
    const error = (code: RhiError["code"], problem: string): RhiError =>
      new RhiError(code, `Cannot ${action}: ${problem}`, { cause });
    if (cause.name === OUT_OF_SIGHT) {
      return error("surface-empty", "the window is out of sight; skip this frame");
    }
    this.#unconfigure();
    this.#backend.monitor.throwIfLost(action);
    if (elapsedMs > TIMEOUT_MS) {
      return error("surface-timeout", "the display gave none in time; skip this frame");
    }
    if (/memory/i.test(cause.message)) {
      return error("out-of-memory", "the GPU is out of memory; release something first");
    }
    if (/surface status/i.test(cause.message) && ++this.#outdatedInARow < MAX_OUTDATED_IN_A_ROW) {
      return error("surface-outdated", "the window has changed; skip this frame");
    }
    return error("surface-lost", `${printable(cause.message)}; create a new surface`);
  }
}
