import type { TextureDescriptor, TextureHandle, TextureViewHandle } from "../../rhi/mod.ts";
import type { GpuCache, Group, Slot } from "../gpu_cache.ts";
import { withLevels } from "../resources/levels.ts";
import microfacet from "../shaders/microfacet.wgsl" with { type: "text" };
import studio from "../shaders/studio.wgsl" with { type: "text" };

const FORMAT = "rgba16float";
const WORKGROUP_EDGE = 4;

/** Each is filled by the entry point of studio.wgsl that has its name. */
const MAPS = [
  { name: "radiance", kind: "cube", edge: 128, mipLevels: 6 },
  { name: "irradiance", kind: "cube", edge: 16, mipLevels: 1 },
  { name: "albedo", kind: "2d-array", edge: 32, mipLevels: 1 },
] as const;

/** The bindings of lit_by_environment.wgsl. The studio is generated when it is first asked for. */
export function environmentSlots(cache: GpuCache): Slot[] {
  const { device } = cache;
  const sampler = cache.once("environment sampler", () =>
    device.createSampler({
      label: "environment",
      magFilter: "linear",
      minFilter: "linear",
      mipFilter: "linear",
      addressU: "clamp-to-edge",
      addressV: "clamp-to-edge",
    }));
  const maps = MAPS.map((map): Slot => {
    const { name, kind, edge, mipLevels } = map, label = `environment ${name}`;
    const usage: TextureDescriptor["usage"] = ["sampled", "storage"];
    const descriptor = { label, kind, width: edge, height: edge, mipLevels, usage };
    const texture = cache.once(
      label,
      () => device.createTexture({ ...descriptor, format: FORMAT }),
    );
    const view = cache.once(`${label} view`, () => {
      generate(cache, texture, map);
      return device.createTextureView(texture, { kind });
    });
    return [{ kind: "texture", viewKind: kind }, { view }];
  });
  return [[{ kind: "sampler" }, { sampler }], ...maps];
}

function generate(cache: GpuCache, texture: TextureHandle, map: typeof MAPS[number]): void {
  const { device } = cache, label = "studio";
  const bind = (view: TextureViewHandle): Group =>
    cache.createGroup(label, ["compute"], [
      [{ kind: "storage-texture", viewKind: "2d-array", format: FORMAT }, { view }],
    ]);
  withLevels(cache, texture, "2d-array", bind, (levels) => {
    const pipeline = cache.computePipeline(label, microfacet + studio, [levels[0].group], map.name);
    device.submit((encoder) =>
      encoder.computePass({ label }, (pass) => {
        pass.setPipeline(pipeline);
        levels.forEach(({ group }, level) => {
          const groups = (map.edge >> level) / WORKGROUP_EDGE;
          pass.setBindGroup(0, group.handle);
          pass.dispatch(groups, groups, map.kind === "cube" ? 6 : 1);
        });
      })
    );
  });
}
