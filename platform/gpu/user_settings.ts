/** The variables with which a user narrows the choice of GPU. They are obeyed, and mentioned. */

import type { GraphicsApi } from "../../select/mod.ts";
import { variable } from "../environment.ts";
import { type Driver, driverListVariable, fileName, systemDrivers } from "./drivers.ts";
import type { Candidate } from "./types.ts";

const BACKEND_NAMES: Partial<Record<GraphicsApi, RegExp>> = {
  vulkan: /\b(vulkan|vk)\b/i,
  dx12: /\b(dx12|d3d12)\b/i,
  metal: /\b(metal|mtl)\b/i,
  opengl: /\b(opengl|gles|gl)\b/i,
};

const LOADER_FILTERS = [
  "VK_LOADER_DRIVERS_SELECT",
  "VK_LOADER_DRIVERS_DISABLE",
  "VK_LOADER_VENDOR_ID_FILTER",
  "VK_LOADER_DEVICE_ID_FILTER",
  "VK_LOADER_DRIVER_ID_FILTER",
  "__VK_LAYER_NV_optimus",
  "LIBGL_ALWAYS_SOFTWARE",
];

const REORDERINGS = ["VK_LOADER_DEVICE_SELECT", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"];

const setting = (name: string): string => `${name}=${variable(name)}`;

function platformApis(): GraphicsApi[] {
  if (Deno.build.os === "darwin") return ["metal"];
  return Deno.build.os === "windows" ? ["vulkan", "dx12", "opengl"] : ["vulkan", "opengl"];
}

/** The APIs that the runtime has on this system, less those that the user has turned off. */
export function enabledApis(): GraphicsApi[] {
  const chosen = variable("DENO_WEBGPU_BACKEND");
  return platformApis().filter((api) => !chosen || BACKEND_NAMES[api]?.test(chosen));
}

/** Rejects the adapters that the user's settings hide, and says which settings are in force. */
export function applyUserSettings(candidates: Candidate[], drivers?: readonly Driver[]): string[] {
  const notices: string[] = [];
  const off = platformApis().filter((api) => !enabledApis().includes(api));
  if (off.length > 0) {
    notices.push(`${setting("DENO_WEBGPU_BACKEND")} hides the adapters of ${off.join(" and ")}.`);
  }

  const list = driverListVariable();
  const unlisted = (list ? systemDrivers() : []).filter((system) =>
    !drivers?.some(({ library }) => library === system.library)
  );
  if (unlisted.length > 0) {
    const names = unlisted.map(({ manifest }) => fileName(manifest)).join(", ");
    notices.push(`${list} is set, and hides these installed drivers: ${names}.`);
  }

  for (const name of LOADER_FILTERS.filter(variable)) {
    notices.push(`${setting(name)} is in force, and may hide adapters.`);
  }
  const exclusive = hideAllButMesaChoice(candidates);
  for (const name of REORDERINGS.filter(variable)) {
    notices.push(
      name === exclusive
        ? `${setting(name)} hides every other Vulkan adapter.`
        : `${setting(name)} only reorders adapters, and their order does not count; use --gpu.`,
    );
  }
  return notices;
}

/** Gantry turns Mesa's layer off, so it applies the user's `MESA_VK_DEVICE_SELECT` itself. */
function hideAllButMesaChoice(candidates: readonly Candidate[]): string | undefined {
  const forced = variable("MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE") === "1";
  const vulkan = candidates.filter(({ api }) => api === "vulkan");
  for (const name of ["MESA_VK_DEVICE_SELECT", "DRI_PRIME"]) {
    const value = variable(name);
    if (!value || !(forced || value.endsWith("!"))) continue;
    const [vendor, device] = value.split(":").map((id) => parseInt(id, 16));
    const kept = vulkan.find(({ vendorId, deviceId, busId }) =>
      (vendorId === vendor && deviceId === device) || (busId && value.startsWith(pciTag(busId)))
    );
    if (!kept) continue;
    for (const { rejections } of vulkan.filter((other) => other !== kept)) {
      rejections.push({ code: "hidden", message: `${setting(name)} hides it; unset that` });
    }
    return name;
  }
  return undefined;
}

/** A bus id as `DRI_PRIME` spells it. */
export function pciTag(busId: string): string {
  return `pci-${busId.replace(/[:.]/g, "_")}`;
}
