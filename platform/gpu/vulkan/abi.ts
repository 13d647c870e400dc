/** The few Vulkan structs, constants and functions that a survey needs, as in `vulkan_core.h`. */

import { array, chars, struct } from "../../ffi/struct.ts";

export const VK = {
  SUCCESS: 0,
  ERROR_EXTENSION_NOT_PRESENT: -7,
  API_VERSION_1_1: 1 << 22 | 1 << 12,
  API_VERSION_1_2: 1 << 22 | 2 << 12,
  STRUCTURE_TYPE_APPLICATION_INFO: 0,
  STRUCTURE_TYPE_INSTANCE_CREATE_INFO: 1,
  STRUCTURE_TYPE_XLIB_SURFACE_CREATE_INFO_KHR: 1000004000,
  STRUCTURE_TYPE_WAYLAND_SURFACE_CREATE_INFO_KHR: 1000006000,
  STRUCTURE_TYPE_WIN32_SURFACE_CREATE_INFO_KHR: 1000009000,
  STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2: 1000059001,
  STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES: 1000071004,
  STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES: 1000196000,
  STRUCTURE_TYPE_PHYSICAL_DEVICE_PCI_BUS_INFO_PROPERTIES_EXT: 1000212000,
  DRIVER_ID_MOLTENVK: 14,
  QUEUE_GRAPHICS_BIT: 1,
  QUEUE_COMPUTE_BIT: 2,
  MEMORY_HEAP_DEVICE_LOCAL_BIT: 1,
  FORMAT_B8G8R8A8_UNORM: 44,
  IMAGE_USAGE_COLOR_ATTACHMENT_BIT: 16,
  PRESENT_MODE_IMMEDIATE_KHR: 0,
  PRESENT_MODE_MAILBOX_KHR: 1,
} as const;

const CHAIN = { sType: "u32", pNext: "pointer" } as const;

export const VkApplicationInfo = struct({
  ...CHAIN,
  pApplicationName: "pointer",
  applicationVersion: "u32",
  pEngineName: "pointer",
  engineVersion: "u32",
  apiVersion: "u32",
});

export const VkInstanceCreateInfo = struct({
  ...CHAIN,
  flags: "u32",
  pApplicationInfo: "pointer",
  enabledLayerCount: "u32",
  ppEnabledLayerNames: "pointer",
  enabledExtensionCount: "u32",
  ppEnabledExtensionNames: "pointer",
});

/** Runs of fields that the survey does not read are named for what they hold. */
export const VkPhysicalDeviceLimits = struct({
  maxImageDimension1D: "u32",
  maxImageDimension2D: "u32",
  maxImageDimension3D: "u32",
  maxImageDimensionCube: "u32",
  maxImageArrayLayers: "u32",
  maxTexelBufferElements: "u32",
  maxUniformBufferRange: "u32",
  maxStorageBufferRange: "u32",
  allocationLimits: array("u32", 3),
  sparseLimits: array("u64", 2),
  maxBoundDescriptorSets: "u32",
  maxPerStageDescriptorSamplers: "u32",
  maxPerStageDescriptorUniformBuffers: "u32",
  maxPerStageDescriptorStorageBuffers: "u32",
  maxPerStageDescriptorSampledImages: "u32",
  maxPerStageDescriptorStorageImages: "u32",
  descriptorAndStageLimits: array("u32", 32),
  maxComputeSharedMemorySize: "u32",
  maxComputeWorkGroupCount: array("u32", 3),
  maxComputeWorkGroupInvocations: "u32",
  rasterAndSampleLimits: array("u32", 47),
  timestampPeriod: "f32",
  remainingLimits: array("u32", 19),
});

export const VkPhysicalDeviceProperties = struct({
  apiVersion: "u32",
  driverVersion: "u32",
  vendorID: "u32",
  deviceID: "u32",
  deviceType: "u32",
  deviceName: chars(256),
  pipelineCacheUUID: array("u8", 16),
  limits: VkPhysicalDeviceLimits,
  sparseProperties: array("u32", 5),
});

export const VkPhysicalDeviceProperties2 = struct({
  ...CHAIN,
  properties: VkPhysicalDeviceProperties,
});

