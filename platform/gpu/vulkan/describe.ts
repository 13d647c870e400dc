/** What a Vulkan driver says about one of its GPUs. */

import type { AdapterClass, Limits, Rejection } from "../../../select/mod.ts";
import type { Candidate } from "../types.ts";
import {
  VK,
  VkExtensionProperties,
  VkPhysicalDeviceDriverProperties,
  VkPhysicalDeviceIDProperties,
  type VkPhysicalDeviceLimits,
  VkPhysicalDeviceMemoryProperties,
  VkPhysicalDevicePCIBusInfoPropertiesEXT,
  VkPhysicalDeviceProperties,
  VkPhysicalDeviceProperties2,
  VkQueueFamilyProperties,
} from "./abi.ts";
import { enumerate, type Vulkan } from "./instance.ts";

type Device = Deno.PointerValue;

/** By `VkPhysicalDeviceType`. */
const CLASSES: readonly AdapterClass[] = ["unknown", "integrated", "discrete", "virtual", "cpu"];

/** The names of a GPU's extensions. */
export function extensionsOf(vk: Vulkan, device: Device): Set<string> {
  const all = enumerate(
    VkExtensionProperties,
    (count, items) => vk.vkEnumerateDeviceExtensionProperties(device, null, count, items),
  );
  return new Set(all.map(({ extensionName }) => extensionName));
}

/** Describes a GPU, with the causes for which wgpu will not offer it. */
export function describe(vk: Vulkan, device: Device): Candidate {
  const properties = VkPhysicalDeviceProperties.create();
  vk.vkGetPhysicalDeviceProperties(device, properties.bytes);
  const extensions = extensionsOf(vk, device);
  const { apiVersion, driverVersion } = properties;
  const { nonconformant, ...identity } = identify(vk, device, apiVersion, extensions);
  const kind = CLASSES[properties.deviceType] ?? "unknown";
  const version = [driverVersion >>> 22, driverVersion >>> 12 & 1023, driverVersion & 4095];

  const rejections = queueRejections(vk, device);
  const hide = (why: string): void =>
    void rejections.push({ code: "hidden", message: `wgpu does not offer it, because ${why}` });
  if (nonconformant) hide("its driver reports Vulkan conformance version 0");
  if (apiVersion < VK.API_VERSION_1_1) {
    const needed = ["VK_KHR_maintenance1", "VK_KHR_storage_buffer_storage_class"];
    const missing = needed.filter((name) => !extensions.has(name));
    if (missing.length > 0) hide(`it has Vulkan 1.0 without ${missing.join(" and ")}`);
  }

  return {
    name: properties.deviceName,
    vendorId: properties.vendorID,
    deviceId: properties.deviceID,
    class: kind,
    api: "vulkan",
    ...identity,
    driver: identity.driver || version.join("."),
    memoryBytes: kind === "cpu" ? null : memoryOf(vk, device),
    limits: limitsOf(properties.limits),
    timestampPeriod: properties.limits.timestampPeriod,
    manifests: [],
    rejections,
  };
}

/** A text that changes if a GPU is described differently. */
export function signatureOf(gpu: Candidate): string {
  return JSON.stringify([
    [gpu.name, gpu.vendorId, gpu.deviceId, gpu.class, gpu.driver, gpu.busId ?? null],
    Object.values(gpu.limits ?? {}),
    gpu.rejections.map(({ code }) => code).filter((code) => code !== "cannot-present"),
  ]);
}

function identify(
  vk: Vulkan,
  device: Device,
  apiVersion: number,
  extensions: ReadonlySet<string>,
): { driver?: string; busId?: string; uuid?: string; nonconformant: boolean } {
  const hasDriver = apiVersion >= VK.API_VERSION_1_2 || extensions.has("VK_KHR_driver_properties");
  const hasBus = extensions.has("VK_EXT_pci_bus_info");
  const bus = VkPhysicalDevicePCIBusInfoPropertiesEXT.create({
    sType: VK.STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT,
  });
  const driver = VkPhysicalDeviceDriverProperties.create({
    sType: VK.STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES,
    pNext: hasBus ? bus : null,
  });
  const ids = VkPhysicalDeviceIDProperties.create({
    sType: VK.STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES,
    pNext: hasDriver ? driver : driver.pNext,
  });
  const all = VkPhysicalDeviceProperties2.create({
    sType: VK.STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
    pNext: ids,
  });
  vk.vkGetPhysicalDeviceProperties2(device, all.bytes);

  const hex = (value: number, digits = 2): string => value.toString(16).padStart(digits, "0");
  return {
    driver: `${driver.driverName} ${driver.driverInfo}`.trim(),
    busId: hasBus
      ? `${hex(bus.pciDomain, 4)}:${hex(bus.pciBus)}:${hex(bus.pciDevice)}.${bus.pciFunction}`
      : undefined,
    uuid: ids.deviceUUID.map((byte) => hex(byte)).join(""),
    nonconformant: hasDriver && driver.conformanceVersion[0] === 0 &&
      driver.driverID !== VK.DRIVER_ID_MOLTENVK,
  };
}

/** wgpu uses the first queue family and no other. */
function queueRejections(vk: Vulkan, device: Device): Rejection[] {
  const families = enumerate(
    VkQueueFamilyProperties,
    (count, items) => vk.vkGetPhysicalDeviceQueueFamilyProperties(device, count, items),
  );
  const flags = families[0]?.queueFlags ?? 0;
  if (!(flags & VK.QUEUE_GRAPHICS_BIT)) {
    return [{
      code: "hidden",
      message: "wgpu does not offer it, because it has no graphics queue",
    }];
  }
  if (flags & VK.QUEUE_COMPUTE_BIT) return [];
  return [{ code: "features", message: "its graphics queue cannot run compute work" }];
}

function memoryOf(vk: Vulkan, device: Device): number | null {
  const memory = VkPhysicalDeviceMemoryProperties.create();
  vk.vkGetPhysicalDeviceMemoryProperties(device, memory.bytes);
  const sizes = memory.memoryHeaps.slice(0, memory.memoryHeapCount)
    .filter(({ flags }) => flags & VK.MEMORY_HEAP_DEVICE_LOCAL_BIT)
    .map(({ size }) => Number(size));
  return Math.max(0, ...sizes) || null;
}

/** The limits that translate directly. wgpu may offer less; the proof finds that out. */
function limitsOf(limits: ReturnType<typeof VkPhysicalDeviceLimits.create>): Limits {
  return {
    maxTextureDimension1D: limits.maxImageDimension1D,
    maxTextureDimension2D: limits.maxImageDimension2D,
    maxTextureDimension3D: limits.maxImageDimension3D,
    maxTextureArrayLayers: limits.maxImageArrayLayers,
    maxBindGroups: limits.maxBoundDescriptorSets,
    maxSampledTexturesPerShaderStage: limits.maxPerStageDescriptorSampledImages,
    maxSamplersPerShaderStage: limits.maxPerStageDescriptorSamplers,
    maxStorageBuffersPerShaderStage: limits.maxPerStageDescriptorStorageBuffers,
    maxStorageTexturesPerShaderStage: limits.maxPerStageDescriptorStorageImages,
    maxUniformBuffersPerShaderStage: limits.maxPerStageDescriptorUniformBuffers,
    maxUniformBufferBindingSize: limits.maxUniformBufferRange,
    maxStorageBufferBindingSize: limits.maxStorageBufferRange,
    maxComputeWorkgroupStorageSize: limits.maxComputeSharedMemorySize,
    maxComputeInvocationsPerWorkgroup: limits.maxComputeWorkGroupInvocations,
  };
}
