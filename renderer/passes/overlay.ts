/** Draws an overlay's quads over the finished picture, in one call. */

import type { Texture } from "../../scene/mod.ts";
import type { Overlay } from "../frame/options.ts";
import type { Frame } from "../frame/state.ts";
import type { Target } from "../frame/targets.ts";
import { BindGroup, texture } from "../gpu/bind_group.ts";
import { GrowingBuffer } from "../gpu/growing_buffer.ts";
import { onceFor } from "../gpu/once_for.ts";
import { OVER, renderPipeline } from "../gpu/pipelines.ts";
import { instanceInput, struct } from "../gpu/struct.ts";
import type { Resources } from "../resources/resources.ts";
import { block } from "../shading/text.ts";
import code from "./overlay.wgsl" with { type: "text" };

const QUAD = struct("Quad", {
  clip_corners: "vec4f",
  color: "vec4f",
  /** A negative x for a plain quad. */
  source: "vec2f",
  size: "vec2f",
  radius: "f32",
});
const QUAD_INPUT = instanceInput(QUAD, 0);

const pipelineFor = renderPipeline(
  "overlay",
  block("struct Quad", QUAD_INPUT.members) + code,
  ({ colorFormat, depthFormat }) => ({
    vertexBuffers: [QUAD_INPUT.layout],
    topology: "triangle-strip",
    cull: "none",
    colors: [{ format: colorFormat!, blend: OVER }],
    depth: depthFormat && { format: depthFormat, write: false, compare: "always" },
  }),
);

/** The overlay that the GPU has. */
class UploadedOverlay {
  readonly quads: GrowingBuffer;
  readonly group: BindGroup;
  #atlas: Texture | undefined;
  #last: { overlay: Overlay; width: number; height: number } | undefined;

  constructor({ scope, textures }: Resources) {
    this.quads = new GrowingBuffer(scope, "overlay", ["vertex"]);
    this.group = new BindGroup(scope, "overlay", ["fragment"], () => [
      texture(textures.copyOf(this.#atlas!).view),
    ]);
  }

  update(overlay: Overlay, { width, height }: Target): void {
    const last = this.#last;
    if (last?.overlay === overlay && last.width === width && last.height === height) return;
    if (overlay.atlas !== this.#atlas) this.group.release();
    this.#atlas = overlay.atlas;
    const floats = new Float32Array(overlay.quads.length * QUAD.words);
    overlay.quads.forEach((quad, index) => {
      const start = index * QUAD.words;
      const left = quad.x / width * 2 - 1;
      const top = 1 - quad.y / height * 2;
      const corners = [left, top, left + quad.width / width * 2, top - quad.height / height * 2];
      floats.set(corners, start + QUAD.at.clip_corners);
      floats.set(quad.color, start + QUAD.at.color);
      floats.set(quad.source ?? [-1, -1], start + QUAD.at.source);
      floats.set([quad.width, quad.height], start + QUAD.at.size);
      floats[start + QUAD.at.radius] = quad.radius ?? 0;
    });
    this.#last = undefined;
    this.quads.reserve(floats.byteLength);
    this.quads.write(floats);
    this.#last = { overlay, width, height };
  }
}

const uploadedTo = onceFor((resources: Resources) => new UploadedOverlay(resources));

export function overlay(frame: Frame): void {
  const count = frame.overlay?.quads.length;
  if (!frame.overlay || !count) return;
  const target = frame.targets.last;
  const uploaded = uploadedTo(frame.resources);
  uploaded.update(frame.overlay, target);
  const pipeline = pipelineFor(frame.scope, [uploaded.group], target.format);
  const group = uploaded.group.handle;
  frame.commands.draw(target, undefined, (pass) => {
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, group);
    pass.setVertexBuffer(0, uploaded.quads.handle);
    pass.draw(4, count);
  });
}
