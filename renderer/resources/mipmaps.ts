import type { AnyHandle, TextureHandle } from "../../rhi/mod.ts";
import type { GpuCache } from "../gpu_cache.ts";
import code from "../shaders/mipmap.wgsl" with { type: "text" };

/** Fills every level of a texture from its first. */
export function drawMipmaps(cache: GpuCache, texture: TextureHandle): void {
  const { device } = cache, label = "mipmap";
  const { format, mipLevels } = device.describeTexture(texture);
  const sampler = cache.once(
    "mipmap sampler",
    () => device.createSampler({ label, minFilter: "linear", magFilter: "linear" }),
  );
  const scratch: AnyHandle[] = [];
  try {
    const levels = Array.from({ length: mipLevels }, (_, baseMip) => {
      const view = device.createTextureView(texture, { baseMip, mipCount: 1 });
      scratch.push(view);
      const group = cache.createGroup(label, ["fragment"], [
        [{ kind: "texture" }, { view }],
        [{ kind: "sampler" }, { sampler }],
      ]);
      scratch.push(group.handle);
      return { view, group };
    });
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
  } finally {
    for (const handle of scratch.reverse()) device.release(handle);
  }
}
