/** The Vulkan loader, and an instance of whichever drivers the environment names. */

import { openLibrary } from "../../ffi/library.ts";
import { array, cString, type Fields, struct } from "../../ffi/struct.ts";
import type { Struct, StructType } from "../../ffi/struct.ts";
import { FUNCTIONS, Handle, Uint32, VK, VkApplicationInfo, VkInstanceCreateInfo } from "./abi.ts";

/** The loader's functions. */
export type Vulkan = Deno.DynamicLibrary<typeof FUNCTIONS>["symbols"];

/** A `VkInstance`. */
export interface Instance extends Disposable {
  readonly handle: Deno.PointerValue;
  /** Its `VkPhysicalDevice`s, in the order that the environment gives them now. */
  devices(): Deno.PointerValue[];
}

/** The loader's library. */
export const LOADER: string = Deno.build.os === "windows" ? "vulkan-1.dll" : "libvulkan.so.1";

let loader: Vulkan | undefined;

/** The loader, or undefined if none is installed. Loading it loads no driver. */
export function loadVulkan(): Vulkan | undefined {
  try {
    return loader ??= openLibrary(LOADER, FUNCTIONS);
  } catch {
    return undefined;
  }
}

/** Vulkan's way of returning a list: once for the count, once for the items. Failure gives none. */
export function enumerate<F extends Fields>(
  type: StructType<F>,
  call: (count: Uint8Array<ArrayBuffer>, items: Uint8Array<ArrayBuffer> | null) => number | void,
): Struct<F>[] {
  const count = Uint32.create();
  if ((call(count.bytes, null) ?? 0) < 0 || count.value === 0) return [];
  const items = type.createArray(count.value);
  return (call(count.bytes, items.bytes) ?? 0) < 0 ? [] : items.slice(0, count.value);
}

/** Creates an instance, or gives the `VkResult` with which that failed. */
export function createInstance(vk: Vulkan, extensions: readonly string[] = []): Instance | number {
  const Names = struct({ names: array("pointer", extensions.length) });
  const info = VkInstanceCreateInfo.create({
    sType: VK.STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
    pApplicationInfo: VkApplicationInfo.create({
      sType: VK.STRUCTURE_TYPE_APPLICATION_INFO,
      pApplicationName: cString("Gantry survey"),
      apiVersion: VK.API_VERSION_1_2,
    }),
    enabledExtensionCount: extensions.length,
    ppEnabledExtensionNames: Names.create({ names: extensions.map(cString) }),
  });
  const created = Handle.create();
  const result = vk.vkCreateInstance(info.bytes, null, created.bytes);
  if (result !== VK.SUCCESS) return result;

  const handle = created.value;
  return {
    handle,
    devices: () =>
      enumerate(Handle, (count, items) => vk.vkEnumeratePhysicalDevices(handle, count, items))
        .map(({ value }) => value),
    [Symbol.dispose]: () => vk.vkDestroyInstance(handle, null),
  };
}
