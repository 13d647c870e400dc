import type { WindowSize } from "../../platform/window/mod.ts";
import { BindGroup, texture } from "../../renderer/gpu/bind_group.ts";
import fullScreen from "../../renderer/gpu/full_screen.wgsl" with { type: "text" };
import { renderPipeline } from "../../renderer/gpu/pipelines.ts";
import { Scope } from "../../renderer/gpu/scope.ts";
import { drawFullScreen } from "../../renderer/gpu/steps.ts";
import type { Device, Surface, TextureViewHandle } from "../../rhi/mod.ts";
import { OffscreenSurface } from "../sources/offscreen_surface.ts";
import code from "./show_frame.wgsl" with { type: "text" };

const pipelineFor = renderPipeline("show frame", fullScreen + code, ({ colorFormat }) => ({
  cull: "none",
  colors: [{ format: colorFormat! }],
}));

/** A window's frames cannot be read, so this draws them to a texture and copies that to the window. */
export class ReadableSurface extends OffscreenSurface {
  readonly #scope: Scope;
  readonly #group: BindGroup;
  #shown: { readonly window: Surface; readonly view: TextureViewHandle } | undefined;
  #window: Surface | undefined;

  constructor(device: Device) {
    // RGBA, as users get the pixels, so that no channels need swapping.
    super(device, { width: 0, height: 0 }, "rgba8unorm-srgb");
    this.#scope = new Scope(device);
    this.#group = new BindGroup(this.#scope, "show frame", ["fragment"], () => [
      texture(super.acquire()),
    ]);
  }

  /** Sets the size of the next frames, and where they are shown. */
  follow({ width, height }: WindowSize, window: Surface | undefined): void {
    if (width !== this.width || height !== this.height) this.#group.release();
    this.resize(width, height);
    this.#window = window;
  }

  override acquire(...options: Parameters<Surface["acquire"]>): TextureViewHandle {
    const view = super.acquire();
    const window = this.#window;
    this.#shown = window && { window, view: window.acquire(...options) };
    return view;
  }

  override present(): void {
    if (!this.#shown) return;
    const { window, view } = this.#shown;
    this.#shown = undefined;
    try {
      const format = { colorFormat: window.format, depthFormat: undefined, samples: 1 } as const;
      const groups = [this.#group];
      const draw = drawFullScreen(pipelineFor(this.#scope, groups, format), groups);
      const colors = [{ view, clear: [0, 0, 0, 1] }] as const;
      this.#scope.device.submit((encoder) => encoder.renderPass({ label: "show", colors }, draw));
    } finally {
      window.present();
    }
  }

  override read(): Promise<Uint8Array> {
    // Reading acquires the texture, which must not take a frame from the window.
    this.#window = undefined;
    return super.read({ repeated: true });
  }

  override close(): void {
    this.#scope.dispose();
    super.close();
  }
}
