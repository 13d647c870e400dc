/** A survey through WebGPU alone, for other APIs, and for when Vulkan cannot be asked directly. */

import type { AdapterClass, GraphicsApi } from "../../select/mod.ts";
import { API_RULES } from "./api_rules.ts";
import { offerOf } from "./attach.ts";
import { PREFERENCES, requestAdapter } from "./pin.ts";
import type { Candidate, InstanceSetup } from "./types.ts";

/** The adapters of one API that some power preference reaches. `onStep` follows each request. */
export async function surveyThroughWebGpu(
  api: GraphicsApi,
  instance: InstanceSetup,
  onStep?: () => void,
): Promise<Candidate[]> {
  const rules = API_RULES[api];
  const answers: (GPUAdapter | null)[] = [];
  // OpenGL has one adapter at most, and each request for it is slow.
  for (const preference of api === "opengl" ? [{}] : PREFERENCES) {
    answers.push(await requestAdapter({ instance, steering: {} }, api, preference));
    onStep?.();
  }
  const identity = (adapter?: GPUAdapter | null): string =>
    [adapter?.info.vendor, adapter?.info.device, adapter?.info.description].join();
  const [, high, low] = answers.map(identity);

  // The two preferences differ only in the order of discrete and integrated. So if they give
  // different adapters, there is one of each.
  const classOf = (adapter: GPUAdapter): AdapterClass => {
    if (adapter.info.isFallbackAdapter) return "cpu";
    if (high !== low && identity(adapter) === high) return "discrete";
    if (high !== low && identity(adapter) === low) return "integrated";
    return rules.classOf(adapter.info.description);
  };

  const distinct = new Map(
    answers.flatMap((each) => each ? [[identity(each), each] as const] : []),
  );
  return [...distinct.values()].map((adapter) => {
    const offer = offerOf(adapter);
    return {
      name: adapter.info.description,
      vendorId: Number(adapter.info.vendor),
      deviceId: Number(adapter.info.device),
      class: classOf(adapter),
      api,
      limits: offer.limits,
      offer,
      timestampPeriod: rules.tickOf(adapter.info.description),
      manifests: api === "vulkan" ? instance.manifests : [],
      rejections: [],
    };
  });
}

/**
 * Completes an adapter of another API with what Vulkan reports for the same card. It is software if
 * either says so, since an API that is layered over Vulkan may not know.
 */
export function informedByVulkan(entry: Candidate, vulkan: readonly Candidate[]): Candidate {
  const card = vulkan.find(({ vendorId, deviceId, name }) =>
    vendorId === entry.vendorId && deviceId === entry.deviceId &&
    (deviceId !== 0 || name === entry.name)
  );
  if (!card || card.class === "unknown" || entry.class === "cpu") return entry;
  if (card.class === "cpu") return { ...entry, class: "cpu", memoryBytes: null };
  return { ...entry, class: card.class, memoryBytes: entry.memoryBytes ?? card.memoryBytes };
}
