/**
 * Making the runtime open one particular adapter. Deno cannot enumerate or name one: it takes the
 * first that wgpu finds. So a pin arranges for the adapter to come first, and since every means of
 * doing that can miss silently, what opened is always compared with what was chosen.
 */

import type { AdapterClass, GraphicsApi } from "../../select/mod.ts";
import { type Environment, overrideEnvironment } from "../environment.ts";
import { onlyDrivers } from "./drivers.ts";
import type { Candidate, InstanceSetup, Pin, Survey } from "./types.ts";
import { pciTag } from "./user_settings.ts";

/** The preference that reaches the first adapter of a class. */
const BY_CLASS: Partial<Record<AdapterClass, GPURequestAdapterOptions>> = {
  discrete: { powerPreference: "high-performance" },
  integrated: { powerPreference: "low-power" },
  cpu: { forceFallbackAdapter: true },
};

/** Without a preference wgpu keeps the loader's order. The rest reach one class each. */
export const PREFERENCES: readonly GPURequestAdapterOptions[] = [{}, ...Object.values(BY_CLASS)];

let created: InstanceSetup | undefined;

/** What this process's wgpu instance was created with, once there is one. */
export function currentInstance(): InstanceSetup | undefined {
  return created;
}

/** The variables that restrict wgpu to some APIs. `webgpu` stands for "whichever it likes". */
function onlyApis(apis: readonly GraphicsApi[]): Environment {
  return apis.includes("webgpu") ? {} : { DENO_WEBGPU_BACKEND: apis.join() };
}

/** The variables under which an instance is created. */
export function instanceEnvironment({ apis, manifests, layerBusId }: InstanceSetup): Environment {
  return {
    ...onlyApis(apis),
    ...onlyDrivers(manifests),
    // Mesa's layer would undo the loader's order, and its newer versions cannot be steered later.
    NODEVICE_SELECT: layerBusId ? null : "1",
    ...layerBusId && layerSteering(layerBusId),
  };
}

function layerSteering(busId: string): Environment {
  return {
    DRI_PRIME: pciTag(busId),
    MESA_VK_DEVICE_SELECT: null,
    MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE: null,
  };
}

/** Asks wgpu for an adapter of one API, first creating the instance if there is none. */
export async function requestAdapter(
  { instance, steering }: Pin,
  api: GraphicsApi,
  preference: GPURequestAdapterOptions,
): Promise<GPUAdapter | null> {
  using _instance = overrideEnvironment(instanceEnvironment(instance));
  // The first request fixes the instance's APIs, so it has to name them all. With a feature level
  // that does not exist, it stops there and does not go through every API's adapters.
  if (!created && instance.apis.length > 1) {
    await runtimeGpu().requestAdapter({ featureLevel: "none" } as GPURequestAdapterOptions);
  }
  created ??= instance;
  using _request = overrideEnvironment({ ...onlyApis([api]), ...steering });
  return await runtimeGpu().requestAdapter(preference);
}

/** Deno's own `navigator.gpu`, which a page's from `openDevice({ dom: true })` may be hiding. */
function runtimeGpu(): GPU {
  return Reflect.get(Object.getPrototypeOf(navigator), "gpu", navigator);
}

/** The adapter that is `candidate`, or undefined if the pin yields only others. */
export async function requestPinned(
  candidate: Candidate,
  pin: Pin,
): Promise<GPUAdapter | undefined> {
  // Only Vulkan's order can be steered. Elsewhere a request that misses is slow, and of no use.
  const likeliest = candidate.api === "vulkan" ? undefined : BY_CLASS[candidate.class];
  for (const preference of new Set([likeliest ?? PREFERENCES[0], ...PREFERENCES])) {
    const adapter = await requestAdapter(pin, candidate.api, preference);
    if (!adapter) continue;
    const { vendor, device, description } = adapter.info;
    // wgpu gives "?" for a name that is not UTF-8.
    const named = description === candidate.name || description === "?";
    if (named && Number(vendor) === candidate.vendorId && Number(device) === candidate.deviceId) {
      return adapter;
    }
  }
  return undefined;
}

/** The other Vulkan adapters with the same ids, which the loader cannot be steered between. */
export function lookalikesOf(candidate: Candidate, survey: Survey): Candidate[] {
  return survey.candidates.filter((other) =>
    other !== candidate && other.api === "vulkan" && candidate.api === "vulkan" &&
    other.vendorId === candidate.vendorId && other.deviceId === candidate.deviceId
  );
}

/** Whether an instance has an adapter's API and driver. */
export function isLoaded(candidate: Candidate, { apis, manifests }: InstanceSetup): boolean {
  return apis.includes(candidate.api) &&
    (manifests.length === 0 || candidate.manifests.every((each) => manifests.includes(each)));
}

/** The instance with every working driver in it, so that recovery and switching can reach them. */
export function widestInstance(candidate: Candidate, survey: Survey): InstanceSetup {
  const working = survey.candidates.filter((each) => each === candidate || !each.rejections.length);
  // OpenGL is slow to start, so it is loaded as a fallback only for another card, and only if there
  // is no other fallback.
  const others = working.filter((each) => each === candidate || each.api !== "opengl");
  const kept = others.length === 1 && candidate.class !== "cpu"
    ? working.filter((each) => each === candidate || each.vendorId !== candidate.vendorId)
    : others;
  return {
    apis: [...new Set(kept.map(({ api }) => api))],
    manifests: [...new Set(kept.flatMap(({ manifests }) => manifests))],
  };
}

/**
 * The pins that may reach an adapter. Those that leave more of the other adapters reachable come
 * first.
 */
export function pinsFor(candidate: Candidate, survey: Survey): Pin[] {
  const lookalikes = lookalikesOf(candidate, survey);
  const instances = created ? [created] : instancesFor(candidate, lookalikes, survey);
  return instances.filter((instance) => isLoaded(candidate, instance)).flatMap((instance) => {
    if (candidate.api !== "vulkan") return [{ instance, steering: {} }];
    const [vendor, device] = [candidate.vendorId, candidate.deviceId].map((id) => id.toString(16));
    const steering = {
      VK_LOADER_DEVICE_SELECT: `0x${vendor}:0x${device}`,
      MESA_VK_DEVICE_SELECT: `${vendor}:${device}`,
      ...instance.layerBusId && candidate.busId && layerSteering(candidate.busId),
    };
    // Left alone, the loader orders identical cards by bus id, which may differ from the driver's.
    const unsteered = { instance, steering: { ...steering, VK_LOADER_DEVICE_SELECT: null } };
    return [{ instance, steering }, ...lookalikes.length > 0 ? [unsteered] : []];
  });
}

function instancesFor(
  candidate: Candidate,
  lookalikes: readonly Candidate[],
  survey: Survey,
): InstanceSetup[] {
  const widest = widestInstance(candidate, survey);
  const alone = { apis: [candidate.api], manifests: candidate.manifests };
  const manifests = widest.manifests.filter((manifest) =>
    candidate.manifests.includes(manifest) ||
    !lookalikes.some((other) => other.manifests.includes(manifest))
  );
  const layerBusId = survey.hasMesaLayer && candidate.busId || undefined;
  const instances = [
    ...layerBusId && lookalikes.length > 0 ? [{ ...widest, layerBusId }] : [],
    widest,
    { ...widest, manifests },
    alone,
    ...layerBusId ? [{ ...alone, layerBusId }] : [],
  ];
  return [...new Map(instances.map((each) => [JSON.stringify(each), each])).values()];
}
