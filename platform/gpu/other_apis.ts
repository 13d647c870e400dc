/**
 * The adapters of the APIs other than Vulkan: in full for a survey, and as a quick list (a roll
 * call) to check the cache.
 */

import type { GraphicsApi } from "../../select/mod.ts";
import { granted } from "../environment.ts";
import type { Candidate, InstanceSetup } from "./types.ts";
import { surveyThroughWebGpu } from "./webgpu_survey.ts";

/** The adapters of one API. Between slow steps, `onStep` is given those that are known by then. */
export async function surveyAdapters(
  api: GraphicsApi,
  instance: InstanceSetup,
  onStep: (known: Candidate[]) => void = () => {},
): Promise<Candidate[]> {
  if (api !== "dx12" || !granted("ffi")) {
    return await surveyThroughWebGpu(api, instance, () => onStep([]));
  }
  const { surveyDx12 } = await import("./dx12/survey.ts");
  return await surveyDx12(instance, onStep);
}

/** A text that changes when an API's adapters do; undefined if there is no quick way to ask. */
export async function rollCall(api: GraphicsApi): Promise<string | undefined> {
  if (api === "dx12" && granted("ffi")) {
    const { listCards } = await import("./dx12/cards.ts");
    return JSON.stringify(listCards());
  }
  // A Mac has no other API, so this is the one instance that any adapter there needs.
  if (api === "metal") {
    return JSON.stringify(await surveyThroughWebGpu(api, { apis: [api], manifests: [] }));
  }
  return undefined;
}
