import type { AnyHandle, Device } from "../../rhi/mod.ts";
import { overriding } from "./draw_counter.ts";

/** A device that compiles equal pipelines once, since that is most of what a second renderer costs. */
export function sharingPipelines(real: Device) {
  const shared = new Set<AnyHandle>();
  const once = <Descriptor, Handle extends AnyHandle>(create: (from: Descriptor) => Handle) => {
    const made = new Map<string, Handle>();
    return (descriptor: Descriptor) => {
      const key = JSON.stringify(descriptor);
      if (!made.has(key)) made.set(key, create.call(real, descriptor));
      shared.add(made.get(key)!);
      return made.get(key)!;
    };
  };
  return {
    device: overriding(real, {
      createShader: once(real.createShader),
      createBindGroupLayout: once(real.createBindGroupLayout),
      createRenderPipeline: once(real.createRenderPipeline),
      createComputePipeline: once(real.createComputePipeline),
      release: (handle) => shared.has(handle) || real.release(handle),
    }),
    [Symbol.dispose]: () => [...shared].reverse().forEach((handle) => real.release(handle)),
  };
}
