import type { TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import type { GpuCache, Group } from "../gpu_cache.ts";
import code from "../shaders/mipmap.wgsl" with { type: "text" };
import { withLevels } from "./levels.ts";

/** Fills every level of a texture from its first. */
export function drawMipmaps(cache: GpuCache, texture: TextureHandle): void {
  const { device } = cache, label = "mipmap";
  const { format, mipLevels } = device.describeTexture(texture);
  const sampler = cache.once(
    "mipmap sampler",
    () => device.createSampler({ label, minFilter: "linear", magFilter: "linear" }),
  );
  const bind = (view: TextureViewHandle): Group =>
    cache.createGroup(label, ["fragment"], [
      [{ kind: "texture" }, { view }],
      [{ kind: "sampler" }, { sampler }],
    ]);
  withLevels(cache, texture, "2d", bind, (levels) => {
    const pipeline = cache.once(`mipmap ${format}`, () =>
      device.createRenderPipeline({
        label,
        shader: cache.shader(label, code),
        layouts: [levels[0].group.layout],
        colors: [{ format }],
      }));
    device.submit((encoder) => {
      for (let level = 1; level < mipLevels; level++) {
        const colors = [{ view: levels[level].view, clear: [0, 0, 0, 0] as const }];
        encoder.renderPass({ label, colors }, (pass) => {
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, levels[level - 1].group.handle);
          pass.draw(3);
        });
      }
    });
  });
}
