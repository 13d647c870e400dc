/** Small passes, written as a user would. The browser's tests use them too. */

import type { Pass } from "../../renderer/mod.ts";
import type { GpuBuffer } from "../../scene/mod.ts";

/** Draws a green sheet from -0.5 to 0.5 in the plane z = 0, tested against the scene's depth. */
export const greenSheet: Pass = {
  at: "scene",
  setup({ device, viewLayout, viewWgsl, colorFormat, depthFormat, samples }) {
    const code = `
      @vertex fn vertex_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
        return view.world_to_clip * vec4f(vec2f(vec2u(i & 1u, i >> 1u)) - 0.5, 0.0, 1.0);
      }
      @fragment fn fragment_main() -> @location(0) vec4f { return vec4f(0.0, 1.0, 0.0, 1.0); }`;
    const pipeline = device.createRenderPipeline({
      shader: device.createShader({ source: { kind: "wgsl", code: code + viewWgsl } }),
      layouts: [viewLayout],
      topology: "triangle-strip",
      colors: [{ format: colorFormat }],
      depth: { format: depthFormat, write: true, compare: "greater-equal" },
      samples,
    });
    return ({ draw, view }) =>
      draw((pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, view.bindGroup);
        pass.draw(4);
      });
  },
};

/** A post pass whose colour is an expression of `color`, `depth` and the relative `position`. */
export function postPass(expression: string): Pass {
  return {
    at: "post",
    setup({ device, picture, depth, samples, colorFormat, viewLayout, viewWgsl }) {
      const multisampled = samples > 1;
      const code = `
        @group(1) @binding(0) var picture: texture_2d<f32>;
        @group(1) @binding(1) var depths: texture_depth_${multisampled ? "multisampled_" : ""}2d;
        @vertex fn vertex_main(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
          return vec4f(vec2f(vec2u(i & 1u, i >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
        }
        @fragment fn fragment_main(@builtin(position) at: vec4f) -> @location(0) vec4f {
          let color = textureLoad(picture, vec2u(at.xy), 0).rgb;
          let depth = textureLoad(depths, vec2u(at.xy), 0);
          let clip = (at.xy - view.viewport.xy) / view.viewport.zw * vec2f(2, -2) + vec2f(-1, 1);
          let relative = view.clip_to_relative * vec4f(clip, depth, 1.0);
          let position = relative.xyz / relative.w;
          return vec4f(${expression}, 1.0);
        }`;
      const layout = device.createBindGroupLayout({
        entries: [
          { binding: 0, kind: "texture", stages: ["fragment"] },
          { binding: 1, kind: "texture", stages: ["fragment"], sampleType: "depth", multisampled },
        ],
      });
      const entries = [{ binding: 0, view: picture }, { binding: 1, view: depth }];
      const group = device.createBindGroup({ layout, entries });
      const pipeline = device.createRenderPipeline({
        shader: device.createShader({ source: { kind: "wgsl", code: code + viewWgsl } }),
        layouts: [viewLayout, layout],
        colors: [{ format: colorFormat }],
      });
      return ({ draw, view }) =>
        draw((pass) => {
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, view.bindGroup);
          pass.setBindGroup(1, group);
          pass.draw(3);
        });
    },
  };
}

/** Moves a buffer's first instance along +X at a metre a second. */
export function drift(instances: GpuBuffer): Pass {
  return {
    at: "before",
    setup({ device, buffer, viewLayout, viewWgsl }) {
      const code = `
        @group(1) @binding(0) var<storage, read_write> words: array<f32>;
        @compute @workgroup_size(1) fn compute_main() { words[0] += view.delta; }`;
      const layout = device.createBindGroupLayout({
        entries: [{ binding: 0, kind: "storage", stages: ["compute"] }],
      });
      const entries = [{ binding: 0, buffer: buffer(instances) }];
      const group = device.createBindGroup({ layout, entries });
      const pipeline = device.createComputePipeline({
        shader: device.createShader({ source: { kind: "wgsl", code: code + viewWgsl } }),
        layouts: [viewLayout, layout],
      });
      return ({ encoder, view }) =>
        encoder.computePass({}, (pass) => {
          pass.setPipeline(pipeline);
          pass.setBindGroup(0, view.bindGroup);
          pass.setBindGroup(1, group);
          pass.dispatch(1);
        });
    },
  };
}
