import type { SamplerDescriptor, SamplerHandle } from "../../rhi/mod.ts";
import { KeyedMap } from "./keyed_map.ts";
import { onceFor } from "./once_for.ts";
import type { Scope } from "./scope.ts";

const samplers = onceFor((_root: Scope) =>
  new KeyedMap<SamplerDescriptor, SamplerHandle>((it) => [
    it.magFilter,
    it.minFilter,
    it.mipFilter,
    it.addressU,
    it.addressV,
    it.addressW,
    it.maxAnisotropy,
    it.maxLod,
    it.compare,
  ])
);

/** The one sampler that the renderer has for a descriptor. */
export function sharedSampler({ root }: Scope, descriptor: SamplerDescriptor): SamplerHandle {
  return samplers(root).obtain(descriptor, () => root.own(root.device.createSampler(descriptor)));
}
