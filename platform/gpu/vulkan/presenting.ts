/** Whether a Vulkan GPU says that it can present to a window. Only a presented frame proves it. */

import type { NativeWindowHandle } from "../../window/types.ts";
import {
  Handle,
  Uint32,
  VK,
  VkSurfaceCapabilitiesKHR,
  VkSurfaceCreateInfo,
  VkSurfaceFormatKHR,
} from "./abi.ts";
import { extensionsOf } from "./describe.ts";
import { createInstance, enumerate, type Instance, type Vulkan } from "./instance.ts";

/** A window system that Vulkan can present on. */
export type VulkanSystem = Exclude<NativeWindowHandle["system"], "cocoa">;

/** A driver's answer about one GPU and one window. */
interface PresentSupport {
  /** Why it cannot present, if it cannot. */
  readonly problem?: string;
  readonly vsyncOnly?: boolean;
}

const SYSTEMS = {
  x11: {
    title: "X11",
    extension: "VK_KHR_xlib_surface",
    create: "vkCreateXlibSurfaceKHR",
    sType: VK.STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR,
  },
  wayland: {
    title: "Wayland",
    extension: "VK_KHR_wayland_surface",
    create: "vkCreateWaylandSurfaceKHR",
    sType: VK.STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR,
  },
  win32: {
    title: "Windows",
    extension: "VK_KHR_win32_surface",
    create: "vkCreateWin32SurfaceKHR",
    sType: VK.STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR,
  },
} as const;

/** An instance that can make this system's surfaces, or why the driver gives none. */
export function createPresentingInstance(vk: Vulkan, system: VulkanSystem): Instance | string {
  const { title, extension } = SYSTEMS[system];
  const instance = createInstance(vk, ["VK_KHR_surface", extension]);
  if (typeof instance !== "number") return instance;
  return `its driver has no ${title} surfaces (${extension})`;
}

/** Asks about the surface, and about the format and usage that the swapchain will have. */
export function presentSupport(
  vk: Vulkan,
  instance: Instance,
  device: Deno.PointerValue,
  window: NativeWindowHandle,
): PresentSupport {
  const { title, create, sType } = SYSTEMS[window.system as VulkanSystem];
  if (!extensionsOf(vk, device).has("VK_KHR_swapchain")) {
    return { problem: "it lacks the extension VK_KHR_swapchain" };
  }
  const info = VkSurfaceCreateInfo.create({
    sType,
    display: window.displayHandle,
    window: window.windowHandle,
  });
  const surface = Handle.create();
  if (vk[create]?.(instance.handle, info.bytes, null, surface.bytes) !== VK.SUCCESS) {
    return { problem: `its driver cannot make a surface for this ${title} window` };
  }
  const support = askAboutSurface(vk, device, surface.value, title);
  vk.vkDestroySurfaceKHR(instance.handle, surface.value, null);
  return support;
}

function askAboutSurface(
  vk: Vulkan,
  device: Deno.PointerValue,
  surface: Deno.PointerValue,
  title: string,
): PresentSupport {
  const supported = Uint32.create();
  vk.vkGetPhysicalDeviceSurfaceSupportKHR(device, 0, surface, supported.bytes);
  if (!supported.value) return { problem: `no queue can present to this ${title} window` };

  const formats = enumerate(
    VkSurfaceFormatKHR,
    (count, items) => vk.vkGetPhysicalDeviceSurfaceFormatsKHR(device, surface, count, items),
  );
  if (!formats.some(({ format }) => format === VK.FORMAT_B8G8R8A8_UNORM)) {
    return { problem: `it cannot present the format bgra8unorm to this ${title} window` };
  }

  const capabilities = VkSurfaceCapabilitiesKHR.create();
  vk.vkGetPhysicalDeviceSurfaceCapabilitiesKHR(device, surface, capabilities.bytes);
  if (!(capabilities.supportedUsageFlags & VK.IMAGE_USAGE_COLOR_ATTACHMENT_BIT)) {
    return { problem: `it cannot render into the images of this ${title} window` };
  }

  const modes = enumerate(
    Uint32,
    (count, items) => vk.vkGetPhysicalDeviceSurfacePresentModesKHR(device, surface, count, items),
  );
  const free: number[] = [VK.PRESENT_MODE_IMMEDIATE_KHR, VK.PRESENT_MODE_MAILBOX_KHR];
  return { vsyncOnly: !modes.some(({ value }) => free.includes(value)) };
}
