/** The work that can crash or hang, and so is done in the child. */

import { overrideEnvironment } from "../../environment.ts";
import { PlatformError } from "../../error.ts";
import { SDL_DRIVERS, windowSystems } from "../../window/display.ts";
import { openWindow, type Window } from "../../window/mod.ts";
import { skipTextInput } from "../../window/sdl.ts";
import { attach, offerOf } from "../attach.ts";
import { LOSSES_TO_GIVE_UP } from "../losses.ts";
import { rollCall, surveyAdapters } from "../other_apis.ts";
import { instanceEnvironment } from "../pin.ts";
import type { WindowKind } from "../types.ts";
import { VkLayerProperties } from "../vulkan/abi.ts";
import { describe } from "../vulkan/describe.ts";
import { createInstance, enumerate, loadVulkan } from "../vulkan/instance.ts";
import {
  createPresentingInstance,
  presentSupport,
  type VulkanSystem,
} from "../vulkan/presenting.ts";
import type { Findings, Jobs, Question } from "./protocol.ts";

type Work<Job extends keyof Jobs> = (
  question: Question<Job>,
  report: (findings: Findings<Job>) => void,
) => void | Promise<void>;

/** A new hidden window, since a window takes only one swapchain; or why there can be none. */
function hiddenWindow(kind: WindowKind): Window | string {
  if (kind !== "any") Deno.env.set("SDL_VIDEODRIVER", SDL_DRIVERS[kind]);
  // No one sees this window, so it has no use for a message bus, or for a place in macOS's Dock.
  Deno.env.set("SDL_MAC_BACKGROUND_APP", "1");
  using _noBus = overrideEnvironment({ DBUS_SESSION_BUS_ADDRESS: "disabled:" });
  skipTextInput();
  try {
    return openWindow({ title: "Gantry survey", width: 64, height: 64, hidden: true });
  } catch (error) {
    if (error instanceof PlatformError) return error.message;
    throw error;
  }
}

const vulkan: Work<"vulkan"> = ({ manifests, window: kind }, report) => {
  const vk = loadVulkan();
  if (!vk) return report({ noLoader: true });
  const layers = enumerate(VkLayerProperties, vk.vkEnumerateInstanceLayerProperties);
  report({ hasMesaLayer: layers.some((each) => each.layerName === "VK_LAYER_MESA_device_select") });

  using _driver = overrideEnvironment({
    ...instanceEnvironment({ apis: ["vulkan"], manifests }),
    VK_LOADER_DEVICE_SELECT: null,
  });
  // Never destroyed: that would unload libraries that the next driver or the trial loads again.
  const instance = createInstance(vk);
  if (typeof instance === "number") return report({ refusal: instance });
  const candidates = instance.devices().map((device) => ({ ...describe(vk, device), manifests }));
  report({ candidates });
  if (!kind || candidates.length === 0) return;

  const window = hiddenWindow(kind);
  const system = typeof window !== "string"
    ? window.nativeHandle.system
    : kind === "any"
    ? windowSystems()[0]
    : kind;
  report({ checkingWindow: true });
  const presenting = createPresentingInstance(vk, system as VulkanSystem);
  using surfaces = typeof presenting === "string" ? undefined : presenting;
  if (surfaces && typeof window === "string") return report({ noWindow: window });

  const devices = surfaces?.devices();
  candidates.forEach((candidate, position) => {
    const { problem, vsyncOnly } = surfaces && devices?.[position] && typeof window !== "string"
      ? presentSupport(vk, surfaces, devices[position], window.nativeHandle)
      : { problem: surfaces ? "it is missing when a surface is asked for" : `${presenting}` };
    Object.assign(candidate, { canPresent: !problem, vsyncOnly });
    if (problem) candidate.rejections.push({ code: "cannot-present", message: problem });
    report({ candidates });
  });
};

const webgpu: Work<"webgpu"> = async ({ api, instance }, report) => {
  const candidates = await surveyAdapters(api, instance, (known) => report({ candidates: known }));
  report({ candidates });
  report({ roll: await rollCall(api) });
};

/** WebGPU cannot tell identical cards apart, so Vulkan is asked under the same variables. */
const order: Work<"order"> = ({ pin, candidate: { vendorId, deviceId, name } }, report) => {
  const vk = loadVulkan();
  using _instance = overrideEnvironment(instanceEnvironment(pin.instance));
  const created = vk && createInstance(vk);
  if (!vk || typeof created !== "object") return;
  using instance = created;
  using _request = overrideEnvironment(pin.steering);
  const first = instance.devices().map((device) => describe(vk, device)).find((gpu) =>
    gpu.vendorId === vendorId && gpu.deviceId === deviceId && gpu.name === name &&
    !gpu.rejections.some(({ code }) => code === "hidden")
  );
  report({ first });
};

const trial: Work<"trial"> = async ({ candidate, pin, needs, window: kind }, report) => {
  // On Wayland, SDL itself loads the Vulkan drivers.
  using _drivers = overrideEnvironment(instanceEnvironment(pin.instance));
  const opened = kind && hiddenWindow(kind);
  const window = typeof opened === "object" ? opened : undefined;
  let losses = 0;
  const result = await attach({
    candidate,
    pin,
    needs,
    window,
    check: "prove",
    retryAfterLoss: () => ++losses < LOSSES_TO_GIVE_UP,
    onStage: (stage, adapter) => report({ stage, ...adapter && { offer: offerOf(adapter) } }),
  });
  if ("code" in result) return report({ rejection: result });
  // A GPU that takes work and never finishes it hangs here, where that does no harm.
  await result.device.queue.onSubmittedWorkDone();
  if (window) report({ presented: true });
};

/** The child's jobs by name. */
export const JOBS: { readonly [Job in keyof Jobs]: Work<Job> } = { vulkan, webgpu, order, trial };
