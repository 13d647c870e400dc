import type { RenderPass } from "../rhi/mod.ts";
import type { Texture } from "../scene/mod.ts";
import { DEPTH_FORMAT, type TargetShape } from "./attachments.ts";
import type { Overlay } from "./frame.ts";
import type { GpuCache } from "./gpu_cache.ts";
import { GrowingBuffer } from "./growing_buffer.ts";
import { OVER } from "./pipelines.ts";
import type { Textures } from "./resources/textures.ts";
import code from "./shaders/overlay.wgsl" with { type: "text" };

const LABEL = "overlay";
const QUAD_WORDS = 13;
const QUAD_BUFFER = {
  stride: QUAD_WORDS * 4,
  step: "instance",
  attributes: [
    { location: 0, offset: 0, format: "float32x4" },
    { location: 1, offset: 16, format: "float32x4" },
    { location: 2, offset: 32, format: "float32x2" },
    { location: 3, offset: 40, format: "float32x2" },
    { location: 4, offset: 48, format: "float32" },
  ],
} as const;

/** Draws an {@link Overlay} in one call. */
export class OverlayPainter {
  readonly #quads: GrowingBuffer;
  #atlas: Texture | undefined;
  #uploaded: { overlay: Overlay; width: number; height: number } | undefined;

  constructor(private readonly cache: GpuCache, private readonly textures: Textures) {
    this.#quads = new GrowingBuffer(cache, LABEL, ["vertex"]);
  }

  update(overlay: Overlay, { width, height }: TargetShape): void {
    const last = this.#uploaded;
    if (last?.overlay === overlay && last.width === width && last.height === height) return;
    if (overlay.atlas !== this.#atlas) {
      this.cache.dropGroup(LABEL);
      if (this.#atlas) this.textures.release(this.#atlas);
      this.textures.acquire(this.#atlas = overlay.atlas);
    }
    const words = new Float32Array(overlay.quads.length * QUAD_WORDS);
    overlay.quads.forEach((quad, index) => {
      const left = quad.x / width * 2 - 1, top = 1 - quad.y / height * 2;
      const corners = [left, top, left + quad.width / width * 2, top - quad.height / height * 2];
      const shape = [...quad.source ?? [-1, -1], quad.width, quad.height, quad.radius ?? 0];
      words.set([...corners, ...quad.color, ...shape], index * QUAD_WORDS);
    });
    this.#quads.reserve(words.byteLength);
    this.#quads.write(words);
    this.#uploaded = { overlay, width, height };
  }

  plan(overlay: Overlay, shape: TargetShape): (pass: RenderPass) => void {
    const { cache } = this, { width, height, format, samples } = shape;
    const group = cache.group(LABEL, ["fragment"], () => [
      [{ kind: "texture" }, { view: this.textures.view(overlay.atlas) }],
    ]);
    const pipeline = cache.once(
      `${LABEL} ${format} ${samples}`,
      () =>
        cache.device.createRenderPipeline({
          label: LABEL,
          shader: cache.shader(LABEL, code),
          layouts: [group.layout],
          vertexBuffers: [QUAD_BUFFER],
          topology: "triangle-strip",
          cull: "none",
          samples,
          colors: [{ format, blend: OVER }],
          depth: { format: DEPTH_FORMAT, write: false, compare: "always" },
        }),
    );
    return (pass) => {
      const whole = { x: 0, y: 0, width, height };
      pass.setViewport(whole);
      pass.setScissor(whole);
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, group.handle);
      pass.setVertexBuffer(0, this.#quads.handle);
      pass.draw(4, overlay.quads.length);
    };
  }

  dispose(): void {
    this.#quads.dispose();
  }
}
