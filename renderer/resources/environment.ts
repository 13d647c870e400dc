import type { TextureViewHandle } from "../../rhi/mod.ts";
import { BindGroup, type Binding, sampler, texture } from "../gpu/bind_group.ts";
import { onceFor } from "../gpu/once_for.ts";
import { computePipeline } from "../gpu/pipelines.ts";
import { sharedSampler } from "../gpu/samplers.ts";
import type { Scope } from "../gpu/scope.ts";
import microfacet from "../shading/wgsl/microfacet.wgsl" with { type: "text" };
import studio from "./studio.wgsl" with { type: "text" };

const FORMAT = "rgba16float";
const WORKGROUP_EDGE = 4;

/** Each is filled by the entry point of studio.wgsl that has its name. */
const MAPS = ([
  { name: "radiance", kind: "cube", edge: 128, mipLevels: 6 },
  { name: "irradiance", kind: "cube", edge: 16, mipLevels: 1 },
  { name: "albedo", kind: "2d-array", edge: 32, mipLevels: 1 },
] as const).map((map) => (
  { ...map, pipelineFor: computePipeline("studio", microfacet + studio, map.name) }
));

/** The bindings of environment_light.wgsl. The studio is generated when it is first asked for. */
export const studioBindings: (root: Scope) => Binding[] = onceFor((root: Scope) =>
  root.attempt((scope) => [
    sampler(sharedSampler(scope, {
      label: "environment",
      magFilter: "linear",
      minFilter: "linear",
      mipFilter: "linear",
      addressU: "clamp-to-edge",
      addressV: "clamp-to-edge",
    })),
    ...MAPS.map((map) => texture(generate(scope, map), { viewKind: map.kind })),
  ])
);

function generate(scope: Scope, map: typeof MAPS[number]): TextureViewHandle {
  const { name, kind, edge, mipLevels } = map;
  const label = `environment ${name}`;
  const handle = scope.createTexture({
    label,
    kind,
    width: edge,
    height: edge,
    mipLevels,
    format: FORMAT,
    usage: ["sampled", "storage"],
  });
  scope.attempt((scratch) => {
    const levels = Array.from({ length: mipLevels }, (_, baseMip) => {
      const view = scratch.createView(handle, { kind: "2d-array", baseMip, mipCount: 1 });
      const output = texture(view, {
        kind: "storage-texture",
        viewKind: "2d-array",
        format: FORMAT,
      });
      return new BindGroup(scratch, label, ["compute"], () => [output]);
    });
    const pipeline = map.pipelineFor(scope, [levels[0]]);
    const groups = levels.map(({ handle }) => handle);
    scope.device.submit((encoder) =>
      encoder.computePass({ label }, (pass) => {
        pass.setPipeline(pipeline);
        groups.forEach((group, level) => {
          const across = (edge >> level) / WORKGROUP_EDGE;
          pass.setBindGroup(0, group);
          pass.dispatch(across, across, kind === "cube" ? 6 : 1);
        });
      })
    );
    scratch.dispose();
  });
  return scope.createView(handle, { kind });
}