export const VkPhysicalDeviceIDProperties = struct({
  ...CHAIN,
  deviceUUID: array("u8", 16),
  driverUUID: array("u8", 16),
  deviceLUID: array("u8", 8),
  deviceNodeMask: "u32",
  deviceLUIDValid: "u32",
});

export const VkPhysicalDeviceDriverProperties = struct({
  ...CHAIN,
  driverID: "u32",
  driverName: chars(256),
  driverInfo: chars(256),
  conformanceVersion: array("u8", 4),
});

export const VkPhysicalDevicePCIBusInfoPropertiesEXT = struct({
  ...CHAIN,
  pciDomain: "u32",
  pciBus: "u32",
  pciDevice: "u32",
  pciFunction: "u32",
});

export const VkPhysicalDeviceMemoryProperties = struct({
  memoryTypeCount: "u32",
  memoryTypes: array(struct({ propertyFlags: "u32", heapIndex: "u32" }), 32),
  memoryHeapCount: "u32",
  memoryHeaps: array(struct({ size: "u64", flags: "u32" }), 16),
});

export const VkQueueFamilyProperties = struct({
  queueFlags: "u32",
  queueCount: "u32",
  timestampValidBits: "u32",
  minImageTransferGranularity: array("u32", 3),
});

export const VkExtensionProperties = struct({ extensionName: chars(256), specVersion: "u32" });

export const VkLayerProperties = struct({
  layerName: chars(256),
  specVersion: "u32",
  implementationVersion: "u32",
  description: chars(256),
});

/** The Xlib, Wayland and Win32 structs share this layout. */
export const VkSurfaceCreateInfo = struct({
  ...CHAIN,
  flags: "u32",
  display: "pointer",
  window: "pointer",
});

export const VkSurfaceCapabilitiesKHR = struct({
  countsExtentsAndTransforms: array("u32", 12),
  supportedUsageFlags: "u32",
});

export const VkSurfaceFormatKHR = struct({ format: "u32", colorSpace: "u32" });

/** Boxes for a handle or a number that Vulkan returns through a pointer. */
export const Handle = struct({ value: "pointer" });
export const Uint32 = struct({ value: "u32" });

const QUERY = { parameters: ["pointer", "buffer"], result: "void" } as const;
const SURFACE_LIST = {
  parameters: ["pointer", "pointer", "buffer", "buffer"],
  result: "i32",
} as const;
const CREATE_SURFACE = {
  parameters: ["pointer", "buffer", "pointer", "buffer"],
  result: "i32",
  optional: true,
} as const;

export const FUNCTIONS = {
  vkCreateInstance: { parameters: ["buffer", "pointer", "buffer"], result: "i32" },
  vkDestroyInstance: { parameters: ["pointer", "pointer"], result: "void" },
  vkEnumerateInstanceLayerProperties: { parameters: ["buffer", "buffer"], result: "i32" },
  vkEnumeratePhysicalDevices: { parameters: ["pointer", "buffer", "buffer"], result: "i32" },
  vkEnumerateDeviceExtensionProperties: SURFACE_LIST,
  vkGetPhysicalDeviceProperties: QUERY,
  vkGetPhysicalDeviceProperties2: QUERY,
  vkGetPhysicalDeviceMemoryProperties: QUERY,
  vkGetPhysicalDeviceQueueFamilyProperties: {
    parameters: ["pointer", "buffer", "buffer"],
    result: "void",
  },
  vkCreateXlibSurfaceKHR: CREATE_SURFACE,
  vkCreateWaylandSurfaceKHR: CREATE_SURFACE,
  vkCreateWin32SurfaceKHR: CREATE_SURFACE,
  vkDestroySurfaceKHR: { parameters: ["pointer", "pointer", "pointer"], result: "void" },
  vkGetPhysicalDeviceSurfaceSupportKHR: {
    parameters: ["pointer", "u32", "pointer", "buffer"],
    result: "i32",
  },
  vkGetPhysicalDeviceSurfaceCapabilitiesKHR: {
    parameters: ["pointer", "pointer", "buffer"],
    result: "i32",
  },
  vkGetPhysicalDeviceSurfaceFormatsKHR: SURFACE_LIST,
  vkGetPhysicalDeviceSurfacePresentModesKHR: SURFACE_LIST,
} as const;
